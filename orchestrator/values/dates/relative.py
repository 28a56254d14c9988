"""Dates that are counted from the day on which their source was written: `yesterday`, `two years ago`."""

import re
from calendar import monthrange
from collections.abc import Iterable
from datetime import date, timedelta

from orchestrator.text import fold
from orchestrator.values.clutter import ABOUT, LONGEST_VALUE
from orchestrator.values.dates.open_ranges import BOUND
from orchestrator.values.dates.reading import read_span
from orchestrator.values.dates.spans import MONTH, MONTH_NUMBERS, calendar_day
from orchestrator.values.numbers.words import in_figures
from orchestrator.values.style import Style

UNCOUNTED = (
    'a value such as "yesterday" cannot be read as a date, unless it says how long before or after, '
    "and its sources give one `date` to count from"
)

_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_PART_OF_DAY = r"(?:morning|afternoon|evening|night)"
_DAYS = {
    "day before yesterday": -2,
    "yesterday": -1,
    "today": 0,
    "tonight": 0,
    "tomorrow": 1,
    "day after tomorrow": 2,
}
_STEPS = {"last": -1, "this": 0, "next": 1, "ult": -1, "inst": 0, "prox": 1}
_UNIT = r"(?:day|week|fortnight|month|year|decade)"
_NAMED = rf"(?:{'|'.join(_WEEKDAYS)}|{MONTH})"
_RELATIVE = re.compile(
    rf"(?P<lead>(?:(?:{BOUND}|{ABOUT}) ?)?)(?:on |earlier |later |early |late )?(?:the )?(?:"
    rf"(?P<day>{'|'.join(_DAYS)})(?: {_PART_OF_DAY})?"
    rf"|(?P<step>last|this|next) (?P<stepped>week|month|year|{_PART_OF_DAY}|{_NAMED})"
    rf"|(?P<past>{_NAMED}) last"
    rf"|(?P<ahead>in )?(?P<count>\d{{1,4}}|an?) (?P<unit>{_UNIT})s?(?(ahead)(?:'s? time)?| ago)"
    r"|(?P<of_month>\d\d?)(?:st|nd|rd|th|d)? (?P<letter>inst|ult|prox)(?:ant|imo)?"
    r")\.?(?:,? at [\d:.]+ ?(?:[ap]\.?m\.?)?)?"
)
_CUE = re.compile(r"day|night|last|this|next|ago|in |inst|ult|prox", re.IGNORECASE)
# These name no day that can be worked out, but still mean another for every source.
_VAGUE = re.compile(r"(?:.* )?(?:ago|yesterday|tomorrow|recently|lately)\b.*|(?:last|this|next) \w+|(?:just )?now")
_LENGTHS = {"day": 1, "week": 7, "fortnight": 14}


def is_relative(text: str, *, declared: bool = True) -> bool:
    """Where no date is declared, `Yesterday` and `Last Night` may be titles."""
    if len(text) > LONGEST_VALUE:
        return False
    if declared:
        return bool(_VAGUE.fullmatch(fold(text)) or _find(text))
    return not text.istitle() and _find(text) is not None


def counted_from(text: str, source_dates: Iterable[str], style: Style) -> str | None:
    """A relative date as an absolute one. None unless the sources that have a date all make it the same."""
    found = _find(text)
    meant = {found and _absolute(found, written, style) for written in source_dates}
    return meant.pop() if len(meant) == 1 else None


def _find(text: str) -> re.Match[str] | None:
    return _RELATIVE.fullmatch(in_figures(fold(text))) if _CUE.search(text) else None


def _absolute(found: re.Match[str], written: str, style: Style) -> str | None:
    if not (span := read_span(written, style)) or span.is_open:
        return None
    try:
        first, last = _days(found, _as_date(span.first))[0], _days(found, _as_date(span.last))[1]
    except (ValueError, OverflowError):  # before AD 1, or a day that its month lacks
        return None
    is_about = re.fullmatch(ABOUT, found["lead"].strip())
    if is_about and (found["unit"] or found["stepped"]) not in ("year", "decade"):  # which would add whole years
        slack = last - first + timedelta(1)
        return f"{first - slack}/{last + slack}"
    if last.day == monthrange(last.year, last.month)[1] and first.day == 1:
        return f"{found['lead']}{first.isoformat()[:7]}/{last.isoformat()[:7]}"
    return f"{found['lead']}{first}/{last}"


def _as_date(day: int) -> date:
    year, month, day = calendar_day(day)
    return date(year, month, min(day, monthrange(year, month)[1]))


def _days(found: re.Match[str], today: date) -> tuple[date, date]:
    if found["day"]:
        return _around(today + timedelta(_DAYS[found["day"]]))
    if found["letter"]:
        return _around(_month(today, _STEPS[found["letter"]])[0].replace(day=int(found["of_month"])))
    if found["unit"]:
        count = (int(found["count"]) if found["count"].isdecimal() else 1) * (1 if found["ahead"] else -1)
        return _counted(today, count, found["unit"])
    return _stepped(today, _STEPS[found["step"] or "last"], found["stepped"] or found["past"])


def _counted(today: date, count: int, unit: str) -> tuple[date, date]:
    if unit in _LENGTHS:
        return _around(today + timedelta(count * _LENGTHS[unit]), 0 if unit == "day" else 3)
    if unit == "month":
        return _month(today, count)
    year, slack = (today.year + count, 0) if unit == "year" else (today.year + 10 * count, 5)
    return date(year - slack, 1, 1), date(year + slack, 12, 31)


def _stepped(today: date, step: int, unit: str) -> tuple[date, date]:
    if unit in ("month", "year"):
        return _counted(today, step, unit)
    if unit == "week":  # which begins on Sunday for some, and on Monday for others
        monday = today + timedelta(7 * step - today.weekday())
        return monday - timedelta(1), monday + timedelta(6)
    if unit in _WEEKDAYS:
        return _around(today + timedelta(_nearest(_WEEKDAYS.index(unit) - today.weekday(), step, 7)))
    if re.fullmatch(_PART_OF_DAY, unit):  # last night may run past midnight
        day = today + timedelta(step)
        return day, today if (step, unit) == (-1, "night") else day
    ahead = MONTH_NUMBERS[unit[:3]] - today.month
    return _month(today, _nearest(ahead, step, 12))


def _nearest(ahead: int, step: int, cycle: int) -> int:
    """How far it is to the last or next such weekday or month, or to that of this week or year."""
    return step * (step * ahead % cycle or cycle) if step else ahead


def _around(day: date, slack: int = 0) -> tuple[date, date]:
    return day - timedelta(slack), day + timedelta(slack)


def _month(today: date, ahead: int) -> tuple[date, date]:
    year, month = divmod(12 * today.year + today.month - 1 + ahead, 12)
    return date(year, month + 1, 1), date(year, month + 1, monthrange(year, month + 1)[1])
