"""One connection to PostgreSQL: its transactions, statements and locks.

Advisory lock 0 is the whole ledger's, and lock n that of chain n. Topics are locked as rows, since a write may have
thousands and the server's table of advisory locks is small.
"""

import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import lru_cache
from itertools import count
from typing import Any

import psycopg
from psycopg.pq import TransactionStatus
from psycopg.sql import SQL, Identifier

from orchestrator.errors import LedgerError
from orchestrator.ledger.backends.interface import Cursor, Key, Mode, Row, readable_format
from orchestrator.ledger.backends.postgresql_session import Session
from orchestrator.ledger.backends.postgresql_tables import statements_since

_TABLES = """
    SELECT relname FROM pg_class JOIN pg_namespace ON pg_namespace.oid = relnamespace
    WHERE nspname = ? AND relkind IN ('r', 'p', 'v', 'm', 'f')
    AND NOT EXISTS (SELECT 1 FROM pg_depend WHERE classid = 'pg_class'::regclass AND objid = pg_class.oid
        AND deptype = 'e')
"""
_FREE_CHAIN = """
    SELECT chain FROM generate_series(1, current_setting('max_connections')::integer) AS chain
    WHERE pg_try_advisory_xact_lock(?, chain) LIMIT 1
"""
_BUSY_CHAINS = """
    SELECT objid::integer FROM pg_locks WHERE locktype = 'advisory' AND mode = 'ExclusiveLock' AND granted
    AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
    AND classid::bigint = ? AND objsubid = 2 AND objid > 0
"""
# A key that one transaction has inserted keeps any other from inserting it until the first ends, deleted or not.
# All insert in one order, so none can deadlock.
_TAKE_KEYS = """
    INSERT INTO held_keys SELECT DISTINCT hashtextextended(key, 0) FROM unnest(?::text[]) AS key ORDER BY 1
    RETURNING key
"""


class PostgreSQLConnection:
    def __init__(self, parameters: Mapping[str, Any], name: str) -> None:
        self._name, self._cursors = name, count()
        self._chain: int | None = None
        self._session = Session(parameters, name)
        self._raw, self._schema = self._session.raw, self._session.schema
        self._held = 0
        self._locks = zlib.crc32(f"debate-orchestrator {self._schema}".encode()) >> 1  # apart from other schemas'

    def is_usable(self) -> bool:
        try:
            # Neither waits. A server that has hung up has left its reason, and then the end of the stream.
            self._raw.pgconn.consume_input()
            self._raw.pgconn.consume_input()
        except psycopg.Error:
            return False
        return self._status() == (TransactionStatus.INTRANS if self._is_pinned else TransactionStatus.IDLE)

    def close(self) -> None:
        self._raw.close()

    def begin(self, mode: Mode) -> None:
        # A writer takes no snapshot, since it has to see what was committed while it waited for its locks.
        lock = "pg_advisory_xact_lock_shared" if mode == "shared" else "pg_advisory_xact_lock"
        self._chain = None
        if mode == "read":
            self._session.begin("REPEATABLE READ READ ONLY")
        else:
            self._session.begin(then=f"SELECT {lock}({self._locks}, 0)")

    def commit(self) -> None:
        if self._status() == TransactionStatus.INERROR:  # the server would roll it back without a word
            raise LedgerError(f"{self._name}: a statement failed, so nothing of its transaction was stored")
        self._raw.commit()

    def rollback(self) -> None:
        if self._status() != TransactionStatus.IDLE:
            try:
                self._raw.rollback()
            except psycopg.Error:  # to hang up does the same, and leaves the first error to be told
                self.close()

    def rows(self, sql: str, values: Row = ()) -> list[Any]:
        with self._session.statement():
            cursor = self._raw.execute(_numbered(sql), _storable(values))
        return cursor.fetchall() if cursor.rownumber is not None else []

    def rows_for(self, sql: str, keys: Iterable[Key]) -> list[Any]:
        wanted = _storable(list(keys))
        return self.rows(sql.replace("IN (?)", "= ANY(?)"), [wanted]) if wanted else []

    def cursor(self, sql: str, values: Row) -> Cursor:
        is_alone = self._status() == TransactionStatus.IDLE
        if is_alone and self._session.is_pooled:  # a cursor would stay behind on the server, so all rows come at once
            with self._session.statement():
                return self._raw.execute(_numbered(sql), _storable(values))
        cursor = psycopg.RawServerCursor(self._raw, f"stream_{next(self._cursors)}", withhold=is_alone)
        try:
            return cursor.execute(_numbered(sql), _storable(values))
        except BaseException:
            cursor.close()
            raise

    def write(self, sql: str, rows: Iterable[Row]) -> None:
        batch = [_storable(row) for row in rows]
        if len(batch) == 1:
            with self._session.statement():
                self._raw.execute(_numbered(sql), batch[0])
        elif batch:
            with self._session.statement():
                self._raw.cursor().executemany(_numbered(sql), batch)  # in a pipeline, so not a round trip each

    def insert(self, table: str, rows: Iterable[Row]) -> None:
        if batch := [_storable(row) for row in rows]:
            with self._session.statement(), self._raw.cursor().copy(f"COPY {table} FROM STDIN") as copy:
                for row in batch:
                    copy.write_row(row)

    def lock(self, keys: Iterable[str]) -> None:
        taken = self.rows_for(_TAKE_KEYS, keys)
        self.rows_for("DELETE FROM held_keys WHERE key IN (?)", (key for (key,) in taken))

    def await_writers(self) -> None:
        # Whoever has drawn a number has a chain. To ask for the whole ledger would hold up the writers that come next.
        for (chain,) in self.rows(_BUSY_CHAINS, [self._locks]):
            self.rows("SELECT pg_advisory_xact_lock_shared(?, ?)", [self._locks, chain])

    def take_chain(self) -> int:
        self._chain = self._chain or int(self.rows(_FREE_CHAIN, [self._locks])[0][0])
        return self._chain

    def draw(self, count: int, last: int) -> Sequence[int]:
        rows = self.rows("SELECT nextval('event_numbers') FROM generate_series(1, ?::integer) ORDER BY 1", [count])
        if rows[0][0] <= last:
            raise LedgerError(f"{self._name}: the sequence event_numbers is behind the log; set it to {last}")
        return [seq for (seq,) in rows]

    def draw_after(self, last: int) -> None:
        self.rows("SELECT setval('event_numbers', ?, false)", [last + 1])

    def try_to_hold(self, key: str) -> bool:
        with self._changing_locks():
            [(is_held,)] = self.rows("SELECT pg_try_advisory_lock(hashtextextended(?, ?))", [key, self._locks])
            self._held += is_held
        return bool(is_held)

    def release(self, key: str) -> None:
        with self._changing_locks():
            self.rows("SELECT pg_advisory_unlock(hashtextextended(?, ?))", [key, self._locks])
            self._held -= 1

    def size(self) -> int:
        return int(self.rows("SELECT pg_total_relation_size('events')")[0][0])

    def check_pages(self, *, thoroughly: bool) -> None:
        """The server looks after its own files."""

    def is_quick_to_check(self) -> bool:
        return False

    def find_bad_document(self) -> bool:
        return False

    def format(self) -> int:
        if not (tables := self.rows(_TABLES, [self._schema])):
            return 0
        if ("ledger_format",) not in tables:
            raise LedgerError(
                f"{self._name}: a database, but not a ledger; use an empty one, or a schema of its own "
                "with ?options=-csearch_path%3DNAME"
            )
        return readable_format(self._name, self.rows("SELECT version FROM ledger_format")[0][0])

    def make_tables(self) -> int:
        self.begin("exclusive")
        version = self.format()
        if not self.rows("SELECT 1 FROM pg_namespace WHERE nspname = ?", [self._schema]):
            self._raw.execute(SQL("CREATE SCHEMA {}").format(Identifier(self._schema or "public")))
        self._raw.execute(";".join(statements_since(version)), prepare=False)
        return version

    @property
    def _is_pinned(self) -> bool:
        return self._session.is_pooled and self._held > 0

    @contextmanager
    def _changing_locks(self) -> Iterator[None]:
        """These locks belong to the server's session. An open transaction keeps a pooler from lending that to another
        client, and makes it end the session if we hang up."""
        try:
            if self._session.is_pooled and not self._held:
                self._session.begin(then="SET LOCAL idle_in_transaction_session_timeout = 0")
            yield
            if not self._held:
                self._raw.commit()
        except BaseException:
            self.close()
            raise

    def _status(self) -> int:
        return self._raw.pgconn.transaction_status


@lru_cache(maxsize=512)
def _numbered(sql: str) -> str:
    first, *rest = sql.split("?")
    return first + "".join(f"${number}{part}" for number, part in enumerate(rest, 1))


def _storable(values: Row) -> list[object]:
    """PostgreSQL's text cannot hold NUL. A claim never has one and JSON escapes it, but a search may."""
    return [value.replace("\0", "\ufffd") if isinstance(value, str) else value for value in values]
