"""A ledger that its reader may not write. Modes do not stop root, who therefore reads as another user."""

import gzip
import os
import shutil
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest

from orchestrator import Orchestrator
from orchestrator.errors import LedgerError
from orchestrator.ledger import queries
from orchestrator.ledger.ledger import Ledger
from tests.support.exporting import quarrel
from tests.support.helpers import ROOT, cited, death

NOBODY = 65534
READINGS = [["show", "Caesar"], ["export", "--all"], ["export", "--format", "graphml"], ["verify"]]


@pytest.fixture
def path():
    """Outside pytest's own folder, which no other user may enter."""
    with tempfile.TemporaryDirectory(prefix="read only?#") as folder:
        yield Path(folder, "ledger.db")


@contextmanager
def only_reading(folder, folder_mode=0o555):
    def allow(of_folder, of_files):
        folder.chmod(of_folder)
        for file in folder.iterdir():
            file.chmod(of_files)

    user = os.geteuid()
    allow(folder_mode, 0o444)
    os.seteuid(user or NOBODY)
    try:
        yield
    finally:
        os.seteuid(user)
        allow(0o755, 0o644)


def submit(path, *claims):
    with Orchestrator(path) as opened:
        opened.submit_many(claims)


def copy_while_open(path):
    """Its commits are then only in the write-ahead log."""
    with Orchestrator("open.db") as opened:
        opened.submit_many(quarrel())
        for side in ("", "-wal"):
            shutil.copy(f"open.db{side}", f"{path}{side}")


MAKERS = {
    "closed": lambda path: submit(path, *quarrel()),
    "with a log": copy_while_open,
    "released": lambda path: path.write_bytes(
        gzip.decompress((ROOT / "tests/released/format-4/ledger.db.gz").read_bytes())
    ),
}


@pytest.mark.parametrize(("made", "folder_mode"), [*((made, 0o555) for made in MAKERS), ("closed", 0o777)])
def test_it_is_shown_exported_and_verified_and_left_as_it_was(debate, path, made, folder_mode):
    MAKERS[made](path)
    before = {file: file.read_bytes() for file in path.parent.iterdir()}
    expected = [debate(*reading, "--ledger", path) for reading in READINGS]
    for file, content in before.items():
        file.write_bytes(content)
    with only_reading(path.parent, folder_mode):
        assert [debate(*reading, "--ledger", path) for reading in READINGS] == expected
    assert {finished.status for finished in expected} == {0}
    assert {file: file.read_bytes() for file in path.parent.iterdir()} == before


def test_a_write_is_refused_with_the_reason(path, monkeypatch):
    monkeypatch.chdir(path.parent)
    submit(path, *quarrel())
    with only_reading(path.parent), pytest.raises(LedgerError, match="the file or its folder is read-only"):
        submit(path, death("AD 69", cited("Dio"), subject="Galba"))


def test_a_reader_sees_what_the_owner_adds_and_is_told_of_a_write_in_mid_reading(path):
    submit(path, *quarrel())
    with only_reading(path.parent):
        reader = Ledger(path)
    with reader:
        submit(path, death("AD 69", cited("Dio"), subject="Galba"))
        with only_reading(path.parent):
            assert queries.subjects(reader) == ["caesar", "galba"]
        with pytest.raises(LedgerError, match="while it was being read"), reader.db.transaction():
            submit(path, death("AD 69", cited("Dio"), subject="Otho"))
