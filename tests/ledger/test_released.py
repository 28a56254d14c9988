"""What earlier releases stored keeps opening."""

import gzip
import json
import subprocess
import sys
from pathlib import Path

import pytest

from orchestrator.ledger.migrations import FORMAT_VERSION
from tests.support.backends import query, sql, tamper
from tests.support.helpers import EXAMPLE, ROOT, with_later_fields

RELEASED = ROOT / "tests/released"
KILLED_UPGRADE = """
import itertools, os, sys
from orchestrator.ledger.backends import sqlite
from orchestrator.ledger.ledger import Ledger

def connect(*file, connect=sqlite._connect, steps=itertools.count(), **how):
    def step(statement):
        if next(steps) == int(sys.argv[1]) or statement == "VACUUM":
            connection.set_progress_handler(lambda: os.kill(os.getpid(), 9), 1 + 50 * (statement == "VACUUM"))

    connection = connect(*file, **how)
    connection.execute("PRAGMA cache_spill = 1")  # so that what is not committed reaches the disk
    connection.set_trace_callback(step)
    return connection

sqlite._connect = connect
Ledger("ledger.db")
"""


def unpacked(path):
    return gzip.decompress(path.read_bytes())


@pytest.fixture(params=sorted(RELEASED.glob("format-*")), ids=lambda folder: folder.name)
def released(request):
    """Puts such a ledger in place, and gives the export that its own release made of it."""
    Path("ledger.db").write_bytes(unpacked(request.param / "ledger.db.gz"))
    return with_later_fields(unpacked(request.param / "export.jsonl.gz").decode())


@pytest.mark.parametrize("folder", sorted(RELEASED.glob("transcripts-*")), ids=lambda folder: folder.name)
def test_transcripts_show_and_replay(debate, folder):
    assert debate("replay", folder, "--json").json == {"ok": True, "replayed": 3, "difference": None}
    for path in folder.iterdir():
        shown = debate("show", path)
        assert (shown.status, shown.err) == (0, "")


@pytest.mark.parametrize("dump", sorted(RELEASED.glob("*/postgresql.sql.gz")), ids=lambda dump: dump.parent.name)
def test_a_ledger_in_postgresql_opens_and_is_carried_on(debate, database, dump):
    sql(database, unpacked(dump).decode())
    export = unpacked(dump.with_name("export.jsonl.gz")).decode()
    assert debate("export", "--all", "--ledger", database).out == with_later_fields(export)
    for command in (["verify"], ["replay", "--all"], ["run", *EXAMPLE], ["verify"]):
        assert debate(*command, "--ledger", database).status == 0


def test_it_exports_verifies_and_replays_as_it_did(debate, released):
    assert debate("export", "--all").out == released
    assert debate("verify").status == 0
    assert debate("replay", "--all", "--json").json["replayed"] >= 8
    for command in (["show", "Julius Caesar"], ["show", "rubicon"], ["review"], ["export", "--format", "turtle"]):
        assert debate(*command).status == 0


def test_a_run_carries_it_on(debate, released):
    assert debate("run", *EXAMPLE, "--json").json["new_claims"] == 0
    before, after = (
        {claim: (p["status"], p["score"]) for p in map(json.loads, export.splitlines()) for claim in p["claims"]}
        for export in (released, debate("export", "--all").out)
    )
    assert after == before
    assert debate("verify").status == debate("replay", "--all").status == 0


def test_a_dry_run_leaves_it_for_its_own_release_to_open(debate, released):
    before = Path("ledger.db").read_bytes()
    assert debate("run", "--dry-run").status == debate("run", *EXAMPLE, "--dry-run").status == 0
    assert Path("ledger.db").read_bytes() == before


def test_an_override_works_on_it(debate, released):
    assert debate("override", "rubicon", "--to", "S", "--why", "so", "--json").json["marker"] == "[S*]"
    assert debate("verify").status == 0


def test_an_override_never_has_a_model_s_debates_held_again_without_it(debate):
    Path("ledger.db").write_bytes(unpacked(RELEASED / "format-4/ledger.db.gz"))
    debate("verify")  # since an upgrade makes the views again
    sql("ledger.db", "UPDATE topics SET panel = 'openai:some-model' WHERE panel IS NOT NULL")
    refused = debate("override", "rubicon", "--to", "S", "--why", "so")
    assert (refused.status, "debate run --model" in refused.err) == (2, True)


def test_a_ledger_from_before_the_released_formats_is_refused_untouched(debate):
    Path("ledger.db").write_bytes(unpacked(RELEASED / "format-4/ledger.db.gz"))
    sql("ledger.db", "PRAGMA user_version = 3")
    before = Path("ledger.db").read_bytes()
    for refused in (debate("export"), debate("run", *EXAMPLE)):
        assert (refused.status, "ledger format 3, but this release reads 4 and later" in refused.err) == (2, True)
    assert Path("ledger.db").read_bytes() == before


def test_so_is_such_a_transcript(debate):
    document = json.loads(min((RELEASED / "transcripts-2").iterdir()).read_bytes())
    Path("old.json").write_text(json.dumps(document | {"version": 1}))
    for refused in (debate("replay", "old.json"), debate("show", "old.json")):
        assert (refused.status, "version 1, but this release reads 2 and later" in refused.err) == (2, True)


def test_an_upgrade_keeps_every_hash_and_makes_the_file_smaller(debate, released):
    before, size = query("ledger.db", "SELECT seq, at, hash FROM events"), Path("ledger.db").stat().st_size
    assert debate("verify").status == 0
    assert query("ledger.db", "SELECT seq, at, lower(hex(hash)) FROM events") == before
    assert Path("ledger.db").stat().st_size < size


def test_an_upgrade_that_is_killed_at_any_step_loses_nothing(debate, released):
    """Each attempt gets further than the last, on what that one left. The last of them is killed in the clean-up."""
    formats = []
    for steps in (3**power for power in range(20)):
        if not subprocess.run([sys.executable, "-c", KILLED_UPGRADE, str(steps)], check=False).returncode:
            break
        formats.append(query("ledger.db", "PRAGMA user_version")[0][0])
    assert (formats.count(4) >= 5, set(formats)) == (True, {4, FORMAT_VERSION})
    assert debate("export", "--all").out == released
    assert debate("verify").status == 0


def test_an_upgrade_mends_a_view_and_leaves_a_log_that_it_cannot_read_untouched(debate, released):
    sql("ledger.db", "UPDATE positions SET document = 'torn'")
    Path("mended.db").write_bytes(Path("ledger.db").read_bytes())
    assert debate("export", "--all", "--ledger", "mended.db").out == released
    tamper("ledger.db", "UPDATE events SET body = substr(body, 9) WHERE seq = 2")
    before, refused = Path("ledger.db").read_bytes(), debate("export")
    assert (refused.status, "is damaged" in refused.err, Path("ledger.db").read_bytes()) == (2, True, before)
