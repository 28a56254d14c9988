"""A spreadsheet's typed cell, as the text that a clean CSV file would hold."""

import re
from datetime import date, datetime, time, timedelta
from decimal import Decimal

_LITERAL = re.compile(r'"[^"]*"|\\.|\[[^]]*\]|[_*].')
_UNIT = re.compile(r'[#0,.]+((?:"[^"]*"|\\.| )+)')
_LONGEST_FORMAT = 255


def cell_text(value: object, number_format: str, decimal: str) -> str:
    number_format = number_format[:_LONGEST_FORMAT]
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int | float):
        return _number(value, number_format, decimal)
    if isinstance(value, datetime) and value.time() != time():
        return f"{value.date()} {_clock(value.time())}"
    if isinstance(value, date):
        return _date(value, _LITERAL.sub("", number_format).lower())
    if isinstance(value, time):
        return _clock(value)
    if isinstance(value, timedelta):
        minutes, seconds = divmod(round(value.total_seconds()), 60)
        return f"{minutes // 60:02}:{minutes % 60:02}" + (f":{seconds:02}" if seconds else "")
    return str(value).replace("_x000D_", "").strip()  # how Excel stores a carriage return


def _number(value: float, number_format: str, decimal: str) -> str:
    # A spreadsheet keeps 15 digits; past them is the noise of binary fractions.
    number = Decimal(value if isinstance(value, int) else f"{value:.15g}")
    if "%" in _LITERAL.sub("", number_format):
        return f"{number.scaleb(2):f}%".replace(".", decimal)
    digits = f"{number:f}".replace(".", decimal)
    if not number_format.strip("0"):
        return digits.zfill(len(number_format))
    unit = _UNIT.fullmatch(number_format)
    return digits + re.sub(r'["\\]', "", unit[1]).rstrip() if unit else digits


def _date(day: date, shown: str) -> str:
    """No finer than it is shown: typed as `March 1920`, a date is stored as the first of the month."""
    text = day.isoformat()[:10]
    if "d" in shown or "y" not in shown:
        return text
    return text[:7] if "m" in shown else text[:4]


def _clock(moment: time) -> str:
    return moment.isoformat("seconds" if moment.second else "minutes")
