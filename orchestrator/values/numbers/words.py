"""Puts numbers that are written in words, or with the numerals of China, Japan and Korea, into figures."""

import re
from decimal import Decimal
from functools import lru_cache
from unicodedata import numeric

from text_to_num import alpha2digit

_OTHER_LANGUAGES = ("de", "es", "fr", "it", "nl", "pt")
_SCALE = r"(?:hundred|thousand|[mb]illion|trillion)"
# The library takes these for numbers: a plural, as in `hundreds of ships`, and the letter O.
_NO_FIGURE = re.compile(r"\b(o|\w+s)\b", re.IGNORECASE)
_NO_FOREIGN_FIGURE = re.compile(r"once|due|.|(?:mil|cent|cien)\w*s", re.IGNORECASE)  # English words, and plurals
_ONE_SCALE = re.compile(r"(.+?)( (?:thousand|[mb]illion|trillion)\b.*)", re.IGNORECASE)
_BEFORE = [
    (re.compile(pattern, re.IGNORECASE), spelling)
    for pattern, spelling in (
        (rf"\bhalf a (?={_SCALE}\b)", "zero point five "),
        (rf"\ba (?={_SCALE}\b)", "one "),
        (r"\b(?:a|one) dozen\b", "twelve"),
        (r" and a half\b", " point five"),
        (r"(?<=[a-z]d|on), (?=[a-z-]+ (?:hundred|thousand))", " "),
        (r"(?<=[a-z])-(?=century)", " "),
        (r"((?:\d|\bone|\bper|/) ?)second\b", r"\1seconds"),  # the unit, and not the ordinal
    )
]
_MINUS = re.compile(r"^(?:minus|negative) (?=\d)", re.IGNORECASE)
_SPOKEN_YEAR = re.compile(r"\b(1\d|20) (?:oh (\d)|(\d\d))$")

_DIGITS = "〇零一二三四五六七八九"
_SMALL = {"十": 10, "百": 100, "千": 1000, "십": 10, "백": 100, "천": 1000}
_LARGE = {"万": 10**4, "萬": 10**4, "만": 10**4, "億": 10**8, "亿": 10**8, "억": 10**8, "兆": 10**12, "조": 10**12}
_UNITS = "".join(_SMALL | _LARGE)
_FIGURE = rf"(?:\d{{1,12}}(?:,\d{{3}}){{0,3}}(?:\.\d{{1,9}})?|[{_DIGITS}两兩])"
_CJK_NUMBER = re.compile(
    rf"(?:{_FIGURE}|十|[百千](?=[{_DIGITS}{_UNITS}]))"
    rf"(?:{_FIGURE}|[{_UNITS}]|(?<=[{_UNITS}]) (?=\d)| (?=[{_UNITS}]))*"
)
_CJK_PART = re.compile(rf"{_FIGURE}|[{_UNITS}]")
_CJK_WORDS = [
    (re.compile(pattern), spelling)
    for pattern, spelling in (
        (r"^[約约약] ?(?=\d)", "about "),
        (r"(?<=\d) ?[人名명]$", ""),
        (r"(?<=\d) ?円$", " JPY"),
        (r"(?<=\d) ?元$", " CNY"),
    )
]
_HAS_CJK = re.compile(f"[{_DIGITS}{_UNITS}两兩人名명円元約约약]")


@lru_cache(maxsize=16384)
def in_figures(text: str) -> str:
    """`about seventy-three km` as `about 73 km`. A rounded number keeps its rounding: `two million`, `3.5万`."""
    if not text.isascii() and _HAS_CJK.search(text):
        text = _CJK_NUMBER.sub(lambda found: _cjk_figures(found[0]), text)
        for pattern, spelling in _CJK_WORDS:
            text = pattern.sub(spelling, text)
        return text
    return _from_english(text)


def with_year_in_figures(folded: str) -> str:
    """As `in_figures`, and `nineteen oh five` as `1905`."""
    figures = in_figures(folded)
    if folded[-1:].isdecimal():
        return figures
    return _SPOKEN_YEAR.sub(lambda found: f"{found[1]}{found[2] or found[3]:0>2}", figures)


def from_other_language(text: str) -> str | None:
    """The figures for a text that is one number, in whichever languages can read it, if they agree."""
    if _NO_FOREIGN_FIGURE.fullmatch(text):
        return None
    readings = {figures for language in _OTHER_LANGUAGES if (figures := alpha2digit(text, language, 0)).isdecimal()}
    return readings.pop() if len(readings) == 1 else None


def _from_english(text: str) -> str:
    words = text
    for pattern, spelling in _BEFORE:
        words = pattern.sub(spelling, words)
    # A figure beside a scale word is for `measures` to read, and so is one scale word at the end.
    if re.search(rf"\d\W*{_SCALE}|^{_SCALE}$", words, re.IGNORECASE):
        return text
    scale = ""
    if (found := _ONE_SCALE.fullmatch(words)) and found[2][1:].count(" ") <= 1:
        unit = found[2][1:].partition(" ")[2]
        if _converted(unit) == unit:
            words, scale = found[1], found[2]
    figures = _converted(words)
    return text if figures == words else _MINUS.sub("-", figures) + scale


def _converted(words: str) -> str:
    pieces = _NO_FIGURE.split(words)
    pieces[::2] = [alpha2digit(piece, "en", 0) for piece in pieces[::2]]
    return "".join(pieces)


def _cjk_figures(text: str) -> str:
    parts = _CJK_PART.findall(text)
    if not any(part in _UNITS for part in parts):  # digit by digit, as years are written
        return re.sub(f"[{_DIGITS}]", lambda digit: str(int(numeric(digit[0]))), text)
    total = group = Decimal(0)
    figure: Decimal | None = None
    unit = largest = 0
    for part in parts:
        if part in _SMALL:
            unit = _SMALL[part]
            group, figure = group + (figure or 1) * unit, None
        elif part in _LARGE:
            unit, group = _LARGE[part], group + (figure or 0)
            # 万亿 is ten thousand times 亿.
            total = (total + group) * unit if unit > largest else total + group * unit
            group, figure, largest = Decimal(0), None, max(largest, unit)
        elif figure:
            return text
        else:
            figure = Decimal(2 if part in "两兩" else int(numeric(part)) if part in _DIGITS else part.replace(",", ""))
    if figure and unit > 10 and parts[-2] in _UNITS and parts[-1] in _DIGITS:
        return text  # 一万五 is 15,000 in China and 10,005 in Japan
    value = total + group + (figure or 0)
    if parts[-1] in _LARGE:
        return f"{value / unit:f}e{len(str(unit)) - 1}"
    return f"{value.normalize():f}"
