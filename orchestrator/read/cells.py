"""A spreadsheet's typed cell, as the text that a clean CSV file would hold: what its owner sees in it."""

import calendar
import re
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import Any

from openpyxl.utils.datetime import from_excel

from orchestrator.read.number_formats import sections, shown_number, shown_text
from orchestrator.read.tables import Fault

_LONGEST_FORMAT = 255
# Built-in formats for dates and times in Chinese, Japanese, Korean and Thai. A file gives only their numbers.
_ASIAN_DATES = {*range(27, 37), *range(50, 59), *range(71, 82)}
_MAY_OMIT_THE_DAY = {27, 34, 36, 50, 52, 55, 57, 74}  # depending on the language of the program
_HIDDEN = Fault("its number format hides its value; give the cell another format")


def cell_text(cell: Any, epoch: datetime, decimal: str) -> str:
    value, number_format = cell.value, (cell.number_format or "General")[:_LONGEST_FORMAT]
    if cell.data_type == "e" and value != "#N/A":
        return Fault(f"the cell holds the error {value}")
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, str):  # `_x000D_` is how Excel stores a carriage return
        text = value.replace("_x000D_", "").strip()
        return text and shown_text(text, number_format)
    codes = sections(number_format)[0].codes
    if not isinstance(value, int | float):
        return _moment(value, codes)
    built_in = cell.style_array.numFmtId if number_format == "General" else None
    if built_in not in _ASIAN_DATES and not re.fullmatch(r"g*e+\W*年?|b+", codes):  # the year of an era
        # A spreadsheet keeps 15 digits; past them is the noise of binary fractions.
        number = Decimal(value if isinstance(value, int) else f"{value:.15g}")
        return shown_number(number, number_format, decimal) or _HIDDEN
    try:
        moment = from_excel(value, epoch)
    except (OverflowError, ValueError):
        return Fault(f"it is formatted as a date, which {value} cannot be")
    if built_in is None:
        return _moment(moment, codes)
    is_month = built_in in _MAY_OMIT_THE_DAY and isinstance(moment, date) and moment.day == 1 and value % 1 == 0
    return _moment(moment, "ym" if is_month else "ymd h:m:s")


def _moment(value: date | time | timedelta, codes: str) -> str:
    """No finer than it is shown: typed as `March 1920`, a date is stored as the first of the month."""
    if isinstance(value, timedelta):
        return _clock(value, codes)
    if isinstance(value, time):
        return _clock(datetime.combine(date.min, value) - datetime.min, codes)
    if not isinstance(value, datetime) or not re.search("[hs]", codes):
        return _date(value, codes)
    clock = _clock(value - datetime.combine(value, time()), codes)
    if not re.search("[ydeb]", codes):
        return clock
    return _date(value, codes) + ("" if clock == "00:00" else f" {clock}")


def _date(day: date, codes: str) -> str:
    text = day.isoformat()[:10]
    if re.search("[yeb]", codes):  # `e` and `b` are years too, of an era
        return text if "d" in codes else text[:7] if "m" in codes else text[:4]
    # Where no year was typed, a spreadsheet stores the current one.
    if "m" in codes:
        return (f"{day.day} " if "d" in codes else "") + calendar.month_name[day.month]
    return calendar.day_name[day.weekday()] if "ddd" in codes else str(day.day) if "d" in codes else text


def _clock(elapsed: timedelta, codes: str) -> str:
    places = len(found[1]) if (found := re.search(r"[.,](0+)", codes)) else 0
    total = Decimal(f"{abs(elapsed.total_seconds()):.{places}f}")
    minutes, seconds = divmod(total, 60)
    text = f"{'-' if elapsed.days < 0 else ''}{minutes // 60:02}:{minutes % 60:02}"
    hides_seconds = "m" in codes and "s" not in codes
    return text if hides_seconds or not seconds else f"{text}:{seconds:0{places + 3 if places else 2}f}"
