"""A topic of more than a hundred positions is decided on a few of its pairs, and comes out as it would on all."""

import json
import random
from pathlib import Path

import pytest

from orchestrator import Orchestrator
from orchestrator.match import relations
from orchestrator.match.matcher import Matcher
from orchestrator.match.position_index import PositionIndex
from orchestrator.match.relations import conflicting, overlapping, relate
from orchestrator.read.validation import take
from orchestrator.schema.links import Relation
from orchestrator.score.position import score_topic
from orchestrator.settings.load import load_settings
from tests.support.helpers import cited, decide, outcome, write_claims

TIERS = ["primary", "secondary_academic", "tertiary", "inference"]


def estimate(value, number, tier="tertiary", **fields):
    asked = {"subject": "The wall", "predicate": "estimate", "exclusive": True}
    return asked | {"object": value, "sources": [cited(f"Survey {number}", tier)]} | fields


def some_date(chance):
    year, later = chance.randrange(1400, 1430), chance.randrange(1430, 1440)
    forms = ["{0}", "c. {0}", "May {0}", "3 May {0}", "3 May {0} 10:00", "3 May {0} 11:00", "before {0}", "after {0}"]
    return chance.choice([*forms, *["{0}-{1}"] * 5, "early on"]).format(year, later)


def some_amount(chance):
    low = chance.randrange(30)
    forms = ["{0}", "{0} m", "{0}.5 m", "about {0} m", "more than {0} m", "{0} to {1} °F", "{0}%", "${0}", "${0}-{1}"]
    return chance.choice([*forms, *["{0}-{1} m", "{0}-{1} ft"] * 3]).format(low, low + chance.randrange(1, 30))


def some_period(chance):
    start = chance.randrange(1000, 1010)
    return {"valid_from": str(start), "valid_to": chance.choice([str(start + 4), str(start + 9), "soon"])}


def crowd(value, size=150, *, with_periods=False):
    chance = random.Random(1)
    periods = (some_period(chance) if with_periods and chance.random() < 0.5 else {} for _ in range(size))
    return [estimate(value(chance), n, chance.choice(TIERS), **period) for n, period in enumerate(periods)]


def exported(ledger="ledger.db"):
    with Orchestrator(ledger) as orchestrator:
        return [position.model_dump() for position in orchestrator.positions(all=True)]


def matched(claims):
    settings = load_settings({})
    matcher = Matcher(settings.config, settings.rubric)
    topic = matcher.build_topic("t", [matcher.understand(take(claim)) for claim in claims])
    assert len(topic.positions) > 100
    return topic, settings.rubric


@pytest.mark.parametrize("value", [some_date, some_amount])
def test_a_search_finds_what_trying_each_would(value):
    found = matched(crowd(value, with_periods=True))[0].positions
    index = PositionIndex(found)
    for place, one in enumerate(found):
        related = {other.id for other in found if relate(one, other) is not Relation.UNRELATED}
        assert related <= {other.id for other in index.may_relate(one)}
        assert list(index.conflicting(one)) == list(conflicting(one, found))
        assert list(index.overlapping(one, range(place, -1, -1))) == list(overlapping(one, found[place::-1]))


@pytest.mark.parametrize("value", [some_date, some_amount])
def test_a_few_lenders_give_the_score_that_all_would(monkeypatch, value):
    claims = crowd(value, 200)
    few, rubric = matched(claims)
    monkeypatch.setattr(relations, "CROWDED", 1000)
    every, _ = matched(claims)
    assert max(len(p.finer) for p in few.positions) <= len(TIERS) + 3 < max(len(p.finer) for p in every.positions)
    assert all(set(p.finer) <= set(every.by_id[p.id].finer) for p in few.positions)
    scores = [{key: score.value for key, score in score_topic(topic, rubric).items()} for topic in (few, every)]
    assert scores[0] == scores[1]


@pytest.mark.parametrize(
    "claim",
    [
        lambda n: estimate(f"{1000 - n}-{1001 + n} m", n),
        lambda n: estimate(f"between {1000 + n} and {1500 + n}", n),
        lambda n: estimate("12 m", n, valid_from=str(1000 + n), valid_to=str(1500 + n)),
    ],
    ids=["nested", "sliding", "periods"],
)
def test_each_position_is_compared_with_a_few(monkeypatch, claim):
    compared, compare = [], relations.relate_values
    monkeypatch.setattr(relations, "relate_values", lambda a, b: compared.append(1) or compare(a, b))
    results = decide(*map(claim, range(300)))
    assert {result.status for result in results} == {"provisional"}
    assert len(compared) < 100 * len(results)


def test_the_finest_of_many_nested_ranges_leads(debate):
    debate("run", write_claims(estimate(f"{1000 - n}-{1001 + n} m", n) for n in range(120)))
    assert [position["object"] for position in exported() if position["leading"]] == ["1000-1001 m"]


def test_order_and_batches_make_no_difference():
    claims, exports = crowd(some_amount, 130), []
    for name, batches in (("whole", [claims]), ("parts", [claims[:39:-1], claims[39:0:-1], claims[:1]])):
        with Orchestrator(f"{name}.db") as orchestrator:
            for batch in batches:
                orchestrator.submit_many(batch)
        exports.append(outcome(exported(f"{name}.db")))
    assert exports[0] == exports[1]


def test_a_debate_seats_the_strongest_few_and_is_not_held_again_for_a_claim_beside_them(debate):
    strong = [estimate(f"{2000 + 10 * n} m", f"A{n}", "secondary_populist") for n in range(8)]
    ranges = [estimate(f"{n}-{500 + n} m", n) for n in range(121)]
    debate("run", write_claims(strong + ranges[:-1]), "--transcripts", "held")
    [file] = Path("held").iterdir()
    transcript, before = json.loads(file.read_text()), exported()
    assert {p["object"] for p in transcript["case_file"]["positions"]} == {claim["object"] for claim in strong}
    assert transcript["other_positions"] == []
    assert "The topic is crowded" in debate("show", str(file)).out
    assert debate("replay", str(file)).status == 0

    debate("run", write_claims(ranges[-1:], "more.jsonl"), "--transcripts", "held")
    assert list(Path("held").iterdir()) == [file]
    assert [position["object"] for position in exported() if position not in before] == [ranges[-1]["object"]]


@pytest.mark.parametrize(("others", "first"), [("tertiary", "secondary_populist"), ("secondary_academic", "primary")])
def test_a_new_leader_rewords_few_positions(debate, others, first):
    tiers = [others] * 110 + ["inference"] * 20
    debate("run", write_claims(estimate(f"{10 * n + 1}-{10 * n + 5} m", n, tier) for n, tier in enumerate(tiers)))
    before = exported()
    debate("run", write_claims([estimate("5000 m", "A", first)], "more.jsonl"))
    changed = [position for position in exported() if position not in before]
    assert [position["object"] for position in changed if position["leading"]] == ["5000 m"]
    assert len(changed) < 20


def test_a_ruling_in_a_crowd_moves_the_score(debate):
    hedged = estimate("2000 m", 0) | {"sources": [cited("Dio", passage="The estimate for the wall is perhaps 2000 m.")]}
    rival, ranges = estimate("3000 m", "B", "primary"), [estimate(f"{n}-{500 + n} m", n) for n in range(120)]
    debate("run", write_claims([hedged, rival, *ranges]))
    assert [position["score"] for position in exported() if position["object"] == "2000 m"] == [0.825]


def test_a_crowd_of_guesses_is_held_and_queued_with_a_few_reasons(debate):
    debate("run", write_claims(estimate(f"{n}-{500 + n} m", n, "speculation") for n in range(120)))
    assert {position["status"] for position in exported()} == {"held"}
    [item] = debate("review", "--json").json["items"]
    assert sum(concern["kind"] == "held" for concern in item["concerns"]) == 20
