"""The markers of claims: premises, overrides and notation."""

from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from orchestrator import Orchestrator
from orchestrator.errors import LedgerError
from tests.support.backends import on_both, sql
from tests.support.helpers import cited, death, decide, write_claims

FULL = {"author": "Suetonius", "title": "Lives", "year": 121, "paraphrase": True, "tier": "tertiary"}


def verified(name):
    return death("44 BCE", FULL, id=name, subject=name)


def inferred(name, *premises, **fields):
    return {"id": name, "text": f"{name} holds", "premises": premises, "reasoning": "It follows.", **fields}


CHAIN = [verified("a"), inferred("b", "a"), inferred("c", "b")]


def markers(debate):
    return {claim: position["marker"] for position in debate("export", "--all").rows for claim in position["claims"]}


@pytest.mark.parametrize(
    ("claims", "expected"),
    [
        (CHAIN, ["[V]", "[S]", "[S]"]),
        ([verified("a"), inferred("b", "a", reasoning=None)], ["[V]", "[~]"]),
        ([verified("a"), inferred("b", "a", tier="speculation")], ["[V]", "[~]"]),
        ([death("44 BCE", id="a"), *CHAIN[1:]], ["[~]", "[~]", "[~]"]),
    ],
)
def test_a_chain_has_to_end_in_what_is_verified(claims, expected):
    assert [result.marker for result in decide(*claims)] == expected


@pytest.mark.parametrize(
    ("source", "reason"),
    [
        (FULL | {"paraphrase": False}, "a source is cited in full; its words"),
        (FULL | {"passage": "He died in 40 BCE.", "paraphrase": False}, "the passage that is cited for it contradicts"),
        (FULL | {"passage": "He was bald.", "paraphrase": False}, "the passage that is cited for it does not say so"),
        (FULL | {"year": None}, "no source is cited with author, title and year"),
    ],
)
def test_what_is_not_verified_is_told_what_it_lacks(orchestrator, source, reason):
    orchestrator.submit(death("44 BCE", source))
    assert orchestrator.positions()[0].marker_reason.startswith(reason)


def test_a_premise_that_is_sent_again_finishes_what_its_first_try_left(debate, orchestrator):
    orchestrator.submit_many(CHAIN[1:])
    sql(
        "ledger.db",
        """CREATE TRIGGER fails AFTER INSERT ON events
        WHEN (SELECT type FROM events WHERE seq = new.seq - 1) = 'claims_marked'
        BEGIN SELECT RAISE(ABORT, 'no room'); END""",
    )
    with pytest.raises(LedgerError, match="no room"):
        orchestrator.submit(CHAIN[0])
    sql("ledger.db", "DROP TRIGGER fails")
    orchestrator.submit(CHAIN[0])
    assert markers(debate) == {"a": "[V]", "b": "[S]", "c": "[S]"}


@on_both
def test_a_cycle_is_reported(debate):
    finished = debate("run", write_claims([inferred("a", "b"), inferred("b", "a"), inferred("c", "a")]))
    assert "its premises form a cycle" in finished.err
    assert len(debate("review", "--json").json["items"]) == 2
    assert set(markers(debate).values()) == {"[~]"}


@on_both
def test_a_premise_that_arrives_later_is_picked_up(orchestrator):
    early = orchestrator.submit_many(CHAIN[1:])[0]
    assert (early.marker, '"a", which is unknown' in early.warnings[-1]) == ("[~]", True)
    orchestrator.submit(CHAIN[0])
    assert [position.marker for position in orchestrator.positions()] == ["[S]", "[S]", "[V]"]
    assert not any("unknown" in warning for warning in orchestrator.submit(CHAIN[1]).warnings)


def test_pushing_out_a_premise_demotes_all_that_rests_on_it_until_it_returns(orchestrator):
    orchestrator.submit_many(CHAIN)
    orchestrator.submit(death("40 BCE", FULL | {"author": "Dio", "tier": "primary"}, subject="a"))
    assert [(p.marker, p.marker_reason) for p in orchestrator.positions()[:2]] == [
        ("[~]", 'it rests on "a", which was pushed out'),
        ("[~]", 'it rests on "b", which is speculative'),
    ]
    orchestrator.submit(death("44 BCE", cited("Livy"), subject="a"))
    assert [position.marker for position in orchestrator.positions()[:2]] == ["[S]", "[S]"]


@settings(max_examples=40)
@given(st.lists(st.lists(st.sampled_from("abcdez"), max_size=2), min_size=4, max_size=4), st.data())
def test_markers_do_not_depend_on_order(premises, data):
    claims = [verified("a"), *(inferred(name, *given) for name, given in zip("bcde", premises, strict=True))]
    with Orchestrator(":memory:") as at_once, Orchestrator(":memory:") as singly:
        at_once.submit_many(claims)
        for claim in data.draw(st.permutations(claims)):
            singly.submit(claim)
        assert at_once.positions() == singly.positions()


def test_an_override_travels_outlives_a_rerun_and_can_be_undone(debate):
    debate("run", write_claims(CHAIN))
    done = debate("override", "b", "--to", "~", "--why", "The step is too quick", "--who", "Reviewer")
    assert "Tier manually set by user (original: [S])" in done.out
    assert markers(debate) == {"a": "[V]", "b": "[~*]", "c": "[~]"}
    assert "WARNING: This analysis contains 2 speculative step(s)" in debate("export", "--format", "markdown").out
    for format in ("jsonl", "csv", "turtle", "jsonld", "cypher"):
        written = debate("export", "--format", format).out
        assert "[~*]" in written
        assert "Tier manually set by user (original: [S])" in written

    debate("override", "b", "--to", "V", "--why", "Found the page")
    Path("debate.toml").write_text('aliases.a = ["A1"]')
    debate("run", write_claims([*CHAIN, {"text": "b does not hold", "meta": {"override": "S"}}]))
    assert (markers(debate)["b"], markers(debate)["c"]) == ("[V*]", "[S]")
    assert "(original: [S])" in debate("show", "b").out

    assert [debate("override", "b", "--undo", "--json").json["marker"] for _ in range(2)] == ["[~*]", "[S]"]
    history = debate("override", "b", "--history", "--json").json["history"]
    assert [entry["marker"] for entry in history] == ["~", "V", None, None]
    assert (history[0]["who"], history[0]["why"], history[0]["when"][:2]) == ("Reviewer", "The step is too quick", "20")
    assert debate("verify").status == 0


def test_an_override_outlives_a_debate(debate):
    debate("run", write_claims([verified("a")]))
    position = debate("show", "a", "--json").json["position"]
    debate("override", position, "--to", Path.home(), "--why", "A shell expanded the ~")
    assert debate("run", write_claims([death("40 BCE", FULL | {"author": "Dio"}, subject="a")]), "--json").json[
        "debates"
    ]
    assert markers(debate)["a"] == "[~*]"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["a", "--to", "V"], "--why"),
        (["a", "--to", "X", "--why", "so"], "V, S or ~"),
        (["a", "--undo"], "no override to undo"),
        (["a"], "one of --to"),
        (["nobody", "--to", "V", "--why", "so"], "no claim or position"),
    ],
)
def test_a_wrong_override_changes_nothing(debate, arguments, message):
    debate("run", write_claims(CHAIN))
    head = debate("verify", "--json").json["head"]
    refused = debate("override", *arguments)
    assert (refused.status, message in refused.err, debate("verify", "--json").json["head"]) == (2, True, head)


def test_a_stored_step_can_be_overridden(debate):
    Path("note.md").write_text(
        "1. [~] Livia knew of it. A letter would verify this.\n2. [S] By step 1, so did her son.\n"
    )
    debate("check", "note.md", "--store")
    step = next(p["claims"][0] for p in debate("export", "--all").rows if "Livia" in p["text"])
    debate("override", step, "--to", "V", "--why", "The letter was found")
    checked = debate("check", "note.md")
    assert (checked.status, "[V*]" in checked.out) == (0, True)
    assert sorted(markers(debate).values()) == ["[S]", "[V*]"]


def test_a_claim_is_translated_by_the_profile_and_logged_once(debate):
    Path("NOTATION.md").write_text("# Notation\n\n- `BC` written as `BCE`\n")
    claims = write_claims([death("44 BC", FULL), death("43 BC", FULL, subject="Cicero")])
    for _ in range(2):
        debate("run", claims)
    position = debate("export").rows[0]
    assert (position["marker"], position["object"]) == ("[V][NC]", "44 BC")
    assert (position["text"], position["notes"]) == (
        "Caesar, date of death: 44 BCE",
        ["Notation: `BC` written as `BCE`"],
    )
    assert Path("NOTATION.md").read_text().count("from Suetonius, Lives") == 1
    assert (
        debate("override", position["id"], "--to", "S", "--why", "so", "--json").json["position_marker"] == "[S*][NC]"
    )
