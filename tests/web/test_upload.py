"""Uploads and downloads, through a real server."""

import csv
import io
import json
import tempfile
import threading
import time
from pathlib import Path
from typing import get_args

import openpyxl
import pytest

from orchestrator.export.formats import FILE_TYPES, Format
from orchestrator.read.columns import INIT_HINT
from orchestrator.testing import ScriptedModel
from orchestrator.web.uploads.jobs import MOST_KEPT, MOST_UNFINISHED
from tests.support.helpers import EXAMPLE, cited, close_calls, death, outcome
from tests.support.serving import PATIENCE, serving
from tests.support.uploading import HEADER, lines_of, send, text_of, upload


@pytest.fixture
def running(serve, monkeypatch, tmp_path):
    (tmp_path / "temporary").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "temporary"))
    return serve()


def left_behind():
    return [path for path in Path("temporary").rglob("*") if path.is_file()]


def test_an_upload_decides_as_the_command_does(serve, debate):
    report = upload(serve("web.db", config=EXAMPLE[2]), EXAMPLE[0].read_bytes(), "rome.jsonl")
    summary = debate("run", *EXAMPLE, "--json").json
    assert f"{summary['claims']} new claims stored" in text_of(report)
    assert f"Taken in {summary['decisions']['accept']}" in text_of(report)
    assert outcome(debate("export", "--all", "--ledger", "web.db").rows) == outcome(debate("export", "--all").rows)


def test_the_template_can_be_uploaded_as_it_is_and_again(running):
    template = running.client.get("/upload/template.csv").content
    first = text_of(upload(running, template))
    assert "Read 2 rows: 2 new claims stored." in first
    assert "Warnings" not in first
    assert "0 new claims stored, 2 seen before" in text_of(upload(running, template))


def test_bad_rows_are_bounded_on_the_page_and_whole_in_a_safe_file(running):
    book = openpyxl.Workbook()
    book.active.title = "=1+1"
    for row in [
        ["subject", "predicate", "object", "confidence"],
        ["Nero", "born", "37", 0.5],
        *[["Otho", "born", "32", 7]] * 150,
    ]:
        book.active.append(row)
    book.save(content := io.BytesIO())
    report = upload(running, content.getvalue(), "book.xlsx")
    assert "1 new claim stored, 150 bad rows left out" in text_of(report).replace(" ,", ",")
    assert "=1+1 3 confidence" in text_of(report)
    assert text_of(report).count("confidence: should be") == 100
    header, *rows = csv.reader(
        io.StringIO(running.client.get(f"{report.url}/bad-rows.csv").content.decode("utf-8-sig"))
    )
    assert header == ["sheet", "line", "reason"]
    assert [row[:2] for row in rows] == [["'=1+1", str(line)] for line in range(3, 153)]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("scan.pdf", b"%PDF-1.7", "scan.pdf: not a text file"),
        ("../../up.csv", b"who,what\na,b\n", "up.csv: no header with a column named text"),
        ("-", b"PK\x03\x04 cut", "-: the workbook is damaged"),
        ("claims.json", b"nonsense", "claims.json: line 1, column 1: not valid JSON"),
        ("twice.csv", b"text,text\na,b\n", 'twice.csv, line 1: the column "text" appears twice'),
    ],
)
def test_an_unreadable_file_is_explained_and_leaves_nothing(running, tmp_path, name, content, cause):
    said = text_of(upload(running, content, name))
    assert cause in said
    assert "Nothing was stored" in said
    assert str(tmp_path) not in said
    assert INIT_HINT not in said
    assert running.engine.ledger.head()[0] == 0
    assert not left_behind()


def test_a_form_with_no_file_and_a_file_with_no_rows(running):
    assert "Choose a file first" in running.post_form("/upload").text
    assert "The file has no rows" in text_of(upload(running, b""))
    assert running.client.get("/upload/forgotten").status_code == 404


def test_warnings_need_no_terminal_and_their_advice_works(running):
    rows = "Nero,wife,Octavia,A,{0}\nNero,wife,Poppaea,B,{0}\n"
    others = "Otho,date of birth,03/04/1920,A,,Smith\n"
    others += "Geta,date of birth,121,A\nPublius Septimius Geta,date of birth,121,B\n"
    header = "subject,predicate,object,source,exclusive,year\n"
    said = text_of(upload(running, header + rows.format("") + others))
    assert "different values for “wife” (1 subject)" in said
    assert "Line 4: a value such as 03/04/1920" in said
    assert "Geta · Publius Septimius Geta" in said
    assert not any(word in said for word in ("debate.toml", "debate init", "[columns]"))
    assert "1 is contested" in text_of(upload(running, header + rows.format("yes")))


def test_an_agent_signs_its_upload_and_a_reader_may_not_upload(running, debate):
    scribe, other, reader = running.as_("agent", "scribe"), running.as_("agent", "other"), running.as_("reader")
    content = lines_of([death("44 BCE", "Livy", id="one", agent="someone else")])
    assert send(running, content, client=reader).status_code == 403
    report = upload(running, content, client=scribe)
    assert debate("show", "one", "--json").json["submitted"]["agent"] == "scribe"
    assert other.get(report.url).status_code == 404
    assert running.as_("reviewer").get(report.url).status_code == 200


def test_jobs_that_wait_and_jobs_that_are_kept_are_bounded(running, monkeypatch):
    monkeypatch.setattr("orchestrator.web.pages.upload._MOMENT", 0)
    with running.engine.ledger.db.transaction(write=True):  # which holds up the first of them
        sent = [send(running, f"{HEADER}P{number},born,1\n") for number in range(MOST_UNFINISHED + 1)]
        assert [reply.status_code for reply in sent] == [303] * MOST_UNFINISHED + [429]
        assert "Waiting for another file" in running.client.get(sent[1].headers["location"]).text
    while "in progress" in running.client.get("/upload").text:
        time.sleep(0.02)
    for _ in range(MOST_KEPT):
        upload(running, HEADER)
    assert running.client.get(sent[0].headers["location"]).status_code == 404
    assert [path.suffix for path in left_behind()] == [".csv"] * MOST_KEPT


def test_a_server_stops_cleanly_in_the_middle_of_an_upload(debate, monkeypatch):
    monkeypatch.setattr("orchestrator.web.pages.upload._MOMENT", 0)
    with serving() as running:
        send(running, lines_of(close_calls(5000)))
        deadline = time.monotonic() + PATIENCE
        while not running.engine.ledger.head()[0] > 1:
            assert time.monotonic() < deadline
            time.sleep(0.01)
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("upload")]
    assert "unresolved or pending" in debate("export").err
    assert debate("verify").status == 0


def test_a_server_that_stops_does_not_wait_for_a_model(debate):
    asked, released = threading.Event(), threading.Event()

    def stalls(_):
        asked.set()
        released.wait(PATIENCE)
        released.set()

    with serving(model=ScriptedModel(advocate=stalls)) as running:
        send(running, lines_of(close_calls(1)))
        assert asked.wait(PATIENCE)
    assert not released.is_set()
    released.set()
    assert "1 topic unresolved or pending" in debate("export").err


def test_the_page_offers_every_format_of_the_command():
    assert FILE_TYPES.keys() == set(get_args(Format))


@pytest.mark.parametrize("format", FILE_TYPES)
def test_a_download_is_what_the_command_writes(debate, serve, format):
    debate("run", *EXAMPLE)
    client, kind = serve().client, FILE_TYPES[format]
    for scope, flags in {"graph": [], "all": ["--all"], "leading": ["--leading"]}.items():
        got = client.get("/export/download", params={"format": format, "scope": scope})
        debate("export", "--format", format, "--output", "written", *flags)
        assert got.content == Path("written").read_bytes()
        assert got.headers["content-type"].startswith(kind.media_type)
        assert got.headers["content-disposition"] == f'attachment; filename="positions-{scope}.{kind.suffix}"'


def test_a_download_starts_with_the_track_records_up_to_date(running, debate):
    for number in range(12):
        for value, source in (("44 BCE", "Livy"), ("44 BCE", "Dio"), ("40 BCE", "Rumour")):
            running.engine.run([death(value, cited(source, "tertiary"), subject=f"Person {number}")])
    running.engine.run([death("1", cited("Rumour", "tertiary"))])
    running.engine.run([death("9", cited("Livy", "tertiary"))])
    got = running.client.get("/export/download", params={"format": "jsonl", "scope": "leading"})
    caesar = json.loads(got.text.splitlines()[0])
    assert (caesar["object"], "weight of support" in caesar["lead_reason"]) == ("9", True)
    assert got.text == debate("export", "--leading").out
