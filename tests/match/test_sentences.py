import pytest

from tests.support.helpers import decide
from tests.support.relating import relation


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ("Caesar crossed the Rubicon in 49 BCE", "In 49 BC, Caesar crossed the Rubicon.", "duplicate"),
        ("Caesar died on 15 March 44 BCE", "Caesar died in 44 BC", "refines"),
        ("Caesar died in 44 BCE", "Caesar died in 45 BCE", "conflict"),
        ("The battle was fought in 1066", "The battle was fought in 1067", "conflict"),
        ("Nero started the fire", "Nero didn't start the fire", "conflict"),
        ("Caesar had 10 legions", "Caesar had 12 legions", "conflict"),
        ("Caesar had about 10 legions", "Caesar had about 12 legions", "perspective"),
        ("Some senators were armed", "Some senators were not armed", "perspective"),
        ("Caesar crossed the Rhine in 55 BC", "Caesar crossed the Rhine in 53 BC", "perspective"),
        ("Marius was made consul in 107 BC", "Marius was made consul in 104 BC", "apart"),
        ("Rome fell because of plague", "Rome fell because of invasions", "perspective"),
        ("Marius was consul in 107 BCE", "Marius was consul in 104 BCE", "apart"),
        ("Caesar was consul in 59 BCE", "Caesar was pontifex maximus in 59 BCE", "apart"),
        ("Caesar died in 44 BCE", "Cicero died in 43 BCE", "apart"),
        ("Caesar died before 40 BCE", "Caesar died before 30 BCE", "apart"),
        ("Caesar defeated Pompey", "Pompey defeated Caesar", "apart"),
        ("CIL VI 1284 names Scipio", "CIL VI 1285 names Scipio", "apart"),
        ("x > 0 holds", "x < 0 holds", "apart"),
    ],
)
def test_sentences_are_matched_by_their_words(one, other, expected):
    assert relation({"text": one}, {"text": other}) == expected


def test_a_claim_can_say_that_the_thing_happened_once():
    crossing = {"text": "Caesar crossed the Rubicon in 49 BC", "exclusive": True}
    assert relation(crossing, {"text": "Caesar crossed the Rubicon in 50 BC"}) == "conflict"


def test_a_pronoun_means_the_subject():
    assert (
        relation({"text": "He died young", "subject": "Nero"}, {"text": "He died young", "subject": "Otho"}) == "apart"
    )
    assert relation({"text": "He died young", "subject": "Nero"}, {"text": "Nero died young"}) == "duplicate"


def test_a_conflict_of_sentences_names_the_difference():
    _, loser = decide({"text": "Caesar died in 44 BCE", "tier": "primary"}, {"text": "Caesar died in 45 BC"})
    assert "45 BCE or 44 BCE" in loser.reason
