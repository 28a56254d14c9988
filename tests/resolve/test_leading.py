"""Which position leads, and the reason that is given, where the rules meet their limits."""

from decimal import Decimal
from itertools import permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from orchestrator.testing import ScriptedModel
from tests.support.acting import SIGNED, position, standing, submit
from tests.support.helpers import cited, death, decide

YEAR = death("44 BCE", cited("Suetonius"), id="year")


def declared(value, confidence, name, **fields):
    return death(value, name, confidence=confidence, id=name, **fields)


@pytest.mark.parametrize("confidence", [0.6, 0.7])
def test_a_tier_leads_a_declared_number_that_is_no_lower(debate, confidence):
    submit(death("44 BCE", cited("Primer", "tertiary"), id="tiered"), declared("40 BCE", confidence, "Hunch"))
    assert standing(debate) == {"44 BCE": "contested*", "40 BCE": "contested"}
    assert "goes before a number or a tier that a claim gave itself" in position(debate, "tiered")["lead_reason"]


def test_a_declared_number_below_a_tier_is_not_raised_to_it(debate):
    submit(
        death("44 BCE", cited("Blog", "secondary_populist")),
        death("42 BCE", cited("Summary", "llm_conflicting"), confidence=0.9),
        declared("40 BCE", 0.58, "Hunch"),
    )
    assert "(0.70 against 0.58)" in position(debate, "Hunch")["lead_reason"]


def test_a_value_that_cannot_be_read_never_leads_one_that_can(debate):
    submit(death("44 BCE", cited("Primer", "tertiary")), death("after supper", cited("Suetonius")))
    assert [value for value, status in standing(debate).items() if "*" in status] == ["44 BCE"]


@pytest.mark.parametrize(
    ("tier", "follower", "why"),
    [("tertiary", "year", "says the same more exactly"), ("inference", "day", "not well enough supported")],
)
def test_a_finer_value_leads_only_if_it_is_well_supported(debate, tier, follower, why):
    submit(YEAR, death("15 March 44 BCE", cited("Primer", tier), id="day"))
    found = position(debate, follower)
    assert (found["leading"], why in found["lead_reason"]) == (False, True)


def test_each_period_has_a_leader_of_its_own(debate):
    terms = {"Ann": ("1900", "1904"), "Bob": ("1910", "1914")}
    claims = [
        {"subject": "Town", "predicate": "mayor", "object": who, "valid_from": start, "valid_to": end, "id": who}
        | {"sources": [cited("Register")]}
        for who, (start, end) in terms.items()
    ]
    submit(*claims, config={"predicates": {"mayor": {"values": "one"}}})
    debate("rule", "Ann", *SIGNED)
    assert standing(debate) == {"Ann": "accepted*", "Bob": "accepted*"}


def test_a_ruling_for_the_coarser_value_takes_the_lead_from_the_finer(debate):
    submit(YEAR, death("15 March 44 BCE", cited("Dio"), id="day"), death("40 BCE", cited("Appian"), id="out"))
    debate("rule", "year", *SIGNED)
    assert standing(debate) == {"44 BCE": "accepted*", "15 March 44 BCE": "accepted", "40 BCE": "rejected"}
    assert position(debate, "day")["lead_reason"] == 'Ada ruled for "44 BCE".'
    assert position(debate, "out")["ruled_by"] == "Ada"
    debate("rule", "day", *SIGNED)
    assert [value for value, status in standing(debate).items() if "*" in status] == ["15 March 44 BCE"]


def test_a_ruling_that_two_stand_pushes_out_no_third(debate):
    submit(YEAR, *(death(f"{year} BCE", cited(f"Book {year}"), id=str(year)) for year in (42, 40)))
    debate("rule", "year", "42", "--both-stand", *SIGNED)
    assert position(debate, "40")["status"] == "contested"
    assert "ruled that both stand" in position(debate, "42")["reason"]


@pytest.mark.parametrize(
    ("low", "why"), [(0.62, "the gap is no more than 0.15"), (0.61, "not strong enough to push the other out")]
)
def test_the_reason_that_both_stand_turns_on_the_gap(low, why):
    assert why in decide(declared("44 BCE", 0.77, "A"), declared("40 BCE", low, "B"))[0].reason


def test_every_position_that_a_later_one_pushes_out_is_superseded():
    *earlier, last = decide(*(declared(f"{year} BCE", 0.4, str(year)) for year in (40, 41, 42)), YEAR)
    assert ({result.status for result in earlier}, last.decision) == ({"superseded"}, "replace")


TERMS = st.tuples(st.sampled_from(["0.45", "0.5", "0.6", "0.65", "0.7", "0.9"]), st.integers(0, 5), st.integers(0, 3))


@settings(max_examples=50)
@given(st.lists(TERMS, min_size=3, max_size=6))
def test_a_debate_seats_just_those_with_a_close_rival_in_their_period(terms):
    claims = [
        declared(f"{40 + n} BCE", float(score), f"S{n}", valid_from=f"{1900 + 4 * start}")
        | {"valid_to": f"{1902 + 4 * (start + length)}"}
        for n, (score, start, length) in enumerate(terms)
    ]
    close = {
        n
        for (n, (a, start, length)), (_, (b, other, its_length)) in permutations(enumerate(terms), 2)
        if abs(Decimal(a) - Decimal(b)) < Decimal("0.15") and min(a, b) >= "0.5"
        if start <= other + its_length and other <= start + length
    }
    results = decide(*claims, model=ScriptedModel(advocate="no argument"))
    assert {n for n, result in enumerate(results) if result.decision == "pending"} == close
