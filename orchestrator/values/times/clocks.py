"""Finds a time of day in folded text, and compares two."""

import re
from collections.abc import Iterator

from orchestrator.schema.reading import Clock
from orchestrator.values.dates.spans import MONTH
from orchestrator.values.times.zones import ZONE, read_zone

HOUR = 3600
DAY = 24 * HOUR
HALF = rf"(?:[ap]\.? ?m(?:\b\.?|(?={MONTH}))|in the (?:morning|afternoon|evening)|at night|tonight)"
_TIME = re.compile(
    r"(?:(?<![\w:.])|(?<=\dt)|(?<=mon|tue|wed|thu|fri|sat|sun))"
    r"(?:(?:12(?::00)? ?)?(?P<word>noon|midday|midnight)\b|(?P<hour>\d\d?)(?:"
    r"(?::|h(?=\d\d\b)|\.(?=\d\d ?(?:[ap]\.?m\b|h\b|hrs\b|uhr\b)))(?P<minute>\d\d)"
    r"(?::(?P<second>\d\d)(?:[.,]\d{1,9})?)?(?![:.]?\d)"
    rf"|(?= ?{HALF}| o'clock))(?: o'clock)?"
    rf"(?: ?(?P<half>{HALF}|(?<=\d)[ap](?:\b|(?={MONTH}))|[ap]$)| ?(?:h|hrs|hours|uhr)\b)?)"
    rf"(?: ?(?P<zone>{ZONE}))?"
)


def find_clocks(folded: str) -> Iterator[tuple[re.Match[str], Clock | None]]:
    """All that looks like a time; None for one such as 25:70."""
    return ((found, _clock(found)) for found in _TIME.finditer(folded))


def _clock(found: re.Match[str]) -> Clock | None:
    hour, minute, second = (int(found[part] or 0) for part in ("hour", "minute", "second"))
    if found["word"]:
        hour = 0 if found["word"] == "midnight" else 12
    elif half := found["half"]:
        is_pm = half.startswith("p") or half.endswith(("afternoon", "evening"))
        is_pm = is_pm or (half.endswith("night") and hour % 12 > 5)
        if (hour > 12 and not is_pm) or (hour == 0 and is_pm):
            return None
        hour = hour if hour > 12 else hour % 12 + 12 * is_pm
    first = hour * HOUR + minute * 60 + second
    if minute > 59 or second > 59 or first > DAY:
        return None
    may_be_pm = not found["half"] and len(found["hour"] or "") == 1 and hour > 0
    zone = found["zone"] and read_zone(found["zone"])
    return Clock(first=first, last=first if second else first + 59, zone=zone, may_be_pm=may_be_pm)


def clock_refines(fine: Clock, coarse: Clock) -> bool:
    """Whether one lies within the other, and gives any zone and day that the other does."""
    for mine, theirs in ((fine.zone, coarse.zone), (fine.day, coarse.day)):
        if theirs not in (None, mine) and not (isinstance(mine, int) and isinstance(theirs, int)):
            return False
    return 0 <= _lead(fine, coarse) <= _length(coarse) - _length(fine)


def clocks_conflict(a: Clock, b: Clock) -> bool:
    lead = _lead(a, b)
    if -_length(a) <= lead <= _length(b):
        return False
    zone_unknown = a.zone != b.zone and not (isinstance(a.zone, int) and isinstance(b.zone, int))
    if zone_unknown and lead % HOUR == 0 and abs(lead) <= DAY:
        return False
    earlier = min(a, b, key=lambda clock: clock.first)
    return not (earlier.may_be_pm and abs(lead) == DAY // 2)


def seconds_apart(a: Clock, b: Clock) -> int:
    """From the start of one to the start of the other."""
    return min(abs(_lead(a, b)), abs(_lead(b, a)))


def _length(clock: Clock) -> int:
    return clock.last - clock.first


def _lead(a: Clock, b: Clock) -> int:
    """How long after `b` starts `a` does. Without both days, it is counted forward round the clock."""
    lead = a.first - b.first
    if isinstance(a.zone, int) and isinstance(b.zone, int):
        lead -= a.zone - b.zone
    if isinstance(a.day, int) and isinstance(b.day, int):
        return lead + (a.day - b.day) * DAY
    return (lead + _length(a)) % DAY - _length(a)
