"""Options that all commands share, and how they print."""

import json
import re
import shutil
import sys
import textwrap
from collections.abc import Iterable
from enum import IntEnum
from pathlib import Path
from typing import Annotated

import typer

LedgerOption = Annotated[
    str, typer.Option("--ledger", metavar="PATH", help="The ledger: a file, or a postgresql:// URL.")
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON.")]
ConfigOption = Annotated[
    Path | None, typer.Option(metavar="FILE", help="The configuration. [default: debate.toml, if there is one]")
]
DEFAULT_LEDGER = "ledger.db"

# Claims are other people's text: they must not move the cursor, start a line or reverse one.
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")


class Exit(IntEnum):
    DONE = 0
    CHECK_FAILED = 1
    NOTHING_DONE = 2
    PARTLY_DONE = 3
    INTERRUPTED = 130


def summary_of(command: object) -> str:
    """Left to itself, a list of commands cuts each summary off at the edge of the screen."""
    return (command.__doc__ or "").partition(". ")[0].rstrip(".") + "."


def say(lines: Iterable[str]) -> None:
    width = min(shutil.get_terminal_size().columns, 120) if sys.stdout.isatty() else None
    for line in lines:
        line = _CONTROL.sub(" ", line).rstrip()
        if width and len(line) > width:
            indent = " " * (len(line) - len(line.lstrip()) + 4)
            line = textwrap.fill(line, width, subsequent_indent=indent, break_on_hyphens=False)
        print(line)


def say_json(data: object) -> None:
    print(json.dumps(data))


def complain(level: str, message: str) -> None:
    print(f"{level}: {_CONTROL.sub(' ', message)}", file=sys.stderr)
