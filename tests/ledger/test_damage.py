"""A ledger that is damaged, one that is not yet there, and who may read one."""

import os
import shutil
import sqlite3
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from orchestrator import Orchestrator
from orchestrator.errors import LedgerError
from orchestrator.ledger.backends import sqlite
from orchestrator.testing import ScriptedModel
from tests.support.backends import query, tamper
from tests.support.helpers import COMMAND, EXAMPLE, close_calls, death, write_claims

LEDGER, PAGE = Path("ledger.db"), 4096
COMMANDS = [
    ["run", *EXAMPLE],
    ["export", "--all"],
    ["show", "Person 0"],
    ["review"],
    ["history"],
    ["sources"],
    ["replay", "--all"],
    ["token", "create", "me", "--role", "agent"],
    ["copy", "copy.db"],
]


@pytest.fixture
def filled():
    with Orchestrator() as orchestrator:
        orchestrator.submit_many(close_calls(2))


@pytest.fixture
def large(monkeypatch):
    """The ledger counts as too large to be checked when it is opened."""
    monkeypatch.setattr(sqlite, "_QUICK_TO_CHECK", 0)


def files():
    return sorted(path.name for path in Path().iterdir())


def cut_to(size):
    os.truncate(LEDGER, size if size >= 0 else LEDGER.stat().st_size + size)


def overwrite(table):
    [(page,)] = query("ledger.db", f"SELECT rootpage FROM sqlite_master WHERE name = '{table}'") or [(1,)]
    with LEDGER.open("r+b") as file:
        file.seek((page - 1) * PAGE)
        file.write(b"\xa5" * PAGE)


def assert_refused(finished, advice="a backup"):
    [line] = finished.err.splitlines()
    assert (finished.status != 0, finished.out, "is damaged" in line, advice in line) == (True, "", True, True)


@pytest.mark.parametrize(
    ("damage", "where"),
    [(cut_to, size) for size in (-1, -100, -512, -PAGE, PAGE, 50, 1, 0)]
    + [(overwrite, table) for table in ("the header", "events", "positions_by_topic", "job")],
)
def test_a_damaged_file_is_refused_by_everything_and_left_as_it_is(debate, filled, damage, where):
    damage(where)
    before = LEDGER.read_bytes()
    for command in [*COMMANDS, ["verify"], ["verify", "--rebuild"]]:
        assert_refused(debate(*command))
    with pytest.raises(LedgerError, match=r"ledger\.db is damaged"):
        Orchestrator()
    assert (LEDGER.read_bytes() == before, files()) == (True, ["ledger.db"])


@pytest.mark.parametrize("lost", [0, 100, 3 * PAGE])
def test_a_cut_is_found_beside_the_log_of_a_crash(debate, filled, lost):
    Path("crashed").mkdir()
    with closing(sqlite3.connect(LEDGER, isolation_level=None)) as open_still:
        open_still.execute("INSERT INTO identity VALUES (7, ?)", ["a name that needs new pages " * 999])
        for name in ("ledger.db", "ledger.db-wal"):
            shutil.copy(name, "crashed")
    os.chdir("crashed")
    cut_to(LEDGER.stat().st_size - lost)
    before = {name: Path(name).read_bytes() for name in files()}
    if lost:
        assert_refused(debate("export"))
        assert {name: Path(name).read_bytes() for name in files()} == before
    else:
        assert debate("verify").status == 0


def test_in_a_large_ledger_a_bad_page_is_found_by_whatever_reads_it(debate, filled, large):
    overwrite("job")
    assert len(debate("export").rows) == 4
    assert_refused(debate("verify"))
    overwrite("positions")
    assert_refused(debate("export"))


@pytest.mark.parametrize(
    ("tampering", "is_mended"),
    [
        ("UPDATE events SET body = substr(body, 9) WHERE seq = 2", False),
        ("UPDATE events SET body = CAST(x'ff' AS TEXT) WHERE seq = 2", False),
        ("UPDATE topics SET document = substr(document, 9)", True),
        ("UPDATE claims SET remarks = CAST(x'ff' AS TEXT)", True),
        ("DELETE FROM shared_texts", False),
    ],
)
def test_an_unreadable_document_is_refused_and_a_view_is_mended(debate, filled, tampering, is_mended):
    tamper("ledger.db", tampering)
    for command in COMMANDS:
        assert_refused(debate(*command), "verify --rebuild")
    assert debate("verify").status == 1
    rebuilt = debate("verify", "--rebuild")
    assert (rebuilt.status == 0, "a backup" not in rebuilt.out, debate("export").status == 0) == (is_mended,) * 3


@pytest.mark.parametrize("pointer", ["place = 99", "seq = 1"])
def test_a_document_that_is_found_unreadable_late_gets_the_same_line(debate, location, filled, large, pointer):
    tamper(location, f"UPDATE positions SET {pointer}")
    for command in (["show", "Person 0"], ["export", "--format", "csv" if "99" in pointer else "jsonl"]):
        [line] = debate(*command).err.splitlines()
        assert "verify --rebuild" in line
    with Orchestrator() as orchestrator:
        for use in (orchestrator.positions, lambda: orchestrator.submit(death("1 CE", subject="Person 0"))):
            with pytest.raises(LedgerError, match="is damaged"):
                use()


def test_a_callers_own_error_is_not_taken_for_damage(orchestrator):
    with pytest.raises(KeyError, match="mine"):
        orchestrator.submit_many({}[key] for key in ["mine"])


def test_a_new_temporary_file_becomes_a_ledger_but_only_once(debate):
    with tempfile.NamedTemporaryFile(dir=".") as file:
        assert_refused(debate("verify", "--ledger", file.name))
        with Orchestrator(file.name) as orchestrator:
            assert orchestrator.submit(death("44 BCE", tier="primary")).decision == "accept"
        file.truncate(0)
        assert_refused(debate("run", *EXAMPLE, "--ledger", file.name))


def test_several_may_make_one_ledger_at_once():
    with ThreadPoolExecutor(6) as pool:
        for name in "abc":
            list(pool.map(lambda path: Orchestrator(path).close(), [f"{name}.db"] * 6))
    assert files() == ["a.db", "b.db", "c.db"]


def test_a_ledger_its_side_files_and_its_copies_are_private(debate):
    modes = {}

    def look(_):
        modes.update({path.name: path.stat().st_mode & 0o777 for path in Path().iterdir()})

    usual = os.umask(0)
    try:
        with Orchestrator(model=ScriptedModel(judge=look), concurrency=1) as orchestrator:
            orchestrator.submit_many(close_calls(1))
        Path("empty.db").touch()
        assert [debate("copy", name).status for name in ("new.db", "empty.db")] == [0, 0]
    finally:
        os.umask(usual)
    look(None)
    assert {"ledger.db-wal", "ledger.db-shm", "new.db", "empty.db"} < modes.keys()
    assert (any(name.endswith(".lock") for name in modes), set(modes.values())) == (True, {0o600})


def test_a_ledger_that_its_owner_has_shared_stays_shared(debate, filled):
    LEDGER.chmod(0o660)
    assert (debate("run", *EXAMPLE).status, LEDGER.stat().st_mode & 0o777) == (0, 0o660)


@pytest.mark.parametrize(
    "address",
    [
        "host=127.0.0.1 dbname=claims password=hunter2",
        "password = 'hunter2://a/b' user=me",
        "keepalives=1 sslpassword=hunter2",
        "Server=127.0.0.1;Pwd=hunter2",
        "mysql://me:hunter2@127.0.0.1/claims",
        "mysql:/me:hunter2@127.0.0.1/claims",
        "jdbc:postgresql://127.0.0.1/claims?password=hunter2",
        " postgresql://me:hunter2@127.0.0.1/claims",
        "me:hunter2@127.0.0.1",
        "sqlite:///claims.db?password=hunter2",
    ],
)
def test_an_address_is_never_a_files_name_and_is_not_quoted(debate, address):
    Orchestrator().close()
    for command in (["run", *EXAMPLE, "--ledger"], ["export", "--ledger"], ["copy"]):
        refused = debate(*command, address)
        assert (refused.status, "postgresql://" in refused.err, "hunter2" in refused.err) == (2, True, False)
    assert files() == ["ledger.db"]


@pytest.mark.parametrize("name", ["year=1066.db", "me@home.db", "run 12:30.db", "./user=me.db"])
def test_an_odd_name_is_still_a_file(name):
    Orchestrator(name).close()
    assert Path(name).is_file()


def test_a_finished_run_leaves_all_of_the_ledger_in_its_one_file():
    subprocess.run([*COMMAND, "run", write_claims(close_calls(1))], check=True, capture_output=True)
    assert [path.name for path in Path().glob("ledger.db*")] == ["ledger.db"]
