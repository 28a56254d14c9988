"""Real workers on a real Temporal and PostgreSQL. Most tests share one ledger, each with subjects of its own."""

import asyncio
import itertools
import os
import shutil
import signal
import subprocess
import sys
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from datetime import timedelta
from pathlib import Path

import psycopg
import pytest
from temporalio.client import Client
from temporalio.exceptions import ApplicationError
from temporalio.testing import ActivityEnvironment

from orchestrator.cluster import dispatch
from orchestrator.cluster.activities import Activities
from orchestrator.cluster.connection import queue_of
from orchestrator.cluster.terms import WorkerSettings, terms_of
from orchestrator.ledger.jobs import open_job
from orchestrator.ledger.ledger import Ledger
from orchestrator.services.setup import ModelChoice, Setup
from orchestrator.settings.load import load_settings
from tests.support.backends import all_that_is_written
from tests.support.helpers import COMMAND, ROOT, cited, death, write_claims
from tests.support.temporal import TemporalServer, Worker
from tests.support.wire import error_reply

KEY = "sk-only-for-this-worker"
CALLS_PER_DEBATE = 4
_names = itertools.count()


@dataclass
class Cluster:
    address: str
    ledger: str
    queue: str = ""

    @property
    def options(self):
        return ["--cluster", self.address, "--ledger", self.ledger]

    def worker(self):
        env = dict.fromkeys((name for name in os.environ if name.startswith(("OPENAI_", "OLLAMA_"))), "")
        env |= {"ANTHROPIC_API_KEY": KEY, "no_proxy": "127.0.0.1"}
        return Worker(self.address, self.ledger, "--concurrency", 2, env=env)

    def wait(self):
        """For the job to end, without starting another as the command might."""

        async def result():
            return await (await Client.connect(self.address)).get_workflow_handle(self.queue).result()

        return asyncio.run(result())

    def histories(self):
        """Of each run of the latest job, the last first."""

        async def fetch():
            client, found, run = await Client.connect(self.address), [], None
            while run != "":
                found.append(await client.get_workflow_handle(self.queue, run_id=run).fetch_history())
                run = found[-1].events[0].workflow_execution_started_event_attributes.continued_execution_run_id
            return found

        return asyncio.run(fetch())


class Gate:
    """A model that answers nothing until it is opened."""

    def __init__(self, server):
        self.held, self._open = [], threading.Event()
        self.open = self._open.set
        server.answer = self._answer

    def _answer(self, prompt):
        if not self._open.is_set():
            self.held.append(prompt)
            self._open.wait(120)
        return prompt.plain_reply()

    def wait_for(self, calls):
        deadline = time.monotonic() + 90
        while len(self.held) < calls:
            assert time.monotonic() < deadline
            time.sleep(0.02)


@pytest.fixture(scope="module")
def temporal(temporal_installed):
    with TemporalServer() as running:
        yield running


@pytest.fixture(scope="module")
def shared(temporal, postgres):
    made = Cluster(temporal.address, postgres.new_database())
    with made.worker() as first, made.worker() as second:
        made.queue = first.ready().queue
        assert second.ready().queue == made.queue
        yield made


@pytest.fixture
def cluster(shared, debate):
    """It is left with nothing running and nothing pending."""
    shutil.copy(ROOT / "examples/debate.toml", "debate.toml")
    yield shared
    debate("run", *shared.options, "--cancel")
    shutil.copy(ROOT / "examples/debate.toml", "debate.toml")
    assert debate("run", "--ledger", shared.ledger, "--model", "builtin").status == 0


@pytest.fixture(autouse=True)
def _no_temporal_profile(monkeypatch):
    for name in [name for name in os.environ if name.startswith("TEMPORAL_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("TEMPORAL_CONFIG_FILE", os.devnull)


@pytest.fixture
def gate(server):
    made = Gate(server)
    yield made
    made.open()


def disputes(number):
    """Claims that make this many debates, on subjects and from sources that no other test has."""
    return [
        death(value, cited(f"{source} {name}", "tertiary"), subject=f"Consul {name}")
        for name in itertools.islice(_names, number)
        for value, source in (("44 BCE", "Almanac"), ("40 BCE", "Primer"))
    ]


def assert_same_positions(debate, cluster):
    """Those of `ledger.db`, where a test has made the same run without a cluster."""
    local, remote = (debate("export", "--all", *where).rows for where in ([], ["--ledger", cluster.ledger]))
    topics = {position["topic"] for position in local}
    assert local
    assert [position for position in remote if position["topic"] in topics] == local


def repeated(server):
    return {prompt for prompt, times in Counter(server.prompts).items() if times > 1}


def test_a_run_ends_as_it_does_on_one_machine(debate, cluster):
    guess = {"id": "step-0", "text": "The harbour silted up early"}
    steps = [
        {"id": f"step-{n}", "subject": f"Pier {n}", "predicate": "length", "object": f"{n} m"}
        | {"sources": [cited("Survey")], "premises": [f"step-{n - 1}"]}
        for n in range(1, 120)
    ]
    files = [ROOT / "examples/rome.jsonl", write_claims([guess, *steps, *disputes(3), {"subject": "no predicate"}])]

    def run(name, *options):
        finished = debate("run", *files, *options, "--json", "--results", f"{name}.jsonl", "--transcripts", name)
        written = {file.name: file.read_text() for file in Path(name).iterdir()}
        return finished.status, finished.json, finished.err, Path(f"{name}.jsonl").read_text(), written

    local = run("local")
    assert run("remote", *cluster.options) == local
    assert (local[0], local[1]["invalid"], len(local[4])) == (3, 1, local[1]["debates"])
    assert_same_positions(debate, cluster)
    assert debate("verify", "--ledger", cluster.ledger).status == 0


def test_a_long_job_keeps_each_history_short_and_free_of_claims_and_secrets(debate, cluster, server, monkeypatch):
    monkeypatch.setattr(dispatch, "WINDOW", 1)
    run = ["run", write_claims(disputes(17)), *server.options, "--json"]
    remote = debate(*run, *cluster.options).json
    assert len(server.prompts) == len(set(server.prompts)) == remote["model_calls"] == 17 * CALLS_PER_DEBATE
    assert remote == debate(*run).json
    assert_same_positions(debate, cluster)

    histories = cluster.histories()
    kinds = [[event.WhichOneof("attributes") for event in history.events] for history in histories]
    activities = [own.count("activity_task_scheduled_event_attributes") for own in kinds]
    assert sum(activities) >= 10
    assert max(activities) <= 3  # a plan, its share, and the sweep
    told = b"".join(event.SerializeToString() for history in histories for event in history.events)
    assert b'"stage":"debate"' in told
    assert not [word for word in ("Consul", "Almanac", "BCE", KEY, "postgresql", "http") if word.encode() in told]


@pytest.mark.parametrize(("cap", "limit"), [("--max-calls", 22), ("--max-tokens", 30_000)])
def test_a_cap_holds_for_all_workers_together_and_goes_on_whole_debates(debate, cluster, server, cap, limit):
    run = ["run", write_claims(disputes(9)), *server.options, *cluster.options, "--json"]
    capped = debate(*run, cap, limit)
    calls, tokens = capped.json["model_calls"], capped.json["input_tokens"] + capped.json["output_tokens"]
    assert (capped.status, calls) == (3, len(server.prompts))
    assert 0.7 * limit < (calls if cap == "--max-calls" else tokens) <= limit
    assert capped.json["debates"] == calls // CALLS_PER_DEBATE == 9 - capped.json["pending"]
    assert f"cap of {limit:,}" in capped.err

    assert debate(*run).json["model_calls"] == 9 * CALLS_PER_DEBATE - calls
    assert not repeated(server)


def test_a_job_outlives_its_command_and_takes_in_new_files(debate, cluster, server, gate, monkeypatch):
    first, second = write_claims(disputes(6), "first.jsonl"), write_claims(disputes(2), "second.jsonl")
    options = [*server.options, *cluster.options]
    default_interrupt = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731
    with subprocess.Popen(
        [*COMMAND, "run", first, *options], stderr=subprocess.PIPE, text=True, preexec_fn=default_interrupt
    ) as process:
        gate.wait_for(4)  # from both workers, since each has two connections
        process.send_signal(signal.SIGINT)
        assert "the job goes on" in process.communicate(timeout=60)[1]
    assert process.returncode == 130

    refused = debate("run", second, *options, "--max-calls", 5)
    assert (refused.status, "differs in --max-calls" in refused.err) == (2, True)
    assert debate("run", second, *options, "--detach", "--json").json["new_claims"] == 4

    follow = dispatch.Dispatch.follow
    monkeypatch.setattr(dispatch.Dispatch, "follow", lambda *arguments: gate.open() or follow(*arguments))
    Path("debate.toml").rename("put-away.toml")  # to attach takes neither the model nor the configuration
    attached = debate("run", *cluster.options, "--json")
    assert (attached.status, attached.json["debates"], attached.json["warnings"]) == (0, 8, [])
    assert attached.json["model_calls"] == len(server.prompts) == 8 * CALLS_PER_DEBATE

    debate("run", first, second, *server.options, "--config", "put-away.toml")
    assert_same_positions(debate, cluster)


def test_others_take_over_from_a_killed_and_a_stopped_worker_within_the_cap(debate, cluster, server, gate):
    cap = 20 * CALLS_PER_DEBATE
    run = ["run", write_claims(disputes(20)), *server.options]
    capped = [*run, *cluster.options, "--max-calls", cap, "--takeover", 4]
    with cluster.worker() as killed, cluster.worker() as stopped:
        killed.ready(), stopped.ready()
        debate(*capped, "--detach")
        gate.wait_for(8)
        killed.kill()
        stopped.process.terminate()
        gate.open()
        cluster.wait()
        assert stopped.process.wait(60) == 0
    assert len(server.prompts) == cap  # the two that died with the worker among them

    assert debate(*run, *cluster.options).status == 0
    assert len(server.prompts) == cap + 2
    assert repeated(server) < set(gate.held)
    debate(*run)
    assert_same_positions(debate, cluster)


def test_workers_get_over_lost_connections(debate, cluster, server, gate):
    run = ["run", write_claims(disputes(6)), *server.options]
    debate(*run, *cluster.options, "--detach", "--takeover", 5)
    gate.wait_for(4)
    with psycopg.connect(cluster.ledger, autocommit=True) as connection:
        others = "FROM pg_stat_activity WHERE datname = current_database() AND pid != pg_backend_pid()"
        assert connection.execute(f"SELECT pg_terminate_backend(pid, 10000) {others}").fetchall()
    gate.open()
    assert cluster.wait() == []
    debate(*run)
    assert_same_positions(debate, cluster)


def test_a_cancelled_job_leaves_its_debates_to_the_next(debate, cluster, server, gate):
    run = ["run", write_claims(disputes(12)), *server.options, *cluster.options, "--json"]
    job = debate(*run, "--detach").json["job"]
    gate.wait_for(4)
    assert debate("run", *cluster.options, "--cancel", "--json").json == {"cancelled": job}
    assert "No job is running" in debate("run", *cluster.options, "--cancel").out
    gate.open()
    finished = debate(*run)
    assert (finished.status, finished.json["pending"], repeated(server)) == (0, 0, set())
    assert finished.json["model_calls"] >= 4 * CALLS_PER_DEBATE  # the workers held four shares of two


def test_a_refused_key_stops_each_worker_at_once(debate, cluster, server):
    server.answer = lambda _: error_reply("openai", 401)
    finished = debate("run", write_claims(disputes(12)), *server.options, *cluster.options, "--json")
    assert (finished.status, finished.json["pending"]) == (3, 12)
    assert "refused the key" in finished.err
    assert len(server.prompts) <= 4


@pytest.mark.parametrize(
    ("config", "model", "message"),
    [
        ("", "anthropic:mock", "will not send ANTHROPIC_API_KEY to http://127.0.0.1"),
        ('models.default = { name = "openai:mock", key_env = "ANTHROPIC_API_KEY" }', "openai:mock", "same [models]"),
        ("", "mistral:mock", "will not send a login to http://127.0.0.1"),
        ('folder = "mine"', "openai:mock", "experts or prompts differ"),
    ],
    ids=["address", "key_env", "another provider", "prompts"],
)
def test_a_worker_refuses_what_it_was_not_set_up_for(debate, cluster, server, config, model, message):
    Path("mine/prompts").mkdir(parents=True)
    Path("mine/prompts/judge.md").write_text("Judge kindly.")
    Path("debate.toml").write_text(f"{config}\n{Path('debate.toml').read_text()}")
    finished = debate("run", write_claims(disputes(1)), *cluster.options, *server.options, "--model", model)
    assert (finished.status, server.prompts) == (3, [])
    assert message in finished.err


def test_a_copy_of_the_ledger_has_no_workers_until_one_starts_with_its_setup(debate, cluster, server):
    assert debate("copy", cluster.ledger, "ledger.db").status == 0  # which also verifies it
    model = 'models.default = { name = "openai:mock", key_env = "MY_KEY", options = { seed = 918273 } }'
    Path("debate.toml").write_text(f"{model}\n{Path('debate.toml').read_text()}")
    run = ["run", write_claims(disputes(2)), "--cluster", cluster.address, *server.options, "--json"]
    assert "no worker is listening" in debate(*run, "--detach").err

    with Worker(cluster.address, "ledger.db", *server.options[2:], env={"MY_KEY": KEY}) as worker:
        finished = debate(*run)
        assert (finished.status, finished.json["debates"]) == (0, 2)
        assert worker.ready().queue != cluster.queue
        assert worker.stop() == 0
    assert "918273" not in all_that_is_written("ledger.db*")

    shutil.copy("ledger.db", "twin.db")
    with Ledger("twin.db") as twin:
        assert queue_of(twin) != worker.queue


def test_a_missing_key_is_an_error_that_no_retry_mends(orchestrator):
    terms = terms_of(Setup(load_settings(), ModelChoice("openai:mock"), calls_models=False))
    orchestrator.submit({"text": "Rome burned"})
    with Ledger("ledger.db") as ledger, ThreadPoolExecutor() as threads:
        job = open_job(ledger, "claims", terms)
        activities, environment = (
            Activities("ledger.db", WorkerSettings(load_settings(), [], 1), threads),
            ActivityEnvironment(),
        )
        environment.info = replace(environment.info, heartbeat_timeout=timedelta(seconds=5))
        with pytest.raises(ApplicationError, match="set OPENAI_API_KEY") as failure:
            asyncio.run(environment.run(activities.prepare, job.id))
    assert failure.value.non_retryable


def test_an_unreachable_temporal_or_namespace_is_found_before_anything_is_stored(
    debate, temporal, dead_end, monkeypatch
):
    for command in (["run", write_claims(disputes(1))], ["worker"]):
        finished = debate(*command, "--cluster", dead_end.removeprefix("http://"))
        assert (finished.status, "cannot reach Temporal" in finished.err) == (2, True)
    monkeypatch.setenv("TEMPORAL_NAMESPACE", "elsewhere")
    assert 'no namespace "elsewhere"' in debate("run", "claims.jsonl", "--cluster", temporal.address).err
    assert not Path("ledger.db").exists()


@pytest.mark.parametrize(
    "options",
    [["--detach"], ["--cancel"], ["--cluster", "--cancel"], ["--cluster", "--detach", "--results", "results.jsonl"]],
    ids=" ".join,
)
def test_options_that_do_not_go_together_are_refused(debate, dead_end, options):
    options = [f"--cluster={dead_end}" if option == "--cluster" else option for option in options]
    finished = debate("run", write_claims(disputes(1)), *options)
    assert (finished.status, "--detach" in finished.err) == (2, True)


def test_only_a_cluster_needs_the_extra(debate, dead_end, monkeypatch):
    monkeypatch.setitem(sys.modules, "temporalio", None)
    for command in ("run", "worker"):
        assert '"temporalio>=' in debate(command, "--cluster", dead_end).err
