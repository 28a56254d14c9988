"""A ledger in a SQLite file. It has one writer at a time, and so needs no finer locks and only one chain."""

import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from itertools import chain
from pathlib import Path
from typing import Any

from orchestrator.errors import DamagedLedger, LedgerError
from orchestrator.ledger.backends import sqlite_files as files
from orchestrator.ledger.backends.addresses import require_path
from orchestrator.ledger.backends.full_text import FTS5
from orchestrator.ledger.backends.interface import (
    DOCUMENTS,
    WAIT_SECONDS,
    Dialect,
    Key,
    Migrate,
    Mode,
    Row,
    no_ledger,
    readable_format,
)
from orchestrator.ledger.damage import RESTORE, damaged, unreadable
from orchestrator.ledger.migrations import FORMAT_VERSION, VIEWS, migrations_after

TEMPORARY = ""  # SQLite's name for a private file that goes when it is closed

_APPLICATION_ID = int.from_bytes(b"DBTE")
_KEYS_PER_QUERY = 500
_QUICK_TO_CHECK = 4_000_000  # bytes; in a larger ledger, damage is found when it is read, or by `verify`
_FREE_PAGES_KEPT = 50  # by an upgrade; making a new ledger leaves fewer
_BAD_PAGES = "a part of the file is missing or overwritten"


class SQLite:
    dialect = Dialect(
        position_order="subject, wording, id",
        from_subject=None,
        full_text=FTS5,
    )
    most_writers, most_readers = 1, 64
    error: type[Exception] = sqlite3.Error

    def __init__(self, location: str, *, may_upgrade: bool = True) -> None:
        self._may_upgrade = may_upgrade
        self.name = location.removeprefix("sqlite:///")
        require_path(self.name)
        self.is_private = self.name in (TEMPORARY, ":memory:")
        # Absolute, so that it can be opened again from any working folder.
        self.path = None if self.is_private else Path(self.name).resolve()
        self.location = str(self.path or self.name)
        self._is_whole = False  # found so by the first connection

    def explain(self, error: Exception) -> LedgerError:
        code, said = getattr(error, "sqlite_errorcode", 0), str(error)
        if code == sqlite3.SQLITE_NOTADB:
            return DamagedLedger(f"{self.name} is damaged, or is not a database; if it was a ledger, {RESTORE}")
        if code & 0xFF == sqlite3.SQLITE_CORRUPT or said.startswith("unsupported file format"):
            return damaged(self.name, _BAD_PAGES)
        if said.startswith(("no such table", "no such column")):
            return damaged(self.name, said)
        if said.startswith(("Could not decode to UTF-8", "malformed JSON")):
            return unreadable(self.name)
        if code & 0xFF == sqlite3.SQLITE_READONLY and self.path and files.is_read_only(self.path):
            said = "the file or its folder is read-only; `debate copy` makes a copy that can be changed"
        if code in (sqlite3.SQLITE_IOERR_WRITE, sqlite3.SQLITE_IOERR_SHMSIZE):
            said += " (no space left, a quota, a limit on the size of files, or a failing disk)"
        return LedgerError(f"{self.name}: {said}")

    def exists(self) -> bool:
        return self.path is not None and self.path.is_file()

    def connect(self) -> "SQLiteConnection":
        if self.path is None:
            return SQLiteConnection(self.name, self.name)
        with self._using_files(self.path):
            files.create_privately(self.path)
            self._require_whole(self.path)
            kind = ReadOnlyConnection if files.is_read_only(self.path) else SQLiteConnection
            connection = kind(str(self.path), self.name)
            try:
                self._require_whole(self.path, connection.rows("PRAGMA page_size")[0][0])
            except BaseException:
                connection.close()
                raise
        return connection

    def open(self, migrate: Migrate, *, create: bool) -> "SQLiteConnection":
        if not create and not self.exists():
            raise no_ledger(self.name)
        if self.path is None:
            return self._open(migrate, create=create)
        with self._using_files(self.path), ExitStack() as locks:
            if not files.size_of(self.path):
                # Whoever is making this ledger has the lock, so an empty file that is found under it is not theirs.
                if create and (release := files.try_to_lock(self.path, "new", WAIT_SECONDS)):
                    locks.callback(release)
                is_empty = self.exists() and not files.size_of(self.path)
                if is_empty and not (create and files.is_new_temporary_file(self.path)):
                    raise DamagedLedger(
                        f"{self.name} is damaged, or was never a ledger (the file is empty); "
                        "put a backup in its place, or delete it to start a new ledger"
                    )
            return self._open(migrate, create=create)

    def _open(self, migrate: Migrate, *, create: bool) -> "SQLiteConnection":
        connection = self.connect()
        try:
            if not (version := connection.format()) and not create:
                raise no_ledger(self.name)
            if version and not self._is_whole and connection.is_quick_to_check():
                connection.check_pages(thoroughly=False)
            if version < FORMAT_VERSION:
                connection.upgrade(migrate, in_place=self._may_upgrade)
        except BaseException:
            connection.close()
            raise
        if self.path and create:
            files.mark_as_ledger(self.path)
        self._is_whole = True
        return connection

    def _require_whole(self, path: Path, *page_size: int) -> None:
        if not self._is_whole and path.is_file() and files.size_of(path) and files.is_cut_short(path, *page_size):
            raise DamagedLedger(
                f"{self.name} is damaged (it has been cut short), or is not a database; if it was a ledger, {RESTORE}"
            )

    @contextmanager
    def _using_files(self, path: Path) -> Iterator[None]:
        try:
            if not path.parent.is_dir():
                raise LedgerError(f"{self.name}: the folder {Path(self.name).parent} does not exist")
            yield
        except OSError as error:
            raise LedgerError(f"{self.name}: {error.strerror}") from error

    def try_to_hold(self, key: str) -> Callable[[], None] | None:
        return files.try_to_lock(self.path, key) if self.path else lambda: None

    def close(self) -> None:
        """It holds nothing but its connections."""


class SQLiteConnection:
    def __init__(self, file: str, name: str, *, is_uri: bool = False) -> None:
        self._raw, self._name = _connect(file, is_uri=is_uri), name
        self._original: tuple[sqlite3.Connection, int] | None = None  # and its version, if `_raw` is a copy of it
        try:
            if is_uri:  # which keeps the index of the write-ahead log in memory
                self.rows("PRAGMA locking_mode = EXCLUSIVE")
            self.rows("PRAGMA synchronous = FULL")
            self.rows("PRAGMA fullfsync = ON")  # on macOS, a plain fsync leaves a commit in the drive's cache
            self.rows("PRAGMA cache_size = -32000")  # kB, so that a large ledger's indexes stay in it
        except BaseException:
            self.close()
            raise

    def is_usable(self) -> bool:
        return self._original is None or _data_version(self._original[0]) == self._original[1]

    def close(self) -> None:
        self._raw.close()
        if self._original:
            self._original[0].close()

    def begin(self, mode: Mode) -> None:
        # A writer takes the lock at the start, so that it never has to give up midway.
        self._raw.execute("BEGIN" if mode == "read" else "BEGIN IMMEDIATE")

    def commit(self) -> None:
        self._raw.commit()

    def rollback(self) -> None:
        self._raw.rollback()

    def rows(self, sql: str, values: Row = ()) -> list[Any]:
        try:
            return self._raw.execute(sql, values).fetchall()
        except UnicodeDecodeError as error:  # SQLite's message quotes the bytes that it could not make sense of
            raise damaged(self._name, _BAD_PAGES) from error

    def rows_for(self, sql: str, keys: Iterable[Key]) -> list[Any]:
        wanted, found = list(keys), []
        for start in range(0, len(wanted), _KEYS_PER_QUERY):
            some = wanted[start : start + _KEYS_PER_QUERY]
            found += self.rows(sql.replace("IN (?)", f"IN ({','.join('?' * len(some))})"), some)
        return found

    def cursor(self, sql: str, values: Row) -> sqlite3.Cursor:
        return self._raw.execute(sql, values)

    def write(self, sql: str, rows: Iterable[Row]) -> None:
        self._raw.executemany(sql, rows)

    def insert(self, table: str, rows: Iterable[Row]) -> None:
        rest = iter(rows)
        if first := next(rest, None):
            self.write(f"INSERT INTO {table} VALUES ({','.join('?' * len(first))})", chain([first], rest))

    def lock(self, keys: Iterable[str]) -> None:
        """The writer has the whole file already."""

    def await_writers(self) -> None:
        """Events are committed in the order of their numbers, so none can turn up late."""

    def take_chain(self) -> int:
        return 1

    def draw(self, count: int, last: int) -> Sequence[int]:
        return range(last + 1, last + 1 + count)

    def draw_after(self, last: int) -> None:
        """`draw` keeps no count of its own."""

    def size(self) -> int:
        return int(self.rows("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size")[0][0])

    def check_pages(self, *, thoroughly: bool) -> None:
        if self.rows(f"PRAGMA {'integrity' if thoroughly else 'quick'}_check(1)") != [("ok",)]:
            raise damaged(self._name, _BAD_PAGES)

    def is_quick_to_check(self) -> bool:
        return self.size() <= _QUICK_TO_CHECK

    def find_bad_document(self) -> bool:
        columns = self.rows(
            "SELECT tables.name, columns.name FROM sqlite_master AS tables, pragma_table_info(tables.name) AS columns "
            "WHERE tables.type = 'table'"
        )
        return any(
            self.rows(f"SELECT 1 FROM {table} WHERE {column} NOT NULL AND NOT json_valid({column}) LIMIT 1")
            for table, column in columns
            if column in DOCUMENTS and table in VIEWS
        )

    def back_up_to(self, other: "SQLiteConnection") -> None:
        self._raw.backup(other._raw)

    def format(self) -> int:
        [(application, version, has_tables)] = self.rows(
            "SELECT *, EXISTS (SELECT 1 FROM sqlite_master) FROM pragma_application_id, pragma_user_version"
        )
        if application != _APPLICATION_ID and has_tables:
            raise LedgerError(f"{self._name}: a database, but not a ledger")
        if has_tables and version < 1:
            raise damaged(self._name, _BAD_PAGES)
        return readable_format(self._name, version)

    def make_tables(self) -> int:
        from tenacity import Retrying, retry_if_exception, stop_after_delay, wait_random  # seldom needed

        # Changing the journal mode does not wait for other connections as a transaction does.
        is_busy = retry_if_exception(lambda error: "locked" in str(error))
        retry = Retrying(retry=is_busy, wait=wait_random(0, 0.1), stop=stop_after_delay(WAIT_SECONDS), reraise=True)
        retry(self.rows, "PRAGMA journal_mode = WAL")
        self.begin("exclusive")
        for migration in migrations_after(version := self.format()):
            for statement in migration.statements:
                self._raw.execute(statement)
        self.rows(f"PRAGMA application_id = {_APPLICATION_ID}")
        self.rows(f"PRAGMA user_version = {FORMAT_VERSION}")
        return version

    def upgrade(self, migrate: Migrate, *, in_place: bool) -> None:
        """An older ledger that is not to be written, or cannot be, is read through a private copy."""
        if not (in_place and self._upgrade_in_place(migrate)):
            self._original, self._raw = (self._raw, _data_version(self._raw)), _connect(TEMPORARY)
            self._original[0].backup(self._raw)
            migrate(self)
            self.commit()
            self.rows("PRAGMA query_only = ON")

    def _upgrade_in_place(self, migrate: Migrate) -> bool:
        try:
            migrate(self)
            self.commit()
        except sqlite3.Error as error:
            if "readonly" not in str(error):
                raise
            self.rollback()
            return False
        if self.rows("PRAGMA freelist_count")[0][0] > _FREE_PAGES_KEPT:
            with suppress(sqlite3.OperationalError):  # with no room for this, later writes use the free pages
                self.rows("VACUUM")
        return True


class ReadOnlyConnection(SQLiteConnection):
    """Makes no side files. Without those it has no locks, and so watches the files for someone else's writes."""

    def __init__(self, file: str, name: str) -> None:
        self._path = Path(file)
        self._stamps, self._unlocked = files.stamps(self._path), files.unlocked_uri(self._path)
        super().__init__(self._unlocked or file, name, is_uri=bool(self._unlocked))

    def is_usable(self) -> bool:
        return files.stamps(self._path) == self._stamps

    def rollback(self) -> None:
        """Every transaction ends here, whether it went well or not."""
        super().rollback()
        if self._unlocked and not self._original and files.stamp(self._path) != self._stamps[0]:
            raise LedgerError(f"{self._name}: someone wrote to it while it was being read; try again")


def _connect(file: str, *, is_uri: bool = False) -> sqlite3.Connection:
    return sqlite3.connect(file, timeout=WAIT_SECONDS, isolation_level=None, check_same_thread=False, uri=is_uri)


def _data_version(connection: sqlite3.Connection) -> int:
    return int(connection.execute("PRAGMA data_version").fetchall()[0][0])
