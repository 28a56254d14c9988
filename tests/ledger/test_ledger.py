import asyncio
import json
import sqlite3
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import TypedDict

import psycopg
import pytest
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, StateGraph

from orchestrator import ClaimError, Orchestrator
from tests.support.backends import on_both, query, sql, tamper
from tests.support.helpers import COMMAND, EXAMPLE, cited, close_calls, death, outcome, write_claims


@on_both
def test_a_finished_file_run_again_does_nothing(debate):
    debate("run", *EXAMPLE, "--results", "first.jsonl")
    before = debate("verify", "--json").json
    again = debate("run", *EXAMPLE, "--results", "second.jsonl", "--json").json
    assert (again["new_claims"], again["debates"]) == (0, 0)
    assert debate("verify", "--json").json == before
    assert Path("first.jsonl").read_text() == Path("second.jsonl").read_text()


@on_both
def test_an_id_cannot_be_given_other_content(orchestrator):
    first = orchestrator.submit(death("44 BCE", id="c1"))
    with pytest.raises(ClaimError, match='"c1" already names a claim with other content'):
        orchestrator.submit(death("45 BCE", id="c1"))
    assert orchestrator.submit(death("44 BCE", id="c1")) == first


def test_the_log_refuses_edits(debate, location):
    debate("run", *EXAMPLE)
    for statement in ("UPDATE events SET body = '{}'", "DELETE FROM events"):
        with pytest.raises((sqlite3.IntegrityError, psycopg.IntegrityError), match="append-only"):
            sql(location, statement)


@pytest.mark.parametrize(
    ("tampering", "found"),
    [
        ("UPDATE events SET body = (SELECT body FROM events WHERE seq = 3) WHERE seq = 2", "event 2 (claim_submitted)"),
        ("DELETE FROM shared_texts WHERE sample_of IS NULL", "does not match its hash"),
        ("UPDATE shared_texts SET body = substr(body, 2)", "event 1 (settings_adopted) does not"),
        ("UPDATE positions SET place = place + 1", "view positions"),
        ("UPDATE events SET at = '2001' WHERE seq = 7", "event 7"),
        ("DELETE FROM events WHERE seq = 5", "event 5 is missing"),
        ("DELETE FROM events WHERE seq = (SELECT max(seq) FROM events)", "is missing"),
        ("DELETE FROM events", "events 1 to"),
        ("UPDATE events SET seq = -3 WHERE seq = 3; UPDATE events SET seq = 3 WHERE seq = 4;"
         "UPDATE events SET seq = 4 WHERE seq = -3", "event 3"),
        ("UPDATE positions SET score = 0.99 WHERE status = 'held'", "view positions"),
        ("DELETE FROM claims WHERE id = 'gracchi'", "view claims differs from the log, first at gracchi"),
        ("UPDATE topics SET state = 'open'", "view topics"),
        ("DELETE FROM debates", "view debates"),
        ("INSERT INTO replies VALUES (1, 'x')", "view replies"),
    ],
)  # fmt: skip
def test_verify_finds_tampering(debate, location, tampering, found):
    debate("run", *EXAMPLE)
    tamper(location, tampering)
    checked = debate("verify")
    assert checked.status == 1
    assert found in checked.out
    assert debate("verify", "--rebuild").status == (0 if "view" in found else 1)


@pytest.mark.parametrize(
    ("config", "rubric"),
    [
        ('[predicates.date]\nvalues = "many"', ""),
        ('[aliases]\nAugustus = ["Tacitus", "Julius Caesar"]', ""),
        ('[sources."Revision notes"]\ntier = "primary"', ""),
        ("", "resolve.gap = 0.02\ntiers.tertiary.base = 0.5"),
    ],
)
def test_new_settings_give_the_outcome_of_a_fresh_run_as_new_events(debate, location, config, rubric):
    debate("run", *EXAMPLE)
    history, before = query(location, "SELECT * FROM events ORDER BY seq"), debate("export", "--all").rows
    Path("mine.toml").write_text(rubric)
    Path("debate.toml").write_text(f'rubric = "mine.toml"\n{config}')
    assert "resolved again" in debate("run").err
    debate("run", EXAMPLE[0], "--ledger", "fresh.db")
    after = outcome(debate("export", "--all").rows)
    assert after == outcome(debate("export", "--all", "--ledger", "fresh.db").rows) != outcome(before)
    assert query(location, "SELECT * FROM events ORDER BY seq")[: len(history)] == history
    assert debate("verify").status == 0
    assert debate("export").err == ""


def test_new_settings_leave_alone_what_they_do_not_affect(debate, location):
    debate("run", write_claims(close_calls(3)))
    [(last,)] = query(location, "SELECT max(seq) FROM events")
    Path("debate.toml").write_text('[aliases]\nNero = ["Ahenobarbus"]')
    debate("run")
    added = query(location, f"SELECT type FROM events WHERE seq > {last} ORDER BY seq")
    assert added == [("settings_adopted",), ("topics_confirmed",)]


@pytest.mark.parametrize(
    ("backend", "event"),
    [("sqlite", "claim_submitted"), ("sqlite", "debate_held"), ("postgresql", "debate_held")],
    indirect=["backend"],
)
def test_a_killed_run_is_finished_by_running_it_again(debate, location, event):
    claims = write_claims(close_calls(250) + [{"text": "Filler", "id": index} for index in range(3000)])
    with subprocess.Popen([*COMMAND, "run", claims, "--ledger", location], stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(sqlite3.OperationalError, psycopg.errors.UndefinedTable):
                if query(location, f"SELECT 1 FROM events WHERE type = '{event}' LIMIT 1"):
                    process.kill()
            time.sleep(0.02)
    assert process.returncode != 0
    assert debate("verify").status == 0
    assert debate("run", claims, "--transcripts", "out").status == 0
    debate("run", claims, "--ledger", "undisturbed.db")
    assert debate("export", "--all").out == debate("export", "--all", "--ledger", "undisturbed.db").out
    assert len(list(Path("out").iterdir())) == 250


def test_an_acknowledged_claim_survives_a_kill(debate, location):
    script = (
        "import json, sys, orchestrator\n"
        "print(orchestrator.Orchestrator(sys.argv[2]).submit(json.loads(sys.argv[1])).claim, flush=True)\n"
        "input()"
    )
    command = [COMMAND[0], "-c", script, json.dumps(death("44 BCE")), location]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        acknowledged = process.stdout.readline().strip()
        process.kill()
    assert debate("show", acknowledged, "--json").json["decision"] == "accept"


@on_both
def test_writers_on_one_topic_reach_the_outcome_of_one_writer(debate):
    claims = [death(f"{40 + index % 3} BCE", cited(f"Book {index}", "tertiary")) for index in range(24)]

    def write(share):
        with Orchestrator() as orchestrator:
            return [orchestrator.submit(claim).decision for claim in claims[share::4]]

    with ThreadPoolExecutor(4) as pool:
        assert "pending" not in sum(pool.map(write, range(4)), [])  # noqa: RUF017
    debate("run", write_claims(claims), "--ledger", "alone.db")
    assert outcome(debate("export", "--all").rows) == outcome(debate("export", "--all", "--ledger", "alone.db").rows)
    assert debate("verify").status == 0


@on_both
def test_the_graph_and_the_async_calls_give_the_same_results(orchestrator):
    claims = close_calls(1)
    results = asyncio.run(orchestrator.asubmit_many(claims))
    assert orchestrator.graph.invoke({"claims": claims}) == {"results": results}
    assert asyncio.run(orchestrator.asubmit(claims[1])) == results[1]


def test_the_graph_runs_inside_a_graph_that_has_a_checkpointer(orchestrator):
    outer = StateGraph(TypedDict("Outer", {"claims": list, "results": list}))
    outer.add_node("decide", orchestrator.graph).add_edge(START, "decide")
    compiled = outer.compile(checkpointer=InMemorySaver())
    state = compiled.invoke({"claims": close_calls(1)}, {"configurable": {"thread_id": "1"}})
    assert [result.decision for result in state["results"]] == ["accept", "additive"]


@pytest.mark.parametrize(
    ("prepare", "message"),
    [
        (lambda: Path("ledger.db").write_text("notes\n" * 100), "not a database"),
        (lambda: sql("ledger.db", "CREATE TABLE accounts (name)"), "not a ledger"),
        (lambda: (Orchestrator().close(), sql("ledger.db", "PRAGMA user_version = 99")), "format 99"),
    ],
)
def test_a_foreign_or_newer_file_is_refused_untouched(debate, prepare, message):
    prepare()
    before = Path("ledger.db").read_bytes()
    refused = debate("run", *EXAMPLE)
    assert (refused.status, message in refused.err) == (2, True)
    assert Path("ledger.db").read_bytes() == before
