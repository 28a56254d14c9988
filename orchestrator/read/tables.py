"""Claims in CSV, with commas, semicolons, tabs or bars between the cells."""

import csv
import io
from collections import Counter
from collections.abc import Iterator, Sequence

from orchestrator.errors import ClaimError
from orchestrator.read.intake import MAX_CLAIM_BYTES
from orchestrator.schema.claim import CLAIM_FIELDS
from orchestrator.text import clip, slug

_HEADER_WITHIN = 20  # lines, to allow for a title above it


def table_records(text: str) -> Iterator[tuple[int, object]]:
    csv.field_size_limit(max(csv.field_size_limit(), 2 * MAX_CLAIM_BYTES))
    lines = io.StringIO(text, newline="").readlines()
    for index, line in enumerate(lines[:_HEADER_WITHIN]):
        for delimiter in ",;\t|":
            cells = next(csv.reader([line[:100_000]], delimiter=delimiter, skipinitialspace=True), [])
            header = [slug(cell) if slug(cell) in CLAIM_FIELDS else cell.strip() for cell in cells]
            if "text" in header or {"subject", "predicate", "object"} <= set(header):
                if repeated := [name for name, times in Counter(header).items() if name and times > 1]:
                    raise ValueError(f'line {index + 1}: the column "{repeated[0]}" appears twice')
                return _rows(lines, index + 1, header, delimiter)
    first = next(line for line in lines if line.strip()).strip()
    raise ValueError(
        "no header with a column named text, or columns named subject, predicate and object; "
        f"the first line is: {clip(first, 100)}"
    )


def _rows(lines: Sequence[str], start: int, header: list[str], delimiter: str) -> Iterator[tuple[int, object]]:
    names = [name or f"column {number}" for number, name in enumerate(header, 1)]
    header_line = lines[start - 1].strip()  # files that were pasted together repeat it
    while start < len(lines):
        rest = (lines[index] for index in range(start, len(lines)))
        reader = csv.reader(rest, delimiter=delimiter, skipinitialspace=True, strict=True)
        done = 0
        try:
            for cells in reader:
                if any(cell.strip() for cell in cells) and lines[start + done].strip() != header_line:
                    yield start + done + 1, _fields(names, cells)
                done = reader.line_num
            return
        except csv.Error as error:
            too_long = "field limit" in str(error) and reader.line_num == done + 1
            cause = (
                f"a cell is over {MAX_CLAIM_BYTES:,} bytes"
                if too_long
                else "a quotation mark is not closed where its cell ends"
            )
            yield start + done + 1, ClaimError(cause)
            # An open quotation swallows the lines after it, so go back for them.
            start += done + 1


def _fields(names: list[str], cells: list[str]) -> dict[str, str] | ClaimError:
    if any(cell.strip() for cell in cells[len(names) :]):
        return ClaimError(
            f"{len(cells)} cells under {len(names)} columns; put quotation marks around a cell that holds the separator"
        )
    return {name: cell.strip() for name, cell in zip(names, cells, strict=False)}
