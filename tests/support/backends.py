"""Runs a test on SQLite and on PostgreSQL.

def test_x(location): ...    # twice: `ledger.db`, and the URL of an empty database
def test_y(database): ...    # only such a URL; `postgres` is the server

With `location`, or the mark `on_both`, the name `ledger.db` stands for that ledger within this process, so the test
need not pass it to each command. DEBATE_TEST_POSTGRES=1 does that to every test, though some only make sense on a file.
"""

import os
import sqlite3
from contextlib import closing
from pathlib import Path

import psycopg
import pytest

from orchestrator.ledger import database as storage
from orchestrator.ledger.ledger import Ledger
from tests.support.postgres import NoPostgres, PostgresServer

on_both = pytest.mark.on_both


def pytest_configure(config):
    config.addinivalue_line("markers", "on_both: runs on SQLite and on PostgreSQL")


def pytest_generate_tests(metafunc):
    is_wanted = "location" in metafunc.fixturenames or metafunc.definition.get_closest_marker("on_both")
    if is_wanted and not any("backend" in mark.args[0] for mark in metafunc.definition.iter_markers("parametrize")):
        metafunc.parametrize("backend", ["sqlite", "postgresql"], indirect=True)


@pytest.fixture(scope="session")
def postgres():
    try:
        server = PostgresServer(durable=False, shared_buffers="32MB")
    except NoPostgres as error:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(str(error))
    with server:
        yield server


@pytest.fixture
def database(postgres):
    url = postgres.new_database()
    yield url
    postgres.drop_database(url)


@pytest.fixture(autouse=True)
def backend(request, monkeypatch, tmp_path):
    chosen = getattr(request, "param", "postgresql" if os.environ.get("DEBATE_TEST_POSTGRES") else "sqlite")
    if chosen == "postgresql":
        url, backend_for = request.getfixturevalue("database"), storage.backend_for
        own = (tmp_path / "ledger.db").resolve()
        monkeypatch.setattr(
            storage, "backend_for", lambda name, **how: backend_for(url if Path(name).resolve() == own else name, **how)
        )
    return chosen


@pytest.fixture
def location(request, backend):
    return request.getfixturevalue("database") if backend == "postgresql" else "ledger.db"


def sql(location, statements):
    """Behind the product's back."""
    if "://" in location:
        with psycopg.connect(location) as connection:
            connection.execute(statements)
    else:
        with closing(sqlite3.connect(location)) as connection:
            connection.executescript(statements)


def query(location, statement):
    connection = (
        psycopg.connect(location) if "://" in location else sqlite3.connect(f"file:{location}?mode=rw", uri=True)
    )
    with closing(connection):
        return connection.execute(statement).fetchall()


def tamper(location, statements):
    table = " ON events" * ("://" in location)
    sql(location, f"DROP TRIGGER events_are_never_changed{table}; DROP TRIGGER events_are_never_removed{table}")
    sql(location, statements)


def all_that_is_written(pattern="*"):
    """These files in the working folder as text, and what any ledger there holds compressed."""
    texts = [path.read_bytes() for path in Path().rglob(pattern) if path.is_file()]
    for path in Path().glob("*.db"):
        with Ledger(path) as ledger:
            texts += (body for (body,) in ledger.db.unpacked(ledger.db.rows("SELECT body FROM events")))
    return b"".join(texts).decode("latin-1")
