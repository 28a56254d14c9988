"""The SQLite file under a ledger: connections, transactions and migrations."""

import os
import sqlite3
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import islice
from pathlib import Path
from typing import Any, TypeVar

from tenacity import Retrying, retry_if_exception, stop_after_delay, wait_random

from orchestrator.errors import LedgerError
from orchestrator.record.migrations import FORMAT_VERSION, MIGRATIONS

T = TypeVar("T")

_APPLICATION_ID = int.from_bytes(b"DBTE")
_WAIT_SECONDS = 120
_KEYS_PER_QUERY = 500

TEMPORARY = ""  # SQLite's name for a private file that goes when it is closed


def chunks(items: Iterable[T], size: int) -> Iterator[list[T]]:
    stream = iter(items)
    while chunk := list(islice(stream, size)):
        yield chunk


def _connect(name: str) -> sqlite3.Connection:
    return sqlite3.connect(name, timeout=_WAIT_SECONDS, isolation_level=None, check_same_thread=False)


class Database:
    """One connection, which threads take turns on."""

    def __init__(self, location: str | os.PathLike[str], *, create: bool) -> None:
        self.name = os.fspath(location).removeprefix("sqlite:///")
        if "://" in self.name:
            raise LedgerError(f"{self.name.partition('://')[0]}://: a ledger is the path of a SQLite file")
        if not create and not Path(self.name).is_file():
            raise LedgerError(f"{self.name}: no such ledger; `debate run FILE` makes one")
        if not Path(self.name).parent.is_dir():
            raise LedgerError(f"{self.name}: the folder {Path(self.name).parent} does not exist")
        # Absolute, so that it can be opened again from any working folder. None if only this connection has it.
        self.path = None if self.name in (TEMPORARY, ":memory:") else Path(self.name).resolve()
        self._lock = threading.RLock()
        with self._errors():
            self._connection = _connect(self.name)
        try:
            self._migrate()
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        with self._lock:
            self._connection.close()

    def size(self) -> int:
        """In bytes."""
        return int(self.rows("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size")[0][0])

    def copy_to(self, other: "Database") -> None:
        with self._lock, self._errors():
            self._connection.backup(other._connection)

    @contextmanager
    def transaction(self, *, write: bool = False) -> Iterator[None]:
        """One snapshot. A writer takes the lock at the start, so that it never has to give up midway."""
        with self._lock, self._errors():
            if self._connection.in_transaction:
                yield
                return
            self._connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            try:
                yield
                self._connection.commit()
            finally:
                self._connection.rollback()

    @contextmanager
    def trial(self) -> Iterator[None]:
        """Take back all that is written meanwhile, by any thread. Only for a connection that has no other user."""
        with self._errors():
            self._connection.execute("BEGIN IMMEDIATE")
            try:
                yield
            finally:
                self._connection.rollback()

    def stream(self, sql: str, *values: object) -> Iterator[Any]:
        with self._lock, self._errors():
            yield from self._connection.execute(sql, values)

    def rows(self, sql: str, *values: object) -> list[Any]:
        return list(self.stream(sql, *values))

    def rows_for(self, sql: str, keys: Iterable[str | int]) -> list[Any]:
        """Run a query that has `IN (?)` for any number of keys."""
        return [
            row
            for chunk in chunks(keys, _KEYS_PER_QUERY)
            for row in self.rows(sql.replace("IN (?)", f"IN ({','.join('?' * len(chunk))})"), *chunk)
        ]

    def write(self, sql: str, rows: Iterable[Sequence[object]] = ((),)) -> None:
        self._connection.executemany(sql, rows)

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            raise LedgerError(f"{self.name}: {error}") from error

    def _version(self) -> int:
        with self.transaction():
            [(application,)], [(version,)] = (self.rows("PRAGMA application_id"), self.rows("PRAGMA user_version"))
            if application != _APPLICATION_ID and self.rows("SELECT 1 FROM sqlite_master LIMIT 1"):
                raise LedgerError(f"{self.name}: a database, but not a ledger")
        if version > FORMAT_VERSION:
            raise LedgerError(
                f"{self.name}: ledger format {version}, but this release reads up to {FORMAT_VERSION}; "
                "upgrade debate-orchestrator"
            )
        return int(version)

    def _migrate(self) -> None:
        self.rows("PRAGMA synchronous = FULL")
        if self._version() == FORMAT_VERSION:
            return
        try:
            self._upgrade()
        except LedgerError as error:
            if "readonly" not in str(error):
                raise
            # An older ledger that cannot be written is read through a private copy.
            original, self._connection = self._connection, _connect(TEMPORARY)
            with closing(original), self._errors():
                original.backup(self._connection)
            self._upgrade()
            self.rows("PRAGMA query_only = ON")

    def _upgrade(self) -> None:
        # Changing the journal mode does not wait for other connections as a transaction does.
        is_busy = retry_if_exception(lambda error: "locked" in str(error))
        retry = Retrying(retry=is_busy, wait=wait_random(0, 0.1), stop=stop_after_delay(_WAIT_SECONDS), reraise=True)
        retry(self.rows, "PRAGMA journal_mode = WAL")
        with self.transaction(write=True):
            for migration in MIGRATIONS[self._version() :]:
                for statement in migration.statements:
                    self._connection.execute(statement)
            self.rows(f"PRAGMA application_id = {_APPLICATION_ID}")
            self.rows(f"PRAGMA user_version = {FORMAT_VERSION}")
