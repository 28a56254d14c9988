"""`debate copy`."""

import gzip
from pathlib import Path

import pytest

from orchestrator.ledger.database import Database, ledger_exists
from tests.support.backends import sql, tamper
from tests.support.helpers import EXAMPLE, ROOT, death, with_later_fields, write_claims


@pytest.mark.parametrize("folder", sorted(ROOT.glob("tests/released/format-*")), ids=lambda folder: folder.name)
def test_a_released_ledger_goes_to_postgresql_and_back(debate, database, folder):
    Path("old.db").write_bytes(gzip.decompress((folder / "ledger.db.gz").read_bytes()))
    export = gzip.decompress((folder / "export.jsonl.gz").read_bytes()).decode()
    sound = debate("verify", "--ledger", "old.db", "--json").json
    for source, target in (("old.db", database), (database, "back.db")):
        copied = debate("copy", source, target, "--json").json
        assert (copied["ok"], copied["events"], copied["head"]) == (True, sound["events"], sound["head"])
        assert debate("verify", "--ledger", target, "--json").json == sound
    for name in (database, "back.db"):
        assert debate("export", "--all", "--ledger", name).out == with_later_fields(export)
    assert debate("replay", "--all", "--ledger", database, "--json").json["replayed"] >= 8
    assert debate("history", "--ledger", database).out == debate("history", "--ledger", "old.db").out
    assert debate("override", "rubicon", "--to", "S", "--why", "so", "--ledger", database).status == 0
    sql(database, "DELETE FROM interventions")
    mended = debate("verify", "--rebuild", "--json", "--ledger", database).json
    assert (mended["rebuilt"], mended["ok"]) == (True, True)


@pytest.fixture
def source(debate):
    debate("run", *EXAMPLE, "--ledger", "source.db")
    return "source.db"


def test_a_copy_has_the_tokens_and_carries_on_as_the_original_would(debate, source, location):
    for name in ("Zoe", "Abe"):
        debate("token", "create", name, "--role", "agent", "--ledger", source)
    assert "Both are sound" in debate("copy", source, location).out
    more, said = write_claims([death("1 BCE", "Livy", subject="Julius Caesar")]), []
    for name in (source, location):
        assert debate("run", more, *EXAMPLE[1:], "--ledger", name).status == 0
        commands = (["token", "list"], ["export", "--all"], ["sources"], ["review"])
        said.append([debate(*command, "--json", "--ledger", name).out for command in commands])
    assert said[0] == said[1]
    assert "Zoe" in said[1][0]

    before = debate("verify", "--ledger", location).out
    refused = debate("copy", source, location)
    assert (refused.status, "is not empty" in refused.err) == (2, True)
    assert debate("verify", "--ledger", location).out == before


@pytest.mark.parametrize(("fault", "status"), [("interrupted", 130), ("loses a row", 2), ("unsound", 1)])
def test_a_copy_that_fails_leaves_no_ledger(debate, source, location, monkeypatch, fault, status):
    insert = Database.insert

    def faulty(db, table, rows):
        if table == "debates" and fault == "interrupted":
            raise KeyboardInterrupt
        insert(db, table, rows[1:] if table == "debates" else rows)

    if fault == "unsound":
        tamper(source, "DELETE FROM events WHERE seq = 5")
    monkeypatch.setattr(Database, "insert", faulty)
    assert debate("copy", source, location).status == status
    assert not ledger_exists(location)
    assert [path.name for path in Path().iterdir()] == [source]


def test_only_a_place_that_is_new_or_empty_is_copied_to(debate, source):
    sql("accounts.db", "CREATE TABLE accounts (name)")
    before = Path("accounts.db").read_bytes()
    refusals = {"accounts.db": "not a ledger", source: "not empty", ":memory:": "gone", "no/x.db": "does not exist"}
    for target, message in refusals.items():
        refused = debate("copy", source, target)
        assert (refused.status, message in refused.err) == (2, True)
    assert Path("accounts.db").read_bytes() == before
    Path("empty.db").touch()
    assert debate("copy", source, "empty.db").status == 0
