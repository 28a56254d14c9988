"""Figures, with the separators of any country."""

import re
from fractions import Fraction
from typing import NamedTuple

NUMERAL = (
    r"(?:(?:\d{1,3} )?\d{1,3}/\d{1,3}(?![\d.,])"
    r"|(?:\d{1,3}(?:[ '_]\d{3}(?!\d)){1,10}(?:[.,]\d{1,30})?|\d{1,31}(?:[.,]\d{1,30}){0,11}|\.\d{1,30})"
    r"(?:(?:[eE]| ?[x×*] ?10\^)[+-]?\d{1,2}(?!\d))?)"
)
_FRACTION = re.compile(r"(?:(\d+) )?(\d+)/(\d+)")
_EXPONENT = re.compile(r"[eE]| ?[x×*] ?10\^")
# By decimal mark. Groups of two are the Indian way: 12,34,567.
_SPELLINGS = {
    mark: re.compile(
        rf"(\d*|[1-9]\d{{0,2}}(?:[{group} '_]\d{{3}})+|[1-9]\d?(?:,\d\d)+,\d{{3}})(?:{re.escape(mark)}(\d+))?"
    )
    for mark, group in (".,", ",.")
}


class Numeral(NamedTuple):
    value: Fraction
    step: Fraction  # what its last digit is worth


def read_numeral(text: str, decimal: str | None) -> Numeral | None:
    """`text` matches NUMERAL. The decimal mark settles only what could be read in two ways, such as `1,234`."""
    if found := _FRACTION.fullmatch(text):
        whole, above, below = (int(part or 0) for part in found.groups())
        return Numeral(whole + Fraction(above, below), Fraction(1, below)) if 0 < above < below else None
    digits, *exponent = _EXPONENT.split(text)
    for mark in ",." if decimal == "," else ".,":
        if found := _SPELLINGS[mark].fullmatch(digits):
            decimals = found[2] or ""
            step = Fraction(10) ** (int(exponent[0] if exponent else 0) - len(decimals))
            return Numeral(int(re.sub(r"\D", "", found[1]) + decimals) * step, step)
    return None
