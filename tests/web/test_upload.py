"""Uploads and downloads, through a real server."""

import csv
import io
import json
import tempfile
import threading
import zipfile
from pathlib import Path
from typing import get_args

import openpyxl
import pytest

from orchestrator.export.formats import FILE_TYPES, Format
from orchestrator.read.columns import INIT_HINT
from orchestrator.read.graphs.lightrag import GRAPH
from orchestrator.read.rows import open_rows
from orchestrator.schema.config import Config
from orchestrator.testing import ScriptedModel
from orchestrator.web.uploads.jobs import MOST_BUSY, MOST_KEPT
from tests.support.backends import on_both
from tests.support.helpers import EXAMPLE, cited, close_calls, death, outcome
from tests.support.serving import PATIENCE, serving
from tests.support.uploading import HEADER, answer, begin, finished, form_of, lines_of, onwards, send, text_of, upload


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


def test_a_mapping_is_corrected_checked_and_remembered(serve, debate):
    with serving() as running:
        page = begin(running, "Regent,Seat,Shelf,Told by\nNuma,Cures,B7,Livy\n")
        refused = answer(running, page, "columns", field={0: "subject", 1: "subject"})
        assert "“Regent” and “Seat” are both marked" in text_of(refused)
        fields = dict(enumerate(["subject", "predicate.", "meta", "source"]))
        page = answer(running, refused, "columns", field=fields, property={1: "home"})
        preview = answer(running, page, "meaning", tier={0: "primary"})
        assert "1 new claim would be stored" in text_of(preview)
        assert running.engine.ledger.head()[0] == 0
        answer(running, preview, "confirm")
    running = serve()
    Path("more.csv").write_text(more := "Told by,Regent,Seat,Shelf,Seen\nLivy,Tullus,Rome,B8,x\n")
    page = begin(running, more)
    assert form_of(page, "columns")["field"] == ["source", "subject", "predicate.", "meta", "meta"]
    onwards(running, page)
    stored = {(p["subject"], p["predicate"], p["object"], p["score"]) for p in debate("export").rows}
    assert stored == {("Numa", "home", "Cures", 0.925), ("Tullus", "home", "Rome", 0.925)}
    Path("debate.toml").write_bytes(running.client.get("/settings/debate.toml").content)
    again = debate("run", "more.csv", "--json").json
    assert (again["claims"], again["new_claims"]) == (1, 0)


def test_a_header_of_years_can_be_mapped(running, debate):
    upload(running, "Town,1801,1901\nYork,17000,78000\n")
    assert {(p["predicate"], p["object"]) for p in debate("export").rows} == {("1801", "17000"), ("1901", "78000")}


def test_bad_rows_are_shown_and_can_be_mended_in_their_download(running):
    book = openpyxl.Workbook()
    book.active.title = "=1+1"
    header = ["subject", "predicate", "object", "confidence", "@note"]
    for row in [header, ["Nero", "born", "37", 0.5], *([f"Otho {n}", "born", "32", "high", "@x"] for n in range(30))]:
        book.active.append(row)
    book.save(content := io.BytesIO())
    said = text_of(report := upload(running, content.getvalue(), "book.xlsx"))
    assert "1 new claim stored, 30 bad rows left out" in said
    assert said.count("confidence: should be a number from 0 to 1, or a percentage") == 20
    assert "Otho 19" in said
    download = running.client.get(f"{report.url}/bad-rows.csv").content.decode("utf-8-sig")
    names, *rows = csv.reader(io.StringIO(download))
    assert (names[2:], len(rows)) == ([*header[:4], "'@note"], 30)
    assert (rows[0][0], rows[0][2:]) == ('Sheet "=1+1", row 3', ["Otho 0", "born", "32", "high", "'@x"])
    assert "30 new claims stored." in text_of(upload(running, download.replace('"high"', "0.9"), "mended.csv"))
    assert "c, d" in text_of(upload(running, HEADER + 'a,b,c\na,b,x,"c, d"\n'))
    assert '{"text": torn' in text_of(upload(running, '{"text": "Rome burned"}\n{"text": torn\n', "a.jsonl"))


def test_a_mended_row_loses_the_apostrophe_that_kept_it_from_being_a_formula(running, debate):
    report = upload(running, "subject,predicate,object,confidence\nAugustus,named,-0026-01-16,high\n")
    download = running.client.get(f"{report.url}/bad-rows.csv").text
    assert "'-0026" in download
    upload(running, download.replace('"high"', "0.9"))
    [position] = debate("export").rows
    assert position["object"] == "-0026-01-16"
    assert not debate("show", position["claims"][0], "--json").json["submitted"].get("meta")


def test_warnings_that_are_alike_are_grouped(running):
    rows = "".join(f"P{n},born,1900,Livy,grade {n}\n" for n in range(40))
    said = text_of(upload(running, f"subject,predicate,object,source,tier\n{rows}"))
    assert said.count("unknown tier") == 5
    assert "no known tier is near it, and they are primary, secondary_academic," in said
    assert "39 more warnings are like this" in said


def zipped(files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(content := io.BytesIO(), "w", method) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


@pytest.mark.parametrize("tool", ["graphrag", "lightrag"])
def test_a_zipped_graph_is_read_as_its_folder_is(data, tool):
    folder, config = data / "graphs" / tool, Config()
    Path("graph.zip").write_bytes(zipped({f"../up/{file.name}": file.read_bytes() for file in folder.iterdir()}))
    packed, unpacked = ([row.content for row in open_rows(str(path), config, print)] for path in ("graph.zip", folder))
    assert packed == unpacked != []


def test_a_graph_and_documents_come_in_by_the_same_door(running, debate):
    graph = """<graphml xmlns="http://graphml.graphdrawing.org/xmlns"><key id="d" for="edge" attr.name="description"/>
    <graph><node id="Numa"/><node id="Cures"/><edge source="Numa" target="Cures">
    <data key="d">Numa lived at Cures.</data></edge></graph></graphml>"""
    assert "1 new claim stored" in text_of(upload(running, zipped({f"out/{GRAPH}": graph}), "graph.zip"))
    page = begin(running, "Numa, the second king, lived at Cures.\nHe was a Sabine, they say.\n", "annals.txt")
    answer(running, page, "documents", author={0: "Livy"}, title={0: "Annals"}, year={0: "20 BCE"})
    assert "Livy" in debate("library", "list").out
    assert "What does each column hold?" in begin(running, "Who\tSeat\nNuma\tCures\n", "table.txt").text


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("scan", b"%PDF-1.7", "scan: not a text file"),
        ("../../up.csv", b"1\n2\n", "up.csv: no row names the columns"),
        ("empty.csv", b"", "empty.csv has no rows"),
        ("cut.zip", zipped({GRAPH: "x"})[:40], "cut.zip: is damaged or cut short"),
        ("two.zip", zipped({f"a/{GRAPH}": "", f"b/{GRAPH}": ""}), "holds several graphs"),
        ("bomb.zip", zipped({GRAPH: bytes(10_000_001)}), "over the limit of 10,000,000 bytes when unpacked"),
        ("odd.zip", zipped({GRAPH: "x"}, zipfile.ZIP_BZIP2), "packed in an unusual way"),
        ("-", b"PK\x03\x04 cut", "-: the workbook is damaged"),
        ("claims.json", b"nonsense", "claims.json: line 1, column 1: not valid JSON"),
        ("twice.csv", b"text,text\na,b\n", 'twice.csv, line 1: the column "text" appears twice'),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unreadable_file_is_explained_and_leaves_nothing(running, tmp_path, name, content, cause):
    said = text_of(page := upload(running, content, name))
    assert cause in said
    assert "Nothing was stored" in said
    assert str(tmp_path) not in said
    assert INIT_HINT not in said
    assert running.engine.ledger.head()[0] == 0
    running.post_form(f"{page.url.path}/cancel")
    assert not left_behind()


def test_a_form_with_no_file_and_an_upload_that_is_gone(running):
    assert "Choose a file first" in running.post_form("/upload").text
    assert running.client.get("/upload/forgotten").status_code == 404


def test_warnings_need_no_terminal_and_their_advice_works(running, debate):
    rows = "Nero,wife,Octavia,A\nNero,wife,Poppaea,B\nOtho,date of birth,03/04/1920,A,Smith\n"
    rows += "Geta,date of birth,121,A\nPublius Septimius Geta,date of birth,121,B\n"
    said = text_of(upload(running, f"subject,predicate,object,source,year\n{rows}"))
    assert "different values for “wife” (1 subject)" in said
    assert "Line 4: a value such as 03/04/1920" in said
    assert "Geta · Publius Septimius Geta" in said
    assert not any(word in said for word in ("debate.toml", "debate init", "[columns]", "llm_conflicting"))
    page = running.client.get("/settings")
    wife = form_of(page, "settings")["predicate"].index("wife")
    onwards(running, answer(running, page, "settings", values={wife: "one"}, reading={0: "day-first"}))
    assert [p["object"] for p in debate("export").rows if p["status"] == "contested"] == ["Octavia", "Poppaea"]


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
    previews = [begin(running, f"Who,Seat\nP{number},Cures\n") for number in range(MOST_BUSY)]
    pages = [answer(running, answer(running, page, "columns"), "meaning").url.path for page in previews]
    with running.engine.ledger.db.transaction(write=True):  # which holds up the first of them
        assert [running.post_form(f"{page}/confirm").status_code for page in pages] == [303] * MOST_BUSY
        assert send(running, HEADER).status_code == 429
        assert "Waiting for another file" in running.client.get(pages[1]).text
    finished(running.client, pages[-1])
    for _ in range(MOST_KEPT):
        begin(running, HEADER)
    assert running.client.get(pages[0]).status_code == 404
    assert len(left_behind()) == MOST_KEPT


@on_both
def test_an_interrupted_upload_is_told_of_and_finished(debate, serve, monkeypatch):
    monkeypatch.setattr("orchestrator.intake.admission._CLAIMS_PER_WRITE", 2)
    reached, content = threading.Event(), "Who,Seat\n" + "".join(f"King {n},Town {n}\n" for n in range(6))
    other = serve()
    with serving() as running, monkeypatch.context() as patch:

        def stall(claim, agent):
            if claim["subject"] == "King 3":
                reached.set()
                running.app.state.site.jobs._stop.wait(PATIENCE)
            return claim

        preview = answer(running, answer(running, begin(running, content), "columns"), "meaning")
        patch.setattr("orchestrator.web.uploads.steps.signed", stall)
        running.post_form(f"{preview.url.path}/confirm")
        assert reached.wait(PATIENCE)
        assert "claims.csv is being added just now" in text_of(other.client.get("/search"))
        assert other.post_form(f"{preview.url.path}/finish").status_code == 404
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("upload")]
    assert len(list(other.engine.ledger.every_claim())) == 4
    for address in ("/", "/export", "/review"):
        assert "The upload of claims.csv was interrupted" in text_of(other.client.get(address))
    report = answer(other, other.client.get("/"), "finish")
    assert "2 new claims stored, 4 seen before" in text_of(report)
    assert "interrupted" not in text_of(other.client.get("/"))
    assert (len(debate("export").rows), debate("verify").status) == (6, 0)


def test_a_server_that_stops_does_not_wait_for_a_model(debate, serve):
    asked, released = threading.Event(), threading.Event()

    def stalls(_):
        asked.set()
        released.wait(PATIENCE)
        released.set()

    with serving(model=ScriptedModel(advocate=stalls)) as running:
        page = answer(running, begin(running, lines_of(close_calls(1))), "columns")
        preview = answer(running, page, "meaning")
        assert "1 question would go to a debate" in text_of(preview)
        assert not asked.is_set()
        running.post_form(f"{preview.url.path}/confirm")
        assert asked.wait(PATIENCE)
    assert not released.is_set()
    released.set()
    assert "1 topic unresolved or pending" in debate("export").err
    running = serve()
    assert "Finish the upload" in text_of(running.client.get("/"))
    running.post_form(f"{preview.url.path}/give-up")
    assert "Finish the upload" not in text_of(running.client.get("/"))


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
