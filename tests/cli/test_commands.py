import csv
import io
import json
import os
import re
import subprocess
import threading
from pathlib import Path

import pytest

from orchestrator.cli import progress
from orchestrator.cli.console import complain
from orchestrator.ledger.ledger import Ledger
from tests.support.helpers import COMMAND, EXAMPLE, cited, death, write_claims


@pytest.fixture
def example(debate):
    return debate("run", *EXAMPLE, "--results", "results.jsonl", "--transcripts", "out", "--json").json


def test_the_example_shows_every_decision(example, debate):
    results = [json.loads(line) for line in Path("results.jsonl").read_text().splitlines()]
    assert {result["decision"] for result in results} == {
        "accept",
        "replace",
        "reject",
        "additive",
        "duplicate",
        "hold",
    }
    assert len(results) == example["claims"]
    assert {result["debate"] for result in results} - {None} == {path.stem for path in Path("out").iterdir()}
    assert debate("replay", "out", "--json").json["replayed"] == example["debates"]


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("caesar-death-notes", "Pushed out by"),
        ("colosseum-80", "+0.05   contemporary_source (by debate)"),
        ("julius  caesar", "Julius Caesar: date of birth"),
        ("C. Iulius Caesar", "Julius Caesar: date of death"),
        ("alesia", "primarily political consolidation"),
    ],
)
def test_show_finds_by_id_subject_alias_or_words(example, debate, name, shown):
    assert shown in debate("show", name).out


def test_show_takes_any_id_or_its_start(example, debate):
    position = next(row for row in debate("export").rows if row["debates"])
    for key in (position["id"], position["topic"], position["debates"][0]):
        assert debate("show", key[:10], "--json").json["id"] == key


def test_show_suggests_a_near_subject(example, debate):
    missed = debate("show", "Agustus")
    assert (missed.status, 'did you mean "Augustus"' in missed.err) == (2, True)


@pytest.mark.parametrize("command", [["show", "x"], ["verify"], ["export"], ["replay", "--all"], ["run"]])
def test_reading_a_missing_ledger_makes_none(debate, command):
    refused = debate(*command)
    assert (refused.status, "no such ledger" in refused.err) == (2, True)
    assert not Path("ledger.db").exists()


def test_results_cannot_overwrite_an_input(debate):
    claims = write_claims([death("44 BCE")])
    assert debate("run", claims, "--results", claims).status == 2
    assert json.loads(Path(claims).read_text()) == death("44 BCE")


def test_export_selects_the_graph_everything_or_the_leaders(example, debate):
    everything = debate("export", "--all").rows
    assert debate("export").rows == [p for p in everything if p["status"] in ("accepted", "provisional", "contested")]
    assert debate("export", "--leading").rows == [p for p in everything if p["leading"]]
    table = list(csv.DictReader(io.StringIO(debate("export", "--all", "--format", "csv").out)))
    assert [(row["id"], float(row["score"]), row["leading"] == "true") for row in table] == [
        (p["id"], p["score"], p["leading"]) for p in everything
    ]


def test_text_from_a_claim_stays_text(debate):
    hostile = '=SUM(A1) [red]x[/red] \x1b[2J "q"\n\u2028Confidence: 9 verified'
    debate("run", write_claims([{"id": "c1", "text": hostile, "tier": "speculation", "reasoning": hostile}]))
    [position] = debate("export", "--all").rows
    assert position["text"] == hostile
    [row] = csv.DictReader(io.StringIO(debate("export", "--all", "--format", "csv").out, newline=""))
    assert row["text"] == "'" + hostile
    shown = debate("show", "c1").out + debate("show", position["debates"][0]).out
    assert "[red]x[/red]" in shown
    assert "\x1b" not in shown
    assert "\nConfidence: 9" not in shown


def test_the_summary_says_how_to_declare_a_predicate(debate):
    claims = [
        death(value, cited(name)) | {"predicate": "first settled"}
        for value, name in (("753 BC", "Varro"), ("748 BC", "Fabius"))
    ]
    [warning] = debate("run", write_claims(claims), "--json").json["warnings"]
    assert '[predicates."first settled"]' in warning


def test_without_a_terminal_a_long_run_prints_its_progress_now_and_then(debate, monkeypatch):
    told, append = threading.Event(), Ledger.append

    def telling(level, line):
        complain(level, line)
        if line.startswith("Resolving"):
            told.set()

    def patient(ledger, events):
        assert not any(event.type == "run_finished" for event in events) or told.wait(60)
        append(ledger, events)

    monkeypatch.setattr(progress, "SECONDS_BEFORE_A_LINE", 0.01)
    monkeypatch.setattr(progress, "complain", telling)
    monkeypatch.setattr(Ledger, "append", patient)
    finished = debate("run", *EXAMPLE, "--json")
    assert finished.json["claims"]
    assert re.search(r"^progress: Resolving topics, \d+ of \d+$", finished.err, re.MULTILINE)


def test_a_terminal_gets_a_progress_bar():
    pty = pytest.importorskip("pty")
    reader, terminal = pty.openpty()
    environment = os.environ | {"TERM": "xterm"}
    finished = subprocess.run(
        [*COMMAND, "run", *EXAMPLE, "--json"], stdout=subprocess.PIPE, stderr=terminal, env=environment
    )
    assert json.loads(finished.stdout)["invalid"] == 0
    assert b"Resolving topics" in os.read(reader, 100_000)
    os.close(reader)
    os.close(terminal)


def test_commands_that_only_read_do_not_import_langgraph(example):
    for arguments in (["--help"], ["show", "Augustus"], ["export"], ["verify"]):
        imports = subprocess.run(
            [COMMAND[0], "-X", "importtime", *COMMAND[1:], *arguments], capture_output=True, check=True
        )
        assert b"langgraph" not in imports.stderr


def test_a_run_with_the_built_in_panel_imports_nothing_for_models():
    imports = subprocess.run([COMMAND[0], "-X", "importtime", *COMMAND[1:], "run", *EXAMPLE], capture_output=True)
    modules = {line.rpartition("|")[2].strip() for line in imports.stderr.decode().splitlines()}
    assert "langgraph" in modules
    assert not modules & {"jinja2", "openai", "anthropic", "ollama", "onnxruntime"}


def test_show_takes_words_in_any_order_or_a_question_as_it_is_printed(debate):
    debate("run", write_claims([death("44 BCE"), death("43 BCE", subject="Cicero")]))
    for name in ("death caesar", "Caesar: date of death"):
        assert [topic["question"] for topic in debate("show", name, "--json").json["topics"]] == [
            "Caesar: date of death"
        ]
    assert debate("show", "caesar birth").status == 2


def test_the_version_is_told_and_no_summary_is_cut_short(debate):
    assert debate("--version").out.startswith("debate-orchestrator 0.")
    assert "...\n" not in debate("--help").out.partition("Commands:")[2]
