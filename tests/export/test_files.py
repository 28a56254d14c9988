"""`--output`, and the files that a spreadsheet opens."""

import codecs
import errno
import os
import stat
import tempfile
import time
from copy import copy
from pathlib import Path

import openpyxl
import pytest
from openpyxl.utils.escape import unescape

from orchestrator.export import ledger_export, workbook
from orchestrator.export.formats import FILE_TYPES
from tests.support.exporting import hostile_claims, quarrel, submit


def table(path):
    headings, *rows = openpyxl.load_workbook(path).active.rows
    return [{heading.value: cell for heading, cell in zip(headings, row, strict=True)} for row in rows]


def test_a_file_has_the_format_of_its_ending_and_only_csv_differs_from_a_pipe(debate):
    submit(*quarrel(), {"text": "Élagabal régna", "tier": "primary"})
    for format in FILE_TYPES.keys() - {"xlsx"}:
        path = Path(f"new/graph.{FILE_TYPES[format].suffix.upper()}")
        assert debate("export", "--output", path).out == ""
        piped = debate("export", "--format", format).out.encode()
        assert path.read_bytes() == codecs.BOM_UTF8 * (format == "csv") + piped
    debate("export", "--output", "graph.csv", "--format", "jsonl")
    assert Path("graph.csv").read_text(encoding="utf-8") == debate("export", "--output", "-").out


@pytest.mark.parametrize("name", ["graph.csv", "graph.xlsx"])
@pytest.mark.parametrize(
    "failure", [OSError(errno.ENOSPC, "No space left"), KeyboardInterrupt()], ids=["full", "stopped"]
)
def test_an_export_that_fails_leaves_the_earlier_file_and_nothing_else(debate, monkeypatch, tmp_path, name, failure):
    def failing(export):
        yield next(documents(export))
        raise copy(failure)

    submit(*quarrel())
    Path(name).write_text("earlier")
    documents, before = ledger_export.Export._documents, set(tmp_path.iterdir())
    monkeypatch.setattr(ledger_export.Export, "_documents", failing)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    finished = debate("export", "--output", name)
    assert (finished.status, finished.err.strip()) in [(2, f"error: {name}: No space left"), (130, "")]
    assert (Path(name).read_text(), set(tmp_path.iterdir())) == ("earlier", before)


def test_a_link_a_mode_and_a_pipe_stay_what_they_are(debate):
    submit(*quarrel())
    Path("private").touch(0o600)
    Path("link").symlink_to("private")
    os.mkfifo("pipe")
    with os.fdopen(os.open("pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as pipe:
        assert [debate("export", "--output", name).status for name in ("link", "pipe")] == [0, 0]
        assert pipe.read() == Path("private").read_bytes() != b""
    assert stat.S_IMODE(Path("private").stat().st_mode) == 0o600


def test_the_ledger_and_a_folder_are_not_overwritten(debate):
    submit(*quarrel())
    Path("link").symlink_to("ledger.db")
    for name, reason in {
        "ledger.db": "the ledger",
        "link": "the ledger",
        "ledger.db-wal": "the ledger",
        ".": "folder",
    }.items():
        refused = debate("export", "--output", name)
        assert (refused.status, reason in refused.err) == (2, True)
    assert debate("verify").status == 0


def test_a_workbook_keeps_text_as_text_and_numbers_as_numbers(debate):
    texts = ["#N/A", "-0026-01-16", "007", "bell\x07", "a_x0041_b", "Élagabal 😀"]
    submit(*hostile_claims(), *({"subject": "Oddity", "predicate": "had", "object": text} for text in texts))
    debate("export", "--all", "--output", "graph.xlsx")
    for row, position in zip(table("graph.xlsx"), debate("export", "--all").rows, strict=True):
        assert (row["score"].value, row["leading"].value) == (position["score"], position["leading"])
        for column in filter(position.get, ("subject", "predicate", "object", "text")):
            read = unescape(row[column].value).replace("\r\n", "\n")
            assert (row[column].data_type, read) == ("s", position[column].replace("\r\n", "\n"))


def test_a_workbook_stays_within_the_limits_of_excel_and_has_no_time_in_it(debate, monkeypatch):
    monkeypatch.setattr(workbook, "ROWS_PER_SHEET", 2)
    submit(*quarrel()[1:], {"text": "Rome burned", "sources": [f"{n} " + "😀" * 900 for n in range(20)]})
    debate("export", "--all", "--output", "graph.xlsx")
    assert [sheet.max_row for sheet in openpyxl.load_workbook("graph.xlsx")] == [3, 2]
    sources = table("graph.xlsx")[0]["sources"].value
    assert (len(sources.encode("utf-16-le")) <= 2 * 32_767, sources[-1]) == (True, "…")
    monkeypatch.setattr(time, "time", lambda: 2e9)
    debate("export", "--all", "--output", "later.xlsx")
    assert Path("later.xlsx").read_bytes() == Path("graph.xlsx").read_bytes()
