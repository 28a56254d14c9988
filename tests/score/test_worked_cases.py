import pytest

from orchestrator import Claim, get_approach_recommendation, should_use_crminf
from tests.support.helpers import death


def test_three_primary_sources(orchestrator):
    result = orchestrator.submit(
        Claim(text="Caesar was killed on 15 March 44 BCE", tier="primary", sources=["Suetonius", "Plutarch", "Dio"])
    )
    assert (result.score, result.decision, result.status, result.approach) == (
        0.975,
        "accept",
        "accepted",
        "chrystallum",
    )


def test_a_doubtful_claim_is_provisional(orchestrator):
    modifiers = ["primary_ambiguous", "weak_consensus"]
    result = orchestrator.submit({"text": "Caesar was tall", "tier": "secondary_academic", "modifiers": modifiers})
    assert (result.score, result.decision, result.status, result.approach) == (0.575, "accept", "provisional", "crminf")


def test_a_model_consensus(orchestrator):
    claim = {"text": "Gracchan reforms began in 133 BCE", "tier": "llm_high_consensus"}
    result = orchestrator.submit(claim | {"modifiers": ["multiple_sources_agree"]})
    assert (result.score, result.decision, result.approach) == (0.825, "accept", "chrystallum")


@pytest.mark.parametrize("subject", [None, "Siege of Alesia", "Alesia"])
def test_two_perspectives_are_debated_and_both_stand(orchestrator, subject):
    orchestrator.submit(Claim(text="Siege of Alesia was militarily decisive", confidence=0.88, subject=subject))
    second = orchestrator.submit(
        Claim(text="Siege of Alesia was primarily political consolidation", confidence=0.82, subject=subject)
    )
    assert second.decision == "additive"
    assert second.debate
    assert [(p.score, p.status, p.approach, p.leading) for p in orchestrator.positions()] == [
        (0.88, "accepted", "crminf", True),
        (0.82, "accepted", "crminf", True),
    ]


@pytest.mark.parametrize(
    ("existing", "new", "decision", "debated"),
    [
        (0.65, 0.85, "replace", False),
        (0.65, 0.70, "additive", True),
        (0.70, 0.50, "reject", False),
        (0.80, 0.65, "additive", False),
        (0.65, 0.80, "additive", False),
    ],
)
def test_conflicts(orchestrator, existing, new, decision, debated):
    orchestrator.submit(death("44 BCE", confidence=existing))
    result = orchestrator.submit(death("40 BCE", confidence=new))
    assert (result.decision, result.debate is not None) == (decision, debated)


def test_a_recommendation_gives_every_reason(orchestrator):
    advice = get_approach_recommendation(confidence=0.75, source_count=2, has_conflicting_views=True)
    assert (advice["approach"], len(advice["reasons"])) == ("crminf", 2)

    orchestrator.submit_many([death("44 BCE", "Almanac", "Primer", confidence=0.75), death("40 BCE", confidence=0.4)])
    assert list(orchestrator.positions()[0].approach_reasons) == advice["reasons"]


@pytest.mark.parametrize(
    ("arguments", "chain"),
    [((0.6, 1), False), ((0.59, 1), True), ((0.8, 2), False), ((0.79, 2), True), ((0.9, 1, False, True), True)],
)
def test_the_thresholds_for_a_chain(arguments, chain):
    assert should_use_crminf(*arguments) is chain
