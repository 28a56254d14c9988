"""Which wordings are one predicate, which places are one or nested, and what held when."""

import subprocess
import sys

import pytest

from orchestrator import Orchestrator
from orchestrator.errors import InputError
from orchestrator.identify.predicates import shipped
from orchestrator.schema.config import predicate_key
from tests.support.acting import standing
from tests.support.helpers import cited, decide, write_claims


def said(predicate, value, tier="tertiary", subject="Ida Holm", **fields):
    source = cited(f"Book on {predicate} and {value}", tier)
    return {"subject": subject, "predicate": predicate, "object": value, "sources": [source], **fields}


def second_decision(first, second, config=None):
    return decide(said(*first, "primary"), said(*second), config=config)[1].decision


@pytest.mark.parametrize(
    ("first", "second", "decision"),
    [
        (("DATE_OF_DEATH", "1760"), ("deathDate", "1760"), "duplicate"),
        (("has died in", "1760"), ("P570", "1790"), "reject"),
        (("date of founding", "1760"), ("was established in", "1790"), "reject"),
        (("died in", "Lisbon"), ("place of death", "Vienna"), "reject"),
        (("died in", "Lisbon"), ("died in", "1760"), "accept"),
        (("died in", "Lisbon"), ("died in", "her sleep"), "accept"),
        (("keelLength", "20 m"), ("has keel length", "20 m"), "duplicate"),
        (("written by", "Ann Lee"), ("author", "Bo Ray"), "accept"),
        (("founded by", "Ann Lee"), ("funded by", "Ann Lee"), "accept"),
    ],
)
def test_wordings_meet_with_no_configuration(first, second, decision):
    assert second_decision(first, second) == decision


@pytest.mark.parametrize(
    ("config", "first", "second", "decision"),
    [
        ({"aliases": {"date of death": ["obiit"]}}, "died on", "obiit", "reject"),
        (
            {"predicates": {"keel laid": {"values": "one", "wordings": ["laid down"]}}},
            "keel laid",
            "laid down",
            "reject",
        ),
        ({"predicates": {"date of death": {"values": "many"}}}, "died on", "death date", "accept"),
        ({"predicates": {"died on": {"values": "many"}}}, "died on", "died on", "accept"),
        ({"predicates": {"died on": {"values": "many"}}}, "death date", "death year", "reject"),
    ],
)
def test_the_configuration_extends_and_overrules_the_vocabulary(config, first, second, decision):
    assert second_decision((first, "1760"), (second, "1790"), config) == decision


def test_a_claim_may_call_itself_exclusive_where_the_vocabulary_allows_many():
    assert decide(said("spouse", "Ann", "primary", exclusive=True), said("married to", "Bea"))[1].decision == "reject"


def test_a_slip_in_a_predicate_gets_a_suggestion():
    [result] = decide(said("date of brith", "1702"))
    assert 'if it means "date of birth"' in result.warnings[0]


def test_the_vocabulary_holds_together():
    entries = shipped()
    wordings = [predicate_key(wording) for name, entry in entries.items() for wording in (name, *entry.wordings)]
    numbers = [entry.wikidata for entry in entries.values() if entry.wikidata]
    assert (len(set(wordings)), len(set(numbers))) == (len(wordings), len(numbers))
    assert all(entry.inverse in (None, *entries) and entry.values for entry in entries.values())
    assert all(entry.kind in ("date", "place") for entry in entries.values() if entry.by_value)


@pytest.mark.parametrize(
    ("strong", "weak", "status"),
    [
        ("Portugal", "Porto", "provisional"),
        ("Lyon", "France", "accepted"),
        ("Brooklyn", "New York City", "accepted"),
        ("München", "Munich", "accepted"),
        ("USA", "Little Wold, Ohio", "provisional"),
        ("Portugal", "Vienna", "rejected"),
        ("Scotland", "Little Wold, Ohio", "rejected"),
        ("Portugal", "Little Wold", "contested"),
        ("Cheshire", "Crewe", "contested"),
    ],
)
def test_a_place_is_pushed_out_only_by_one_that_it_cannot_lie_in(strong, weak, status):
    assert decide(said("born in", strong, "primary"), said("birthplace", weak))[1].status == status


@pytest.mark.parametrize(("tier", "status"), [("tertiary", "provisional*"), ("speculation", "contested")])
def test_the_ledger_s_own_claims_say_where_a_place_lies(debate, tier, status):
    debate("run", write_claims([said("born in", "Portugal", "primary"), said("born in", "Little Wold")]))
    chain = [said("lies in", "Wolds", tier, "Little Wold"), said("contains", "Wolds", subject="Porto")]
    debate("run", write_claims(chain, "more.jsonl"))
    assert standing(debate)["Little Wold"] == status


def test_the_towns_are_not_read_while_there_are_no_places_to_compare():
    claims = [said("born in", "Porto"), said("father", "Ann Lee"), said("father", "Bo Ray")]
    program = f"""
import sys
from orchestrator import Orchestrator
sys.addaudithook(lambda event, details: event == "open" and "towns" in str(details[0]) and print("read"))
Orchestrator(":memory:").submit_many({claims!r})
print("then")
Orchestrator(":memory:").submit_many({[*claims, said("born in", "Lyon")]!r})
"""
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stdout.split() == [
        "then",
        "read",
    ]


def test_a_later_start_ends_the_earlier_value_and_a_date_gives_what_held_then(debate, serve):
    posts = {"Ann": "2010", "Bea": "2015-03-01", "Cy": "2020"}
    claims = [said("ceo", name, subject="Acme", valid_from=start) for name, start in posts.items()]
    rumour = said("ceo", "Dov", "speculation", "Acme", valid_from="2022")
    with Orchestrator() as orchestrator:
        assert {result.status for result in orchestrator.submit_many([*claims, rumour])} == {"provisional", "rejected"}
        held = {
            at: [p.object for p in orchestrator.positions(at=at)]
            for at in (2009, "2015-02-28", "1 March 2015", 2015, 2030)
        }
        with pytest.raises(InputError, match="cannot be read as a date"):
            orchestrator.positions(at="whenever")
    assert list(held.values()) == [[], ["Ann"], ["Bea"], ["Ann", "Bea"], ["Cy"]]
    assert [(row["object"], row["until"]) for row in debate("export", "--at", "2012").rows] == [("Ann", "1 March 2015")]
    assert "Ann" not in debate("export", "--at", "2021", "--format", "turtle").out
    client = serve().client
    assert [p["object"] for p in client.get("/v1/positions?at=2021&limit=1").json()["items"]] == ["Cy"]
    assert client.get("/v1/positions?at=whenever").status_code == 422
