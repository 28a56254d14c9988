"""The months as spreadsheets write them in German, French, Spanish, Italian, Portuguese and Dutch."""

import re

from orchestrator.match.dates import MONTHS

_SPELLINGS = (
    "januar jänner janvier janv enero ene gennaio gen janeiro januari",
    "februar février févr fevrier febrero febbraio fevereiro fev februari",
    "märz mär mrz mars marzo março maart mrt",
    "avril avr abril abr aprile",
    "mai mayo maggio mag maio mei",
    "juni juin junio giugno giu junho",
    "juli juillet juil julio luglio lug julho",
    "août aout agosto ago augustus",
    "septembre septiembre settembre setembro set",
    "oktober okt octobre octubre ottobre ott outubro out",
    "novembre noviembre novembro",
    "dezember dez décembre déc decembre diciembre dic dicembre dezembro",
)
_ENGLISH = {word: month.lower() for month, words in zip(MONTHS, _SPELLINGS, strict=True) for word in words.split()}
_FOREIGN = re.compile(rf"(?:(\d\d?)(?:er|\.)?(?: de |[ /-]))?({'|'.join(_ENGLISH)})\.?(?: de |[ /-])(\d{{4}})")


def in_english(folded: str) -> str:
    """`23 de abril de 1920` as `23 april 1920`; anything else as it is."""
    found = _FOREIGN.fullmatch(folded)
    return f"{found[1] or ''} {_ENGLISH[found[2]]} {found[3]}".strip() if found else folded
