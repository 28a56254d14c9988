"""Much that is said of one subject: the pairs are bounded, whatever the order, and others do not wait for them."""

import random
from itertools import product

import pytest

from orchestrator import Orchestrator
from orchestrator.deciding import comparing
from orchestrator.intake import linking
from orchestrator.ledger.index import Index
from orchestrator.ledger.ledger import Ledger
from orchestrator.models.text import nearest
from tests.support.backends import on_both
from tests.support.helpers import cited, death, outcome, write_claims

pytestmark = pytest.mark.usefixtures("text_models")

CROWD = [
    *(
        {"text": f"Ostia {did} its {what}", "tier": "tertiary"}
        for what, did in product(("harbour", "old harbour"), ("repaired", "enlarged", "taxed", "leased", "guarded"))
    ),
    *(
        {"text": text, "tier": "primary"}
        for text in ("Ostia was founded in 620 BC", "Ostia was established in 620 BC", "Ostia was founded in 621 BC")
    ),
    {"subject": "Ostia", "predicate": "founded", "object": "620 BC", "tier": "tertiary"},
]


def settled(path, batches):
    with Orchestrator(path) as orchestrator:
        for batch in batches:
            orchestrator.submit_many(batch)
        positions = [position.model_dump(mode="json") for position in orchestrator.positions(all=True)]
    with Ledger(path) as ledger:
        return Index(ledger).links(), outcome(positions)


@on_both
def test_the_pairs_are_bounded_and_do_not_depend_on_order(debate, monkeypatch):
    monkeypatch.setattr(nearest, "NEAREST", 2)
    links, positions = settled("at-once.db", [CROWD])
    assert 0 < len(links) <= 2 * len(CROWD)
    shuffled = random.Random(1).sample(CROWD, len(CROWD))
    assert settled("ledger.db", [shuffled[:4], *([claim] for claim in shuffled[4:])]) == (links, positions)
    assert debate("verify").status == debate("replay", "--all").status == 0


def test_a_topic_falls_apart_when_nearer_statements_push_out_its_link(monkeypatch):
    monkeypatch.setattr(nearest, "NEAREST", 1)
    first = [{"text": f"Ostia {did} its harbour"} for did in ("repaired", "enlarged")]
    nearer = [{"text": f"Ostia {did} its harbour"} for did in ("quickly repaired", "greatly enlarged")]
    _, joined = settled("ledger.db", [first])
    _, parted = settled("ledger.db", [nearer])
    assert [len({position["topic"] for position in found}) for found in (joined, parted)] == [1, 2]
    assert parted == settled("at-once.db", [first + nearer])[1]


def test_among_many_alike_the_one_with_the_same_date_is_found(monkeypatch):
    monkeypatch.setattr(nearest, "NEAREST", 2)
    years = range(1200, 1280, 10)
    texts = [f"Ostia drained the marsh in {year}" for year in years]
    _, positions = settled("ledger.db", [[{"text": t} for t in (*texts, "The marsh was drained by Ostia in 1240")]])
    assert len(positions) == len(years)


def test_a_triple_does_not_wait_for_what_an_interrupted_run_left(debate, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(linking, "_SHORT_WAIT", 5)
    with monkeypatch.context() as patched:
        patched.setattr(comparing.Comparer, "catch_up", interrupt)
        assert "interrupted" in debate("run", write_claims(CROWD)).err
        ahead = debate("run", write_claims([death("44 BCE", cited("Dio"))], "triple.jsonl"))
        with Orchestrator("ledger.db") as orchestrator:
            assert orchestrator.submit(death("9 CE", subject="Varus")).decision == "accept"
    assert (ahead.status, "13 earlier claims are still waiting" in ahead.err) == (0, True)
    assert len(debate("export", "--all").rows) == 3  # the triples
    assert debate("run").status == 0
    assert sum(len(position["claims"]) for position in debate("export", "--all").rows) == len(CROWD) + 2
