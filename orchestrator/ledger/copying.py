"""Copies a ledger to another file or database, so that the copy is either whole and verified or not there."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from orchestrator.errors import InputError, LedgerError
from orchestrator.ledger.backends import backend_for
from orchestrator.ledger.backends.sqlite_files import PRIVATE, mark_as_ledger
from orchestrator.ledger.database import Database
from orchestrator.ledger.ledger import Ledger
from orchestrator.ledger.migrations import TABLES
from orchestrator.ledger.verify import Verification, verify

_SIDE_FILES = ("-wal", "-shm")


def copy_ledger(source: Ledger, target: str) -> Verification:
    """As of one moment. Gives what `verify` found in the source; if that is any problem, nothing is copied."""
    backend = backend_for(target)
    if backend.is_private:
        raise InputError(f'"{target}" would be gone once the copy was made; name a file or a postgresql:// URL')
    try:
        with source.db.transaction(), _drafted(backend.path) as draft, Database.filling(draft or target) as db:
            if any(db.rows(f"SELECT 1 FROM {table} LIMIT 1") for table in TABLES):
                raise InputError(f"{backend.name}: is not empty; copy to a new file, database or schema")
            found = verify(source)
            if found.problems:
                raise _Unsound(found)
            if db.path:
                with suppress(PermissionError):  # an empty file of someone else's, or a disk that keeps no modes
                    for file in (Path(f"{db.path}{ending}") for ending in ("", *_SIDE_FILES)):
                        if file.exists():
                            file.chmod(PRIVATE)
                mark_as_ledger(db.path)
            source.db.copy_to(db)
            copied = verify(Ledger(db))
            if copied != found or _counts(db) != _counts(source.db):
                cause = next(iter(copied.problems), "it differs from the original")
                raise LedgerError(f"{backend.name}: the copy was given up, since {cause}")
    except _Unsound as unsound:
        return unsound.found
    return found


class _Unsound(Exception):
    def __init__(self, found: Verification) -> None:
        self.found = found


def _counts(db: Database) -> list[int]:
    return [db.rows(f"SELECT count(*) FROM {table}")[0][0] for table in TABLES]


@contextmanager
def _drafted(path: Path | None) -> Iterator[Path | None]:
    """A new file is made under another name, so that a copy that is killed leaves nothing under this one."""
    if path is None or path.exists():
        yield None
        return
    if not path.parent.is_dir():
        raise LedgerError(f"{path}: the folder {path.parent} does not exist")
    draft = path.with_name(f".{path.name}.part")
    _remove(draft, "", *_SIDE_FILES)  # of a copy that was killed
    try:
        yield draft
        if Path(f"{draft}-wal").exists():  # closing folds it in, and is silent if it cannot
            raise LedgerError(f"{path}: the copy could not be finished; is the disk full?")
        if path.exists():
            raise LedgerError(f"{path}: something else has made this file meanwhile")
        _remove(path, *_SIDE_FILES)  # those of a ledger that was deleted would be taken for this one's
        draft.rename(path)
    finally:
        _remove(draft, "", *_SIDE_FILES)


def _remove(path: Path, *endings: str) -> None:
    for ending in endings:
        Path(f"{path}{ending}").unlink(missing_ok=True)
