import pytest
from hypothesis import given
from hypothesis import strategies as st

from orchestrator import Orchestrator
from tests.support.helpers import cited, death, decide
from tests.support.relating import relation


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ("31 BCE", "31\N{NO-BREAK SPACE}BC", "duplicate"),
        ("31 B.C.", "-0030", "duplicate"),
        ("AD 14", "14", "duplicate"),
        ("14 CE", "0014", "duplicate"),
        ("0014-08-19", "19 August AD 14", "duplicate"),
        ("March 15, 44 BC", "15th of March 44 BCE", "duplicate"),
        ("15 Mar. 44 BC", "-0043-03-15", "duplicate"),
        ("1920-04-23T00:00:00", "23/04/1920", "duplicate"),
        ("c. 140", "140?", "duplicate"),
        ("circa 140", "135–145", "duplicate"),
        ("57-55 BCE", "between 57 and 55 BC", "duplicate"),
        ("1914-18", "1914 to 1918", "duplicate"),
        ("44/3 BC", "44 or 43 BC", "duplicate"),
        ("AD 161-80", "161 to 180", "duplicate"),
        ("c. 100-c. 120", "95-125", "duplicate"),
        ("March 15-17, 44 BC", "15-17 March 44 BCE", "duplicate"),
        ("1990.0", "1990", "duplicate"),
        ("1st century BC", "100-1 BCE", "duplicate"),
        ("-0026-01-16", "27 BC", "refines"),
        ("0069-01-15", "January 69", "refines"),
        ("145", "c. 140", "refines"),
        ("AD 3", "c. 2 BC", "refines"),
        ("16 March 44 BCE", "15-17 March 44 BCE", "refines"),
        ("c. 140", "c. 148", "perspective"),
        ("146", "c. 140", "conflict"),
        ("14 BC", "AD 14", "conflict"),
        ("1 BC", "AD 1", "conflict"),
        ("-0044", "44 BCE", "conflict"),
        ("January 69", "April 69", "conflict"),
    ],
)
def test_dates_compare_by_meaning(one, other, expected):
    assert relation(death(one), death(other)) == expected


@pytest.mark.parametrize(
    "value", ["03/04/1920", "31 February 1900", "0 BC", "March 15", "-44", "in spring", "100 or 44 BC"]
)
def test_an_unreadable_date_is_kept_and_pushes_nothing_out(value):
    known, unreadable = decide(death("44 BCE", tier="inference"), death(value, cited("Dio")))
    assert (known.status, unreadable.decision) == ("provisional", "additive")
    assert "cannot be read as a date" in unreadable.warnings[0]


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ("14", "AD 14", "duplicate"),
        ("1,200.50", "1200.5", "duplicate"),
        ("Zoë  Rome", "ZOE\N{COMBINING DIAERESIS} rome", "duplicate"),
        ("0014-08-19", "14", "refines"),
        ("CIL VI 1284", "CIL VI 1285", "conflict"),
        ("12345678901234567890123456789", "12345678901234567890123456788", "conflict"),
        ("Rome", "Rome, Italy", "perspective"),
        ("44 BCE", "the Ides", "perspective"),
    ],
)
def test_a_kind_is_detected_from_the_value_alone(one, other, expected):
    claim = {"subject": "It", "predicate": "value", "exclusive": True}
    assert relation(claim | {"object": one}, claim | {"object": other}) == expected


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ("Julius  Caesar", "JULIUS CAESAR", "duplicate"),
        ("Rüpke", "Ru\N{COMBINING DIAERESIS}pke", "duplicate"),
        ("Julius Caesar", "q1048", "duplicate"),
        ("Gordian II", "Gordian III", "apart"),
        ("秦始皇", "汉武帝", "apart"),
    ],
)
def test_subjects_match_across_case_spacing_form_and_alias(one, other, expected):
    config = {"aliases": {"Julius Caesar": ["Q1048"]}}
    assert relation(death("44 BCE", subject=one), death("44 BCE", subject=other), config) == expected


@pytest.mark.parametrize(
    ("start", "end", "expected"),
    [
        ("54 BCE", "53 BCE", "apart"),
        ("55 BCE", "53 BCE", "apart"),  # a handover within the year
        ("56 BCE", "53 BCE", "conflict"),
        ("55 BCE", "55 BCE", "conflict"),
        ("60 BCE", None, "apart"),  # it runs until the next start
        ("56 BCE", None, "conflict"),
        (None, "58 BCE", "apart"),
        (None, None, "conflict"),
        ("some time", None, "perspective"),
        ("50 BCE", "60 BCE", "perspective"),
    ],
)
def test_values_conflict_only_where_their_periods_overlap(start, end, expected):
    post = {"subject": "Syria", "predicate": "governor", "exclusive": True}
    first = post | {"object": "Gabinius", "valid_from": "57 BCE", "valid_to": "55 BCE"}
    assert relation(first, post | {"object": "Crassus", "valid_from": start, "valid_to": end}) == expected


PIECES = [
    "44",
    "0",
    "9999",
    "-",
    "/",
    " ",
    "BC",
    "AD",
    "c.",
    "?",
    "March",
    "31",
    "to",
    "th",
    ",",
    "²",
    "٤",
    "not",
    "was",
]


def test_no_value_or_sentence_makes_the_parsers_fail():
    with Orchestrator(":memory:") as orchestrator:

        @given(st.lists(st.sampled_from(PIECES), max_size=8).map("".join) | st.text(max_size=20))
        def check(text):
            source = cited(text or "Dio", passage=text, year=text, url=text)
            claims = [death(text, source, subject=f"of {text}", valid_from=text), {"text": text, "sources": [source]}]
            assert all(result.reason for result in orchestrator.submit_many(claims))

        check()
