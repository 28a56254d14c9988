"""Probabilities, the queue that they order, and what people's rulings teach."""

import re

from orchestrator import Orchestrator
from tests.support.acting import SIGNED
from tests.support.copiers import config
from tests.support.helpers import cited, death, outcome, write_claims
from tests.trust.test_track_records import PAST, claim, history


def dispute(subject, **years):
    return [death(f"{year} BCE", cited(name, "tertiary"), subject=subject) for name, year in years.items()]


def test_it_is_null_until_the_ledger_can_say_and_then_is_everywhere(debate):
    with Orchestrator() as orchestrator:
        assert orchestrator.submit(*dispute("Caesar", Annals=44)).probability is None
        orchestrator.submit_many(PAST)
        result = orchestrator.submit(*dispute("Caesar", Gossip=40))
        assert orchestrator.submit(claim("Caesar", "figs", "Annals")).probability is None  # there may be many values
        chances = {position.object: position.probability for position in orchestrator.positions("Caesar")}
    assert result.probability == chances["40 BCE"] < 0.2 < 0.8 < chances["44 BCE"]
    for name in ("jsonl", "csv", "turtle", "jsonld", "cypher"):
        assert str(chances["44 BCE"]) in debate("export", "--format", name).out
    assert f"{chances['44 BCE']:.0%} probable" in debate("export", "--format", "markdown").out


def test_it_follows_the_track_records_on_topics_that_get_no_new_claim(debate):
    def chance():
        return debate("show", "Caesar", "--json").json["topics"][0]["positions"][0]["probability"]

    debate("run", write_claims(PAST + dispute("Caesar", Diary=44)))
    unknown = chance()
    debate("run", write_claims(history(["Diary"], []), "more.jsonl"))
    assert chance() > unknown + 0.05
    assert debate("verify").status == 0


def test_the_queue_starts_with_the_least_probable_leader_until_a_person_has_looked(debate):
    close = dispute("Sulla", Annals=78, Register=78, Chronicle=77) + dispute("Marius", Gossip=86, Stranger=85)
    debate("run", write_claims(PAST + close + dispute("Cato", Annals=46, Newcomer=45)))
    items = debate("review", "--json").json["items"]
    assert [item["probability"] for item in items] == sorted(item["probability"] for item in items)
    assert all("unsure" in [concern["kind"] for concern in item["concerns"]] for item in items[:2])
    assert [item["question"].split(":")[0] for item in items[:2]] == ["Marius", "Cato"]
    debate("rule", items[0]["topic"], "--keep", *SIGNED)
    assert debate("review", "--json").json["items"][0]["topic"] == items[1]["topic"]


def test_a_few_rulings_settle_which_camp_is_right_and_undoing_them_restores_all(debate):
    camps = {"tale": ["Primer", "Reader", "Digest"], "fact": ["Deeds", "Rolls"]}
    claims = [
        claim(f"Case {case}", f"{value} {case}", source, id=f"{source} {case}")
        for case in range(20)
        for value, sources in camps.items()
        for source in sources
    ]
    with Orchestrator(config=config("text")) as orchestrator:
        orchestrator.submit_many(claims)

    def leading():
        return [position["object"][:4] for position in debate("export", "--leading").rows]

    before = outcome(debate("export", "--all").rows)
    assert leading() == ["tale"] * 20
    for case in range(4):
        debate("rule", f"Deeds {case}", *SIGNED)
    assert leading() == ["fact"] * 20
    assert debate("show", "Deeds 0", "--json").json["probability"] == 1
    assert debate("sources", "Deeds", "--json").json["ruled"] == 4
    shown = debate("show", debate("show", "Deeds 9", "--json").json["debate"]).out
    assert '"fact 9" leads now, because the sources\' track records have changed' in shown
    for number in range(4):
        debate("undo", number + 1)
    assert outcome(debate("export", "--all").rows) == before


def test_a_lead_is_explained_by_the_scores_that_are_shown():
    many = death("44 BCE", *(cited(name, "secondary_academic") for name in ("Ann", "Bea", "Cy")))
    one = death("43 BCE", cited("Dov", "secondary_academic"), modifiers=["contemporary_source"])
    with Orchestrator(":memory:") as orchestrator:
        orchestrator.submit_many([many, one])
        positions = orchestrator.positions()
    [leader] = (position for position in positions if position.leading)
    assert (leader.object, {position.score for position in positions}) == ("43 BCE", {0.875})
    assert re.search(r"0.875 against 0.875, of which 0.05 is only for the number of sources", leader.lead_reason)
