"""Misread claims are held, their agents are told, and a person can release them."""

import re

import pytest

from orchestrator import Orchestrator
from tests.support.acting import SIGNED, standing
from tests.support.backends import on_both
from tests.support.helpers import cited, decide, outcome, write_claims

PASSAGE = "{mill} stands on the Wharfe and was founded in 1790."


def extracted(value, predicate="founded", mill="Arden Mill", agent="miner", **fields):
    source = cited(f"Survey of {mill}", "primary", passage=PASSAGE.format(mill=mill))
    return {"agent": agent, "subject": mill, "predicate": predicate, "object": value, "sources": [source], **fields}


def test_a_misreading_is_held_with_its_cause_and_is_no_rival():
    known = {"subject": "Arden Mill", "predicate": "founded", "object": "1790", "source": "Primer", "tier": "tertiary"}
    right, wrong, again = decide(known, extracted("1815"), extracted("1815", agent="digger"))
    assert (right.status, right.debate, wrong.decision, wrong.status) == ("provisional", None, "hold", "held")
    assert all("1790" in result.reason and "Send what" in result.reason for result in (wrong, again))


@pytest.mark.parametrize("fields", [{"agent": None}, {"reasoning": "It was rebuilt after the war."}])
def test_only_an_agent_s_reading_is_held(fields):
    assert decide(extracted("1815") | fields)[0].status != "held"


def test_a_claim_that_bears_it_out_lets_it_in():
    deed = cited("Deed", passage="Arden Mill was founded in 1815.")
    with Orchestrator(":memory:") as orchestrator:
        assert orchestrator.submit(extracted("1815")).status == "held"
        assert orchestrator.submit(extracted("1815") | {"sources": [deed]}).status == "accepted"


@on_both
def test_the_queue_groups_by_agent_and_cause_and_a_group_is_released_in_one_act(debate):
    mills = ["Arden Mill", "Bolton Forge", "Crag Works"]
    claims = [extracted(f"{40 + n} m", "height", mill) for n, mill in enumerate(mills)]
    claims += [extracted("Country", "country", mill) for mill in mills] + [extracted("77 m", "width", agent="other")]
    debate("run", write_claims(claims))
    held = outcome(debate("export", "--all").rows)
    groups = {(group["agent"], group["cause"]): group for group in debate("review", "--json").json["groups"]}
    assert {key: group["count"] for key, group in groups.items()} == {("miner", "figure"): 3, ("miner", "template"): 3}
    assert PASSAGE.format(mill="Arden Mill") in debate("show", "Arden Mill").out

    assert "Released 3 positions" in debate("release", groups["miner", "figure"]["id"][:10], *SIGNED).out
    assert sorted(value for value, status in standing(debate).items() if status == "held") == ["77 m", "Country"]
    assert "nothing there is held" in debate("release", debate("export").rows[0]["id"], *SIGNED).err
    debate("undo", 1)
    assert outcome(debate("export", "--all").rows) == held


def test_a_misreading_goes_on_the_agent_s_record_and_not_on_the_document_s(debate, serve):
    claims = [extracted(value, mill=f"Mill {name}") for name in "ABCDEFGHIJKL" for value in ("1790", "1815")]
    debate("run", write_claims([*claims, *(extracted("Wharfe", "stands on", f"Mill {name}") for name in "AB")]))
    records = debate("sources", "--json").json
    assert records["agents"]["miner"]["predicates"] == {
        "founded": {"read": 24, "borne_out": 12},
        "stands on": {"read": 2, "borne_out": 2},
    }
    assert (records["disputed"], debate("sources", "miner", "--json").json["read"]) == (0, 26)
    assert re.search(r"founded: 50% \(12 of 24 passages; likely 3\d–6\d%\)", debate("sources", "miner").out)
    client = serve().client
    assert "14 of 26 passages" in client.get("/sources").text
    assert "12 of 24 passages" in client.get("/sources/one?name=agent+miner").text
    assert "Release them all" in client.get("/review").text
