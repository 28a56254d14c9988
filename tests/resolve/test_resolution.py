from fractions import Fraction
from itertools import combinations_with_replacement

import pytest

from tests.support.helpers import cited, death, decide


def test_the_table_holds_on_a_grid_of_scores():
    grid = [Fraction(number, 100) for number in (35, 44, 45, 49, 50, 59, 60, 64, 65, 75, 76, 79, 80, 95)]
    pairs = list(combinations_with_replacement(grid, 2))
    claims = [
        death(value, subject=f"{low} and {high}", confidence=float(score))
        for low, high in pairs
        for value, score in (("44 BCE", low), ("40 BCE", high))
    ]
    for (low, high), result in zip(pairs, decide(*claims)[1::2], strict=True):
        gap, limit = high - low, Fraction(15, 100)
        wins = gap > limit and (high >= Fraction(8, 10) or low < Fraction(6, 10) <= high)
        expected = ("replace" if wins else "additive", gap < limit and low >= Fraction(1, 2))
        assert (result.decision, result.debate is not None) == expected, (low, high)


@pytest.mark.parametrize(
    ("confidence", "decision", "status"),
    [
        (0.8, "accept", "accepted"),
        (0.79, "accept", "provisional"),
        (0.31, "accept", "provisional"),
        (0.3, "hold", "held"),
    ],
)
def test_a_claim_with_no_rival(confidence, decision, status):
    [result] = decide(death("44 BCE", confidence=confidence))
    assert (result.decision, result.status, result.debate is not None) == (decision, status, status == "held")


def test_speculation_above_the_line_still_goes_through_a_debate():
    [result] = decide(death("44 BCE", tier="speculation", modifiers=["archaeological_support", "contemporary_source"]))
    assert (result.score, result.status, result.debate is not None) == (0.35, "provisional", True)


def test_a_held_position_contests_nothing():
    sound, guess = decide(death("44 BCE", tier="inference"), death("40 BCE", tier="speculation", agent="guesser"))
    assert (sound.status, guess.status, guess.decision) == ("provisional", "held", "hold")


def test_a_rejected_position_comes_back_with_better_evidence(orchestrator):
    orchestrator.submit(death("44 BCE", cited("Dio")))
    weak = death("40 BCE", cited("Primer", "tertiary"))
    assert orchestrator.submit(weak).status == "rejected"
    stronger = orchestrator.submit(death("40 BC", cited("Appian")))
    assert (stronger.decision, stronger.status) == ("duplicate", "contested")
    again = orchestrator.submit(weak)
    assert (again.decision, again.status) == ("reject", "contested")


def test_only_a_standing_position_pushes_out():
    """The middle one would beat the last, but is itself out, and the first is of another period."""
    periods = [("60 BCE", "57 BCE", 0.95), ("58 BCE", "52 BCE", 0.75), ("54 BCE", "50 BCE", 0.45)]
    claims = [
        {"subject": "Syria", "predicate": "governor", "object": f"Man {start}", "exclusive": True}
        | {"valid_from": start, "valid_to": end, "confidence": confidence}
        for start, end, confidence in periods
    ]
    assert [result.status for result in decide(*claims)] == ["accepted", "rejected", "provisional"]


def test_decisions_are_read_off_the_state_after_the_batch():
    values = [("40 BCE", 0.5), ("44 BCE", 0.9), ("44 BC", 0.9), ("41 BCE", 0.5), ("42 BCE", 0.85)]
    results = decide(*(death(value, confidence=confidence) for value, confidence in values))
    assert [(result.decision, result.status) for result in results] == [
        ("accept", "superseded"),
        ("replace", "contested"),
        ("duplicate", "contested"),
        ("reject", "rejected"),
        ("additive", "contested"),
    ]


def test_a_declared_number_never_beats_a_sourced_position(orchestrator):
    orchestrator.submit_many([death("44 BCE", cited("Primer", "tertiary")), death("40 BCE", confidence=0.99)])
    assert {p.object: (p.status, p.leading) for p in orchestrator.positions()} == {
        "44 BCE": ("contested", True),
        "40 BCE": ("contested", False),
    }


@pytest.mark.parametrize("declared", ["3 May 44 BCE", "43-40 BCE"])
def test_a_declared_number_does_not_take_the_lead_without_a_conflict_either(orchestrator, declared):
    orchestrator.submit_many([death("45-43 BCE", cited("Dio")), death(declared, confidence=0.95)])
    assert [position.object for position in orchestrator.positions(leading=True)] == ["45-43 BCE"]


def test_a_declared_number_does_beat_a_weakly_sourced_position():
    assert decide(death("44 BCE", tier="inference"), death("40 BCE", confidence=0.99))[1].decision == "replace"


def test_a_finer_value_supports_the_coarser_whatever_becomes_of_it():
    coarse, beaten, _ = decide(
        death("44 BCE", cited("Notes", "inference")),
        death("14 March 44 BCE", cited("Primer", "tertiary")),
        death("15 March 44 BCE", cited("Dio")),
    )
    assert (coarse.score, coarse.status, coarse.debate, beaten.status) == (0.975, "accepted", None, "superseded")


@pytest.mark.parametrize(("tier", "leader"), [("tertiary", "15 March 44 BCE"), ("inference", "44 BCE")])
def test_the_finest_well_supported_value_leads(orchestrator, tier, leader):
    orchestrator.submit_many([death("44 BCE", cited("Dio")), death("15 March 44 BCE", cited("Notes", tier))])
    assert [position.object for position in orchestrator.positions(leading=True)] == [leader]


def test_overlapping_ranges_both_stand_under_one_leader(orchestrator):
    orchestrator.submit_many([death("50-44 BCE", cited("Dio")), death("45-40 BCE", cited("Notes", "inference"))])
    assert {p.object: (p.status, p.leading) for p in orchestrator.positions()} == {
        "50-44 BCE": ("accepted", True),
        "45-40 BCE": ("provisional", False),
    }


def test_a_better_source_outranks_the_bonus_for_agreement(orchestrator):
    crowd = death("40 BCE", "A", "B", "C", tier="llm_high_consensus")
    orchestrator.submit_many([crowd, death("44 BCE", cited("Syme", "secondary_academic"))])
    assert {p.object: (p.score, p.leading) for p in orchestrator.positions()} == {
        "40 BCE": (0.825, False),
        "44 BCE": (0.825, True),
    }


@pytest.mark.parametrize(
    ("sources", "why"),
    [
        (["B", "C"], "weight of support"),
        ([{"author": "Syme", "title": "Revolution", "year": 121}], "judge's grades"),
        (["B"], "fixed tie-break"),
    ],
)
def test_a_tie_on_score_is_broken_in_the_open(orchestrator, sources, why):
    orchestrator.submit_many([death("40 BCE", "A", tier="tertiary"), death("44 BCE", *sources, tier="tertiary")])
    [leader] = orchestrator.positions(leading=True)
    assert why in leader.lead_reason
    assert leader.object == "44 BCE" or why == "fixed tie-break"


@pytest.mark.parametrize(
    ("values", "exclusive", "decision"),
    [("one", False, "reject"), (None, True, "reject"), (None, False, "accept"), ("many", True, "accept")],
)
def test_only_a_one_valued_predicate_has_conflicts(values, exclusive, decision):
    office = {"subject": "Caesar", "predicate": "office"}
    first = office | {"object": "consul", "tier": "primary", "exclusive": exclusive}
    config = {"predicates": {"office": {"values": values}}}
    assert decide(first, office | {"object": "augur", "tier": "tertiary"}, config=config)[1].decision == decision
