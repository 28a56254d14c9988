"""Dates in the codes of databases and catalogues: Wikidata's timestamps, EDTF, and cataloguers' marks."""

import re

from orchestrator.schema.reading import Calendar, Span
from orchestrator.values.dates.spans import ALL_TIME, LAST_YEAR, days_of, widened, years

_TIMESTAMP = re.compile(r"([+-]?)(\d{4,16})-(\d\d)-(\d\d)(t00:00:00z)?(?:/(\d\d?))?(/j)?")
_YEAR_PRECISION = 9  # as Wikidata numbers them: 7 is a century, and 11 a day

_PART = r"[?~%]?({})[?~%]?"
_EDTF = re.compile(
    _PART.format(r"-?\d[\dxu]{3}") + "(?:-{0}(?:-{0})?)?".format(_PART.format(r"[\dxu]{2}")),
)
_LONG_YEAR = re.compile(r"(?:y(-?\d{1,9})(?:e(\d))?|(\d{4})(?=s\d))(?:s([1-9]))?")
_DASHED_YEAR = re.compile(r"(1\d|20)(\d-|--|\?\?|\d_|__)(\??)")  # 164-, 16--?
_SET = re.compile(r"\[(.*(?:,|\.\.).*)\]|\{(.+)\}")
_DOUBT = re.compile("[?~%]")
_UNKNOWN_DIGIT = re.compile("[xu]")

# The first and last month, where 13 is the next January. A season has the months in which it begins and ends, and
# the winter of a year may be the one that opens it or the one that closes it.
SEASONS = {"spring": (3, 6), "summer": (6, 9), "autumn": (9, 12), "fall": (9, 12), "winter": (0, 15)}
_NORTH = [SEASONS[name] for name in ("spring", "summer", "autumn", "winter")]
_SHARES = [(first, first + length - 1) for length in (3, 4, 6) for first in range(1, 13, length)]
_DIVISIONS = dict(enumerate([*_NORTH, *_NORTH, *_NORTH[2:], *_NORTH[:2], *_SHARES], 21))


def months_of(year: int, first: int, last: int) -> Span:
    start, end = (days_of(year + (month - 1) // 12, (month - 1) % 12 + 1) for month in (first, last))
    assert start
    assert end
    return Span(start.first, end.last)


def read_timestamp(folded: str) -> tuple[Span, Calendar | None] | None:
    """A timestamp that gives its precision by zeros, or by a number after a stroke."""
    found = _TIMESTAMP.fullmatch(folded)
    if (
        not found
        or not (found[1] or found[5])
        or (year := int(found[1] + found[2])) not in range(-LAST_YEAR, LAST_YEAR)
    ):
        return None
    month, day = int(found[3]), int(found[4])
    # Wikidata's own format has no year zero, and ISO 8601, which its query service writes, has.
    is_wikidata = not day or found[6] or found[2].startswith("00000")
    if is_wikidata and year == 0:
        return None
    calendar: Calendar | None = "julian" if found[7] else None
    if year < 0 and found[5] and not is_wikidata:
        calendar = "year_zero_in_doubt"
    precision = int(found[6] or (11 if day else 10 if month else _YEAR_PRECISION))
    if precision < _YEAR_PRECISION:
        length = 10 ** (_YEAR_PRECISION - precision)
        first = abs(year) // 10 * 10 if length == 10 else (abs(year) - 1) // length * length + 1
        last = first + length - 1
        span: Span | None = years(1 - last, 1 - first) if year < 0 else years(first, last)
    else:
        year += bool(is_wikidata and year < 0)
        span = days_of(year, month if precision > 9 else None, day if precision > 10 else None)
    return (span, calendar) if span else None


def read_code(folded: str, approximate_years: int) -> Span | None:
    """An EDTF date, interval or set. A set is read as the range from its first date to its last."""
    if found := _SET.fullmatch(folded):
        members = [_interval(member.strip(), "..", approximate_years) for member in (found[1] or found[2]).split(",")]
        spans = [span for span in members if span]
        is_read = len(spans) == len(members)
        return Span(min(span.first for span in spans), max(span.last for span in spans)) if is_read else None
    if found := _DASHED_YEAR.fullmatch(folded):
        folded = found[1] + re.sub(r"\D", "x", found[2]) + found[3]
    return _interval(folded, "/" if "/" in folded else "..", approximate_years)


def _interval(text: str, joint: str, approximate_years: int) -> Span | None:
    if joint not in text:
        return _date(text, approximate_years)
    ends = text.split(joint, 1)
    start, end = (ALL_TIME if end in ("", "..") else _date(end, approximate_years) for end in ends)
    if not start or not end or start.first > end.last or start == end == ALL_TIME:
        return None
    return Span(start.first, end.last)


def _date(text: str, approximate_years: int) -> Span | None:
    if found := _LONG_YEAR.fullmatch(text):
        year = int(found[1] or found[3]) * 10 ** int(found[2] or 0)
        unsure = 10 ** max(0, len(str(abs(year))) - int(found[4])) if found[4] else 1
        least = abs(year) // unsure * unsure
        ends = sorted(end if year > 0 else -end for end in (least, least + unsure - 1))
        return years(*ends) if least + unsure < LAST_YEAR else None
    if not (found := _EDTF.fullmatch(text)):
        return None
    span = _widest(found[1], found[2], found[3])
    return widened(span, approximate_years) if span and _DOUBT.search(text) else span


def _widest(year: str, month: str | None, day: str | None) -> Span | None:
    """From the first day that unknown digits allow to the last."""
    first, last = sorted(int(_UNKNOWN_DIGIT.sub(digit, year)) for digit in "09")
    if month and month.isdecimal() and not day and (division := _DIVISIONS.get(int(month))):
        return Span(months_of(first, *division).first, months_of(last, *division).last)
    months, days = _fitting(month, 12), _fitting(day, 31)
    starts = (days_of(first, m, d) for m in months for d in days)
    ends = (days_of(last, m, d) for m in reversed(months) for d in reversed(days))
    start, end = next(filter(None, starts), None), next(filter(None, ends), None)
    return Span(start.first, end.last) if start and end else None


def _fitting(digits: str | None, most: int) -> list[int | None]:
    if digits in (None, "xx", "uu"):
        return [None]
    pattern = re.compile(_UNKNOWN_DIGIT.sub(".", digits or ""))
    return [number for number in range(1, most + 1) if pattern.fullmatch(f"{number:02}")]
