"""Identifiers: one key for the ways in which each is written. No digit is ever dropped."""

import re
from urllib.parse import unquote

from orchestrator.schema.reading import Reading
from orchestrator.text import fold
from orchestrator.values.clutter import CODE_LABEL

_REMARK = re.compile(r" [(\[](?=[^()\[\]]*[^\W\d]{2})[^()\[\]]{1,80}[)\]]$")
_DOI = re.compile(r"(?:(?:https?://)?(?:dx\.|www\.)?doi\.org/|doi:? ?)?(10\.\d{4,9}/\S+?)\.?")
_WIKIDATA = re.compile(r"(?:(?:https?://)?(?:www\.|m\.)?wikidata\.org/(?:wiki|entity)/|wd:|wikidata:? ?)?(q[1-9]\d*)/?")
_ISBN = re.compile(r"((?:urn:)?isbn(?:[- ]?1[03](?=[: ]))?:? ?)?(\d(?:[- ]?\d){8,12}(?:[- ]?x)?)")
_URL = re.compile(r"(?:https?://(?:www\.)?|www\.)([^\s/?#]++)(\S*)", re.IGNORECASE)
_BARE_ADDRESS = re.compile(r"(?:[a-z\d-]+\.)+(?:com|org|net|edu|gov|io|[a-z]{2}(?=/))(?:/\S*)?", re.IGNORECASE)
_SCHEME = re.compile(r"^(?:(?:https?://)?orcid\.org/|(?:orcid|issn|isbn(?:-1[03])?)[: ]+|#|no\. ?)")
_SEPARATOR = re.compile(r"[ _,-]|(?<!\d)[.:]|[.:](?!\d)")
_BETWEEN_DIGITS = re.compile(r"(?<=\d)[ _,-]+(?=\d)")
# In a shorter code, how the digits are grouped may matter: 1-23 is not 12-3.
_LONG_CODE_DIGITS = 6


def read_identifier(text: str) -> Reading | None:
    text = _REMARK.sub("", text)
    key = _well_known(f"https://{text}" if _BARE_ADDRESS.fullmatch(text) else text, declared=True)
    return Reading(kind="id", key=key) if key else _code(text)


def detect_identifier(text: str) -> Reading | None:
    """An identifier that can be told by its form: an ISBN, a DOI, a Wikidata id or a web address."""
    key = _well_known(_REMARK.sub("", text), declared=False)
    return Reading(kind="id", key=key) if key else None


def _well_known(text: str, *, declared: bool) -> str | None:
    folded = fold(text)
    if found := _DOI.fullmatch(unquote(folded)):
        return f"doi {found[1]}"
    if found := _WIKIDATA.fullmatch(folded):
        return f"id {found[1]}"
    # One in eleven numbers of ten digits would pass for an ISBN.
    if (found := _ISBN.fullmatch(folded)) and (declared or not re.fullmatch(r"[1-9]\d{9}", folded)):
        isbn = isbn_13(re.sub("[- ]", "", found[2]))
        return isbn and f"id {isbn}"
    if (found := _URL.fullmatch(text)) and found[1].lower() != "orcid.org":
        return f"url {found[1].lower()}{unquote(found[2]).rstrip('/')}"
    return None


def isbn_13(code: str) -> str | None:
    """None if the check digit is wrong."""
    digits = [10 if digit == "x" else int(digit) for digit in code]
    if len(code) == 10 and sum(digit * (10 - place) for place, digit in enumerate(digits)) % 11 == 0:
        return f"978{code[:9]}{_check_digit([9, 7, 8, *digits[:9]])}"
    is_valid = len(code) == 13 and code.startswith(("978", "979")) and _check_digit(digits[:12]) == digits[12]
    return code if is_valid else None


def _check_digit(digits: list[int]) -> int:
    return -(sum(digits[::2]) + 3 * sum(digits[1::2])) % 10


def _code(text: str) -> Reading | None:
    code = _SCHEME.sub("", CODE_LABEL.sub("", fold(text)))
    joined = _SEPARATOR.sub("", code)
    if not any(map(str.isalnum, joined)):
        return None
    if sum(map(str.isdecimal, code)) >= _LONG_CODE_DIGITS:
        return Reading(kind="id", key="id " + re.sub("[()]", "", joined))
    grouped = "-".join(_SEPARATOR.sub("", group) for group in _BETWEEN_DIGITS.split(code))
    return Reading(kind="id", key=f"id {grouped}", core="" if grouped == joined else f"id {joined}")
