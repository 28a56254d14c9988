"""The descriptions of edges show which nodes go by two names."""

import random

import pytest

from tests.support.graphs import edge
from tests.support.helpers import write_claims

CALLED = edge("ADA FROST", "MILL", "Frost bought the mill.")
BARE = edge("FROST", "GARRISON", "The Garrison paid Frost for flour.")


def found(debate, *claims, ledger="ledger.db"):
    debate("run", write_claims({**claim, "source": "parish.txt"} for claim in claims), "--ledger", ledger)
    listed = debate("entities", "--json", "--ledger", ledger).json
    joined = [sorted(entity["names"]) for entity in listed["entities"] if len(entity["names"]) > 1]
    return joined, [sorted(pair["names"]) for pair in listed["suggestions"]]


@pytest.mark.parametrize(
    ("other", "joined", "suggested"),
    [
        ([CALLED], [["ADA FROST", "FROST"]], []),
        ([edge("MILL", "Mr. Frost", "Mr. Frost owns the mill.")], [["FROST", "Mr. Frost"]], []),
        ([edge("ADA FROST", "MILL", "Ada Frost bought the mill.")], [], [["ADA FROST", "FROST"]]),
        ([CALLED, edge("TOM FROST", "MILL", "Tom Frost swept the mill.")], [], [["ADA FROST", "FROST"]]),
        ([edge("MRS. FROST", "MILL", "She and Frost own the mill.")], [], []),
        ([edge("FROST'S CLERK", "MILL", "Frost sent her clerk to the mill.")], [], []),
        ([edge("HOUSE OF FROST", "MILL", "Frost lived by the mill.")], [], []),
        ([edge("OLD GARRISON", "MILL", "The garrison guarded the mill.")], [], []),
    ],
)
def test_a_short_name_joins_the_one_full_name_that_is_called_by_it(debate, other, joined, suggested):
    assert found(debate, BARE, *other) == (joined, suggested)


def test_the_order_of_the_edges_does_not_matter_and_a_person_has_the_last_word(debate):
    claims = [CALLED, BARE, edge("DR FROST", "FROST", "They are one."), edge("WEBB", "JOHN WEBB", "He is John Webb.")]
    first = found(debate, *claims)
    random.Random(1).shuffle(claims)
    assert found(debate, *claims, ledger="other.db") == first
    debate("part", "ADA FROST", "FROST", "--why", "Mother and son")
    assert ["DR FROST", "FROST"] in found(debate, *claims)[0]


def test_the_two_ends_of_a_claim_are_not_guessed_to_be_one(debate):
    claims = [
        {"subject": "Quillon Vardemark Institute", "predicate": "funds", "object": "Quillon Vardemark Institute Press"},
        {"subject": "Quillon Vardemark Institute Press", "predicate": "founded", "object": "1950"},
    ]
    debate("run", write_claims(claims))
    assert [len(entity["names"]) for entity in debate("entities", "--json").json["entities"]] == [1, 1]


def test_an_event_is_not_taken_for_the_person_in_it(debate):
    claims = [
        edge("Quillon Vardemark", "Mill", "He built the mill.", source="a.txt"),
        edge("Death of Quillon Vardemark", "Mill", "It closed the mill.", source="b.txt"),
    ]
    debate("run", write_claims(claims))
    assert [node["action"] for node in debate("patch").json["nodes"]] == ["review"]
