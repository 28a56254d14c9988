"""Puts into words how two overlapping positions differ."""

from orchestrator.match.relations import name_difference, relate
from orchestrator.schema.links import Relation
from orchestrator.schema.reading import Amount
from orchestrator.schema.topic import Position
from orchestrator.text import count, listing, words
from orchestrator.values.dates.spans import year_name, year_of
from orchestrator.values.numbers.amounts import amount_of, are_amounts
from orchestrator.values.times.clocks import DAY, HOUR, seconds_apart

_CONFUSED_UNITS = {
    "meter": {"metres and feet": 3.28084, "miles and kilometres": 1.609344, "inches and centimetres": 2.54},
    "meter^2": {"square miles and square kilometres": 2.589988, "hectares and acres": 2.471054},
    "kilogram": {"kilograms and pounds": 2.204623},
}
_ROUNDING = 0.002


def difference(a: Position, b: Position) -> str:
    pair = f'"{a.label}" and "{b.label}"'
    if relate(a, b) is not Relation.CONFLICT:
        return f"{pair} answer the same question, and nothing shows that both cannot be true."
    if a.reading.wording:
        return f"{pair} conflict: {name_difference(a, b)}."
    if a.reading.clock and b.reading.clock:
        apart_by = _duration(seconds_apart(a.reading.clock, b.reading.clock))
        return f"{pair} cannot both be right: they are {apart_by} apart."
    if are_amounts(a.reading, b.reading):
        return f"{pair} cannot both be right: {_gap(amount_of(a.reading), amount_of(b.reading))}."
    if "date" in (a.reading.kind, b.reading.kind) and a.reading.span and b.reading.span:
        earlier, later = sorted((a.reading.span, b.reading.span))
        apart = year_of(later.first) - year_of(earlier.last)
        return f"{pair} cannot both be right: they " + (
            f"are {count(apart, 'year')} apart." if apart else "agree on the year, but not within it."
        )
    mine, theirs = words(a.object or ""), words(b.object or "")
    if set(mine) != set(theirs) and not set(mine).isdisjoint(theirs):
        extras = [("first", [w for w in mine if w not in theirs]), ("second", [w for w in theirs if w not in mine])]
        return (
            f"{pair} differ in part: "
            + "; ".join(f"only the {side} has {listing(extra, 6)}" for side, extra in extras if extra)
            + "."
        )
    return f"{pair} cannot both hold."


def _duration(total: int) -> str:
    parts = {"day": total // DAY, "hour": total % DAY // HOUR, "minute": total % HOUR // 60, "second": total % 60}
    return listing(count(number, unit) for unit, number in parts.items() if number)


def _gap(a: Amount, b: Amount) -> str:
    if a.low != a.high or b.low != b.high:
        return "no figure fits both"
    lesser, greater = sorted((a.low, b.low))
    # A share of a temperature or of a percentage would mislead.
    if lesser <= 0 or a.dimension == "kelvin" or "%" in (a.label, b.label) or not 1.001 < greater / lesser < 2:
        return "rounding does not explain the gap"
    return f"one is {greater / lesser - 1:.1%} more than the other, which rounding does not explain"


def _slip_of_figures(a: Amount, b: Amount) -> str | None:
    if a.low != a.high or b.low != b.high or a.low * b.low <= 0:
        return None
    ratio = max(a.low / b.low, b.low / a.low)
    if ratio.log10() % 1 == 0:
        return "have the same digits, with the decimal point moved"
    units = _CONFUSED_UNITS.get(a.dimension, {}) if a.dimension == b.dimension else {}
    mixed = (names for names, factor in units.items() if abs(float(ratio) / factor - 1) < _ROUNDING)
    return next((f"differ just as {names} do, as when one unit is put for the other" for names in mixed), None)


def slip(a: Position, b: Position) -> str | None:
    """Names a difference between two values that has the shape of a copying mistake."""
    pair = f'"{a.label}" and "{b.label}"'
    if a.reading.clock and b.reading.clock:
        is_half_a_day = seconds_apart(a.reading.clock, b.reading.clock) == DAY // 2
        return f"{pair} are twelve hours apart, as when a.m. is put for p.m." if is_half_a_day else None
    if are_amounts(a.reading, b.reading):
        shape = _slip_of_figures(amount_of(a.reading), amount_of(b.reading))
        return f"{pair} {shape}." if shape and relate(a, b) is Relation.CONFLICT else None
    one, other = a.reading.span, b.reading.span
    if one is None or other is None or "date" not in (a.reading.kind, b.reading.kind) or one.meets(other):
        return None
    if any(year_of(span.first) != year_of(span.last) for span in (one, other)):
        return None
    low, high = sorted((year_of(one.first), year_of(other.first)))
    shape = _shape(low, high)
    return shape and f"{year_name(low)} and {year_name(high)} {shape}."


def _shape(low: int, high: int) -> str | None:
    if low < 1 <= high:
        return "are the same number in opposite eras" if high == 1 - low else None
    if high < 1 and high - low == 1:
        return "are one year apart, the error that comes of counting a year zero"
    x, y = (str(year if year > 0 else 1 - year) for year in (low, high))
    if len(x) != len(y):
        return None
    changed = [place for place in range(len(x)) if x[place] != y[place]]
    if len(changed) == 2 and changed[1] - changed[0] == 1 and sorted(x) == sorted(y):
        return "have two digits of the year swapped"
    if len(changed) == 1 and len(x) - changed[0] >= 3:
        return "differ in a single digit of the century"
    return None
