"""The database under a ledger: its transactions and queries, the same for SQLite and PostgreSQL."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from functools import partial
from itertools import islice
from typing import Any, Self, TypeVar
from weakref import WeakSet, finalize

from orchestrator.ledger.backends import backend_for
from orchestrator.ledger.backends.interface import Backend, Connection, Key, Mode, Row
from orchestrator.ledger.backends.sqlite import TEMPORARY as TEMPORARY
from orchestrator.ledger.backends.sqlite import SQLiteConnection
from orchestrator.ledger.damage import reporting_damage, unreadable
from orchestrator.ledger.migrations import PACKED_FORMAT, TABLES
from orchestrator.ledger.packing import Packer
from orchestrator.ledger.pool import Pool, Session

T = TypeVar("T")

_ROWS_AT_ONCE = 500


def chunks(items: Iterable[T], size: int) -> Iterator[list[T]]:
    stream = iter(items)
    while chunk := list(islice(stream, size)):
        yield chunk


def ledger_exists(location: str | os.PathLike[str]) -> bool:
    backend = backend_for(location)
    with _errors(backend):
        return backend.exists()


def ledger_format(location: str | os.PathLike[str]) -> int:
    """Of one that exists, which is left as it is."""
    backend = backend_for(location, may_upgrade=False)
    with _errors(backend), closing(backend.connect()) as connection:
        return connection.format()


class Database:
    """Threads may share one. A transaction belongs to the thread that began it, and inner ones are part of it."""

    def __init__(
        self, location: str | os.PathLike[str], *, create: bool, to_verify: bool = False, may_upgrade: bool = True
    ) -> None:
        """With `to_verify`, it opens though an event or a view cannot be read."""
        backend = backend_for(location, may_upgrade=may_upgrade)
        self._attach(backend, backend.most_writers, lambda: backend.open(self._migrate, create=create))
        try:
            with self._session() as session:  # so that what cannot be opened is refused now
                create = False  # a ledger that has gone by the next connection must not come back empty
                if not (to_verify or backend.is_private) and session.connection.is_quick_to_check():
                    self._check_documents(session.connection)
        except BaseException:
            self.close()
            raise

    @classmethod
    @contextmanager
    def filling(cls, location: str | os.PathLike[str]) -> Iterator[Self]:
        """One transaction that also makes the tables, so that it leaves none unless it ends well."""
        db, backend = cls.__new__(cls), backend_for(location)
        db._attach(backend, 1, backend.connect)
        try:
            with db._session() as session:
                session.connection.format()  # refuses what is no ledger before anything touches it
                with db._transacting(session, "exclusive", partial(db._migrate, session.connection)):
                    yield db
        finally:
            db.close()

    def _migrate(self, connection: Connection) -> None:
        """The connection is in no pool yet, so a database of its own stands over it meanwhile."""
        from orchestrator.ledger.upgrading import carry_over  # which is written in terms of this class

        if connection.make_tables() < PACKED_FORMAT:
            db = Database.__new__(Database)
            db._attach(self._backend, 1, lambda: connection)
            with db._session() as session:
                session.mode = "exclusive"
                try:
                    carry_over(db)
                finally:
                    db._close_cursors(session)

    def _check_documents(self, connection: Connection) -> None:
        if connection.find_bad_document():
            raise unreadable(self.name)
        deque(self.unpacked(self.stream("SELECT body FROM events")), maxlen=0)

    def _attach(self, backend: Backend, connections: int, connect: Callable[[], Connection]) -> None:
        self._backend, self.name, self.path, self.dialect = backend, backend.name, backend.path, backend.dialect
        self._pool = Pool(self.name, connect, connections)
        self.packer = Packer(self)
        self._twins: WeakSet[Database] = WeakSet()
        self._is_twin = self._on_trial = False

    @property
    def is_private(self) -> bool:
        """Whether it is in memory or temporary, and so can have no twin."""
        return self._backend.is_private

    @property
    def location(self) -> str:
        """By which another process can open it. It may hold a password."""
        return self._backend.location

    def twin(self, connections: int | None = None) -> "Database":
        """The same ledger on connections of its own, which are opened when needed and closed with this one's."""
        assert not self.is_private
        twin = Database.__new__(Database)
        twin._attach(
            self._backend,
            connections or self._backend.most_readers,
            partial(self._backend.open, self._migrate, create=False),
        )
        twin._is_twin = True
        self._twins.add(twin)
        finalize(twin, twin._pool.close)  # while a connection is open, SQLite leaves commits in a side file
        return twin

    def close(self) -> None:
        for twin in list(self._twins):
            twin.close()
        self._pool.close()
        if not self._is_twin:
            self._backend.close()

    def leave_checkpoints_to_another(self) -> None:
        """SQLite before 3.51.3 can lose a commit if two writers both move pages from its side file into the ledger."""
        if self.path:  # which has one connection for writing
            self.rows("PRAGMA wal_autocheckpoint = 0")

    def size(self) -> int:
        """In bytes, roughly."""
        with self._session() as session:
            return session.connection.size()

    def check_pages(self) -> None:
        """Reads the whole ledger. Raises `DamagedLedger` if the storage under its tables is not sound."""
        with self._session() as session:
            session.connection.check_pages(thoroughly=True)

    def copy_to(self, other: "Database") -> None:
        """Every table, as of one moment, into a ledger that is empty."""
        with self._session() as source, other._session() as target:
            ours, theirs = source.connection, target.connection
            if isinstance(ours, SQLiteConnection) and isinstance(theirs, SQLiteConnection) and not target.mode:
                ours.back_up_to(theirs)
                return
            with self.transaction(), other.transaction(write=True):
                for table in TABLES:
                    for rows in chunks(self.stream(f"SELECT * FROM {table}"), _ROWS_AT_ONCE):
                        other.insert(table, rows)
                theirs.draw_after(other.rows("SELECT coalesce(max(seq), 0) FROM head")[0][0])

    @property
    def is_writing(self) -> bool:
        """Whether this thread is in a transaction that may write."""
        session = self._pool.held()
        return session is not None and session.mode in ("shared", "exclusive")

    @contextmanager
    def transaction(self, *, write: bool = False, shared: bool = False) -> Iterator[None]:
        """A reader has one snapshot, and a writer the whole ledger.

        A `shared` writer keeps out only those that want the whole. It has to `lock` what it relies on or changes.
        """
        mode: Mode = "read" if not write else "shared" if shared else "exclusive"
        with self._session() as session:
            if session.mode is None:
                with self._transacting(session, mode, partial(session.connection.begin, mode)):
                    yield
            elif mode == "read" or session.mode in (mode, "exclusive") or self._backend.most_writers == 1:
                yield
            else:
                raise RuntimeError(f"a {session.mode} transaction cannot become {mode}")

    @contextmanager
    def trial(self) -> Iterator[None]:
        """Take back all that is written meanwhile, by any thread. Only for one connection that has no other user."""
        try:
            with self._session() as session:
                session.mode, self._on_trial = "exclusive", True
                session.connection.begin("exclusive")
            yield
        finally:
            if self._on_trial:
                with self._session() as session:
                    self._on_trial = False
                    self._end(session)

    def lock(self, keys: Iterable[str]) -> None:
        """Wait for these, and keep them until the transaction ends. Ask for all at once, or writers may deadlock."""
        with self._session() as session:
            if session.mode == "shared":
                session.connection.lock(keys)

    def await_writers(self) -> None:
        """Return once every write that has drawn numbers has ended. Call it outside a transaction."""
        with self._session() as session:
            if session.mode != "exclusive":
                session.connection.await_writers()

    def try_to_hold(self, key: str) -> Callable[[], None] | None:
        """A lock outside any transaction, which ends with this process. Gives its release, or None if it is taken."""
        with _errors(self._backend):
            return self._backend.try_to_hold(key)

    def take_chain(self) -> int:
        with self._session() as session:
            return session.connection.take_chain()

    def draw(self, count: int, last: int) -> Sequence[int]:
        """Numbers for new events, above those of every write that has ended."""
        if self._on_trial:  # numbers that are drawn cannot be given back
            return range(last + 1, last + 1 + count)
        with self._session() as session:
            return session.connection.draw(count, last)

    def stream(self, sql: str, *values: object) -> Iterator[Any]:
        """For more rows than memory should hold. One that starts in a transaction ends with it."""
        if (session := self._pool.held()) and session.mode:
            yield from self._fetch(session, sql, values)
        else:
            with self._session() as session:
                yield from self._fetch(session, sql, values)

    def rows(self, sql: str, *values: object) -> list[Any]:
        with self._session() as session:
            return session.connection.rows(sql, values)

    def rows_for(self, sql: str, keys: Iterable[Key]) -> list[Any]:
        """Run a query that has `IN (?)` for any number of keys."""
        with self._session() as session:
            return session.connection.rows_for(sql, keys)

    def write(self, sql: str, rows: Iterable[Row] = ((),)) -> None:
        with self._session() as session:
            session.connection.write(sql, rows)

    def insert(self, table: str, rows: Iterable[Row]) -> None:
        """The quickest way to add many rows. The table's name may be followed by `(columns)`."""
        with self._session() as session:
            session.connection.insert(table, rows)

    def insert_packed(self, cache: str, texts: Iterable[tuple[str, bytes]]) -> None:
        """Into a table that has only an `id` and a `body`."""
        for page in chunks(texts, _ROWS_AT_ONCE):
            packed = self.packer.pack([(cache, text) for _, text in page])
            self.packer.store_shared(packed)
            self.insert(cache, [(key, each.body) for (key, _), each in zip(page, packed, strict=True)])

    def unpacked(self, rows: Iterable[Sequence[Any]]) -> Iterator[Any]:
        """Each row with its last column, a `body`, as the JSON that it holds."""
        for page in chunks(rows, _ROWS_AT_ONCE):
            for row, text in zip(page, self.packer.unpack([row[-1] for row in page]), strict=True):
                if text is None:
                    raise unreadable(self.name)
                yield *row[:-1], text

    @contextmanager
    def _session(self) -> Iterator[Session]:
        try:
            with reporting_damage(self.name):
                session = self._pool.take()
                try:
                    yield session
                finally:
                    self._pool.give_back(session)
        except self._backend.error as error:
            raise self._backend.explain(error) from error

    @contextmanager
    def _transacting(self, session: Session, mode: Mode, begin: Callable[[], None]) -> Iterator[None]:
        session.mode = mode
        try:
            begin()
            yield
            self._close_cursors(session)
            session.connection.commit()
        finally:
            self._end(session)

    def _end(self, session: Session) -> None:
        session.mode = None
        self._close_cursors(session)
        session.connection.rollback()

    def _close_cursors(self, session: Session) -> None:
        """A stream that was left unfinished would keep its snapshot, for the connection's next user to read from."""
        while session.cursors:
            with suppress(self._backend.error):
                session.cursors.pop().close()

    def _fetch(self, session: Session, sql: str, values: Row) -> Iterator[Any]:
        with _errors(self._backend):
            cursor, is_in_transaction = session.connection.cursor(sql, values), session.mode is not None
            if is_in_transaction:
                session.cursors.append(cursor)
            try:
                while len(rows := cursor.fetchmany(_ROWS_AT_ONCE)) == _ROWS_AT_ONCE:
                    yield from rows
            finally:
                if cursor in session.cursors:
                    session.cursors.remove(cursor)
                    cursor.close()
                elif not is_in_transaction:
                    cursor.close()
        yield from rows


@contextmanager
def _errors(backend: Backend) -> Iterator[None]:
    try:
        yield
    except backend.error as error:
        raise backend.explain(error) from error
