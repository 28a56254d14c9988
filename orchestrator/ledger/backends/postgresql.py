"""A ledger in one schema of a PostgreSQL database."""

import threading
from collections.abc import Callable
from contextlib import closing, suppress
from functools import partial
from pathlib import Path

import psycopg
from psycopg.conninfo import conninfo_to_dict

from orchestrator.errors import LedgerError
from orchestrator.ledger.backends.addresses import malformed, public_name
from orchestrator.ledger.backends.full_text import TSVECTOR
from orchestrator.ledger.backends.interface import Dialect, Migrate, no_ledger
from orchestrator.ledger.backends.postgresql_connection import PostgreSQLConnection
from orchestrator.ledger.backends.postgresql_tables import SUBJECT_START
from orchestrator.ledger.damage import damaged
from orchestrator.ledger.migrations import FORMAT_VERSION

# Unless the URL says otherwise. A server that has vanished is given up after a minute.
_DEFAULTS = {
    "fallback_application_name": "debate-orchestrator",
    "connect_timeout": 10,
    "keepalives_idle": 30,
    "keepalives_interval": 10,
    "keepalives_count": 3,
    "tcp_user_timeout": 60_000,
}
_POOLER_ADVICE = {  # by what PgBouncer says
    "statement pooling mode": "the pooler is in statement mode, and a ledger needs transactions; "
    "set pool_mode to transaction or session",
    "unsupported startup parameter": "the pooler refuses a setting in the URL's options or in PGOPTIONS; "
    "give only search_path, in the URL",
    "query_wait_timeout": "the pooler had no connection to spare; give it a pool_size of 3 or more for each process",
}


class PostgreSQL:
    dialect = Dialect(
        position_order=f"{SUBJECT_START.format('subject')}, subject, wording, id",
        from_subject=f"{SUBJECT_START.format('subject')} >= {SUBJECT_START.format('?')}",
        full_text=TSVECTOR,
    )
    path: Path | None = None
    is_private = False
    most_writers = most_readers = 6
    error: type[Exception] = psycopg.Error

    def __init__(self, url: str) -> None:
        self.name, self.location = public_name(url), url
        try:
            self._parameters = {**_DEFAULTS, **conninfo_to_dict(url), "client_encoding": "UTF8"}
        except (psycopg.Error, UnicodeError):
            raise malformed() from None
        # All of a process's questions to models are locked on one connection, however many it asks at once.
        self._holder: PostgreSQLConnection | None = None
        self._held: set[str] = set()
        self._turns = threading.Lock()

    def explain(self, error: Exception) -> LedgerError:
        assert isinstance(error, psycopg.Error)
        if isinstance(error, psycopg.errors.DataCorrupted | psycopg.errors.IndexCorrupted):
            return damaged(self.name, self._cause(error))
        return LedgerError(f"{self.name}: {self._cause(error)}")

    def _cause(self, error: psycopg.Error) -> str:
        if isinstance(error, psycopg.errors.LockNotAvailable):
            return "the ledger is locked by another writer"
        said = error.diag.message_primary or str(error).partition("\n")[0]
        if advice := next((advice for words, advice in _POOLER_ADVICE.items() if words in str(error)), None):
            return advice
        is_lost = isinstance(error, psycopg.OperationalError) and (error.sqlstate or "08")[:2] in ("08", "57")
        said = " ".join(said.removeprefix("connection failed: ").split())
        return f"no connection to the database: {said}" if is_lost else said

    def exists(self) -> bool:
        with closing(self.connect()) as connection:
            return connection.format() > 0

    def connect(self) -> PostgreSQLConnection:
        return PostgreSQLConnection(self._parameters, self.name)

    def open(self, migrate: Migrate, *, create: bool) -> PostgreSQLConnection:
        connection = self.connect()
        try:
            if not (version := connection.format()) and not create:
                raise no_ledger(self.name)
            if version < FORMAT_VERSION:
                migrate(connection)
                connection.commit()
        except BaseException:
            connection.close()
            raise
        return connection

    def try_to_hold(self, key: str) -> Callable[[], None] | None:
        with self._turns:
            if key in self._held:  # the server would grant a session the same lock twice
                return None
            if self._holder is None or not self._holder.is_usable():
                self._close_holder()
                self._holder = self.connect()
            if not self._holder.try_to_hold(key):
                return None
            self._held.add(key)
            return partial(self._release, self._holder, key)

    def close(self) -> None:
        with self._turns:
            self._close_holder()

    def _release(self, holder: PostgreSQLConnection, key: str) -> None:
        with self._turns, suppress(psycopg.OperationalError):  # a connection that is lost has lost its locks
            self._held.discard(key)
            holder.release(key)

    def _close_holder(self) -> None:
        if self._holder:
            self._holder.close()
