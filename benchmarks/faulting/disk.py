"""Two ways to leave a SQLite ledger no room."""

import os
import resource
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

_LEAST_LIMIT = 32_768  # what the process says goes to files too


@contextmanager
def small_disk(folder: Path) -> Iterator[None]:
    """Mounts a tmpfs on the folder, if this user may."""
    if shutil.which("mount") and os.geteuid() == 0:
        subprocess.run(["mount", "-t", "tmpfs", "-o", "size=64m", "tmpfs", folder], capture_output=True, check=False)
    try:
        yield
    finally:
        if folder.is_mount():
            subprocess.run(["umount", folder], check=True)


@contextmanager
def filled(folder: Path) -> Iterator[None]:
    assert folder.is_mount(), "only a disk of our own may be filled"
    ballast = folder / "ballast"
    with ballast.open("ab", buffering=0) as file:
        while free := shutil.disk_usage(folder).free:
            with suppress(OSError):  # the ledger has taken some of it meanwhile
                os.posix_fallocate(file.fileno(), os.fstat(file.fileno()).st_size, max(free // 2, 1))
    try:
        yield
    finally:
        ballast.unlink()


def limit_file_size(pid: int, ledger: Path) -> None:
    """To what the write-ahead log has now."""
    size = 0
    with suppress(FileNotFoundError):
        size = ledger.with_name(f"{ledger.name}-wal").stat().st_size
    with suppress(ProcessLookupError):
        resource.prlimit(pid, resource.RLIMIT_FSIZE, (max(size, _LEAST_LIMIT),) * 2)
