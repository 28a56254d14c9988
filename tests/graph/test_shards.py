"""A large run shares its topics among processes, with the same outcome."""

import gc
import json
import os
import select
import signal
import subprocess
import sys
import threading
import time
from collections import Counter
from itertools import cycle
from pathlib import Path

import pytest

from orchestrator import Orchestrator
from orchestrator.debate.proceedings import Debate
from orchestrator.graph.shards import process, sharing
from tests.support.copiers import World
from tests.support.helpers import close_calls

CLAIMS = World(questions=40).generate("date", seed=0)[0] + close_calls(20)


@pytest.fixture
def claims():
    Path("debate.toml").write_text('[predicates.value]\nvalues = "one"')
    Path("claims.jsonl").write_text("\n".join(map(json.dumps, CLAIMS)))
    return "claims.jsonl"


@pytest.fixture
def asked(monkeypatch):
    """Even a small run gets shards, and waits until one has taken a page of each stage. Counts those pages."""
    jobs, ask, share, changed = Counter(), process.ShardProcess.ask, sharing.Shards.share, threading.Condition()

    def counted(self, job, *rest):
        with changed:
            jobs[job] += 1
            changed.notify_all()
        return ask(self, job, *rest)

    def patient(self, job, topics):
        own = share(self, job, topics)
        with changed:
            assert len(own) == len(topics) or changed.wait_for(lambda: jobs[job], timeout=100)
        return own

    monkeypatch.setenv("DEBATE_PROCESSES", "3")
    monkeypatch.setattr(sharing, "MANY_TOPICS", 1)
    monkeypatch.setattr(process.ShardProcess, "ask", counted)
    monkeypatch.setattr(sharing.Shards, "share", patient)
    return jobs


def assert_as_in_one_process(debate, monkeypatch, claims):
    shared = debate("run", claims, "--json", "--results", "shared.jsonl").json
    monkeypatch.setenv("DEBATE_PROCESSES", "1")
    alone = debate("run", claims, "--json", "--results", "alone.jsonl", "--ledger", "alone.db").json
    assert (shared, shared["debates"] >= 20) == (alone, True)
    assert Path("shared.jsonl").read_text() == Path("alone.jsonl").read_text()
    assert debate("export", "--all").out == debate("export", "--all", "--ledger", "alone.db").out
    assert debate("verify").status == 0


def test_the_outcome_is_that_of_one_process(debate, monkeypatch, location, claims, asked):
    answered, ask = set(), process.ShardProcess.ask
    monkeypatch.setattr(
        process.ShardProcess, "ask", lambda self, job, *rest: [ask(self, job, *rest), answered.add(job)][0]
    )
    assert_as_in_one_process(debate, monkeypatch, claims)
    assert answered >= {"identify", "poll", "resolve"}


def test_a_run_takes_over_from_a_shard_that_is_killed(debate, monkeypatch, claims, asked):
    ask = process.ShardProcess.ask

    def killing(self, job, *rest):
        if job == "resolve":
            self.kill()
        return ask(self, job, *rest)

    monkeypatch.setattr(process.ShardProcess, "ask", killing)
    assert_as_in_one_process(debate, monkeypatch, claims)
    assert asked["resolve"]


@pytest.mark.skipif(sys.platform != "linux", reason="it finds the shard in /proc")
def test_no_shard_outlives_a_run_that_is_killed():
    env = os.environ | {"DEBATE_PROCESSES": "2"}
    script = "import sys, itertools, orchestrator; rows = itertools.chain([{}] * 4000, sys.stdin)"
    command = [sys.executable, "-c", f"{script}; orchestrator.Orchestrator().submit_many(rows)"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, env=env) as run:
        shard = wait_for(lambda: "".join(f.read_text() for f in Path(f"/proc/{run.pid}/task").glob("*/children")))
        watched = os.pidfd_open(int(shard))
        run.send_signal(signal.SIGKILL)
    assert select.select([watched], [], [], 60)[0] == [watched]
    os.close(watched)


def wait_for(find):
    deadline = time.monotonic() + 60
    while not (found := find()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


def test_a_number_of_processes_that_is_none_is_refused(debate, monkeypatch, claims):
    monkeypatch.setenv("DEBATE_PROCESSES", "all")
    refused = debate("run", claims)
    assert (refused.status, "DEBATE_PROCESSES should be a whole number" in refused.err) == (2, True)


def test_a_debate_is_freed_without_the_garbage_collector():
    claims = [claim | {"facet": facet} for claim, facet in zip(close_calls(3), cycle(["military", "political"]))]
    gc.collect()
    before = sum(type(each) is Debate for each in gc.get_objects())
    gc.disable()
    try:
        with Orchestrator() as orchestrator:
            assert all(result.debate for result in orchestrator.submit_many(claims))
        assert sum(type(each) is Debate for each in gc.get_objects()) == before
    finally:
        gc.enable()


def test_a_run_leaves_the_garbage_collector_as_it_found_it():
    usual, seen = gc.get_threshold(), []
    gc.set_threshold(701, 11, 12)
    try:
        with Orchestrator() as orchestrator:
            orchestrator.submit_many(seen.append(gc.get_threshold()[0]) or claim for claim in close_calls(200))
        assert (max(seen) > 100_000, gc.get_threshold()) == (True, (701, 11, 12))
    finally:
        gc.set_threshold(*usual)
