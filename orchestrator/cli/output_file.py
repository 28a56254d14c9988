"""Where a command writes what it has made of a ledger."""

import sys
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import IO, Annotated

import typer

from orchestrator.errors import InputError
from orchestrator.whole_file import whole_file

OutputOption = Annotated[
    Path | None,
    typer.Option("--output", "-o", metavar="FILE", readable=False, help="Write this file, whole or not at all."),
]


def output_file(output: Path | None, ledger: Path | None) -> AbstractContextManager[IO[bytes]]:
    """Standard output, if none is named."""
    if output is None or output == Path("-"):
        return nullcontext(sys.stdout.buffer)
    if output.is_dir():
        raise InputError(f"{output}: --output needs a file, and this is a folder")
    own = [Path(f"{ledger}{side}") for side in ("", "-wal", "-shm")] if ledger and output.exists() else []
    if any(file.exists() and file.samefile(output) for file in own):
        raise InputError(f"{output}: --output would overwrite the ledger")
    output.parent.mkdir(parents=True, exist_ok=True)
    return whole_file(output)
