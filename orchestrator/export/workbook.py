"""An Excel workbook with the rows of the CSV export. Its text is never taken for a formula, a date or a number."""

import re
import tempfile
from collections.abc import Iterable, Iterator
from datetime import datetime
from functools import partial
from itertools import chain, islice
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from openpyxl import Workbook
from openpyxl.cell import Cell, WriteOnlyCell
from openpyxl.styles import Font
from openpyxl.utils import get_column_letter
from openpyxl.writer.excel import ExcelWriter

from orchestrator.export.rows import COLUMNS, cells

ROWS_PER_SHEET = 1_048_575  # Excel's limit, less the heading

_LONGEST_CELL = 32_767  # in UTF-16
_WIDTHS = {"subject": 28, "predicate": 20, "object": 28, "text": 50, "sources": 36, "breakdown": 28, "reason": 50}
_NO_TIME = (1980, 1, 1, 0, 0, 0)
_BLOCK = 1 << 12
# Excel writes what XML forbids as _x0007_, so text that looks like that has its underscore written so too.
_SPECIAL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


class _Undated(ZipFile):
    """So that the same ledger always gives the same bytes."""

    def open(self, name: str | ZipInfo, *rest: Any, **options: Any) -> IO[bytes]:
        if isinstance(name, ZipInfo):
            name.date_time = _NO_TIME
        return super().open(name, *rest, **options)


def workbook(documents: Iterable[str]) -> Iterator[bytes]:
    """Yields an empty piece for each row, so that its reader can give up before the end."""
    book, rows = Workbook(write_only=True), map(cells, documents)
    book.properties.creator = "debate-orchestrator"
    book.properties.created = book.properties.modified = datetime(*_NO_TIME)
    with tempfile.TemporaryFile() as spool:
        try:
            yield from _fill(book, "Positions", islice(rows, ROWS_PER_SHEET))
            for number, first in enumerate(rows, 2):
                yield from _fill(book, f"Positions {number}", chain([first], islice(rows, ROWS_PER_SHEET - 1)))
        finally:  # only saving removes the sheets' temporary files
            ExcelWriter(book, _Undated(spool, "w", ZIP_DEFLATED)).save()
        spool.seek(0)
        yield from iter(partial(spool.read, _BLOCK), b"")


def _fill(book: Workbook, title: str, rows: Iterable[list[object]]) -> Iterator[bytes]:
    sheet = book.create_sheet(title)
    sheet.freeze_panes = "A2"
    headings = [WriteOnlyCell(sheet, name) for name in COLUMNS]
    for number, heading in enumerate(headings, 1):
        heading.font = Font(name="Calibri", size=11, bold=True)
        sheet.column_dimensions[get_column_letter(number)].width = _WIDTHS.get(str(heading.value), 14)
    sheet.append(headings)
    written = 1
    for row in rows:
        sheet.append([_text(sheet, cell) if isinstance(cell, str) else cell for cell in row])
        written += 1
        yield b""
    sheet.auto_filter.ref = f"A1:{get_column_letter(len(COLUMNS))}{written}"


def _text(sheet: Any, text: str) -> Cell | str | None:
    text = _SPECIAL.sub(lambda found: f"_x{ord(found[0]):04X}_", text)
    if len(units := text.encode("utf-16-le")) > 2 * _LONGEST_CELL:
        text = units[: 2 * _LONGEST_CELL - 2].decode("utf-16-le", "ignore") + "…"
    if not text.startswith(("=", "+", "-", "@", "#")):
        return text or None
    cell = WriteOnlyCell(sheet, text)
    cell.data_type, cell.quotePrefix = "s", True  # the second keeps it text once it has been edited
    return cell
