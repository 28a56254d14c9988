"""A ledger behind a real PgBouncer, which lends a few server sessions to its clients one transaction at a time."""

import os
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import psycopg
import pytest

from orchestrator import Orchestrator
from orchestrator.ledger.ledger import Ledger
from orchestrator.testing import ScriptedModel
from tests.support.backends import query
from tests.support.helpers import EXAMPLE, close_calls, write_claims
from tests.support.postgres import NoPostgres

SESSIONS = 6
LEFT_BEHIND = """
    SELECT name FROM pg_settings WHERE source = 'session' AND setting <> reset_val
    AND name NOT IN ('application_name', 'client_encoding')  -- which PgBouncer itself sets for each client
    UNION ALL SELECT name FROM pg_prepared_statements UNION ALL SELECT name FROM pg_cursors WHERE is_holdable
    UNION ALL SELECT locktype FROM pg_locks WHERE locktype = 'advisory' AND pid = pg_backend_pid()
"""


@pytest.fixture
def pooler(postgres, database):
    def start(**settings):
        try:
            return running.enter_context(postgres.behind_pgbouncer(**settings))(database)
        except NoPostgres as error:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(str(error))

    with ExitStack() as running:
        yield start


@pytest.fixture
def pooled(pooler):
    return pooler(pool_mode="transaction", default_pool_size=SESSIONS, server_round_robin=1, query_wait_timeout=20)


def left_behind(url):
    """In any of the server's sessions, since each client's open transaction keeps one."""
    with ExitStack() as clients:
        sessions = [clients.enter_context(psycopg.connect(url)) for _ in range(SESSIONS)]
        return [row for session in sessions for row in session.execute(LEFT_BEHIND)]


def test_a_ledger_in_a_schema_gives_the_same_results_and_leaves_nothing_to_other_clients(debate, pooled, database):
    url = f"{pooled}?options=-csearch_path%3Dclaims"
    assert left_behind(pooled) == []  # which also opens every session
    assert debate("run", *EXAMPLE, "--ledger", url).status == debate("run", *EXAMPLE).status == 0
    assert debate("export", "--all", "--ledger", url).out == debate("export", "--all").out
    assert debate("verify", "--ledger", url).status == debate("doctor", "--ledger", url).status == 0
    assert debate("copy", url, "copy.db").status == 0
    assert left_behind(pooled) == []
    assert query(database, "SELECT schemaname FROM pg_tables WHERE tablename = 'events'") == [("claims",)]


def test_every_statement_has_our_settings_whatever_another_client_has_left(pooled):
    with Ledger(pooled, create=True) as ledger:
        with ExitStack() as clients:
            for session in [clients.enter_context(psycopg.connect(pooled)) for _ in range(SESSIONS)]:
                session.execute("SET search_path = elsewhere; SET synchronous_commit = off")
        assert ledger.db.rows("SHOW synchronous_commit") == [("on",)]
        assert list(ledger.db.stream("SELECT count(*) FROM events")) == [(0,)]


def test_a_question_is_locked_until_it_is_released_or_its_holder_goes(pooled):
    with Ledger(pooled, create=True) as other:
        with Ledger(pooled) as mine:
            first, _ = mine.db.try_to_hold("first"), mine.db.try_to_hold("second")
            assert [other.db.try_to_hold(key) for key in ("first", "second") * SESSIONS] == [None] * 2 * SESSIONS
            first()
            other.db.try_to_hold("first")()
        assert left_behind(pooled) == []
        assert other.db.try_to_hold("second")


def test_two_writers_pay_for_a_debate_once(pooled):
    model = ScriptedModel()

    def submit(_):
        with Orchestrator(pooled, model=model) as orchestrator:
            return {result.decision for result in orchestrator.submit_many(close_calls(2))}

    with ThreadPoolExecutor(2) as threads:
        assert "pending" not in set.union(*threads.map(submit, range(2)))
    assert (len(model.prompts), left_behind(pooled)) == (8, [])


@pytest.mark.parametrize(
    ("mode", "options", "told"),
    [("statement", "", "set pool_mode to transaction"), ("transaction", "?options=-cjit%3Don", "only search_path")],
)
def test_what_cannot_work_is_refused_at_the_start(debate, pooler, database, mode, options, told):
    refused = debate("run", *EXAMPLE, "--ledger", pooler(pool_mode=mode) + options)
    assert (refused.status, told in refused.err) == (2, True), refused.err
    assert query(database, "SELECT 1 FROM pg_tables WHERE schemaname = 'public'") == []


def test_a_pool_that_is_too_small_is_named_before_a_model_is_paid(debate, pooler, server):
    url = pooler(pool_mode="transaction", default_pool_size=1, query_wait_timeout=1)
    refused = debate("run", write_claims(close_calls(1)), *server.options, "--ledger", url)
    assert (refused.status, "pool_size" in refused.err, server.prompts) == (3, True, []), refused.err
