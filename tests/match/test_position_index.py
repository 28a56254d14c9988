"""A search among many positions finds what trying each would, and tries few."""

import random

import pytest

from orchestrator.match import relations
from orchestrator.match.matcher import Matcher
from orchestrator.match.position_index import PositionIndex
from orchestrator.match.relations import conflicting, overlapping, relate
from orchestrator.read.validation import take
from orchestrator.schema.links import Comparison, Relation
from orchestrator.settings.load import load_settings
from tests.support.helpers import cited, decide

PATTERNS = [
    ["Ostia held a market{}", "Ostia never held a market{}", "Ostia held a market{}?"],
    ["Ostia was founded{}", "Ostia was not founded{}"],
    ["Ostia repaired the wall{}"],
    ["Ostia grew{}"],
    ["Ostia had 40 ships{}", "Ostia had 41 ships{}", "Ostia had 40.5 ships{}", "Ostia never had 40 ships{}"],
    ["Ostia fell because of plague{}", "Ostia fell because of silt{}", "Ostia fell because of about 3 floods{}"],
]


def some_period(chance):
    start = chance.randrange(1000, 1100)
    ends = [str(start), str(start + chance.choice([0, 1, 3, 60]))]
    return dict(
        zip(["valid_from", "valid_to"], [chance.choice([end] * 8 + [None, "soon"]) for end in ends], strict=True)
    )


def some_sentence(chance, patterns):
    year = chance.randrange(10, 40)
    date = chance.choice([f" in {year} CE", f" in {year} BCE", f" in May {year} CE", f" on 3 May {year} CE", ""])
    period = some_period(chance) if chance.random() < 0.3 else {}
    return {"text": chance.choice(patterns).format(date), "exclusive": chance.random() < 0.1} | period


def some_triple(chance):
    triple = {"subject": "Ostia", "predicate": "prefect", "object": chance.choice(["Galba", "Otho", "Nerva"])}
    return triple | {"exclusive": chance.random() < 0.7} | some_period(chance)


@pytest.mark.parametrize("patterns", [*PATTERNS, None])
def test_a_search_finds_what_trying_each_would(patterns):
    chance, settings = random.Random(1), load_settings({})
    matcher = Matcher(settings.config, settings.rubric)
    claims = [some_sentence(chance, patterns) if patterns else some_triple(chance) for _ in range(100)]
    found = list(matcher.build_topic("t", [matcher.understand(take(claim)) for claim in claims]).positions)
    link = Comparison(relation=Relation.CONFLICT, reason="as found", found_by="a model")
    found[0] = found[0].model_copy(update={"links": {other.id: link for other in found[-5:]}})

    position_index = PositionIndex(found)
    for place, one in enumerate(found):
        related = [other for other in found if relate(one, other) is not Relation.UNRELATED]
        assert [other for other in position_index.may_relate(one) if other in related] == related
        rivals = [other for other in related if other is one or one.exclusive or other.exclusive]
        assert [other for other in position_index.may_compete(one) if other in rivals] == rivals
        assert list(position_index.conflicting(one)) == list(conflicting(one, found))
        assert list(position_index.overlapping(one, range(place, -1, -1))) == list(overlapping(one, found[place::-1]))


@pytest.mark.parametrize(
    "claim",
    [
        lambda year: {"text": f"Ostia held a market in {year}"},
        lambda year: {"text": f"Ostia had {year * 7} ships in {year}"},
        lambda year: (
            {"subject": "Ostia", "predicate": "prefect", "object": f"No. {year}", "exclusive": True}
            | {"valid_from": str(year), "valid_to": str(year + 1)}
        ),
    ],
    ids=["dates", "amounts", "periods"],
)
def test_statements_on_times_that_are_apart_are_not_compared(monkeypatch, claim):
    compared = []
    overlap = relations.periods_overlap
    monkeypatch.setattr(relations, "periods_overlap", lambda a, b: compared.append(1) or overlap(a, b))
    results = decide(*(claim(year) | {"sources": [cited("Fasti")]} for year in range(1100, 1400)))
    assert {result.status for result in results} == {"accepted"}
    assert len(compared) < 30 * len(results)
