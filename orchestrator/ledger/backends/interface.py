"""What `Database` needs of a backend. Queries are written once, with `?` for each value."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, Literal, NamedTuple, Protocol

from orchestrator.errors import LedgerError
from orchestrator.ledger.backends.full_text import FullText
from orchestrator.ledger.migrations import FIRST_FORMAT, FORMAT_VERSION

WAIT_SECONDS = 120  # for another writer
DOCUMENTS = ("document", "remarks")  # the columns that hold JSON

Mode = Literal["read", "shared", "exclusive"]
Key = str | int | bytes
Row = Sequence[object]


class Dialect(NamedTuple):
    """The pieces of SQL that cannot be written for both."""

    position_order: str  # by subject, wording and id, in the form that an index serves
    from_subject: str | None  # what that index needs to be told of the subject at which a page starts
    full_text: FullText


class Cursor(Protocol):
    def fetchmany(self, size: int, /) -> list[Any]: ...

    def close(self) -> None: ...


class Connection(Protocol):
    def is_usable(self) -> bool:
        """Asked of an idle one, before it is used again."""

    def close(self) -> None: ...

    def begin(self, mode: Mode) -> None: ...

    def commit(self) -> None: ...

    def rollback(self) -> None:
        """Does nothing outside a transaction."""

    def rows(self, sql: str, values: Row = ()) -> list[Any]: ...

    def rows_for(self, sql: str, keys: Iterable[Key]) -> list[Any]: ...

    def cursor(self, sql: str, values: Row) -> Cursor: ...

    def write(self, sql: str, rows: Iterable[Row]) -> None: ...

    def insert(self, table: str, rows: Iterable[Row]) -> None: ...

    def lock(self, keys: Iterable[str]) -> None: ...

    def await_writers(self) -> None: ...

    def take_chain(self) -> int:
        """A hash chain that is this transaction's alone."""

    def draw(self, count: int, last: int) -> Sequence[int]:
        """Rising numbers for new events. `last` is the highest that has been committed."""

    def draw_after(self, last: int) -> None:
        """Take note of events that were copied in."""

    def size(self) -> int: ...

    def check_pages(self, *, thoroughly: bool) -> None:
        """Raises `DamagedLedger` if the storage under the tables is not sound."""

    def is_quick_to_check(self) -> bool:
        """Whether it is small and near enough to be read whole on opening."""

    def find_bad_document(self) -> bool:
        """Whether a view is no longer JSON."""

    def format(self) -> int:
        """0 for an empty database. Raises `LedgerError` if it holds something other than a ledger."""

    def make_tables(self) -> int:
        """Begin an exclusive transaction, and run the migrations' statements in it. Gives the format that it had."""


Migrate = Callable[[Connection], None]  # makes the tables and fills them, and leaves the transaction open


class Backend(Protocol):
    name: str  # for messages, so it has no password
    location: str  # from any working folder
    path: Path | None  # of a file that others can open too
    is_private: bool  # only its one connection can reach it
    dialect: Dialect
    most_writers: int  # connections that the threads of a process share
    most_readers: int
    error: type[Exception]

    def explain(self, error: Exception) -> LedgerError: ...

    def exists(self) -> bool: ...

    def connect(self) -> Connection:
        """To the database as it is."""

    def open(self, migrate: Migrate, *, create: bool) -> Connection:
        """To a ledger of today's format, whose tables are made or brought up to date first."""

    def try_to_hold(self, key: str) -> Callable[[], None] | None:
        """Take a lock that ends with this process, and give the way to release it. None if another has it."""

    def close(self) -> None: ...


def no_ledger(name: str) -> LedgerError:
    return LedgerError(f"{name}: no such ledger; `debate run FILE` makes one")


def readable_format(name: str, version: int) -> int:
    if version > FORMAT_VERSION:
        raise LedgerError(
            f"{name}: ledger format {version}, but this release reads up to {FORMAT_VERSION}; "
            "upgrade debate-orchestrator"
        )
    if 0 < version < FIRST_FORMAT:
        raise LedgerError(
            f"{name}: ledger format {version}, but this release reads {FIRST_FORMAT} and later; "
            "open it once with debate-orchestrator 0.1.0, which upgrades it, or run your files into a new ledger"
        )
    return version
