"""What only a ledger in PostgreSQL has to get right: its address, its connections and its limits."""

import random
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from orchestrator import Orchestrator
from orchestrator.errors import LedgerError
from orchestrator.ledger.attributions import file_more
from orchestrator.ledger.ledger import Ledger
from orchestrator.ledger.migrations import TABLES
from orchestrator.ledger.search import Search, find_positions
from orchestrator.services import engine
from tests.support.backends import query, sql
from tests.support.helpers import EXAMPLE, cited, close_calls, death, write_claims

SESSIONS = "FROM pg_stat_activity WHERE datname = current_database() AND application_name = 'debate-orchestrator'"


def tables(database):
    return query(database, "SELECT schemaname, tablename FROM pg_tables WHERE schemaname !~ '^(pg_|information)'")


def contents(database):
    return [query(database, f"SELECT * FROM {table} ORDER BY 1") for table in TABLES] + [
        query(database, "SELECT last_value FROM event_numbers")
    ]


def test_sqlite_never_imports_psycopg_and_without_it_a_url_says_what_to_install():
    script = (
        "import sys\n"
        "from orchestrator.ledger.ledger import Ledger\n"
        "Ledger('ledger.db', create=True)\n"
        "assert 'psycopg' not in sys.modules\n"
        "sys.modules['psycopg'] = None\n"
        "Ledger(sys.argv[1])"
    )
    url = "postgres://me:" + "sesame@127.0.0.1:1/claims"
    said = subprocess.run([sys.executable, "-c", script, url], capture_output=True, text=True).stderr
    assert 'needs the postgresql extra: pip install "psycopg[binary]>=' in said
    assert "sesame" not in said


def test_a_password_is_never_shown(debate, postgres, database, dead_end):
    secret, place = postgres.password, database.partition("@")[2]
    in_query = f"postgres://debate@{place}?password={secret}"
    said = [debate("run", *EXAMPLE, "--ledger", database), debate("verify", "--ledger", in_query)]
    said.append(debate("copy", in_query, "copy.db", "--json"))
    assert [done.status for done in said] == [0, 0, 0]
    wrong = {
        f"postgresql://debate:x{secret}@{place}": "authentication failed",
        f"postgresql://debate:{secret}@{dead_end.removeprefix('http://')}/x": "no connection",
        f"{database}_none": "does not exist",
        f"postgresql://debate:x@{secret}@{place}": "percent-encoded",
        f"postgresql://debate:x/{secret}@{place}": "percent-encoded",
        f"postgresql://debate:{secret}%zz@{place}": "percent-encoded",
        f"postgresql://debate@{place}?password=x&{secret}": "percent-encoded",
        f"postgresql:/debate:{secret}@{place}": "should read",
        f"postgresql+psycopg://debate:{secret}@{place}": "a postgresql:// URL",
    }
    for url, message in wrong.items():
        said.append(debate("show", "Caesar", "--ledger", url))
        assert (said[-1].status, message in said[-1].err) == (2, True), said[-1].err
    said.append(debate("show", "nobody at all", "--ledger", database))
    assert f"debate@{place}" in said[-1].err
    assert not any(secret in done.out + done.err for done in said)


def test_a_foreign_or_newer_database_is_refused_untouched_and_a_schema_is_its_own_ledger(debate, database):
    assert "no such ledger" in debate("verify", "--ledger", database).err
    assert debate("run", *EXAMPLE, "--dry-run", "--ledger", database).status == 0
    sql(database, "CREATE TABLE accounts (name text)")
    assert "not a ledger" in debate("run", *EXAMPLE, "--ledger", database).err
    assert tables(database) == [("public", "accounts")]

    first, second = (f"{database}?options=-csearch_path%3D{schema}" for schema in ("one", "two"))
    with Ledger(first, create=True) as one, one.db.transaction(write=True), Orchestrator(second) as two:
        assert two.submit(death("44 BCE")).decision == "accept"
        assert one.head()[0] == 0
    sql(first, "UPDATE ledger_format SET version = 99")
    assert "format 99" in debate("run", *EXAMPLE, "--ledger", first).err
    assert query(first, "SELECT count(*), max(version) FROM events") == [(0, None)]


def test_a_database_that_is_not_in_utf8_is_refused(postgres):
    with pytest.raises(LedgerError, match="its encoding is LATIN1"):
        Ledger(postgres.new_database("ENCODING 'LATIN1' TEMPLATE template0"), create=True)


def test_several_may_create_the_ledger_at_once(database):
    together = threading.Barrier(4)

    def create(_):
        together.wait()
        with Ledger(database, create=True) as ledger:
            return ledger.head()[0]

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(create, range(4))) == [0] * 4


def test_a_server_recovers_by_itself_when_the_database_is_back(serve, postgres, database):
    client = serve(database).client
    stored = client.post("/v1/claims", json=death("44 BCE", id="early"))
    postgres.stop()
    try:
        refused = client.get("/v1/positions")
    finally:
        postgres.start()
    assert (refused.status_code, "no connection to the database" in refused.text) == (503, True)
    assert postgres.password not in refused.text + client.get("/").text
    assert client.post("/v1/claims", json=death("68", subject="Nero")).status_code == stored.status_code
    assert len(client.get("/v1/positions").json()["items"]) == 2


def test_a_write_that_loses_its_connection_stores_nothing_and_the_next_reconnects(database):
    def write(ledger):
        with ledger.db.transaction(write=True):
            ledger.set_bookmark("mine", 1)
            sql(database, f"SELECT pg_terminate_backend(pid, 60000) {SESSIONS}")

    with Ledger(database, create=True) as ledger:
        with pytest.raises(LedgerError, match="no connection to the database"):
            write(ledger)
        assert ledger.bookmark("mine") == 0


def test_a_ledger_that_has_gone_does_not_come_back_empty(database):
    with Ledger(database, create=True) as ledger:
        sql(database, f"SELECT pg_terminate_backend(pid, 60000) {SESSIONS}; DROP SCHEMA public CASCADE")
        with pytest.raises(LedgerError, match="no such ledger"):
            ledger.head()


def test_commits_wait_for_the_disk_whatever_the_default(database):
    with Ledger(f"{database}?options=-csynchronous_commit%3Doff", create=True) as ledger:
        assert ledger.db.rows("SHOW synchronous_commit") == [("on",)]


def test_reads_use_the_connections_that_are_open(database):
    with Orchestrator(database) as orchestrator:
        seen = set()
        for year in range(40, 45):
            orchestrator.submit(death(f"{year} BCE"))
            orchestrator.positions()
            seen.update(query(database, f"SELECT pid {SESSIONS}"))
        assert len(seen) <= 3  # to write, to read, and to follow the settings


def test_many_questions_are_locked_on_one_connection_until_it_ends(database):
    with Ledger(database, create=True) as mine, Ledger(database) as other:
        releases = [mine.db.try_to_hold(f"question {number}") for number in range(200)]  # twice `max_connections`
        assert all(releases)
        assert (mine.db.try_to_hold("question 0"), other.db.try_to_hold("question 0")) == (None, None)
        releases[0]()
        assert other.db.try_to_hold("question 0")
        sql(database, f"SELECT pg_terminate_backend(pid, 60000) {SESSIONS}")
        assert other.db.try_to_hold("question 1")
        releases[1]()
        assert mine.db.try_to_hold("question 1") is None


@pytest.mark.parametrize("quick_to_copy", [10**9, 0], ids=["on a copy", "taken back"])
def test_a_preview_and_a_dry_run_leave_nothing_behind(debate, database, monkeypatch, quick_to_copy):
    monkeypatch.setattr(engine, "_QUICK_TO_COPY", quick_to_copy)
    first, second = close_calls(1)
    with Orchestrator(database) as orchestrator:
        orchestrator.submit(first)
        before = contents(database)
        preview = orchestrator.preview(second)
        dry = debate("run", write_claims([first, second]), "--dry-run", "--json", "--ledger", database)
        assert (dry.json["new_claims"], contents(database)) == (1, before)
        assert orchestrator.submit(second) == preview
    assert not Path("ledger.db").exists()


def test_long_and_odd_text_is_stored_found_and_sorted_as_in_sqlite(debate, postgres):
    draw = random.Random(1)
    long = "".join(chr(draw.randrange(0x4E00, 0x9FFF)) for _ in range(2000))  # no index entry holds it, even packed
    subjects = ["a b", "ab", "a-c", "Éa", "zoe", "_x", "100%", "what?", "back\\u0000slash", long + "b", long + "a"]
    claims = [death("44 BCE", cited(long), subject=subject, agent=long) for subject in subjects]
    claims.append({"id": long[:500], "text": long, "premises": [long[:500] + "x"], "meta": {"big": 10**40}})
    has_icu = query(postgres.url(), "SELECT 1 FROM pg_collation WHERE collname = 'en-x-icu'")
    english = postgres.new_database("LOCALE_PROVIDER icu ICU_LOCALE 'en' TEMPLATE template0" * bool(has_icu))
    said = []
    for name in ("file.db", english):
        assert debate("run", write_claims(claims), "--ledger", name).status == 0
        with Ledger(name) as ledger:
            assert file_more(ledger)
            searches = [Search(subject=long + "a", whole_names=True), Search(agent=long[5:50])]
            searches += [Search(subject="a\0", whole_names=True), Search(subject="%"), Search(marker="s")]
            found = [find_positions(ledger, search, 0, 20) for search in searches]
        said.append((found, debate("export", "--all", "--ledger", name).out))
        assert debate("verify", "--ledger", name).status == 0
    assert said[0] == said[1]
    assert [found.total for found in said[1][0][:4]] == [1, len(subjects), 0, 1]


def test_sentences_that_arrive_one_by_one_are_linked_and_their_passages_read(debate, database, text_models):
    passage = cited("Suetonius", passage="Caesar was stabbed to death by senators.")
    claims = [{"text": "Caesar died in 44 BCE", "sources": [passage]}, {"text": "In 44 BC, Caesar died"}]
    said = []
    for name in ("file.db", database):
        with Orchestrator(name) as orchestrator:
            said.append([orchestrator.submit(claim) for claim in claims])
    assert said[0] == said[1]
    assert (len(said[1][0].passages), said[1][1].decision) == (1, "duplicate")
    assert debate("verify", "--ledger", database).status == 0
