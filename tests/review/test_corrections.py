"""A person says that two positions are the same, or do not conflict."""

import pytest

from tests.support.acting import SIGNED, position, standing, submit
from tests.support.backends import on_both
from tests.support.helpers import cited, death


def birthplace(value, source, subject="Nero", **fields):
    return {"id": value, "subject": subject, "predicate": "born at", "object": value, "exclusive": True} | {
        "sources": [source],
        **fields,
    }


def test_two_spellings_become_one_position(debate):
    submit(birthplace("Antium", cited("Suetonius")), birthplace("Anzio", cited("Primer", "tertiary")))
    before = debate("export", "--all").out
    debate("relate", "Anzio", "Antium", "--same", *SIGNED)
    assert standing(debate) == {"Anzio": "accepted*"}
    [later] = submit(birthplace("Antium", cited("Tacitus"), id="later"))
    one = position(debate, "Anzio")
    assert (later.position, later.decision, later.score) == (one["id"], "duplicate", 0.975)
    assert one["notes"][0].startswith("Ada ruled that")
    debate("withdraw", "later", *SIGNED), debate("undo", 1)
    assert debate("export", "--all").out == before


def test_a_passage_is_not_held_against_the_value_that_it_has_joined(debate):
    old_style = cited("Register", author="Clerk", title="Register", year=1727, passage="He died on 20 March 1726.")
    submit(death("31 March 1727", cited("Primer"), id="new"), death("20 March 1726", old_style, id="old"))
    debate("relate", "new", "old", "--same", *SIGNED)
    result = debate("show", "old", "--json").json
    assert (result["marker"], result["passages"]) == ("[V]", ["supports"])


SENTENCES = [
    {"id": "a", "text": "Antony outlived Actium by a year", "sources": [cited("Syme")]},
    {"id": "b", "text": "Antony died in 30 BCE", "sources": [cited("Dio", "secondary_populist")]},
    {"id": "c", "text": "Antony died in 29 BCE", "sources": [cited("Primer", "secondary_populist")]},
]


def test_positions_of_two_topics_become_one_and_bring_their_rivals(debate):
    submit(*SENTENCES)
    before = standing(debate), [position(debate, claim)["topic"] for claim in "abc"]
    debate("relate", "a", "b", "--same", *SIGNED)
    joined = {"Antony outlived Actium by a year": "accepted*", "Antony died in 29 BCE": "rejected"}
    assert standing(debate) == joined
    submit(SENTENCES[1] | {"id": "d"}, config={"aliases": {"Marcus Antonius": ["Antony"]}})
    assert standing(debate) == joined
    assert position(debate, "a")["claims"] == ["a", "b", "d"]
    submit(config={})
    debate("undo", 1)
    assert (standing(debate), [position(debate, claim)["topic"] for claim in "abc"]) == before
    assert debate("verify").status == debate("verify", "--rebuild").status == 0
    assert standing(debate) == before[0]


def test_what_text_models_linked_stays_linked_when_a_correction_is_undone(debate, text_models):
    sentences = {"a": "Caesar was killed by senators", "b": "Senators killed Caesar", "c": "The Ides were fatal"}
    submit({"id": "b", "text": sentences["b"], "tier": "primary"}, {"id": "c", "text": sentences["c"]})
    debate("relate", "b", "c", "--same", *SIGNED), debate("rule", "b", *SIGNED)
    submit({"id": "a", "text": sentences["a"], "tier": "primary"})
    assert (position(debate, "c")["claims"], position(debate, "c")["ruled_by"]) == (["a", "b", "c"], "Ada")
    debate("undo", 1)
    assert [(p["claims"], p.get("ruled_by")) for p in (position(debate, "a"), position(debate, "c"))] == [
        (["a", "b"], "Ada"),
        (["c"], None),
    ]
    assert debate("verify").status == 0


def test_positions_that_do_not_conflict_stand_as_perspectives(debate):
    submit(birthplace("Antium", cited("Suetonius")), birthplace("Italy", cited("Primer", "secondary_academic")))
    debate("relate", "Antium", "Italy", "--no-conflict", *SIGNED)
    assert standing(debate) == {"Antium": "accepted*", "Italy": "accepted"}
    result = debate("show", "Antium", "--json").json
    assert [rival["relation"] for rival in result["rivals"]] == ["perspective"]
    assert debate("replay", result["debate"]).status == 0


@pytest.mark.parametrize(
    ("a", "b", "option", "why"),
    [
        ("Antium", "Antium", "--same", "is one position already"),
        ("Antium", "Lyon", "--same", "different answers to different questions"),
        ("early", "late", "--same", "said of different times"),
        ("Antium", "Lyon", "--no-conflict", "not taken to conflict"),
    ],
)
def test_a_correction_that_makes_no_sense_is_refused(debate, a, b, option, why):
    submit(
        birthplace("Antium", "Suetonius"),
        birthplace("Lyon", "Suetonius", subject="Claudius"),
        birthplace("early", "Primer", subject="X", valid_from="10", valid_to="20"),
        birthplace("late", "Primer", subject="X", valid_from="30", valid_to="40"),
    )
    refused = debate("relate", a, b, option, *SIGNED)
    assert (refused.status, why in refused.err) == (2, True)
    assert debate("history", "--json").json["total"] == 0


@on_both
def test_two_questions_made_one_have_one_leader_though_nothing_conflicts(debate):
    submit(
        death("44 BCE", cited("Dio"), subject="Gaius", id="a"),
        death("44 BCE", "Livy", id="b"),
        death("40 BCE", "Primer", id="c"),
    )
    debate("relate", "a", "b", "--same", *SIGNED), debate("relate", "a", "c", "--no-conflict", *SIGNED)
    assert standing(debate) == {"44 BCE": "accepted*", "40 BCE": "provisional"}
