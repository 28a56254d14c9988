"""Finds the numbers in a piece of prose."""

import re
from collections.abc import Iterator

from orchestrator.schema.reading import Reading
from orchestrator.values.numbers.measures import CURRENCY, read_measure
from orchestrator.values.numbers.reading import figure_reading
from orchestrator.values.style import Style

# A space groups digits only where two numbers side by side are unlikely: "5 000", but not "on May 5 300 men left".
_FIGURE = re.compile(
    rf"(?<![\w.])(?<!\d[,:])(?<![A-Za-z]-)(?:(?<![^\s(])-)?(?:(?:{CURRENCY}) ?)?"
    r"(?:\d{1,3}(?:(?: \d{3}){2,10}| 000)(?!\d)|\.?\d++(?:[.,]\d+)*+)(?!:\d)"
)
_PIECE = re.compile(r" ?(?:[^\W\d_]+(?:\^?[23]\b)?|\d+(?:\.\d+)?|[%°'\"′/$€£^])")
_MOST_PIECES = 7
# Units in a table's cell, but in prose more often words, initials, decades, closing quotes or what is counted.
_NO_UNIT = re.compile(
    r"[\d.,]+(?: (?i:in|st|bars?|bits?|stones?|moles?|mill|second|try|rub|au)"
    r"| ?[A-JNbdsy]|['\"]s?)(?!\w).*|.*[a-z] \d+"
)
_SURELY_A_UNIT = re.compile(r"\d' ?\d+\"|\d+ st \d+ lbs?|[\d.]+B")


def quantities_in(text: str, style: Style) -> Iterator[tuple[tuple[int, int], Reading]]:
    """Each number in tidy prose, with its place. That takes in its currency, scale word and unit, but no other noun."""
    reached = 0
    for found in _FIGURE.finditer(text):
        if found.start() < reached:
            continue
        for end in reversed(_possible_ends(text, found.end())):
            written = text[found.start() : end]
            if _NO_UNIT.fullmatch(written) and not _SURELY_A_UNIT.fullmatch(written):
                continue
            if measure := read_measure(written, style.formats.decimal, nouns=False):
                if measure.unit.name == "people":  # it shows that `5m` is no length, but is not part of the number
                    written = re.sub(r" ?[A-Za-z]{6,}$", "", written)
                yield (found.start(), found.start() + len(written)), figure_reading(measure)
                reached = end
                break


def _possible_ends(text: str, start: int) -> list[int]:
    ends = [start]
    while len(ends) <= _MOST_PIECES and (piece := _PIECE.match(text, ends[-1])):
        ends.append(piece.end())
    return [end for end in ends if not text[end : end + 1].isalnum()]
