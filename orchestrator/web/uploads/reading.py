"""Reads the file of an upload as its sender has mapped it."""

import re
from collections.abc import Iterator, Mapping
from functools import cache

from orchestrator.read.columns import Columns
from orchestrator.read.places import Row
from orchestrator.read.rows import FileReader, open_rows
from orchestrator.read.tables import HeaderRank
from orchestrator.schema.config import Config
from orchestrator.text import decode
from orchestrator.web.uploads.bad_rows import ADDED_COLUMNS, BadRow, as_csv, as_mended, bad_rows
from orchestrator.web.uploads.job import Job
from orchestrator.web.uploads.outcome import Reading


def own_rows(job: Job, config: Config, rank: HeaderRank) -> Iterator[Row]:
    """Under the file's own names for its columns."""
    return FileReader(str(job.file()), config, rank, lambda _: None, job.name, encoding=job.encoding).rows()


def claim_rows(job: Job, config: Config, read: Reading) -> Iterator[Row]:
    config = config.model_copy(update={"columns": job.columns | dict.fromkeys(ADDED_COLUMNS, "meta")})
    for row in open_rows(str(job.file()), config, read.notes.append, job.name, encoding=job.encoding, use=read.columns):
        yield Row(row.place, as_mended(row.content)) if isinstance(row.content, dict) else row


def note_bad_rows(job: Job, config: Config, read: Reading, invalid: Mapping[int, str]) -> list[BadRow]:
    """Reads the file again, since a run keeps no row."""
    columns, mapped = Columns(job.columns), config.model_copy(update={"columns": job.columns})
    rows = list(own_rows(job, mapped, lambda cells, _: columns.header_rank(cells)))

    @cache
    def lines() -> dict[int, str]:
        text = decode(job.file().read_bytes(), job.encoding, configured=config.formats.encoding)
        return dict(enumerate(re.split(r"\r\n?|\n", text), 1))

    read.rows, bad = len(rows), bad_rows(invalid, read.places, rows, lambda number: lines().get(number, ""))
    with job.bad_rows.open("w", encoding="utf-8-sig", errors="replace", newline="") as file:
        file.writelines(as_csv(bad))
    return bad
