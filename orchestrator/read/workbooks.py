"""The sheets of an xlsx workbook, as rows of text."""

import io
import re
import warnings
from collections.abc import Iterator
from typing import Any, NamedTuple
from xml.etree.ElementTree import fromstring, iterparse
from zipfile import BadZipFile, ZipFile

from openpyxl import load_workbook
from openpyxl.utils.cell import range_boundaries

from orchestrator.read.cells import cell_text
from orchestrator.read.limits import (
    MAX_CELLS,
    MAX_COLUMNS,
    MAX_ROWS,
    MAX_SHEET_ROWS,
    TooLarge,
    most_unpacked,
    require_within,
)
from orchestrator.read.tables import Fault, Line
from orchestrator.text import clip

_MAIN_PART = re.compile(r"xl/workbook\d*\.xml")
_NOT_COMPUTED = Fault("its formula was never calculated; recalculate the workbook in a spreadsheet program and save it")


class Sheet(NamedTuple):
    name: str
    hidden: bool
    lines: list[Line]


def read_sheets(data: bytes, decimal: str) -> list[Sheet]:
    """Raises ValueError. Numbers are written with the given decimal mark."""
    _check_archive(data)
    with warnings.catch_warnings(action="ignore"):  # openpyxl remarks on every feature that it does not keep
        try:
            book = load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
            tally, calculated = _Tally(), _was_calculated(data)
            return [
                Sheet(sheet.title, sheet.sheet_state != "visible", _lines(sheet, decimal, tally, calculated))
                for sheet in book.worksheets
            ]
        except TooLarge:
            raise
        except Exception as error:  # openpyxl lets through whatever a damaged part causes
            raise ValueError(f"the workbook is damaged ({clip(str(error), 100)}); save it again") from None


def _check_archive(data: bytes) -> None:
    try:
        parts = ZipFile(io.BytesIO(data)).infolist()
    except (BadZipFile, NotImplementedError):
        raise ValueError("the workbook is damaged or cut short; save it again, or save it as CSV") from None
    if not any(_MAIN_PART.fullmatch(part.filename) for part in parts):
        raise ValueError(
            "is an archive, but no xlsx workbook, and no folder of GraphRAG or LightRAG; save it as CSV or xlsx"
        )
    # No part yields more than its declared size.
    require_within(sum(part.file_size for part in parts), most_unpacked(len(data)), "bytes when unpacked")


def _was_calculated(data: bytes) -> bool:
    """A library that writes formulas stores 0 as their result, and asks the spreadsheet program to calculate them."""
    archive = ZipFile(io.BytesIO(data))
    found = fromstring(archive.read(next(filter(_MAIN_PART.fullmatch, archive.namelist())))).find("{*}calcPr")
    return found is not None and found.get("fullCalcOnLoad") not in ("1", "true")


class _Tally:
    """Counts rows and cells over all sheets, the empty ones too."""

    def __init__(self) -> None:
        self._rows = self._cells = 0

    def add(self, rows: int, cells: int) -> None:
        self._rows += rows
        self._cells += cells
        require_within(self._rows, MAX_ROWS, "rows")
        require_within(self._cells, MAX_CELLS, "cells")


def _lines(sheet: Any, decimal: str, tally: _Tally, calculated: bool) -> list[Line]:
    sheet.reset_dimensions()  # some programs state them wrongly
    rows: dict[int, dict[int, str]] = {}
    for number, cells in enumerate(sheet.iter_rows(), 1):
        require_within(number, MAX_SHEET_ROWS, "rows on a sheet")
        tally.add(1, len(cells))
        texts = {cell.column: cell_text(cell, sheet.parent.epoch, decimal) for cell in cells if cell.value is not None}
        if any(texts.values()):
            rows[number] = {column: text for column, text in texts.items() if text}
    for tag, (column, top, last_column, bottom) in _merges_and_bare_formulas(sheet, calculated):
        if tag == "c":
            tally.add(0, (bottom - top) * (last_column - column + 1))
            for number in range(top, bottom + 1):
                rows.setdefault(number, {}).update(dict.fromkeys(range(column, last_column + 1), _NOT_COMPUTED))
        elif text := rows.get(top, {}).get(column):
            # Merged downwards, a cell speaks for each of its rows. Merged across, it is only a heading.
            tally.add(0, bottom - top)
            for number in filter(rows.__contains__, range(top + 1, bottom + 1)):
                rows[number][column] = text
    width = max(map(max, rows.values()), default=0)
    require_within(width, MAX_COLUMNS, "columns")
    tally.add(0, width * len(rows))
    return [(number, [rows[number].get(column, "") for column in range(1, width + 1)]) for number in sorted(rows)]


def _merges_and_bare_formulas(sheet: Any, calculated: bool) -> Iterator[tuple[str, Any]]:
    """What openpyxl tells only when it loads a sheet whole, which has no bound on time or memory."""
    with sheet._get_source() as source:
        xml = source.read()
    if not re.search(rb"[<:](?:f[ >/]|mergeCell )", xml):
        return
    for _, element in iterparse(io.BytesIO(xml)):
        tag = element.tag.rpartition("}")[2]
        if tag == "mergeCell":
            yield tag, range_boundaries(element.attrib["ref"])
        elif tag == "c" and (formula := element.find("{*}f")) is not None and "r" in element.attrib:
            result = element.findtext("{*}v") or ""
            if (not result and element.get("t") != "str") if calculated else result in ("", "0", "0.0"):
                filled = formula.get("ref") if formula.get("t") == "array" else None
                yield tag, range_boundaries(filled or element.attrib["r"])
        elif tag == "row":
            element.clear()
