"""A SQLite ledger as files: who may read them, and whether they are all there.

Nothing here opens a database that exists, since closing it would drop the locks that SQLite has on it in this process.
"""

import errno
import os
import stat
import struct
import sys
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

PRIVATE = 0o600  # SQLite gives its side files the mode of the database

_MARK = "user.debate-orchestrator"  # an extended attribute, which outlasts the file's bytes
_SMALLEST_PAGE = 512
_UNUSED_BYTE = 2**30  # SQLite never writes the page that holds it
_WAL_HEADER, _FRAME_HEADER = struct.Struct(">8xI4x8s8x"), struct.Struct(">II8s8x")


def size_of(path: Path) -> int:
    try:
        return path.stat().st_size
    except (FileNotFoundError, NotADirectoryError):
        return 0


def create_privately(path: Path) -> None:
    with suppress(FileExistsError):
        os.close(os.open(path, os.O_CREAT | os.O_EXCL | os.O_WRONLY, PRIVATE))


def mark_as_ledger(path: Path) -> None:
    if sys.platform == "linux":
        with suppress(OSError):
            os.setxattr(path, _MARK, b"ledger", os.XATTR_CREATE)


def is_new_temporary_file(path: Path) -> bool:
    """Whether an empty file is as `mktemp` leaves one, and so not a ledger that has lost its bytes."""
    if size_of(_wal(path)) or (os.name == "posix" and stat.S_IMODE(path.stat().st_mode) != PRIVATE):
        return False
    if sys.platform == "linux":
        try:
            os.getxattr(path, _MARK)
        except OSError as error:
            if error.errno == errno.ENODATA:
                return True
        else:
            return False
    return path.is_relative_to(Path(tempfile.gettempdir()).resolve())  # where no mark can be kept


def is_cut_short(path: Path, page_size: int = _SMALLEST_PAGE) -> bool:
    """SQLite misses a part of a last page, and any loss while there is a write-ahead log."""
    logged_size, pages, logged = _read_wal(_wal(path))
    size = size_of(path)  # after the log, whose pages another process may be moving here
    if not pages:
        return size % page_size != 0 and not size_of(_wal(path)) and size == size_of(path)
    logged.add(_UNUSED_BYTE // logged_size + 1)
    return size < logged_size or any(page not in logged for page in range(size // logged_size + 1, pages + 1))


def is_read_only(path: Path) -> bool:
    """Whether this user may not write the ledger, or make side files beside it."""
    as_opened = os.access in os.supports_effective_ids
    return not all(os.access(each, os.W_OK, effective_ids=as_opened) for each in (path, path.parent))


def unlocked_uri(path: Path) -> str | None:
    """How to read a ledger without the side file that holds its locks. None if that is there, and can be used."""
    if _wal(path).exists() and path.with_name(f"{path.name}-shm").exists():
        return None
    if not size_of(_wal(path)):
        return f"{path.as_uri()}?immutable=1"
    # That would pass over the commits in the log.
    return f"{path.as_uri()}?mode=ro&vfs={'win32' if os.name == 'nt' else 'unix'}-none"


def stamp(path: Path) -> tuple[int, ...]:
    """Differs once the file has been written or replaced."""
    try:
        found = path.stat()
    except OSError:
        return ()
    return found.st_ino, found.st_size, found.st_mtime_ns


def stamps(path: Path) -> tuple[tuple[int, ...], ...]:
    """Differ after any commit."""
    return stamp(path), stamp(_wal(path))


def try_to_lock(path: Path, key: str, seconds: float = 0) -> Callable[[], None] | None:
    """A hidden file beside the ledger, open to those who may open that. Gives its release, or None if it is taken."""
    from filelock import FileLock, Timeout  # slow to import, and seldom needed

    file = path.with_name(f".{path.name}-{key[:24]}.lock")
    lock = FileLock(file, mode=stat.S_IMODE(path.stat().st_mode) & 0o666 | PRIVATE if path.exists() else PRIVATE)

    def release() -> None:
        with suppress(OSError):
            file.unlink()  # while it is held: whoever locks the old file then sees that it is gone
        lock.release()

    try:
        lock.acquire(timeout=seconds)
    except Timeout:
        return None
    return release


def _wal(path: Path) -> Path:
    return path.with_name(f"{path.name}-wal")


def _read_wal(wal: Path) -> tuple[int, int, set[int]]:
    """The size of a page, the pages of the database at the last commit, and those that the log holds."""
    page_size, pages, logged = 0, 0, set[int]()
    with suppress(OSError, struct.error), wal.open("rb", buffering=0) as file:
        page_size, salt = _WAL_HEADER.unpack(file.read(_WAL_HEADER.size))
        while page_size >= _SMALLEST_PAGE:
            page, pages_after, own_salt = _FRAME_HEADER.unpack(file.read(_FRAME_HEADER.size))
            if own_salt != salt:  # left from before the log was restarted
                break
            logged.add(page)
            pages = pages_after or pages
            file.seek(page_size, os.SEEK_CUR)
    return page_size, pages, logged
