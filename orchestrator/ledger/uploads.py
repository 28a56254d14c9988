"""What a server keeps of uploads: the file of each until it is finished, and how each kind of table was mapped."""

import json
import zlib
from functools import partial
from typing import BinaryIO

from orchestrator.ledger.ledger import Ledger
from orchestrator.schema.access import Visitor
from orchestrator.schema.base import Frozen
from orchestrator.text import digest

_PART_BYTES = 4_000_000
_LAYOUTS_KEPT = 100


class UnfinishedUpload(Frozen):
    """All that it takes to read the file again as its sender chose."""

    id: str
    name: str
    sender: Visitor
    replace: bool
    encoding: str | None
    columns: dict[str, str]


def begin(ledger: Ledger, upload: UnfinishedUpload, file: BinaryIO) -> None:
    parts = [zlib.compress(part, 1) for part in iter(partial(file.read, _PART_BYTES), b"")]
    with ledger.db.transaction(write=True):
        end(ledger, upload.id)
        ledger.db.write("INSERT INTO uploads VALUES (?, ?)", [(upload.id, upload.model_dump_json())])
        ledger.db.write("INSERT INTO upload_parts VALUES (?, ?, ?)", [(upload.id, *part) for part in enumerate(parts)])


def end(ledger: Ledger, id: str) -> None:
    with ledger.db.transaction(write=True):
        for table in ("uploads", "upload_parts"):
            ledger.db.write(f"DELETE FROM {table} WHERE id = ?", [(id,)])


def unfinished(ledger: Ledger) -> list[UnfinishedUpload]:
    rows = ledger.db.rows("SELECT document FROM uploads ORDER BY id")
    return [UnfinishedUpload.model_validate_json(document) for (document,) in rows]


def file_of(ledger: Ledger, id: str) -> bytes:
    rows = ledger.db.rows("SELECT part FROM upload_parts WHERE id = ? ORDER BY number", id)
    return b"".join(zlib.decompress(part) for (part,) in rows)


def remember_layout(ledger: Ledger, columns: dict[str, str]) -> None:
    """`columns` has every column of a file, each with the field that it holds."""
    key = digest(sorted(columns))
    with ledger.db.transaction(write=True):
        [(number,)] = ledger.db.rows("SELECT coalesce(max(number), 0) + 1 FROM layouts")
        ledger.db.write("DELETE FROM layouts WHERE id = ? OR number <= ?", [(key, number - _LAYOUTS_KEPT)])
        ledger.db.write("INSERT INTO layouts VALUES (?, ?, ?)", [(key, number, json.dumps(columns))])


def layouts(ledger: Ledger) -> list[dict[str, str]]:
    """The latest first."""
    return [json.loads(document) for (document,) in ledger.db.rows("SELECT document FROM layouts ORDER BY number DESC")]
