"""Opens a file of claims, or a folder with a graph, and yields its rows, each with its place."""

import re
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path

from orchestrator.errors import ClaimError, InputError
from orchestrator.read.columns import INIT_HINT, Columns
from orchestrator.read.delimited import splittings
from orchestrator.read.graphs import files as graphs
from orchestrator.read.graphs.archives import archive_rows
from orchestrator.read.graphs.folders import folder_rows
from orchestrator.read.graphs.parquet import MAGIC, parquet_records
from orchestrator.read.json_files import json_records
from orchestrator.read.limits import MAX_COLUMNS, MAX_FILE_BYTES, MAX_ROWS, read_within_limit, require_within
from orchestrator.read.places import NO_SHEET, Fields, Place, Row
from orchestrator.read.tables import HeaderRank, Table, find_table, table_records
from orchestrator.schema.config import Config
from orchestrator.text import Undecodable, clip, decode, listing, mend
from orchestrator.values.formats import OPEN, FormatEvidence

_NO_HEADER = "no header with a column named text, or columns named subject, predicate and object"


class UndecodableFile(InputError):
    """A file is not in the encoding that it was to be read in."""

    def __init__(self, label: str, error: Undecodable) -> None:
        super().__init__(f"{label}: {error}")
        self.cause = f"{label}: {error.cause}"


@dataclass
class ColumnUse:
    """What became of the columns, or JSON keys, that have neither a field's name nor a line under [columns]."""

    read_as: dict[str, str] = field(default_factory=dict)
    unused: list[str] = field(default_factory=list)
    _noted: set[tuple[str, str | None]] = field(default_factory=set)
    _last: object = None  # the columns of a record that left nothing to note in another like it

    def note(self, record: dict[str, object], columns: Columns) -> None:
        if (layout := (columns, *record)) == self._last:
            return
        self._last = layout
        for name, value in record.items():
            if (use := (name, columns.familiar.get(name))) in self._noted or len(self._noted) > MAX_COLUMNS:
                continue
            if value == "" and re.fullmatch(r"column \d+", name):  # it has no name, and so far no content
                self._last = None
                continue
            self._noted.add(use)
            shown = clip(mend(name.strip()), 80)
            if name in columns.familiar:
                self.read_as[shown] = columns.familiar[name]
            elif not columns.is_settled(name) and shown not in self.unused:
                self.unused.append(shown)


def open_rows(
    name: str,
    config: Config,
    warn: Callable[[str], None],
    label: str = "",
    *,
    encoding: str | None = None,
    use: ColumnUse | None = None,
) -> Iterator[Row]:
    """Raises at once, before any row, if the file as a whole cannot be read. `-` is standard input.

    `label` is what the user calls the file, if that is not where it lies. `use` is filled in as the rows are read.
    """
    columns = Columns(config.columns)
    reader = FileReader(name, config, lambda cells, _: columns.header_rank(cells), warn, label, encoding=encoding)
    rows = as_claims(reader.rows(), columns, config, use)
    return rows if config.formats.decimal else _watching_decimals(rows, reader, warn)


def _watching_decimals(rows: Iterator[Row], reader: "FileReader", warn: Callable[[str], None]) -> Iterator[Row]:
    """A value is read by itself, so only here can it be seen that `1,834` stands among decimal commas."""
    evidence, first = FormatEvidence("decimal"), None
    for row in rows:
        if isinstance(row.content, dict):
            evidence.add(row.content.get("object"))
            if "confidence" in row.content:
                evidence.add(row.content["confidence"])
            first = first or (row.place if OPEN in evidence.counts else None)
        yield row
    if first and (evidence.counts[","] or (reader.has_semicolons and not evidence.counts["."])):
        warn(
            f'{first}: "{evidence.examples[OPEN]}" is ambiguous, since this file may have decimal commas; it was read '
            'as if the decimal mark were a point (in debate.toml, under [formats], set decimal = "," or ".")'
        )


def as_claims(rows: Iterable[Row], columns: Columns, config: Config, use: ColumnUse | None = None) -> Iterator[Row]:
    """A row for each claim, with its fields under a claim's names for them."""
    has_decimal_comma = config.formats.decimal == ","
    for row in rows:
        if not isinstance(row.content, dict) or isinstance(row.content, Fields):
            yield row
            continue
        own = columns.of_record(row.content)
        if use:
            use.note(row.content, own)
        try:
            claims = own.claims(row.content)
        except ClaimError as error:
            yield Row(row.place, error)
            continue
        for fields in claims:
            if has_decimal_comma and isinstance(fields.get("object"), float):
                fields["object"] = str(fields["object"]).replace(".", ",")  # a JSON number has a point in every country
            yield Row(row.place, fields)


def _unwrapped(text: str) -> str:
    """Without an old mark for the end of the file, or the fence that a chat puts round it. Lines keep their numbers."""
    text = text.rstrip("\x1a\x00")
    opening = re.match(r"(\s*)```[\w ]{0,20}(?=[\r\n])", text)
    return opening[1] + text[opening.end() :].rstrip().removesuffix("```") if opening else text


class FileReader:
    """Reads one file into rows whose fields go by the file's own names."""

    def __init__(
        self,
        name: str,
        config: Config,
        rank: HeaderRank,
        warn: Callable[[str], None],
        label: str = "",
        *,
        encoding: str | None = None,
    ) -> None:
        self._name = name
        self._label = label or ("standard input" if name == "-" else name)
        self._columns = Columns(config.columns)
        self._decimal = config.formats.decimal or "."
        self._encoding, self._configured_encoding = encoding, config.formats.encoding
        self._rank = rank
        self._warn = warn
        self.has_semicolons = False

    def rows(self) -> Iterator[Row]:
        try:
            if self._name != "-" and Path(self._name).is_dir():
                return folder_rows(Path(self._name), self._warn)
            data = self._bytes()
            if data.startswith(MAGIC) or self._label.lower().endswith(".parquet"):
                return self._parquet(data)
            if data.startswith(b"\xd0\xcf\x11\xe0"):
                raise ValueError("is an old .xls workbook, or has a password; save it as CSV or as plain xlsx")
            if data.startswith(b"PK\x03\x04"):
                return archive_rows(data, self._label, self._warn) or self._workbook(data)
            return self._text(decode(data, self._encoding, configured=self._configured_encoding))
        except Undecodable as error:
            raise UndecodableFile(self._label, error) from None
        except OSError as error:
            raise InputError(f"{self._label}: {error.strerror}") from None
        except ValueError as error:
            hint = (
                "; save it as CSV, xlsx, JSON, JSON Lines, Parquet, GraphML or Turtle"
                if "text file" in str(error)
                else ""
            )
            raise InputError(f"{self._label}: {error}{hint}") from None

    def _bytes(self) -> bytes:
        if self._name != "-":
            return read_within_limit(Path(self._name))
        data = sys.stdin.buffer.read(MAX_FILE_BYTES + 1)
        require_within(len(data), MAX_FILE_BYTES, "bytes")
        return data

    def _parquet(self, data: bytes) -> Iterator[Row]:
        records = parquet_records(data)
        if (rows := graphs.rows_of_table(records, self._label, self._warn)) is not None:
            return rows
        if records and not self._rank(names := list(records[0]), []):
            raise ValueError(f"{_NO_HEADER}, or source and target; {INIT_HINT}. It has {listing(names, 8)}")
        return (Row(Place(self._label, number, NO_SHEET), record) for number, record in enumerate(records, 1))

    def _text(self, text: str) -> Iterator[Row]:
        text = _unwrapped(text)
        if (rows := graphs.rows_of_text(text, self._label, self._warn)) is not None:
            return rows
        if not text.strip():
            return iter(())
        require_within(max(text.count("\n"), text.count("\r")), MAX_ROWS, "lines")
        if (records := json_records(text, Path(self._label).suffix.lower())) is not None:
            return (Row(Place(self._label, line), content) for line, content in records)
        if table := find_table(splittings(text), self._rank):
            self.has_semicolons = table.separator == ";"
            return self._table(table, None)
        first = text.lstrip()[:200].splitlines()[0]
        raise ValueError(f"{_NO_HEADER}; {INIT_HINT}. The first line is: {clip(first, 100)}")

    def _workbook(self, data: bytes) -> Iterator[Row]:
        from orchestrator.read.workbooks import read_sheets  # openpyxl is slow to import

        sheets = [sheet for sheet in read_sheets(data, self._decimal) if sheet.lines]
        tables = []
        for sheet in sheets:
            if not sheet.hidden and (table := find_table({"": iter(sheet.lines)}, self._rank)):
                tables.append(self._table(table, sheet.name))
            else:
                cause = "it is hidden" if sheet.hidden else f"it has {_NO_HEADER}"
                self._warn(f'{self._label}: the sheet "{sheet.name}" was left out: {cause}')
        if sheets and not tables:
            raise ValueError(f"{_NO_HEADER}, on any visible sheet; {INIT_HINT}")
        return chain(*tables)

    def _table(self, table: Table, sheet: str | None) -> Iterator[Row]:
        try:
            records = table_records(table, self._columns)
        except ValueError as error:
            raise InputError(f"{Place(self._label, table.line, sheet)}: {error}") from None
        return (Row(Place(self._label, line, sheet), content) for line, content in records)
