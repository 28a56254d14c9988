"""Opens a file of claims and yields its rows, each with its place."""

import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from orchestrator.errors import InputError
from orchestrator.read.documents import json_lines, json_records
from orchestrator.read.tables import table_records
from orchestrator.schema.config import Config
from orchestrator.text import decode


class Row(NamedTuple):
    file: str
    line: int
    content: object  # the fields, or the ClaimError that says why there are none


def open_rows(name: str, config: Config) -> Iterator[Row]:
    """Raises at once, before any row, if the file as a whole cannot be read. `-` is standard input."""
    label = "standard input" if name == "-" else name
    try:
        text = decode(sys.stdin.buffer.read() if name == "-" else Path(name).read_bytes())
        records = _records(text, Path(name).suffix.lower())
    except OSError as error:
        raise InputError(f"{label}: {error.strerror}") from None
    except ValueError as error:
        hint = "; save it as CSV, JSON or JSON Lines" if "text file" in str(error) else ""
        raise InputError(f"{label}: {error}{hint}") from None
    return (Row(label, line, content) for line, content in records)


def _records(text: str, suffix: str) -> Iterator[tuple[int, object]]:
    if not text.strip():
        return iter(())
    # What is in the file counts for more than its name.
    looks_like_json = re.match(r'\s*(\{|\[\s*([]{"[]|$))', text)
    is_one_line_each = re.match(r"\s*\{.*\}[ \t]*(\r\n?|\n)\s*\S", text)
    if is_one_line_each or suffix in (".jsonl", ".ndjson"):
        with suppress(ValueError):
            return json_records(text)  # one document after all
        return json_lines(text)
    if looks_like_json or suffix == ".json":
        return json_records(text)
    return table_records(text)
