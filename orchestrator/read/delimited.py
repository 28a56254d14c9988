"""Splits CSV and TSV into cells."""

import csv
import io
import re
from collections.abc import Iterator, Sequence

from orchestrator.errors import ClaimError
from orchestrator.read.limits import MAX_CLAIM_BYTES
from orchestrator.read.tables import Line

# The first splits nothing: in a table of one column, a comma is part of the text.
_DELIMITERS = "\x1f,;\t|"
_DECLARED = re.compile(r'"?sep=([^\w"\r\n ])', re.IGNORECASE)
_REREADINGS = 20


def splittings(text: str) -> dict[str, Iterator[Line]]:
    """The rows of the text, once for each separator that it may use."""
    csv.field_size_limit(max(csv.field_size_limit(), 2 * MAX_CLAIM_BYTES))
    packed = io.BytesIO(text.encode(errors="surrogatepass"))  # a StringIO would take four bytes for each character
    lines = io.TextIOWrapper(packed, "utf-8", "surrogatepass", newline="").readlines()
    declared = _DECLARED.match(text)
    return {
        delimiter: (line for line in _rows(lines, delimiter) if not _is_empty(line[1]))
        for delimiter in (declared[1] if declared else _DELIMITERS)
    }


def _is_empty(cells: list[str] | ClaimError) -> bool:
    return isinstance(cells, list) and not "".join(cells).strip(",;")


def _rows(lines: Sequence[str], delimiter: str) -> Iterator[Line]:
    start, spare = 0, _REREADINGS * len(lines)
    while start < len(lines):
        # An open quotation swallows the lines after it, so they are read again, but not without end.
        end = len(lines) if spare > 0 else start + 1
        rest = map(lines.__getitem__, range(start, end))
        reader = csv.reader(rest, delimiter=delimiter, skipinitialspace=True, strict=True)
        done = 0
        try:
            for cells in reader:
                yield start + done + 1, list(map(_text if '="' in "".join(cells) else str.strip, cells))
                done = reader.line_num
        except csv.Error:
            yield start + done + 1, _loosely(lines[start + done], delimiter)
            spare -= reader.line_num - done
            done += 1
        start += done


def _loosely(line: str, delimiter: str) -> list[str] | ClaimError:
    """A line that breaks the rules of quoting, where what it means is still plain."""
    if len(line) > 2 * MAX_CLAIM_BYTES:
        return ClaimError(f"a cell is over {MAX_CLAIM_BYTES:,} bytes")
    cells = line.split(delimiter)
    if all(cell.count('"') % 2 == 0 for cell in cells):  # no quotation spans a separator
        return [_text(_unquoted(cell.strip())) for cell in cells]
    padless = re.sub(rf'(?<=") +(?={re.escape(delimiter)}|$)', "", line.rstrip("\r\n"))
    try:
        return list(map(_text, next(csv.reader([padless], delimiter=delimiter, skipinitialspace=True, strict=True))))
    except csv.Error:
        return ClaimError("a quotation mark is not closed where its cell ends")


def _unquoted(cell: str) -> str:
    is_quoted = cell.startswith('"') and cell.endswith('"') and '"' not in cell[1:-1].replace('""', "")
    return cell[1:-1].replace('""', '"') if is_quoted else cell


def _text(cell: str) -> str:
    cell = cell.strip()
    # ="0123" is how a CSV file keeps a spreadsheet from taking text for a number.
    return cell[2:-1] if cell.startswith('="') and cell.endswith('"') and cell.count('"') == 2 else cell
