"""A row of a file, and where it stands."""

from array import array
from bisect import bisect_right
from collections.abc import Iterable
from operator import itemgetter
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


class Places:
    """Those of all the rows of a run, by number. It keeps little more than the line of each."""

    def __init__(self, places: Iterable[Place] = ()) -> None:
        self._lines = array("q")
        self._starts: list[tuple[int, Place]] = []  # the first row of each file or sheet
        for place in places:
            self.append(place)

    def append(self, place: Place) -> None:
        first = self._starts[-1][1] if self._starts else None
        if not first or first.file != place.file or first.sheet != place.sheet:
            self._starts.append((len(self._lines), place))
        self._lines.append(place.line)

    def __len__(self) -> int:
        return len(self._lines)

    def __getitem__(self, row: int) -> Place:
        _, first = self._starts[bisect_right(self._starts, row, key=itemgetter(0)) - 1]
        return first._replace(line=self._lines[row])


class Fields(dict[str, Any]):
    """A claim's fields under their own names, which `[columns]` has no say in."""


class Row(NamedTuple):
    place: Place
    content: object  # the fields, or the ClaimError that says why there are none
