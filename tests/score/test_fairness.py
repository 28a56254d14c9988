"""What one careless or eager claim may do to the others."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from orchestrator import Orchestrator
from orchestrator.settings.load import default_rubric
from tests.support.helpers import cited, death, decide

SYME = {"author": "R. Syme", "title": "The Roman Revolution", "year": 1939, "passage": "Caesar died in 44 BCE."}
VERIFIED = death("44 BCE", SYME, tier="secondary_academic", id="verified")
EAGER = death("30 BCE", "A scroll", tier="primary", modifiers=["archaeological_support"], id="eager")
TIERS = [None, *default_rubric().tiers]


def standing(orchestrator):
    return {p.claims[0]: (p.status, p.leading) for p in orchestrator.positions(all=True)}


def queued_for(debate):
    return [concern["kind"] for item in debate("review", "--json").json["items"] for concern in item["concerns"]]


sources = st.fixed_dictionaries(
    {"name": st.sampled_from(["Dio", "dio", "Dio 44.19", "Livy", "Florus", "Appian", "source 1"])},
    optional={"tier": st.sampled_from(TIERS), "derived_from": st.sampled_from(["Livy", "A lost work"])},
)
agreeing = st.fixed_dictionaries(
    {
        "subject": st.just("Caesar"),
        "predicate": st.just("date of death"),
        "object": st.sampled_from(["44 BCE", "44 BC", "15 March 44 BCE"]),
        "sources": st.lists(sources, max_size=2),
        "tier": st.sampled_from(TIERS),
        "modifiers": st.lists(st.sampled_from(list(default_rubric().modifiers)), max_size=3),
        "agent": st.sampled_from([None, "a", "b"]),
    }
)
declaring = st.builds(
    lambda claim, number: claim | {"tier": None, "sources": [], "confidence": number},
    agreeing,
    st.sampled_from([None, 0.1, 0.5, 0.9]),
)


@settings(max_examples=150)
@given(st.lists(agreeing, min_size=2, max_size=7) | st.lists(declaring, min_size=2, max_size=4))
def test_outside_a_debate_a_claim_that_agrees_never_lowers_a_score(claims):
    with Orchestrator(":memory:") as orchestrator:
        before = {}
        for claim in claims:
            orchestrator.submit(claim)
            after = {position.id: position.score for position in orchestrator.positions(all=True)}
            assert {key: score for key, score in before.items() if after[key] < score} == {}
            before = after


@pytest.mark.parametrize(
    "careless",
    [
        death("44 BCE", "Notes", tier="tertiary", modifiers=["weak_consensus", "conflicting_sources"]),
        death("44 BCE", SYME, tier="secondary_academic", modifiers=["primary_ambiguous", "weak_consensus"]),
        death("44 BCE", SYME, tier="speculation"),
        death("44 BCE", cited("Notes", "speculation", derived_from="R. Syme, The Roman Revolution")),
        death("44 BCE", tier="tertiary", modifiers=["archaeological_support", "multiple_sources_agree"]),
    ],
)
def test_a_careless_claim_that_agrees_moves_nothing(careless):
    assert [result.score for result in decide(VERIFIED, careless)] == [0.825, 0.825]


def test_a_claim_cannot_make_a_copy_of_another_s_original():
    three = death("44 BCE", "Dio", "Livy", "Florus", tier="tertiary")
    assert decide(three, death("44 BCE", cited("Florus", "tertiary", derived_from="Livy")))[0].score == 0.65
    assert decide(three, config={"sources": {"Florus": {"derived_from": "Livy"}}})[0].score == 0.6


def test_a_modifier_counts_once_on_source_and_position():
    dug = {"modifiers": ["archaeological_support"], "tier": "tertiary"}
    assert decide(death("44 BCE", **dug), death("44 BCE", "Dio", **dug))[0].score == 0.7


def test_the_run_says_when_a_work_has_two_tiers():
    results = decide(death("44 BCE", cited("Dio")), death("44 BCE", cited("Dio", "tertiary")))
    assert results[1].warnings == ['"Dio" is cited as primary and tertiary: each citation keeps its own tier']


@pytest.mark.parametrize("source", [{"name": "Blog"}, {"author": "J. Doe", "title": "Musings"}])
def test_the_owner_s_tier_goes_before_the_source_s_own(source):
    config = {"sources": {"Blog": {"author": "J. Doe", "title": "Musings", "tier": "tertiary"}}}
    [result] = decide(death("44 BCE", source | {"tier": "primary"}), config=config)
    assert (result.score, "the configured tier goes first" in result.warnings[0]) == (0.6, True)


@pytest.mark.parametrize("name", ["Source 3", "source_c", "Unknown source", "ref. 12", "[citation needed]", "various"])
def test_a_placeholder_is_no_third_source(name):
    assert decide(death("44 BCE", "Dio", "Livy", name, tier="tertiary"))[0].score == 0.6


def test_a_bare_label_neither_pushes_out_nor_leads_a_full_citation(orchestrator, debate):
    orchestrator.submit_many([VERIFIED, EAGER])
    assert standing(orchestrator) == {"verified": ("contested", True), "eager": ("contested", False)}
    assert queued_for(debate) == ["doubt"]


def test_a_weak_full_citation_stands_but_does_not_lead(orchestrator, debate):
    orchestrator.submit_many([VERIFIED | {"tier": "tertiary"}, EAGER])
    assert standing(orchestrator) == {"verified": ("contested", False), "eager": ("contested", True)}
    assert queued_for(debate) == ["doubt"]


def test_a_bare_label_that_leads_a_close_call_is_queued(orchestrator, debate):
    orchestrator.submit_many([VERIFIED, EAGER | {"modifiers": []}])
    assert "doubt" in queued_for(debate)


def test_a_tier_that_the_owner_vouches_for_does_push_out():
    results = decide(VERIFIED, EAGER, config={"sources": {"A scroll": {"tier": "primary"}}})
    assert [result.status for result in results] == ["superseded", "accepted"]


@pytest.mark.parametrize(("other", "status"), [("25 December 1642", "contested"), ("24 December 1642", "rejected")])
def test_one_day_in_two_calendars_pushes_nothing_out(orchestrator, debate, other, status):
    claims = [death("4 January 1643", cited("Register")), death(other, cited("Almanac", "tertiary"))]
    assert orchestrator.submit_many(claims)[1].status == status
    assert queued_for(debate) == ["doubt"] * (status == "contested")


def test_what_is_no_date_is_never_accepted_as_one(orchestrator, debate):
    assert orchestrator.submit(death("banana", cited("Register"))).status == "provisional"
    assert queued_for(debate) == ["unreadable"]
