"""What the values of a file show of how it writes dates and decimals."""

import re
from collections import Counter
from typing import Literal

Setting = Literal["dates", "decimal"]

OPEN = "open"  # a value that could be read either way

_LONGEST = 60
_DATE = re.compile(r"(?<![\d./-])(\d\d?)([/.-]) ?(\d\d?)\2 ?\d{4}(?!\d)")
_FIGURE = re.compile(r"\D*+(\d+(?:[ \xa0\u202f']\d{3})*(?:[.,]\d+)+)(?![.,:/-]?\d)\D*")


class FormatEvidence:
    """For one setting, how many values speak for each choice or leave it open, with the first of each."""

    def __init__(self, setting: Setting) -> None:
        self.setting = setting
        self.counts: Counter[str] = Counter()
        self.examples: dict[str, str] = {}

    def add(self, value: object) -> None:
        read = _date_order if self.setting == "dates" else _decimal_mark
        if isinstance(value, str) and len(value) <= _LONGEST and (choice := read(value)):
            self.counts[choice] += 1
            self.examples.setdefault(choice, value)

    @property
    def choice(self) -> str | None:
        """The one choice that values speak for, if none speaks for the other."""
        choices = self.counts.keys() - {OPEN}
        return choices.pop() if len(choices) == 1 else None


def _date_order(text: str) -> str | None:
    if not (found := _DATE.search(text)):
        return None
    first, second = int(found[1]), int(found[3])
    if first == second or not 1 <= min(first, second) <= 12 or max(first, second) > 31:
        return None
    return "day-first" if first > 12 else "month-first" if second > 12 else OPEN


def _decimal_mark(text: str) -> str | None:
    if not (found := _FIGURE.fullmatch(text)):
        return None
    first, *middle, last = re.split("[.,]", found[1])
    marks = re.findall("[.,]", found[1])
    if any(len(group) != 3 for group in middle):
        return None  # a date, a version or a list
    if middle and marks[-1] == marks[0]:  # only the mark between thousands is ever repeated
        return {",": ".", ".": ","}[marks[0]] if len(last) == 3 else None
    could_be_thousands = not middle and len(last) == 3 and len(first) <= 3 and first[0] != "0"
    return OPEN if could_be_thousands else str(marks[-1])
