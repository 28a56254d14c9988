"""A person withdraws a claim, or all from an agent or a source."""

import pytest

from tests.export.test_cypher import engine  # noqa: F401
from tests.support.acting import SIGNED, position, standing, submit
from tests.support.backends import on_both
from tests.support.helpers import cited, death, write_claims

FORGED = death("43 BCE", cited("Forgery"), id="forged", agent="Mallory")
SOUND = death("44 BCE", cited("Primer", "tertiary"), id="sound", agent="Ann")


def test_a_withdrawn_claim_stays_out_when_it_is_sent_again(debate):
    arrival = submit(SOUND, FORGED)[1]
    debate("withdraw", "forged", *SIGNED)
    for result in submit(FORGED, FORGED | {"id": "again"}):
        assert (result.decision, result.position) == ("withdrawn", None)
        assert result.reason == "Withdrawn by Ada: I have seen the stone."
    assert "Withdrawn by Ada: I have seen the stone." in debate("show", "forged").out
    assert standing(debate) == {"44 BCE": "provisional*"}
    debate("undo", 1)
    assert [result.decision for result in submit(FORGED, FORGED | {"id": "again"})] == [arrival.decision, "duplicate"]


def test_withdrawing_an_agent_holds_for_what_it_sends_later(debate):
    submit(SOUND, FORGED)
    debate("withdraw", "--agent", "mallory", *SIGNED)
    [later] = submit(death("68", cited("Forgery"), subject="Nero", agent="Mallory"))
    assert (later.decision, 'all from the agent "mallory"' in later.reason) == ("withdrawn", True)
    assert debate("history", later.claim, "--json").json["total"] == 1
    assert "already withdrawn" in debate("withdraw", "--agent", "MALLORY", *SIGNED).err
    debate("undo", 1)
    assert standing(debate) == {"44 BCE": "rejected", "43 BCE": "accepted*", "68": "accepted*"}


def test_a_claim_with_other_sources_loses_only_the_one_that_is_withdrawn(debate):
    full = cited("Forgery", author="Anon", title="Forgery", year=1500, passage="He died in 44 BCE.")
    submit(FORGED, death("44 BCE", full, cited("Primer", "tertiary"), id="mixed"))
    before = debate("show", "mixed", "--json").json
    reach = debate("withdraw", "--source", "Forgery", "--dry-run", "--json").json
    assert reach == {
        "claims": 1,
        "weakened": 1,
        "positions": 1,
        "topics": 1,
        "sources": ["Forgery"],
        "not_included": [],
    }
    debate("withdraw", "--source", "Forgery", *SIGNED)
    result = debate("show", "mixed", "--json").json
    assert (result["score"], result["marker"], result["own_marker"], result["passages"]) == (0.6, "[~]", "[~]", [])
    assert "no longer counts" in result["warnings"][0]
    assert [work["name"] for work in position(debate, "mixed")["sources"]] == ["Primer"]
    debate("undo", 1)
    assert debate("show", "mixed", "--json").json == before


@pytest.mark.parametrize(
    ("name", "reached"),
    [
        ("Tacitus, Annals", 4),
        ("Tacitus", 3),
        ("Tacitus, Histories", 1),
        ("Digest", 1),
        ("https://example.org/a/", 1),
        ("example.org", 2),
        ("Syme", 1),
    ],
)
def test_a_source_is_found_however_it_was_cited(debate, name, reached):
    sources = [
        "Tacitus, Annals 15.44",
        "Tac. Ann.",
        {"author": "Cornelius Tacitus", "title": "Annals"},
        {"name": "Digest", "derived_from": ["Tacitus, Annals"]},
        {"author": "Tacitus", "title": "Histories"},
        {"author": "Herodotus", "title": "Histories"},
        {"url": "http://www.example.org/a"},
        "https://en.example.org/b",
        "https://counterexample.org/example.org/b",
        "Syme 1939, 52",
    ]
    submit(*(death("68", source, subject=f"Person {number}") for number, source in enumerate(sources)))
    assert debate("withdraw", "--source", name, "--dry-run", "--json").json["claims"] == reached
    debate("withdraw", "--source", name, *SIGNED)
    assert len(debate("export").rows) == len(sources) - reached


def test_a_withdrawal_tells_which_sources_the_name_covers(debate):
    sources = [{"author": "John Smith", "title": "Rome"}, {"author": "John Brown", "title": "Lives"}, "Smith"]
    submit(*(death("68", source) for source in sources))
    foreseen = debate("withdraw", "--source", "John", "--dry-run")
    assert 'That covers "John Brown, Lives" and "John Smith, Rome".' in foreseen.out
    assert 'It does not cover "Smith", which' in debate("withdraw", "--source", "John Smith, Rome", *SIGNED).out


def test_a_withdrawn_source_has_no_track_record(debate):
    submit(*(death("68", name, subject=f"Person {n}") for n in range(3) for name in ("Almanac", "Primer", "Forgery")))
    assert "Forgery" in debate("sources", "--json").out
    debate("withdraw", "--source", "Forgery", *SIGNED)
    assert "Forgery" not in debate("sources", "--json").out


def test_a_topic_with_nothing_left_breaks_nothing(debate):
    submit(FORGED)
    topic = position(debate, "forged")["topic"]
    assert "All its claims have been withdrawn" in debate("withdraw", "forged", *SIGNED).out
    assert "Caesar: date of death" in debate("show", topic).out
    commands = [
        *(["show", name, "--format", form] for name in (topic, "forged") for form in ("markdown", "latex", "html")),
        *(["export", "--all", "--format", form] for form in ("csv", "turtle", "jsonld", "cypher", "markdown", "latex")),
        ["run", write_claims([FORGED])], ["review"], ["sources"], ["history", topic], ["verify", "--rebuild"],
    ]  # fmt: skip
    assert [command for command in commands if debate(*command).status] == []
    assert debate("export", "--all").out == ""
    assert debate("run", "claims.jsonl", "--json").json["decisions"] == {"withdrawn": 1}


@on_both
def test_cypher_removes_what_was_withdrawn(debate, engine):  # noqa: F811
    submit(FORGED, death("44 BCE", cited("Suetonius")))
    engine.load()
    before = engine.contents()
    debate("withdraw", "forged", *SIGNED)
    engine.load()
    assert list(engine.claims("object")) == ["44 BCE"]
    assert engine.ask("MATCH (n) WHERE n:Review OR n:Synthesis RETURN count(n)") == [0]
    debate("undo", 1)
    engine.load()
    assert engine.contents() == before
