"""Small tools for decoding, comparing, hashing and wording text."""

import codecs
import difflib
import hashlib
import json
import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

_TYPOGRAPHY = str.maketrans(
    dict.fromkeys("\u00ad\u200b\u2060\ufeff\u200e\u200f", "")
    | dict.fromkeys("‘’ʼ", "'")
    | dict.fromkeys("“”„", '"')
    | dict.fromkeys("‐‑‒–—−", "-")
)
# \w leaves out combining marks, which are the vowels of many scripts.
_WORD = re.compile(r"(?:[^\W_]|[\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0eff])+")
_ASCII_WORD = re.compile("[a-z0-9]+")
_ACCENT = re.compile("(?<=[a-zα-ω])[\u0300-\u036f]+")
_STROKED = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})
# JSON can carry these, but they cannot be stored or printed.
NOT_TEXT = re.compile("[\x00\ud800-\udfff]")
_NOT_PLAIN_TEXT = (b"PK\x03\x04", b"%PDF", b"\xd0\xcf\x11\xe0", b"\x89PNG", b"\xff\xd8\xff", b"\x1f\x8b")
_NAME_THE_ENCODING = (
    "save the file as UTF-8, or name its encoding with --encoding, or with encoding under [formats] in debate.toml "
    "(such as windows-1252, windows-1250, windows-1251 or utf-16)"
)
_CANONICAL = json.JSONEncoder(sort_keys=True, separators=(",", ":"), check_circular=False)


class Stretch(NamedTuple):
    """Part of a text, by the places of its characters."""

    start: int
    end: int


class Undecodable(ValueError):
    """Bytes are not text in the encoding that they were to be read in."""

    def __init__(self, cause: str, remedy: str = _NAME_THE_ENCODING) -> None:
        super().__init__(f"{cause}; {remedy}")
        self.cause = cause


def decode(data: bytes, encoding: str | None = None, *, configured: str | None = None) -> str:
    """In the encoding named for this file, else the one configured for all, else UTF-8. Raises ValueError.

    None is ever guessed, since a wrong guess misspells names and shows no sign of it.
    """
    if data.startswith(_NOT_PLAIN_TEXT):
        raise ValueError("not a text file")
    name = "UTF-8" if data.startswith(codecs.BOM_UTF8) else encoding or configured or "UTF-8"
    try:
        text = data.decode(name)
    except LookupError:
        raise ValueError(f'there is no encoding "{clip(name, 40)}"; write one such as windows-1252') from None
    except UnicodeDecodeError as error:
        line = len(re.findall(r"\r\n?|\n", data[: error.start].decode(name, "replace"))) + 1
        raise Undecodable(f"line {line}: not {name} text") from None
    if text[:200].rstrip("\x00").count("\x00") > 4:  # as when UTF-16 is read a byte at a time
        raise Undecodable(f"line 1: not {name} text")
    if configured and not encoding and not data.isascii():
        with suppress(UnicodeDecodeError):  # a setting made for one file must not garble the next
            if data.decode() != text:
                raise Undecodable(
                    f"is valid UTF-8, which the configured {configured} would garble", "pass --encoding utf-8"
                )
    return text.removeprefix("\ufeff")


def decode_utf8(data: bytes) -> str:
    """For the files that have no other encoding: settings and transcripts."""
    try:
        return decode(data)
    except Undecodable as error:
        raise Undecodable(error.cause, "save the file as UTF-8") from None


def mend(text: str) -> str:
    return NOT_TEXT.sub("\ufffd", text)


def tidy(text: str) -> str:
    """One Unicode form, plain punctuation and single spaces."""
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).translate(_TYPOGRAPHY)
    return " ".join(text.split())


@lru_cache(maxsize=16384)
def fold(text: str) -> str:
    """The form in which two spellings of a name are equal."""
    if text.isascii():
        return " ".join(text.lower().split())
    return unicodedata.normalize("NFKC", tidy(text).casefold())


def words(text: str) -> list[str]:
    return _ASCII_WORD.findall(text.lower()) if text.isascii() else _WORD.findall(fold(text))


@lru_cache(maxsize=1024)
def slug(text: str) -> str:
    """`Secondary Academic` and `secondary-academic` as `secondary_academic`."""
    return "_".join(words(text))


def has_phrase(text: str, phrase: str) -> bool:
    """Whether the phrase's words stand in the text, whole and in order."""
    wanted = words(phrase)
    return bool(wanted) and f" {' '.join(wanted)} " in f" {' '.join(words(text))} "


def nearest(word: str, known: Iterable[str], cutoff: float = 0.0) -> str | None:
    return next(iter(difflib.get_close_matches(word, list(known), n=1, cutoff=cutoff)), None)


def digest(content: object) -> str:
    """SHA-256 of JSON content, whatever the order of its keys."""
    return hashlib.sha256(_CANONICAL.encode(content).encode()).hexdigest()


def content_id(prefix: str, content: object) -> str:
    return f"{prefix}-{digest(content)[:20]}"


def short(identifier: str) -> str:
    """Enough of a content id to find it again."""
    return identifier[:10]


def clip(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1].rstrip() + "…"


def count(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def listing(items: Iterable[str], limit: int = 4) -> str:
    """`a, b and c`, or `a, b and 7 more` past the limit."""
    names = list(items)
    if len(names) > limit:
        names[limit - 1 :] = [f"{len(names) - limit + 1:,} more"]
    comma = "; " if any(", " in name for name in names) else ", "
    return " and ".join(filter(None, [comma.join(names[:-1]), *names[-1:]]))


@lru_cache(maxsize=16384)
def bare(text: str) -> str:
    """The words alone, with no case, punctuation, or accents on Latin and Greek letters."""
    folded = fold(text).replace("'", "")
    if not folded.isascii():
        unaccented = _ACCENT.sub("", unicodedata.normalize("NFD", folded)).translate(_STROKED)
        folded = unicodedata.normalize("NFC", unaccented)
    return " ".join(_WORD.findall(folded))


def percent(probability: float) -> str:
    """Of a probability that was rounded down to hundredths."""
    return f"{probability:.0%}" if probability else "<1%"


def figure(value: Decimal | float) -> str:
    """A score with two decimals, or as many as it needs."""
    whole, _, decimals = f"{Decimal(str(value or 0)):f}".partition(".")
    return f"{whole}.{decimals.rstrip('0').ljust(2, '0')}"
