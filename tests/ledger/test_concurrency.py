"""Many writers on one ledger."""

import json
import random
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import pytest

from orchestrator import Orchestrator
from orchestrator.testing import ScriptedModel
from tests.support.helpers import cited, close_calls, death, outcome, write_claims

# Waits, with its imports done, for a line that has its claims, so that all the writers start at one moment.
WRITER = """
import json, sys
from orchestrator import Orchestrator
print("ready", flush=True)
claims = json.loads(input())
with Orchestrator(**json.loads(sys.argv[1])) as o:
    print(json.dumps([o.submit(claim).model_dump() for claim in claims]))
"""


def write_at_once(shares, meanwhile=lambda: None, **options):
    """One process for each share of the claims. Gives the results of each."""
    command = [sys.executable, "-c", WRITER, json.dumps(options)]
    with ExitStack() as stack:
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        writers = [stack.enter_context(subprocess.Popen(command, text=True, **pipes)) for _ in shares]
        assert [writer.stdout.readline() for writer in writers] == ["ready\n"] * len(shares)
        for writer, claims in zip(writers, shares, strict=True):
            print(json.dumps(claims), file=writer.stdin, flush=True)
        meanwhile()
        said = [writer.communicate() for writer in writers]
    assert [errors for _, errors in said] == [""] * len(shares)
    return [json.loads(results) for results, _ in said]


def quarrels(number, subjects):
    draw = random.Random(7)
    tiers = ["primary", "secondary_academic", "secondary_populist", "tertiary", "inference"]
    return [
        death(
            f"{draw.choice([44, 44, 44, 43, 40])} BCE",
            cited(f"Work {(work := draw.randrange(15))}", tiers[work % 5]),
            subject=f"Person {draw.randrange(subjects)}",
            id=f"claim-{index}",
        )
        for index in range(number)
    ]


@pytest.mark.parametrize(("backend", "writers"), [("sqlite", 4), ("postgresql", 2)], indirect=["backend"])
def test_processes_and_a_batch_reach_the_outcome_of_one(debate, location, writers):
    claims = quarrels(500 + 12 * writers, subjects=40)
    batch, singly = write_claims(claims[:500], "batch.jsonl"), claims[480:]

    def run_batch():
        assert debate("run", batch).status == 0

    results = write_at_once([singly[writer::writers] for writer in range(writers)], run_batch, ledger=location)
    assert all(result["status"] for own in results for result in own)
    assert debate("run", write_claims(claims), "--ledger", "one.db").status == 0
    together, alone = (debate("export", "--all", "--ledger", name) for name in ("ledger.db", "one.db"))
    assert (outcome(together.rows), together.err) == (outcome(alone.rows), "")
    assert sum(len(position["claims"]) for position in together.rows) == len(claims)
    assert debate("verify").status == 0


def test_processes_with_the_same_claim_pay_for_one_debate(debate, server, location, orchestrator):
    writers, (first, second) = 2, close_calls(1)
    orchestrator.submit(first)
    server.answer = lambda prompt: time.sleep(0.3) or prompt.plain_reply()
    results = write_at_once([[second]] * writers, ledger=location, model=server.options[1], base_url=server.options[3])
    assert results == [results[0]] * writers
    assert results[0][0]["decision"] == "additive"
    assert len(server.prompts) == len(set(server.prompts)) == 4
    assert debate("replay", "--all", "--json").json["replayed"] == 1
    assert [len(position.claims) for position in orchestrator.positions()] == [1, 1]
    assert not list(Path().glob(".*.lock"))


@pytest.mark.parametrize(("backend", "subjects"), [("sqlite", 5), ("postgresql", 3)], indirect=["backend"])
def test_threads_share_one_orchestrator(debate, backend, subjects):
    claims, model = quarrels(6 * subjects, subjects), ScriptedModel()
    with Orchestrator(model=model) as shared, ThreadPoolExecutor(8) as pool:

        def use(claim):
            return shared.submit(claim), shared.preview(claim), shared.positions(claim["subject"])

        assert all(result.status and positions for result, _, positions in pool.map(use, claims * 2))
    with Orchestrator("one.db", model=ScriptedModel()) as alone:
        alone.submit_many(claims)
    together, alone = (debate("export", "--all", "--ledger", name).rows for name in ("ledger.db", "one.db"))
    assert outcome(together) == outcome(alone)
    assert len(model.prompts) == len(set(model.prompts))
