"""What the tests of the last word share."""

from orchestrator import Orchestrator
from orchestrator.ledger import queries
from orchestrator.review import acts
from orchestrator.schema.acts import read_act
from orchestrator.services.engine import Engine
from orchestrator.services.upkeep import update_track_records
from tests.support.helpers import outcome

SIGNED = ["--why", "I have seen the stone", "--who", "Ada"]


def submit(*claims, **options):
    with Orchestrator(**options) as opened:
        return opened.submit_many(claims)


def standing(debate):
    """By value or sentence: its status, with a star for a leader."""
    rows = debate("export", "--all").rows
    return {p["object"] or p["text"]: p["status"].replace("superseded", "rejected") + "*" * p["leading"] for p in rows}


def position(debate, claim):
    return debate("show", debate("show", claim, "--json").json["position"], "--json").json


def concerns(debate, claim):
    topic = debate("show", position(debate, claim)["topic"], "--json").json
    return [(concern["kind"], concern["text"]) for concern in topic["concerns"]]


class Seating:
    """A ledger in memory, driven as the server drives one."""

    def __init__(self, engine: Engine):
        self.engine, self.ledger = engine, engine.ledger

    def act(self, **fields):
        done = acts.carry_out(self.ledger, read_act({"why": "so", **fields}), "Ada")
        self.engine.run(reopened=done.topics)
        return done.act_record.number

    def undo(self, number):
        self.engine.run(reopened=acts.undo(self.ledger, number, "Ada").topics)

    def outcome(self):
        update_track_records(self.ledger)
        assert not self.ledger.unfinished_topics()
        positions = outcome(p.model_dump(mode="json") for p in queries.positions_in_order(self.ledger, everything=True))
        topics = queries.topic_records(self.ledger, queries.resolved_topics(self.ledger))
        return positions, {key: topic.concerns for key, topic in topics.items()}
