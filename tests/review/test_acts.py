"""What holds of every act: one history, an exact undo, and no effect of order."""

import gzip
import json
import re
import shlex
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from orchestrator.errors import CannotBeDone, InvalidAct, UnknownId
from orchestrator.ledger import queries
from orchestrator.ledger.ledger import Ledger
from orchestrator.ledger.verify import verify
from orchestrator.review import acts
from orchestrator.schema.acts import read_act
from orchestrator.services.engine import Engine
from orchestrator.services.setup import ModelChoice
from tests.support.acting import SIGNED, Seating, position, standing, submit
from tests.support.backends import on_both
from tests.support.helpers import EXAMPLE, ROOT, cited, death

SOURCES = st.builds(
    cited,
    st.sampled_from(["Dio", "Livy", "Primer", "Gazette"]),
    st.sampled_from(["primary", "secondary_populist", "tertiary", "speculation"]),
)
STATEMENTS = st.sampled_from(
    [
        *(death(value) for value in ("44 BCE", "15 March 44 BCE", "43 BCE", "c. 45 BCE")),
        *(death(value, subject="Gaius") for value in ("44 BCE", "March 44 BCE", "40 BCE")),
        *({"text": text} for text in ("Caesar died in 44 BCE", "Caesar died in 42 BCE", "Rome mourned")),
    ]
)
CLAIMS = st.lists(
    st.tuples(STATEMENTS, st.lists(SOURCES, min_size=1, max_size=2), st.sampled_from(["Ann", "Bob"])),
    min_size=4,
    max_size=9,
).map(lambda rows: [said | {"id": f"c{n}", "sources": s, "agent": a} for n, (said, s, a) in enumerate(rows)])
ACTIONS = ["rule", "both_stand", "same", "same", "no_conflict", "claim", "agent", "source", "keep", "override"]
PICKS = st.tuples(st.sampled_from(ACTIONS), st.integers(0, 8), st.integers(0, 8))


def attempt(seating, claims, pick):
    """The number of the act that is picked, or None where it cannot be done."""
    action, one, other = pick[0], claims[pick[1] % len(claims)], claims[pick[2] % len(claims)]
    a, b = (queries.results(seating.ledger, [c["id"]])[c["id"]].position or "none" for c in (one, other))
    topic = queries.topic_of(seating.ledger, "claims", one["id"])
    fields = {
        "rule": {"position": a},
        "both_stand": {"ids": [a, b] if a != b else [topic]},
        "claim": {"action": "withdraw_claim", "claim": one["id"]},
        "agent": {"action": "withdraw_agent", "agent": one["agent"]},
        "source": {"action": "withdraw_source", "source": one["sources"][0]["name"]},
        "keep": {"topics": [topic]},
        "override": {"target": a, "marker": "V"},
    }.get(action, {"a": a, "b": b})
    try:
        return seating.act(**{"action": action} | fields)
    except (CannotBeDone, UnknownId):
        return None


def seating_with(claims):
    seating = Seating(Engine.open(":memory:", None, ModelChoice()))
    seating.engine.run(claims)
    return seating


@settings(max_examples=20)
@given(CLAIMS, st.lists(PICKS, min_size=1, max_size=5))
def test_each_undo_restores_the_outcome_before_its_act(claims, picks):
    seating, done = seating_with(claims), []
    with seating.engine:
        for pick in picks:
            before = seating.outcome()
            if number := attempt(seating, claims, pick):
                done.append((number, before))
        for number, before in reversed(done):
            seating.undo(number)
            assert seating.outcome() == before
        assert not verify(seating.ledger).view_problems


@settings(max_examples=20)
@given(CLAIMS, CLAIMS, PICKS)
def test_claims_may_come_before_an_act_or_after_it(early, late, pick):
    assume(pick[0] not in ("override", "keep") and (pick[0] != "both_stand" or pick[1] != pick[2]))
    late = [claim | {"id": f"late {claim['id']}", "meta": "late"} for claim in late]
    first, last = seating_with(early), seating_with([*late, *early])
    with first.engine, last.engine:
        assume(number := attempt(first, early, pick))
        act = acts.find(first.ledger, number).act
        assume(len(getattr(act, "ids", "ab")) > 1)  # a topic stands for the positions that it has at the time
        first.engine.run(late)
        last.act(**act.model_dump())
        was, now = ([p | {"notes": None} for p in seating.outcome()[0]] for seating in (first, last))
        assert was == now
        first.undo(number), last.undo(number)
        assert first.outcome() == last.outcome()


def test_an_act_that_was_cut_short_is_finished_by_the_next_run(debate):
    submit(death("44 BCE", cited("Dio"), id="a"))
    with Ledger("ledger.db") as ledger:
        acts.carry_out(ledger, read_act({"action": "withdraw_claim", "claim": "a", "why": "so"}), "Ada")
    assert "1 topic unresolved" in debate("export").err
    debate("run")
    assert standing(debate) == {}


@on_both
def test_overrides_share_the_history_and_can_be_undone_beneath_later_ones(debate):
    submit(death("44 BCE", "Dio", id="a"), death("44 BC", "Livy", id="b"))
    debate("override", position(debate, "a")["id"], "--to", "V", *SIGNED), debate("override", "a", "--to", "S", *SIGNED)
    debate("undo", 1, "--who", "Bob")
    assert [debate("show", claim, "--json").json["own_marker"] for claim in "ab"] == ["[S*]", "[~]"]
    debate("override", "a", "--undo", "--who", "Cy")
    listed = debate("history", "--json").json["interventions"]
    assert [(done["number"], done["undone"]["who"]) for done in listed] == [(2, "Cy"), (1, "Bob")]
    assert "already been undone" in debate("undo", 2).err


@pytest.mark.parametrize("released", sorted(ROOT.glob("tests/released/format-*")), ids=lambda folder: folder.name)
def test_a_released_ledger_takes_acts(debate, released):
    Path("ledger.db").write_bytes(gzip.decompress((released / "ledger.db.gz").read_bytes()))
    with closing(sqlite3.connect("ledger.db")) as old:
        bodies = [json.loads(body) for (body,) in old.execute("SELECT body FROM events")]
    earlier = sum("signed" in b or bool(b.get("override", {}).get("marker") and "numbered" not in b) for b in bodies)
    assert debate("rule", "rubicon", *SIGNED, "--json").json["number"] == earlier + 1
    assert position(debate, "rubicon")["ruled_by"] == "Ada"
    in_force = [done["number"] for done in debate("history", "--json").json["interventions"] if not done["undone"]]
    assert {debate("undo", number).status for number in reversed(in_force)} == {0}
    assert not any("ruled_by" in row for row in debate("export", "--all").rows)
    assert debate("verify").status == debate("replay", "--all").status == 0


@pytest.mark.parametrize(
    ("fields", "who", "error"),
    [
        ({"action": "rule", "position": "p-none"}, "Ada", UnknownId),
        ({"action": "keep", "topics": ["t-none"]}, "Ada", UnknownId),
        ({"action": "withdraw_source", "source": "Nobody"}, "Ada", UnknownId),
        ({"action": "withdraw_claim", "claim": "a", "why": " "}, "Ada", InvalidAct),
        ({"action": "withdraw_claim", "claim": "a", "why": "x" * 2001}, "Ada", InvalidAct),
        ({"action": "withdraw_claim", "claim": "a\ud800"}, "Ada", InvalidAct),
        ({"action": "withdraw_claim", "claim": "a"}, "A\x00", InvalidAct),
        ({"action": "withdraw_claim", "claim": "a"}, "", InvalidAct),
    ],
)
def test_a_bad_act_writes_nothing(fields, who, error):
    submit(death("44 BCE", cited("Dio"), id="a"))
    with Ledger("ledger.db") as ledger:
        head = ledger.head()
        with pytest.raises(error):
            acts.carry_out(ledger, read_act({"why": "so"} | fields), who)
        assert ledger.head() == head


@pytest.mark.parametrize(
    ("command", "told"),
    [
        (["rule", "a"], "pass --why"),
        (["rule", "a", "b", *SIGNED], "pass --both-stand"),
        (["rule", "a", "--both-stand", *SIGNED], "two or more positions"),
        (["relate", "a", "b", *SIGNED], "pass one of"),
        (["withdraw", "a", "--agent", "Ann", *SIGNED], "pass one of"),
        (["withdraw", "--source", "Suetonios", *SIGNED], 'did you mean "Suetonius"?'),
        (["undo", 10**30], "there is no act"),
        (["history", "nothing"], "has no id"),
    ],
)
def test_a_mistaken_command_says_what_to_do(debate, command, told):
    submit(death("44 BCE", cited("Suetonius"), id="a"))
    refused = debate(*command)
    assert (refused.status, told in refused.err) == (2, True)


def test_no_claim_can_make_an_act(debate):
    act = {"action": "rule", "why": "so", "ruled_by": "Ada", "withdrawn": "so"}
    submit(death("44 BCE", cited("Dio")), death("43 BCE", cited("Primer", "tertiary"), **act))
    assert (standing(debate)["43 BCE"], debate("history", "--json").json["total"]) == ("rejected", 0)


def test_the_examples_of_the_manual_print_what_it_shows(debate):
    def undated(text):
        return re.sub(r"\d{4}-\d\d-\d\dT\S+", "", text)

    debate("run", *EXAMPLE)
    blocks = re.findall(r"```console\n(.*?)```", (ROOT / "docs/acts.md").read_text(encoding="utf-8"), re.DOTALL)
    examples = [example.split("\n", 1) for block in blocks for example in block.split("$ debate ")[1:]]
    assert examples
    for command, shown in examples:
        done = debate(*shlex.split(command))
        assert (done.status, undated(shown) in undated(done.out)) == (0, True), command
