"""Small tools for decoding, comparing, hashing and wording text."""

import codecs
import difflib
import hashlib
import json
import re
import unicodedata
from collections.abc import Iterable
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
# JSON can carry these, but they cannot be stored or printed.
NOT_TEXT = re.compile("[\x00\ud800-\udfff]")
_CANONICAL = json.JSONEncoder(sort_keys=True, separators=(",", ":"), check_circular=False)


class Stretch(NamedTuple):
    """Part of a text, by the places of its characters."""

    start: int
    end: int


def decode(data: bytes) -> str:
    """Text as editors and spreadsheets save it: UTF-8, UTF-16 or Windows-1252.

    Stray bytes in a file that is otherwise UTF-8 come out as lone surrogates, for the reader to report.
    """
    if wide := _wide_encoding(data):
        try:
            return data.decode(wide, "surrogatepass")
        except UnicodeDecodeError:
            raise ValueError(f"starts as {wide.upper()} but is damaged or cut short; save it again") from None
    if data[:200].count(0) > 4 or data.startswith((b"PK\x03\x04", b"%PDF", b"\xd0\xcf\x11\xe0")):
        raise ValueError("not a text file")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        sound = data.decode("utf-8", "ignore")
        strays, accented = len(data) - len(sound.encode()), len(sound) - len(sound.encode("ascii", "ignore"))
        # Now and then two characters of Windows-1252, such as É”, happen to be valid UTF-8.
        is_utf8 = data.startswith(codecs.BOM_UTF8) or 4 * accented >= strays
        return data.decode("utf-8-sig" if is_utf8 else "cp1252", "surrogateescape")


def _wide_encoding(data: bytes) -> str | None:
    if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    start = data[:200]
    for encoding, high, low in (("utf-16-le", start[1::2], start[::2]), ("utf-16-be", start[::2], start[1::2])):
        if high.count(0) > max(1, 0.2 * len(high), 5 * low.count(0)):
            return encoding
    return None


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
    return unicodedata.normalize("NFKC", tidy(text).casefold())


def words(text: str) -> list[str]:
    return _WORD.findall(fold(text))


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


@lru_cache(maxsize=1024, typed=True)
def figure(value: Decimal | float) -> str:
    """A score with two decimals, or as many as it needs."""
    whole, _, decimals = f"{Decimal(str(value or 0)):f}".partition(".")
    return f"{whole}.{decimals.rstrip('0').ljust(2, '0')}"
