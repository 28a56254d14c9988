"""Takes a value out of what is written around it."""

import re
import unicodedata
from collections.abc import Callable

from orchestrator.text import tidy

# Nothing longer is read as a date, a time or a number.
LONGEST_VALUE = 300
ABOUT = r"(?:circa|ca?\.|ca\b|about|around|approx(?:imately|\.)?|roughly|~|≈)"
WEEKDAY = r"\b(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day|mon|tues?|wed|thu(?:rs?)?|fri|sat|sun)\b\.?"
# What a code is the number of: `Gate B12`.
CODE_LABEL = re.compile(
    r"^(?:gate|terminal|platform|track|seat|room|flight):? (?=[a-z]{0,3}[ -]?\d+[a-z]?(?: ?\(|$))", re.IGNORECASE
)

_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_POWER_OF_TEN = re.compile(rf"(?<![\d.,])10([⁻{_RAISED}]{{1,3}})")
_RAISED_NOTE = re.compile(rf"(?:(?<=[\d).])|(?<=[^\W\d]{{4}})|(?<=BC|CE|AD)|(?<=[AaPp][Mm]))[{_RAISED}]{{1,3}}$")
_FRACTION = re.compile("[¼-¾⅐-⅞]")
_NOTE = re.compile(r"(?<=\S\S) ?\[(?:\d{1,3}|[a-z]|(?:note|nb|n) ?\d{1,3}|[a-z ]{1,20} needed|sic)\]", re.IGNORECASE)
_NOTE_MARK = re.compile(r"(?:(?<=\w\w)|(?<=[\d%).])) ?[*†‡]{1,3}$|^[†‡] ?")
_QUOTED = re.compile(r"""(["'`]|\*\*)((?:(?!\1).)+)\1\.?|« ?([^«»]+?) ?»|<(http[^<> ]+)>""")
_REMARK = re.compile(r"\(([^()]*)\)|\[([^\[\]]*)\]")
_DOUBT = re.compile(rf"{ABOUT}|approximate|\?", re.IGNORECASE)
_ALTERNATIVE = re.compile(r"(?:or|to) |(?:before|after|at least|at most)$", re.IGNORECASE)


def unmarked(text: str) -> str:
    """Tidy text without footnote marks, or quotation marks round the whole."""
    if not text.isascii():  # tidying would run a raised digit or a fraction into the number before it
        text = _RAISED_NOTE.sub("", _POWER_OF_TEN.sub(r"10^\1", text.strip()))
        text = _FRACTION.sub(lambda found: " " + unicodedata.normalize("NFKC", found[0]).replace("⁄", "/"), text)
    text = tidy(text)
    bare = _NOTE.sub("", text) if "[" in text else text
    if "*" in bare or not bare.isascii():
        bare = _NOTE_MARK.sub("", bare)
    if quoted := _QUOTED.fullmatch(bare):
        bare = quoted[2] or quoted[3] or quoted[4]
    return bare.strip() or text


def without_remarks(text: str, belongs: Callable[[str], object]) -> str:
    """Drop what stands in brackets, unless it is part of the value, as in `44 (BC)` and `1920 (approx.)`."""
    doubts = []

    def resolve(found: re.Match[str]) -> str:
        remark = (found[1] or found[2] or "").strip()
        if _DOUBT.fullmatch(remark):
            doubts.append(remark)
            return " "
        is_whole = found[0] == found.string
        return f" {remark} " if is_whole or belongs(remark) or _ALTERNATIVE.match(remark) else " "

    text = _REMARK.sub(resolve, _REMARK.sub(resolve, text))  # twice, for brackets within brackets
    text = " ".join(text.split()).replace(" ,", ",").strip(",; ")
    return f"about {text}" if doubts and not re.match(ABOUT, text, re.IGNORECASE) else text
