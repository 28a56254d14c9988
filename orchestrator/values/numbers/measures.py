"""One figure with its sign, scale word and unit: `-$1.2 million`, `5 ft 11 in`."""

import re
from fractions import Fraction
from typing import NamedTuple

from orchestrator.values.numbers.numerals import NUMERAL, read_numeral
from orchestrator.values.numbers.unit_names import CURRENCIES, SCALE_LETTERS, SCALES, SUBUNITS
from orchestrator.values.numbers.units import Unit, currency, read_unit

CURRENCY = "|".join(map(re.escape, sorted(CURRENCIES, key=len, reverse=True)))
_MEASURE = re.compile(rf"([+-]?) ?(?:((?i:{CURRENCY})) ?)?([+-]?)({NUMERAL})(.*)")
_FIRST_WORD = re.compile(r"( ?)([A-Za-z]+)\.?(?: (?:of )?(.+)|([$€£]))?")
_TWO_UNITS = re.compile(r" ?([^\d ,-]+)(?:,? and |,? |-)?(\d.*)")
_ORDINAL = re.compile(r"st|nd|rd|th", re.IGNORECASE)
_NOUN = re.compile(r" [^\W\d_]{2,}")
_TALLEST_IN_FEET = 9


class Measure(NamedTuple):
    figure: Fraction
    step: Fraction
    scale: int = 1
    unit: Unit = Unit()

    def in_base_units(self, change: Fraction | int = 0) -> Fraction:
        return (self.figure + change) * self.scale * self.unit.factor + self.unit.offset


def read_measure(text: str, decimal: str | None, *, nouns: bool) -> Measure | None:
    """With `nouns`, one unknown word after the figure is what it counts."""
    found = _MEASURE.fullmatch(text)
    if found is None or (found[1] and found[3]) or (numeral := read_numeral(found[4], decimal)) is None:
        return None
    money, tail = currency(found[2] or ""), found[5]
    if _ORDINAL.fullmatch(tail):
        return None
    measure = _with_unit(Measure(*numeral), tail, money, nouns) or (
        None if money else _in_two_units(numeral.value, tail, decimal)
    )
    if measure and measure.unit.name == "foot" and measure.step == 1 and measure.figure <= _TALLEST_IN_FEET:
        measure = measure._replace(step=Fraction(1, 12))  # someone of 6 ft is not 5 ft 7 in
    return measure._replace(figure=-measure.figure) if measure and "-" in (found[1], found[3]) else measure


def _with_unit(measure: Measure, tail: str, money: Unit | None, nouns: bool) -> Measure | None:
    scale, tail = _take_scale(tail, money is not None)
    unit = read_unit(tail.strip()) if tail else money or Unit()
    if money and unit != money:  # `$5 CAD` names its dollar; `$5/kg` is past reading
        unit = unit if unit and money.name == "USD" and currency(unit.label) else None
    elif unit is None and nouns and _NOUN.fullmatch(tail):
        unit = Unit(tail.strip(), label=tail.strip().casefold().removesuffix("s"))
    return unit and measure._replace(scale=scale, unit=unit)


def _take_scale(tail: str, is_money: bool) -> tuple[int, str]:
    found = _FIRST_WORD.fullmatch(tail)
    if found is None:
        return 1, tail
    space, word, rest = found[1], found[2], found[3] or found[4]
    scale = SCALES["million"] if is_money and word.lower() == "mm" else SCALES.get(word.lower())
    if scale is None and word.lower() in SCALE_LETTERS:
        # `5m` is a length and `5 K` a temperature, but `$5m`, `5m people` and `5K` are not.
        is_counted = is_money or (rest and (unit := read_unit(rest)) and not unit.dimension)
        if is_counted or word in "kMBb" or (word in "KT" and not space):
            scale = SCALE_LETTERS[word.lower()]
    return (scale, f" {rest}" if rest else "") if scale else (1, tail)


def _in_two_units(figure: Fraction, tail: str, decimal: str | None) -> Measure | None:
    found = _TWO_UNITS.fullmatch(tail)
    unit = found and read_unit(found[1])
    if not found or not unit or unit.name not in SUBUNITS or figure.denominator != 1:
        return None
    lesser = f"{found[2]} {SUBUNITS[unit.name]}" if found[2].isdecimal() and len(found[2]) <= 2 else found[2]
    if unit.name == "hour":
        lesser = re.sub(r"(?<=\d) ?m\b", " min", lesser)
    rest = read_measure(lesser, decimal, nouns=False)
    if rest is None or rest.unit.name not in (SUBUNITS[unit.name], SUBUNITS.get(SUBUNITS[unit.name])):
        return None
    if rest.in_base_units() >= unit.factor:
        return None
    return rest._replace(figure=rest.figure + figure * unit.factor / rest.unit.factor)
