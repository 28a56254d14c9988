"""The months of other languages, as the Unicode CLDR names them."""

import re
from collections import defaultdict
from functools import cache

from orchestrator.text import fold
from orchestrator.values.dates.spans import MONTH, MONTHS

# Not Croatian, whose `listopad` is October where the Polish and Czech one is November.
_LANGUAGES = "bg ca cs da de de_AT el es fi fr hu id it la nb nl pl pt ro ru sk sl sv tr uk"
_NAME = r"(?P<month>[^\W\d_]{3,})\.?"
_YEAR = r"(?P<year>\d{4})(?: ?(?:г|р|r|года|року|roku)\.?)?"
_ORDERS = (
    re.compile(rf"(?:(?P<day>\d\d?)(?:er|o|\.)?(?: de | d'|[ /-]))?{_NAME}(?: del? |[ /-]){_YEAR}"),
    re.compile(rf"{_YEAR}\. {_NAME}(?: (?P<day>\d\d?)\.?)?"),
)
# Spreadsheets and typists write these, and the CLDR does not.
_ALSO = {"mrz": 3, "aout": 8, "fevrier": 2, "decembre": 12}
_ENGLISH = re.compile(MONTH)


def in_english(folded: str) -> str:
    """`23 de abril de 1920` as `23 april 1920`; anything else as it is."""
    found = _ORDERS[0].fullmatch(folded) or _ORDERS[1].fullmatch(folded)
    if not found or _ENGLISH.fullmatch(found["month"]) or not (month := _months().get(found["month"])):
        return folded
    return f"{found['day'] or ''} {MONTHS[month - 1].lower()} {found['year']}".strip()


@cache
def _months() -> dict[str, int]:
    """Without any name that two of the languages give to different months."""
    from babel.dates import get_month_names  # slow to load, and seldom needed

    meanings = defaultdict(set)
    for language in _LANGUAGES.split():
        for names in (
            get_month_names(width, context, language)
            for width in ("wide", "abbreviated")
            for context in ("format", "stand-alone")
        ):
            for number, name in names.items():
                meanings[fold(name).rstrip(".").split()[-1].removeprefix("d'")].add(number)
    return {name: numbers.pop() for name, numbers in meanings.items() if len(numbers) == 1} | _ALSO
