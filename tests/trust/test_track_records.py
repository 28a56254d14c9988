import random
import re

import pytest

from orchestrator import Orchestrator
from orchestrator.ledger.ledger import Ledger
from tests.support.copiers import KINDS, World, config
from tests.support.helpers import cited, death, outcome
from tests.support.keyed import Keyed, calibration_error

SMALL = World(independent=(0.8,) * 4, copiers=5, questions=50)


def leaders(claims, settings=None, ledger=":memory:"):
    with Orchestrator(ledger, config=settings) as orchestrator:
        orchestrator.submit_many(claims)
        return {position.subject: position for position in orchestrator.positions(leading=True)}


def share_right(found, key):
    return sum(found[subject].object == value for subject, value in key.items()) / len(key)


def claim(subject, value, source, tier="tertiary", **fields):
    return {"subject": subject, "predicate": "value", "object": value, "source": source, "tier": tier, **fields}


def records(debate):
    return {record["name"]: record for record in debate("sources", "--json").json["sources"]}


def history(right, wrong, number=20):
    """Dates of death on which three sources agree, while each of the `wrong` ones errs in a way of its own."""
    return [
        death(f"{1500 + index + error} CE", cited(name, "tertiary"), subject=f"Person {index}")
        for index in range(number)
        for name, error in [*((name, 0) for name in right), *((name, 40 * n) for n, name in enumerate(wrong, 1))]
    ]


PAST = history(["Annals", "Register", "Chronicle"], ["Gossip", "Rumour"])


@pytest.mark.parametrize("kind", KINDS)
def test_a_block_that_repeats_mistakes_is_found_and_outweighed(debate, kind):
    claims, key = SMALL.generate(kind, seed=KINDS.index(kind))
    assert share_right(leaders(claims, config(kind), "ledger.db"), key) >= 0.9
    copying = {name for name, record in records(debate).items() if record["copies"]}
    assert len(copying) == SMALL.copiers
    assert not any(name.startswith("independent") for name in copying)


@pytest.mark.parametrize(
    "world",
    [
        World(fidelity=0.85, original_is_seen=False, questions=60),
        World(copiers=10, fidelity=0.95, coverage=0.7, questions=60),
        World(independent=(0.9,) * 6, copiers=2, original=0, questions=40),
        World(independent=(1,) * 5, copiers=2, original=0.4, questions=40),
        World(independent=(0.95, 0.9, 0.5, 0.4, 0.3), copiers=0, questions=60),
    ],
    ids=["original unseen", "gaps", "a few who are always wrong", "a faultless majority", "no copying"],
)
def test_other_worlds(world):
    claims, key = world.generate("text", seed=0)
    assert share_right(leaders(claims, config("text")), key) >= 0.9


@pytest.mark.parametrize(
    ("world", "kind", "seed"),
    [
        (World(independent=(0.8,) * 3, copiers=0, questions=40), "names", 3),
        (World(independent=(0.85,) * 3, copiers=5, questions=60), "text", 2),
        (World(independent=(0.85,) * 7, copiers=3, original=0.5, fidelity=0.8, wrong_values=1), "text", 0),
        (World(independent=(0.9,) * 5, copiers=2, original=0.4, fidelity=0.6), "text", 0),
        (World(independent=(0.8,) * 5, wrong_values=1), "text", 0),
    ],
    ids=[
        "lists from few sources",
        "few independent sources",
        "a loose minority, and one wrong value",
        "a very loose minority",
        "exact copies, and one wrong value",
    ],
)
def test_worlds_that_invite_the_wrong_account(world, kind, seed):
    claims, key = world.generate(kind, seed)
    assert share_right(leaders(claims, config(kind)), key) >= 0.9


def test_a_copy_is_found_though_it_adds_a_currency_sign(debate):
    claims, _ = SMALL.generate("number", seed=0)
    leaders(
        [c | {"object": "$" * ("copier-0" in c["source"]) + c["object"]} for c in claims], config("number"), "ledger.db"
    )
    assert sum(bool(record["copies"]) for record in records(debate).values()) == SMALL.copiers


def test_loose_copies_are_traced_to_their_original(debate):
    claims, _ = World(fidelity=0.85).generate("text", seed=0)
    leaders(claims, config("text"), "ledger.db")
    originals = [record["copies"][0]["source"] for name, record in records(debate).items() if "copier" in name]
    assert originals == ["original.example"] * 8
    assert "original.example, by copier-0.example" in debate("sources").out
    assert "Seems to copy original.example" in debate("sources", "copier-3.example").out


def test_a_fuller_list_leads_when_those_against_it_are_known_to_leave_names_out(debate):
    claims = []
    for book in range(24):
        first, second = f"Ann Smith{book}", f"Bo Jones{book}"
        careless = {f"Stall {n}": f"{first}; {second}" if (book + n) % 3 == 0 else first for n in range(3)}
        for source, value in {"Library": f"{first}; {second}", "Press": f"{second} and {first}", **careless}.items():
            claims.append(claim(f"Book {book}", value, source))
    claims += [claim("New", "Cy Brown", f"Stall {n}") for n in range(3)]
    claims += [claim("New", "Cy Brown; Di Green", "Library")]
    assert leaders(claims, config("names"), "ledger.db")["New"].object == "Cy Brown; Di Green"
    found = records(debate)
    assert found["Library"]["omits"] < 0.1 < 0.4 < found["Stall 1"]["omits"]


def test_one_reliable_source_outweighs_two_unreliable_and_no_score_changes(debate):
    dispute = [death(year, cited(name, "tertiary")) for year, name in [(44, "Annals"), (40, "Gossip"), (40, "Rumour")]]

    def state(claims, ledger):
        with Orchestrator(ledger) as orchestrator:
            orchestrator.submit_many(claims)
            return {p.object: (p.score, p.status, p.leading, p.topic) for p in orchestrator.positions("Caesar")}

    alone, informed = state(dispute, ":memory:"), state(PAST + dispute, "ledger.db")
    assert (alone["40"][2], informed["44"][2]) == (True, True)
    assert {year: found[:2] for year, found in alone.items()} == {year: found[:2] for year, found in informed.items()}
    shown = debate("show", informed["44"][3]).out
    assert "are allowed for (1 source against 2)" in shown
    assert re.search(r"from Annals \([67]\d–9\d% right\)", shown)


def test_a_higher_tier_leads_whatever_the_track_records():
    dispute = [death("44 BCE", cited("Annals", "tertiary")), death("40 BCE", cited("Gossip", "secondary_populist"))]
    assert leaders(PAST + dispute)["Caesar"].object == "40 BCE"


@pytest.mark.parametrize(("source", "leader"), [("Annals", "15 March 44 BCE"), ("Gossip", "44 BCE")])
def test_a_finer_value_leads_only_if_its_source_can_be_trusted(source, leader):
    year = death("44 BCE", cited("Register", "tertiary"), cited("Chronicle", "tertiary"))
    assert leaders([*PAST, year, death("15 March 44 BCE", cited(source, "tertiary"))])["Caesar"].object == leader


def test_a_source_is_not_marked_down_for_detail_that_no_other_gives(debate):
    detailed = [death(f"3 May {1500 + n}", cited("Diary", "tertiary"), subject=f"Person {n}") for n in range(20)]
    assert all("May" in leader.object for leader in leaders(PAST + detailed, ledger="ledger.db").values())
    found = records(debate)
    assert found["Diary"]["reliability"] > 0.85
    assert found["Annals"]["vague"] > 0.5


def test_a_coarse_value_lends_weight_to_the_finer_one_inside_it():
    values = {"Annals": "44 BCE", "Register": "44 BCE", "Gossip": "1 May 44 BCE", "Chronicle": "1 May 40 BCE"}
    dispute = [death(value, cited(name, "tertiary")) for name, value in values.items()]
    assert leaders(PAST + dispute)["Caesar"].object.endswith("44 BCE")


def test_where_mistakes_fall_near_the_truth_the_middle_of_a_cluster_leads(debate):
    chance = random.Random(0)
    claims = [
        claim(f"Flight {flight}", f"14:{30 + chance.choice([0, 0, 0, 0, -1, 1, -2, 2, -20, 25])}", f"Site {site}")
        for flight in range(60)
        for site in "ABCDEFG"
    ]
    values = ["15:02", "15:29", "15:30", "15:31", "15:58"]
    claims += [claim("New", value, f"Newcomer {site}") for site, value in zip("ABCDE", values, strict=True)]
    assert leaders(claims, config("time"), "ledger.db")["New"].object == "15:30"
    assert records(debate)["Site A"]["near_misses"] > 0.1


def test_values_of_different_periods_are_no_disagreement(debate):
    claims = [
        claim(f"Province {n}", governor, source, valid_from=start, valid_to=end)
        for n in range(15)
        for governor, start, end in [("Gabinius", "57 BCE", "55 BCE"), ("Crassus", "54 BCE", "53 BCE")]
        for source in ("Annals", "Register", "Chronicle")
    ]
    leaders(claims, config("text"), "ledger.db")
    learned = debate("sources", "--json").json
    assert (learned["questions"], learned["disputed"]) == (30, 0)


def test_with_too_little_data_sources_count_equally_and_it_says_so(debate):
    dispute = [death(year, cited(name, "tertiary")) for year, name in [(44, "Annals"), (40, "Gossip"), (40, "Rumour")]]
    past = history(["Annals", "Register", "Chronicle"], ["Gossip", "Rumour"], number=3)
    leader = leaders(past + dispute, ledger="ledger.db")["Caesar"]
    assert (leader.object, debate("sources", "--json").json["enough_data"]) == ("40", False)
    assert "sources count equally" in debate("sources").out
    assert "sources count equally" in debate("show", leader.topic).out


@pytest.mark.parametrize("kind", ["date", "names"])
def test_the_outcome_does_not_depend_on_order_or_batching(kind):
    claims, _ = World(independent=(0.8,) * 4, copiers=4, fidelity=0.9, questions=25).generate(kind, seed=1)

    def export(batches):
        with Orchestrator(":memory:", config=config(kind)) as orchestrator:
            for batch in batches:
                orchestrator.submit_many(batch)
            return outcome(position.model_dump() for position in orchestrator.positions(all=True))

    shuffled = random.Random(0).sample(claims, len(claims))
    assert export([claims]) == export(shuffled[start::3] for start in range(3))


def test_accurate_sources_with_gaps_of_their_own_are_not_taken_for_one(debate):
    """They agree as often as the copies do. What tells them apart is that copies also share their silences."""
    chance, claims = random.Random(0), []
    for case in range(80):
        copied = chance.choice([None, "true", "true", "stale", "stale"])
        answers = {f"Copy {n}": copied for n in range(5)} | {
            f"Own {n}": chance.choice([None, "true"]) for n in range(6)
        }
        claims += [claim(f"Case {case}", f"{value} {case}", source) for source, value in answers.items() if value]
    assert (
        sum(leader.object.startswith("true") for leader in leaders(claims, config("text"), "ledger.db").values()) >= 76
    )
    assert [name[:4] for name, record in records(debate).items() if record["copies"]] == ["Copy"] * 4


def test_among_few_answers_a_source_that_leans_to_one_says_little_by_giving_it():
    chance, claims, key = random.Random(0), [], {}
    for case in range(80):
        true = key[f"Case {case}"] = chance.choice(["forged", "genuine"])
        answers = {f"Dealer {n}": true if chance.random() < 0.3 else "genuine" for n in range(5)}
        answers |= {
            f"Scholar {n}": true if chance.random() < 0.8 else chance.choice(["forged", "genuine"]) for n in range(3)
        }
        claims += [claim(f"Case {case}", value, source) for source, value in answers.items()]
    assert share_right(leaders(claims, config("text")), key) >= 0.95  # a vote gets about 0.8


def test_a_value_that_a_source_falls_back_on_counts_for_little(debate):
    claims = [
        claim(
            f"Case {case}",
            "head office" if source.startswith("Form") and (case + n) % 3 == 0 else f"yard {case}",
            source,
        )
        for case in range(45)
        for n, source in enumerate(["Form A", "Form B", "Annals", "Register"])
    ]
    claims += [
        claim("New", "head office", "Form A"),
        claim("New", "head office", "Form B"),
        claim("New", "quay", "Annals"),
    ]
    assert leaders(claims, config("text"), "ledger.db")["New"].object == "quay"
    assert 'Often gives "head office" where others do not' in debate("sources", "Form A").out


def test_sources_that_differ_only_by_chance_count_equally_and_it_says_so(debate):
    claims, _ = World(independent=(0.7,) * 5, copiers=0, original_is_seen=False, questions=40).generate("text", seed=0)
    claims += [claim("New", f"gate {n}", f"independent-{n}.example") for n in range(2)]
    tied = leaders(claims, config("text"), "ledger.db")["New"]
    learned = debate("sources", "--json").json
    assert (learned["enough_data"], learned["tells_apart"], "tie-break" in tied.lead_reason) == (True, False, True)
    assert 0.3 < tied.probability < 0.5
    assert "count equally" in debate("sources").out
    assert "count equally" in debate("show", tied.topic).out


def test_a_record_has_an_interval_or_else_no_figure(debate):
    leaders(PAST + history(["Diary"], [], number=12), ledger="ledger.db")
    found = records(debate)
    low, high = found["Gossip"]["interval"]
    assert low < found["Gossip"]["reliability"] < high < 0.4
    assert [found["Diary"][key] for key in ("questions", "disputed", "reliability", "accuracy")] == [12, 12, None, None]
    assert "%" not in debate("sources", "Diary").out


@pytest.mark.parametrize("name", ["ducks", "books"])
def test_real_data_with_a_key(data, name):
    """Learned from the questions with a key alone. The benchmark runs all of every set."""
    keyed = Keyed(data / name)
    claims = [row for row in keyed.claims if keyed.question(row) in keyed.right]
    found = [leader.model_dump() for leader in leaders(claims, keyed.config).values()]
    assert keyed.share_right(found) >= 0.88
    assert calibration_error([(leader["probability"], keyed.is_right(leader)) for leader in found]) < 0.1


def test_sending_a_batch_again_finishes_the_other_topics_that_its_track_records_reopened(monkeypatch):
    claims, _ = World(independent=(0.8,) * 4, copiers=4, fidelity=0.9, questions=25).generate("text", seed=1)
    first, second = ([c for c in claims if (c["subject"] < "Case 12") == is_first] for is_first in (True, False))
    with Orchestrator(config=config("text")) as orchestrator, Ledger("ledger.db") as ledger:
        orchestrator.submit_many(first)
        with monkeypatch.context() as patched:
            patched.setattr("orchestrator.graph.nodes.record.write_resolved", lambda *_: 1 / 0)
            with pytest.raises(ZeroDivisionError):
                orchestrator.submit_many(second)
        assert len(ledger.unfinished_topics()) > len({claim["subject"] for claim in second})
        orchestrator.submit_many(second)
        assert ledger.unfinished_topics() == []
