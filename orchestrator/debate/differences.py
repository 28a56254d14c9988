"""Puts into words how two overlapping positions differ."""

from orchestrator.match.relations import name_difference, relate
from orchestrator.schema.links import Relation
from orchestrator.schema.reading import Amount
from orchestrator.schema.topic import Position
from orchestrator.text import count, listing, words
from orchestrator.values.dates.spans import year_name, year_of
from orchestrator.values.numbers.amounts import amount_of, are_amounts
from orchestrator.values.times.clocks import DAY, HOUR, seconds_apart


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


def _has_point_moved(a: Amount, b: Amount) -> bool:
    return a.low == a.high and b.low == b.high and a.low * b.low > 0 and (a.low / b.low).log10() % 1 == 0


def slip(a: Position, b: Position) -> str | None:
    """Names a difference between two values that has the shape of a copying mistake."""
    pair = f'"{a.label}" and "{b.label}"'
    if a.reading.clock and b.reading.clock:
        is_half_a_day = seconds_apart(a.reading.clock, b.reading.clock) == DAY // 2
        return f"{pair} are twelve hours apart, as when a.m. is put for p.m." if is_half_a_day else None
    if are_amounts(a.reading, b.reading):
        is_slip = relate(a, b) is Relation.CONFLICT and _has_point_moved(amount_of(a.reading), amount_of(b.reading))
        return f"{pair} have the same digits, with the decimal point moved." if is_slip else None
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
