"""Reads a number: a figure, a range, a bound or an approximation."""

import re
from decimal import Decimal
from fractions import Fraction

from orchestrator.schema.reading import Amount, Reading
from orchestrator.values.clutter import ABOUT, without_remarks
from orchestrator.values.dates.spans import years
from orchestrator.values.numbers.amounts import DIGITS
from orchestrator.values.numbers.measures import Measure, read_measure
from orchestrator.values.numbers.unit_names import SCALES
from orchestrator.values.numbers.units import Unit, currency, is_unit
from orchestrator.values.numbers.words import from_other_language, in_figures
from orchestrator.values.style import Style

_APPROXIMATE_SHARE = Fraction(1, 10)
_ENDLESS = Decimal("Infinity")

_APPROXIMATE = re.compile(rf"(?:{ABOUT}|nearly|almost|some) ?(.+)|(.+?) ?(?:\?|approx\.?|or so)", re.IGNORECASE)
_AT_LEAST = re.compile(
    r"(?:over|above|more than|greater than|at least|>=?|≥) ?(.+)|(.+?)(?:\+| or more| at least)", re.IGNORECASE
)
_AT_MOST = re.compile(
    r"(?:under|below|less than|fewer than|at most|up to|<=?|≤) ?(.+)|(.+) (?:or less|or fewer|at most)", re.IGNORECASE
)
_JOINT = re.compile(r" ?(?:(±|\+/?-)|-|\.\.) ?| (?:to|and) ", re.IGNORECASE)
_CLUTTER = re.compile(
    r"^(?:between|from|aged?|est\.?|estimated|exactly|pop\.|population):? |\.$"
    r"|(?-i: (?:tall|high|long|wide|deep|old)$)|,? (?:as of .+|in [12]\d{3}|est\.?|estimated)$"
    r"|(?:/| per | a )share$| above sea level$",
    re.IGNORECASE,
)
_RISE = re.compile(r"^(?:[▲↑] ?|up (?!to))", re.IGNORECASE)
_FALL = re.compile(r"(?:[▼↓] ?|down (?!to))-?(.+)|([\d.,]+[.,]\d\d)-", re.IGNORECASE)
_IN_BRACKETS = re.compile(r"([$€£]?)\(([$€£]?[\d.,]+ ?%?)\)(%?)")
# Unless a number is declared, these are a seat, a code with leading zeros, and a title.
_NO_NUMBER = re.compile(r"\d+[a-fA-F]|[+-]?0\d.*")
_ORDINAL = re.compile(r"(?:the )?(\d+)(?:st|nd|rd|th)|第(\d+)", re.IGNORECASE)
_TITLE = re.compile(r"[A-Z][a-z]")


def read_number(text: str, style: Style, *, declared: bool = True) -> Reading | None:
    if (loss := _IN_BRACKETS.fullmatch(text)) and (declared or not loss[2].isdecimal()):
        text = "-" + "".join(loss.groups())  # as accounts write it
    text = _CLUTTER.sub("", in_figures(without_remarks(text, _belongs)))
    if not any(map(str.isdecimal, text)):
        text = (declared and from_other_language(text)) or ""
    if place := _ORDINAL.fullmatch(text):
        text = place[1] or place[2]
    text = f"-{fall[1] or fall[2]}" if (fall := _FALL.fullmatch(text)) else _RISE.sub("", text)
    if not declared and _NO_NUMBER.fullmatch(text):
        return None

    def measure(part: str) -> Measure | None:
        found = read_measure(part, style.formats.decimal, nouns=True)
        return None if found and not declared and found.unit.label and _TITLE.match(found.unit.name) else found

    if exact := measure(text):
        return figure_reading(exact)
    if (found := _AT_LEAST.fullmatch(text)) and (end := measure(found[1] or found[2])):
        return _between(end.in_base_units(), None, end.unit)
    if (found := _AT_MOST.fullmatch(text)) and (end := measure(found[1] or found[2])):
        return _between(None, end.in_base_units(), end.unit)
    if found := _APPROXIMATE.fullmatch(text):
        text = found[1] or found[2]
        if middle := measure(text):
            return _range(middle, middle, approximate=True)
    for joint in _JOINT.finditer(text, 1):
        if (start := measure(text[: joint.start()])) and (end := measure(text[joint.end() :])):
            return _give_or_take(start, end) if joint[1] else _range(*_completed(start, end), approximate=bool(found))
    return None


def figure_reading(measure: Measure) -> Reading:
    value, least, most = (_decimal(measure.in_base_units(half * measure.step / 2)) for half in (0, -1, 1))
    unit = measure.unit
    key = _key(f"{value:f}", unit)
    amount = Amount(low=value, high=value, least=least, most=most, dimension=unit.dimension, label=unit.label)
    is_plain = measure.step * measure.scale == 1 and key.lstrip("-").isdecimal()
    could_be_year = key.isdecimal() and 1 <= value <= 9999
    span = years(int(key), int(key)) if could_be_year else None
    return Reading(kind="number", key=key, span=span, amount=None if is_plain else amount)


def _belongs(remark: str) -> bool:
    return is_unit(remark) or remark.lower() in SCALES or remark.startswith(("±", "+/-"))


def _decimal(value: Fraction) -> Decimal:
    return Decimal(f"{DIGITS.divide(value.numerator, value.denominator).normalize(DIGITS):f}")


def _key(figures: str, unit: Unit) -> str:
    if unit.label.islower() and not currency(unit.label):
        return f"text {figures} {unit.name.casefold()}"  # so that `12 monkeys` still meets the title `12 Monkeys`
    return f"{figures} {unit.dimension or unit.label}".strip()


def _between(low: Fraction | None, high: Fraction | None, unit: Unit) -> Reading:
    least, most = -_ENDLESS if low is None else _decimal(low), _ENDLESS if high is None else _decimal(high)
    amount = Amount(low=least, high=most, least=least, most=most, dimension=unit.dimension, label=unit.label)
    return Reading(kind="number", key=_key(f"{least:f} to {most:f}", unit), amount=amount)


def _completed(start: Measure, end: Measure) -> tuple[Measure, Measure]:
    """Give each end what only the other spells out: `1-2 million`, `$10-20`."""
    if start.scale == 1 and not start.unit.dimension and start.figure <= end.figure:
        start = start._replace(scale=end.scale)
    unit = start.unit if start.unit.name else end.unit
    return start._replace(unit=unit), end if end.unit.name else end._replace(unit=unit)


def _comparable(a: Measure, b: Measure) -> bool:
    return (a.unit.dimension, a.unit.label) == (b.unit.dimension, b.unit.label)


def _range(start: Measure, end: Measure, *, approximate: bool) -> Reading | None:
    below, above = (max(abs(m.figure) * _APPROXIMATE_SHARE, m.step / 2) if approximate else 0 for m in (start, end))
    low, high = start.in_base_units(-below), end.in_base_units(above)
    return _between(low, high, end.unit) if low < high and _comparable(start, end) else None


def _give_or_take(middle: Measure, error: Measure) -> Reading | None:
    if error.unit.label == "%" and middle.unit.name not in ("", "%"):
        margin = abs(middle.figure) * error.figure / 100
    else:
        error, middle = _completed(error, middle)
        if not _comparable(middle, error):
            return None
        margin = error.figure * error.scale * error.unit.factor / (middle.scale * middle.unit.factor)
    return _between(middle.in_base_units(-margin), middle.in_base_units(margin), middle.unit) if margin > 0 else None
