"""Dates as spans of days, in any of the usual spellings.

Years are astronomical (44 BCE is -43), which `datetime` cannot hold. Every month is given 31 day numbers:
dates are only ordered and compared, so no calendar has to be chosen.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from orchestrator.schema.reading import OPEN_END, Span
from orchestrator.text import fold

MONTHS = (
    "January", "February", "March", "April", "May", "June",
    "July", "August", "September", "October", "November", "December",
)  # fmt: skip
_MONTH_DAYS = 31
_YEAR_DAYS = 12 * _MONTH_DAYS
_LONGEST_DATE = 120
ALL_TIME = Span(-OPEN_END, OPEN_END)
LAST_YEAR = OPEN_END // _YEAR_DAYS - 1000
MONTH_NUMBERS = {
    spelling: number for number, name in enumerate(MONTHS, 1) for spelling in (name.lower(), name[:3].lower())
} | {"sept": 9}

MONTH = rf"(?:{'|'.join(sorted(MONTH_NUMBERS, key=len, reverse=True))})\.?"
ERA = r"(?:b\.? ?c\.?(?: ?e\.?)?|a\.? ?d\.?|c\.? ?e\.?)"
_ABOUT = r"(?:circa|ca?\.?|about|around|approx(?:\.|imately)?|~)"
_ORDINAL = r"(?:st|nd|rd|th)"
_DAY = rf"\d{{1,2}}{_ORDINAL}?"

_ISO = re.compile(r"([+-]?\d{4})(?:-(\d\d)(?:-(\d\d)(?:[t ]00:00(?::00(?:\.0+)?)?(?:z|\+00:00)?)?)?)?")
_YEAR_FIRST = re.compile(r"(\d{4})[/.](\d\d?)[/.](\d\d?)")
_YEAR_LAST = re.compile(r"(\d\d?)([/.-])(\d\d?)\2(\d{4})")
_CENTURY = re.compile(rf"(?:the )?([1-9]\d?){_ORDINAL} (?:century|cent\.|c\.)(?: ({ERA}))?")
_DECADE = re.compile(rf"(?:the )?([1-9]\d{{0,2}}0)'?s(?: ({ERA}))?")
_WRITTEN = re.compile(
    rf"(?:(?:(?:the )?(?P<day>{_DAY})\.?[ -](?:of )?)?(?P<month>{MONTH})"
    rf"(?: (?P<day_after>{_DAY}))?,?[ -])?"
    rf"(?:(?P<era_before>{ERA}) ?)?(?P<year>\d{{1,4}})(?: ?(?P<era>{ERA}))?"
)
_RANGE_JOINT = re.compile(r" ?(?:-|/|\.\.) ?| (?:to|and|or|until) ")
_DAYS_OF_A_MONTH = re.compile(rf"({MONTH}) ({_DAY}) ?- ?({_DAY}),? (.+)")

_DAY_AND_MONTH = rf"(?:(?:{_DAY} (?:of )?)?{MONTH}(?: {_DAY} ?,?(?= ))?,? )"
_IN_PROSE = re.compile(
    rf"(?<![\w.,-])(?:(?:circa|ca?\.|around) ?)?(?:"
    rf"-?\d{{4}}-\d\d-\d\d"
    rf"|[1-9]\d?{_ORDINAL} century(?: {ERA})?"
    rf"|(?:between \d{{1,4}} and |\d{{1,4}}(?: ?- ?| to )|{_DAY_AND_MONTH})?\d{{1,4}} ?{ERA}"
    rf"|{_DAY_AND_MONTH}?a\.?d\.? ?\d{{1,4}}"
    rf"|{_DAY_AND_MONTH}\d{{2,4}}"
    rf"|(?:(?<=\bin )|(?<=around )|(?<=circa )|(?<=\bc\. ))(?:\d{{4}}|\d{{2,3}}(?! ?[a-z%]))"
    rf")(?!\w|[.,]\d)"
)


class _Day(NamedTuple):
    """A date as far as it is given."""

    year: int
    month: int | None = None
    day: int | None = None

    def span(self) -> Span | None:
        if self.month is None:
            return years(self.year, self.year)
        if not 1 <= self.month <= 12:
            return None
        first = self.year * _YEAR_DAYS + (self.month - 1) * _MONTH_DAYS
        if self.day is None:
            return Span(first, first + _MONTH_DAYS - 1)
        # Leap years were irregular until AD 8.
        february = 29 if self.year % 4 == 0 or self.year < 8 else 28
        longest = {2: february, 4: 30, 6: 30, 9: 30, 11: 30}.get(self.month, 31)
        return Span(first + self.day - 1, first + self.day - 1) if 1 <= self.day <= longest else None


def years(first: int, last: int) -> Span:
    return Span(first * _YEAR_DAYS, (last + 1) * _YEAR_DAYS - 1)


def days_of(year: int, month: int | None = None, day: int | None = None) -> Span | None:
    """None if there is no such month or day."""
    return _Day(year, month, day).span()


def widened(span: Span, approximate_years: int) -> Span:
    return years(year_of(span.first) - approximate_years, year_of(span.last) + approximate_years)


def next_day(day: int) -> int:
    """It passes over the numbers that a short month leaves unused."""
    return next(later for later in range(day + 1, day + 5) if days_of(*calendar_day(later)))


def year_of(day: int) -> int:
    return day // _YEAR_DAYS


def calendar_day(day: int) -> tuple[int, int, int]:
    """The year, month and day of the month."""
    year, day_of_year = divmod(day, _YEAR_DAYS)
    return year, day_of_year // _MONTH_DAYS + 1, day_of_year % _MONTH_DAYS + 1


def year_name(year: int) -> str:
    return f"{1 - year} BCE" if year < 1 else f"{year} CE" if year < 1000 else str(year)


def describe(span: Span) -> str:
    """A span in plain words, such as `16 January 27 BCE`."""
    if span.is_open:
        is_before = span.first == ALL_TIME.first
        year, month, day = calendar_day(next_day(span.last) if is_before else span.first)
        edge = days_of(year, None if (month, day) == (1, 1) else month, None if day == 1 else day)
        return f"{'before' if is_before else 'not before'} {describe(edge or span.known)}"
    year, month, day = calendar_day(span.first)
    if span.first == span.last:
        return f"{day} {MONTHS[month - 1]} {year_name(year)}"
    if day == 1 and span.last - span.first == _MONTH_DAYS - 1:
        return f"{MONTHS[month - 1]} {year_name(year)}"
    if year == year_of(span.last):
        return year_name(year)
    return f"{year_name(year)} to {year_name(year_of(span.last))}"


@lru_cache(maxsize=16384)
def parse_date(text: str, approximate_years: int) -> Span | None:
    """The days that a date may mean; None if it is no date, or could be two."""
    if len(text) > _LONGEST_DATE:
        return None
    text = re.sub(r"^(?:in|on|from|between) ", "", fold(text))
    exact = re.sub(rf"(?:^|(?<=-)|(?<=- )|(?<=to )){_ABOUT} ?(?=[\d-]|{MONTH}|a\.?d)| ?\(\?\)| ?\?", "", text).strip()
    span = _single(exact.removesuffix(".0")) or _range(exact)
    if span is None or exact == text:
        return span
    return widened(span, approximate_years)


def dates_in(folded: str, approximate_years: int) -> Iterator[tuple[re.Match[str], Span]]:
    """Each date in a piece of folded prose, with its place."""
    for found in _IN_PROSE.finditer(folded):
        if span := parse_date(found[0].replace(" ,", ","), approximate_years):
            yield found, span


def _is_bce(era: str | None) -> bool:
    return era is not None and era.startswith("b")


def _single(text: str) -> Span | None:
    if found := _ISO.fullmatch(text) or _YEAR_FIRST.fullmatch(text):
        year, month, day = found.groups()
        return _Day(int(year), int(month) if month else None, int(day) if day else None).span()
    if found := _YEAR_LAST.fullmatch(text):
        one, other, year = int(found[1]), int(found[3]), int(found[4])
        readings = {_Day(year, one, other).span(), _Day(year, other, one).span()} - {None}
        return readings.pop() if len(readings) == 1 else None
    if found := _CENTURY.fullmatch(text):
        last = int(found[1]) * 100
        return years(1 - last, 100 - last) if _is_bce(found[2]) else years(last - 99, last)
    if found := _DECADE.fullmatch(text):
        first = int(found[1])
        return years(-8 - first, 1 - first) if _is_bce(found[2]) else years(first, first + 9)
    if found := _WRITTEN.fullmatch(text):
        return _written(found)
    return None


def _written(found: re.Match[str]) -> Span | None:
    year, era = int(found["year"]), found["era"] or found["era_before"]
    day = found["day"] or found["day_after"]
    if year == 0 or (found["day"] and found["day_after"]) or (found["era"] and found["era_before"]):
        return None
    # "March 15" is more often a day than a year, and "15-Mar-44" has lost its century.
    if found["month"] and not era and ((not day and year <= 31) or ("-" in found[0] and year < 100)):
        return None
    month = MONTH_NUMBERS[found["month"].rstrip(".")] if found["month"] else None
    return _Day(1 - year if _is_bce(era) else year, month, int(day.rstrip("stndrh")) if day else None).span()


def _range(text: str) -> Span | None:
    if found := _DAYS_OF_A_MONTH.fullmatch(text):
        text = found.expand(r"\2-\3 \1 \4")
    for joint in _RANGE_JOINT.finditer(text):
        start, end = text[: joint.start()], text[joint.end() :]
        end = _with_leading_digits(start, end)
        first, last = _single(_complete(start, end)), _single(end)
        if first and last and first.first <= last.last:
            # "44 or 43 BCE" is a range, but "100 or 44 BCE" is two dates.
            return None if "or" in joint[0] and last.first > first.last + 1 else Span(first.first, last.last)
    return None


def _with_leading_digits(start: str, end: str) -> str:
    """Spell out the end of `1914-18`, `AD 161-80` and `44/3 BCE`."""
    opening, closing = re.fullmatch(rf"(?:{ERA} ?)?(\d+)", start), re.fullmatch(rf"(\d+)( ?{ERA})?", end)
    if not opening or not closing or len(closing[1]) >= len(opening[1]) or "b" in start:
        return end
    whole = opening[1][: -len(closing[1])] + closing[1]
    if "b" not in end:
        return whole + (closing[2] or "")
    # Years BCE count down, so "100-1 BCE" is as written. Only the very next year is ever shortened.
    following = str(int(opening[1]) - 1)
    return following + closing[2] if following.endswith(closing[1]) else end


def _complete(start: str, end: str) -> str:
    """Give a range's start what only its end spells out: `57-55 BCE`, `15-17 March 44 BCE`."""
    found = _WRITTEN.fullmatch(end)
    if found is None:
        return start
    year = f"{found['year']} {found['era'] or found['era_before'] or ''}".strip()
    if found["day"] and re.fullmatch(_DAY, start):
        return f"{start} {found['month']} {year}"
    if found["month"] and re.fullmatch(rf"(?:{_DAY} )?{MONTH}", start):
        return f"{start} {year}"
    has_era = re.search(rf"(?<![a-z]){ERA}(?![a-z])", start)
    return f"{start} bce" if _is_bce(found["era"]) and not has_era else start
