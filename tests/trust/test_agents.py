"""The pure rules of the agents' records and of the gate."""

import pytest

from orchestrator import Claim
from orchestrator.match.matcher import Matcher
from orchestrator.schema.agents import AgentRecords, Record, Tally
from orchestrator.schema.links import Bearing, passage_key
from orchestrator.settings.load import load_settings
from orchestrator.trust.agents import learn_agents, misreading, readings_of

NOTE = "Ben Vane stands in Argyll, and is 915 metres high."


def read(value, predicate="county", bearing=None, **fields):
    """A claim and its topic, with the passage read by words unless a model's finding is given."""
    given = {"subject": "Ben Vane", "agent": "scraper", "source": {"name": "Note", "passage": NOTE}} | fields
    claim, settings = Claim(id="a", predicate=predicate, object=value, **given), load_settings({})
    matcher = Matcher(settings.config, settings.rubric)
    found = {"a": {passage_key(NOTE): bearing}} if bearing else None
    return claim, matcher.build_topic("t", [matcher.understand(claim)], (), found)


def cause(claim, topic, tallies=()):
    found = misreading(claim, topic.positions[0], learn_agents(tallies))
    return found and found.cause


def record(right, wrong, predicate="county"):
    counts = {"states": right, "silent": wrong}
    return [Tally(agent="scraper", predicate=predicate, extent=extent, passages=n) for extent, n in counts.items()]


@pytest.mark.parametrize(
    ("predicate", "value", "expected"),
    [
        ("county", "County", "template"),
        ("area", "number", "template"),
        ("area", "12 km2", "figure"),
        ("county", "Kent", "name"),
        ("height", "915 m", None),
    ],
)
def test_what_the_passage_does_not_hold_is_held_whatever_the_record(predicate, value, expected):
    assert cause(*read(value, predicate), record(5000, 0, predicate)) == expected


def test_the_agent_is_told_what_was_wrong():
    claim, topic = read("Kent")
    found = misreading(claim, topic.positions[0], AgentRecords())
    assert (found.agent, found.passage) == ("scraper", NOTE)
    assert 'it does not hold "Kent"' in found.reason


@pytest.mark.parametrize(
    "fields",
    [
        {"agent": None},
        {"reasoning": "It is a guess."},
        {"premises": ["b"]},
        {"source": {"name": "Note", "passage": NOTE, "paraphrase": True}},
    ],
)
def test_only_an_agent_s_reading_of_a_passage_is_held(fields):
    assert cause(*read("Kent", **fields)) is None


def test_a_good_record_on_the_predicate_earns_the_benefit_of_the_doubt():
    unsure = read("Argyll", bearing=Bearing(extent="states", strength=80))
    assert (cause(*unsure), cause(*unsure, record(20, 80))) == (None, "loose")
    assert cause(*unsure, record(90, 5) + record(10, 400, "river")) is None
    doubtful = read("Argyll", bearing=Bearing(extent="silent", strength=30))
    assert (cause(*doubtful), cause(*doubtful, record(300, 2))) == ("silent", None)


def test_records_count_what_was_read_in_any_order():
    topics = [read("915 m", "Height")[1], read("Kent")[1], read("Argyll")[1]]  # words alone cannot tell the last
    tallies = [tally for topic in topics for tally in readings_of(topic)]
    learned = learn_agents(tallies)
    assert learned == learn_agents(reversed(tallies))
    assert learned.agents["scraper"].predicates == {"county": Record(read=1), "height": Record(read=1, borne_out=1)}
