"""A row of a file, and where it stands."""

from typing import Any, NamedTuple

NO_SHEET = ""  # of a file that has rows, but neither lines nor sheets


class Place(NamedTuple):
    file: str
    line: int
    sheet: str | None = None

    def __str__(self) -> str:
        if self.sheet is None:
            return f"{self.file}, line {self.line}"
        return f'{self.file}, sheet "{self.sheet}", row {self.line}' if self.sheet else f"{self.file}, row {self.line}"


class Fields(dict[str, Any]):
    """A claim's fields under their own names, which `[columns]` has no say in."""


class Row(NamedTuple):
    place: Place
    content: object  # the fields, or the ClaimError that says why there are none
