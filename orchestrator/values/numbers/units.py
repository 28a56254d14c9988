"""What a figure is a number of. Pint converts units, and sees only names from our own list."""

import re
from collections import Counter
from fractions import Fraction
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple

from orchestrator.values.numbers.unit_names import CURRENCIES, PEOPLE, PERCENT, UNITS

if TYPE_CHECKING:
    from pint import UnitRegistry

_POWERED = re.compile(r"(?:(square|sq|cubic|cu)\.? ?)?(.+?)(?:\^?([23])| (squared|cubed))?", re.IGNORECASE)
_RATES = re.compile(r"\b([kmg])bps\b", re.IGNORECASE)
_PER = re.compile(r" ?/ ?|(?:^| )per | an (?=hour)", re.IGNORECASE)
_CURRENCIES = {spelling.lower(): code for spelling, code in CURRENCIES.items()}
# Case is free where it decides nothing: `KM` is a kilometre, but `mw` could be two things and `a` is a word.
_MEANINGS = Counter(spelling for spelling, _ in {(spelling.lower(), name) for spelling, name in UNITS.items()})
_ANY_CASE = {key.lower(): name for key, name in UNITS.items() if len(key) > 1 and _MEANINGS[key.lower()] == 1}


class Unit(NamedTuple):
    """A figure in this unit is `figure * factor + offset` in base units."""

    name: str = ""
    dimension: str = ""
    label: str = ""
    factor: Fraction = Fraction(1)
    offset: Fraction = Fraction(0)


_PEOPLE = Unit("people")


def currency(text: str) -> Unit | None:
    code = _CURRENCIES.get(text.lower()) or (len(text) > 4 and _CURRENCIES.get(text.lower().removesuffix("s")))
    return Unit(code, label=code) if code else None


@lru_cache(maxsize=4096)
def read_unit(text: str) -> Unit | None:
    """A currency, a percent sign, or a unit such as `cm`, `sq mi` and `km/h`."""
    found = _recognised(text)
    return found if found is None or isinstance(found, Unit) else _convert(found)


def is_unit(text: str) -> bool:
    """Of anything but people. To tell takes no conversion, and so no time to load pint."""
    return _recognised(text) not in (None, _PEOPLE)


def _recognised(text: str) -> Unit | list[tuple[str, int]] | None:
    """One that has to be converted is given as its parts, each with its power."""
    if text.lower() in PERCENT:
        return Unit("%", label="%")
    if text.lower() in PEOPLE:
        return _PEOPLE
    if money := currency(text):
        return money
    above, *below = _PER.split(_RATES.sub(r"\1bit/s", text))
    is_density = len(below) == 1 and (not above or above.lower() in PEOPLE)
    parts = [*([] if is_density else [_powered(above, 1)]), *(_powered(part, -1) for part in below)]
    known = [part for part in parts if part]
    if len(known) == len(parts) <= 3:
        return known
    return _recognised(text.lower()) if below and text.isupper() else None


def _powered(text: str, sign: int) -> tuple[str, int] | None:
    if name := _name(text):
        return name, sign
    found = _POWERED.fullmatch(text)
    if found is None or not (name := _name(found[2])):
        return None
    power = (found[1] or found[3] or found[4] or "").lower()
    return name, sign * (2 if power.startswith(("2", "sq")) else 3)


def _name(text: str) -> str | None:
    text = text.removesuffix(".")
    singular = text.lower().removesuffix("s") if len(text) > 3 else ""
    return UNITS.get(text) or _ANY_CASE.get(text.lower()) or _ANY_CASE.get(singular)


@cache
def _registry() -> "UnitRegistry[Any]":
    import pint

    registry: UnitRegistry[Any] = pint.UnitRegistry(non_int_type=Fraction)
    registry.define("international_acre = 43560 * foot ** 2")  # pint's own acre is in survey feet
    return registry


def _convert(parts: list[tuple[str, int]]) -> Unit:
    factor, zero = Fraction(1), Fraction(0)
    powers: Counter[str] = Counter()
    for name, power in parts:
        start, one = (_registry().Quantity(Fraction(figure), name).to_root_units() for figure in (0, 1))
        zero = Fraction(start.magnitude)
        factor *= (Fraction(one.magnitude) - zero) ** power
        powers.update({root: int(str(exponent)) * power for root, exponent in one.unit_items()})
    dimension = " ".join(f"{root}^{power}".removesuffix("^1") for root, power in sorted(powers.items()) if power)
    if len(parts) == 1 and parts[0][1] == 1:
        return Unit(parts[0][0], dimension, factor=factor, offset=zero)
    return Unit(dimension, dimension or "ratio", factor=factor)
