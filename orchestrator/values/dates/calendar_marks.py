"""The marks by which a date names its calendar, or gives its year in two ways."""

import re
from contextlib import suppress
from datetime import date, timedelta

from pyluach.dates import HebrewDate

from orchestrator.schema.reading import Calendar
from orchestrator.values.dates.spans import MONTHS

_JULIAN = r"(?:o\. ?s\.?|os|old[ -]style|julian|a\. ?st\.|ст\. ?ст\.|по старому стилю)"
_GREGORIAN = r"(?:n\. ?s\.?|ns|new[ -]style|gregorian|n\. ?st\.|н\. ?ст\.|по новому стилю)"
_NAME = rf"(?:(?:in |by )?the )?(?:(?P<julian>{_JULIAN})|{_GREGORIAN})(?: calendar| date)?"
_ESCAPE = re.compile(r"@#d([a-z ]+)@ ?")  # as GEDCOM 5 names a calendar; GEDCOM 7 has the bare name
_MARK = re.compile(rf",? ?[(\[]{_NAME}[)\]]")
_BARE_MARK = re.compile(rf",? ?(?<![\w.]){_NAME}(?=$|,|:? [\d(\[/-]| (?:and|to) |/|(?<=ian) [a-z]{{3}} \d):?")
_REMARK = re.compile(r" ?[(\[]([^()\[\]]*\d[^()\[\]]*)[)\]]")
_NAMED = re.compile(rf"(?<![\w.]){_NAME}(?!\w)")

_LAST_DUAL_YEAR = 1752
_DUAL_YEAR = re.compile(
    r"\b((?:jan|feb|mar)[a-z]*\.?(?: \d\d?(?:st|nd|rd|th)?)?,? )(\d{3,4}) ?/ ?(\d{1,4})(?![\d/])(?! ?b)"
)

_HEBREW_MONTHS = ["nsn", "iyr", "svn", "tmz", "aav", "ell", "tsh", "csh", "ksl", "tvt", "shv", "adr", "ads"]
_FRENCH_MONTHS = [
    "vend",
    "brum",
    "frim",
    "nivo",
    "pluv",
    "vent",
    "germ",
    "flor",
    "prai",
    "mess",
    "ther",
    "fruc",
    "comp",
]
_OTHER_CALENDAR = re.compile(r"\b(hebrew|french[ _]r) (?:(?:(\d\d?) )?([a-z]{3,4}) )?(\d{1,4})\b")
_LAST_FRENCH_YEAR = 14


def take_calendar(folded: str) -> tuple[str, Calendar | None]:
    """The text without its marks, and the calendar of the date that is left."""
    text = _DUAL_YEAR.sub(_later_year, _OTHER_CALENDAR.sub(_in_gregorian, _ESCAPE.sub(r"\1 ", folded)))
    if not _NAMED.search(text):
        return text, None
    is_julian = set()
    for remark in _REMARK.finditer(text):
        if remark[0] == text:
            return take_calendar(remark[1])
        if named := _NAMED.search(remark[1]):  # 7 November [O.S. 26 October] 1887
            is_julian.add(not named["julian"])
            text = text.replace(remark[0], "")
    for mark in (_MARK, _BARE_MARK):
        is_julian |= {bool(found["julian"]) for found in mark.finditer(text)}
        text = mark.sub("", text)
    return text.strip(), "julian" if is_julian == {True} else "gregorian" if is_julian else None


def _later_year(found: re.Match[str]) -> str:
    """Until 25 March, some still wrote the number of the year before."""
    later = int(found[2]) + 1
    return f"{found[1]}{later}" if later <= _LAST_DUAL_YEAR and str(later).endswith(found[3]) else found[0]


def _in_gregorian(found: re.Match[str]) -> str:
    day, month, year = found[2], found[3], int(found[4])
    with suppress(ValueError, OverflowError):
        first, last = (_hebrew if found[1] == "hebrew" else _french)(year, month)
        if day:
            if not 1 <= int(day) <= (last - first).days + 1:
                return found[0]
            first = last = first + timedelta(int(day) - 1)
        return " to ".join(f"{end.day} {MONTHS[end.month - 1].lower()} {end.year}" for end in sorted({first, last}))
    return found[0]


def _hebrew(year: int, month: str | None) -> tuple[date, date]:
    if month is None:
        return HebrewDate(year, 7, 1).to_pydate(), HebrewDate(year, 6, 29).to_pydate()
    first = HebrewDate(year, _HEBREW_MONTHS.index(month) + 1, 1)
    return first.to_pydate(), first.add(months=1).to_pydate() - timedelta(1)


def _french(year: int, month: str | None) -> tuple[date, date]:
    if not 1 <= year <= _LAST_FRENCH_YEAR:
        raise ValueError(year)
    start, following = (date(1792, 9, 22) + timedelta(365 * (number - 1) + number // 4) for number in (year, year + 1))
    first = start + timedelta(30 * _FRENCH_MONTHS.index(month)) if month else start
    return first, (min(first + timedelta(30), following) if month else following) - timedelta(1)
