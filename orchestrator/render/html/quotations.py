"""Finds a quotation in its passage, forgiving what the check forgives: case, spacing and typography."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from orchestrator.text import clip, fold

_AROUND = 400  # characters of the passage that are kept on each side


class Excerpt(NamedTuple):
    before: str
    quoted: str = ""
    after: str = ""


def excerpt(passage: str, quote: str | None) -> Excerpt:
    """With nothing `quoted` if the words are not there."""
    span = _locate(quote, passage) if quote else None
    if span is None:
        return Excerpt(clip(passage, 3 * _AROUND))
    start, end = span
    before = passage[:start] if start <= _AROUND else "…" + passage[start - _AROUND : start]
    return Excerpt(before, passage[start:end], clip(passage[end:], _AROUND))


def _locate(quote: str, passage: str) -> tuple[int, int] | None:
    letters, origins = _spelled(passage)
    whole = _spelled(quote)[0]
    for wanted in filter(None, (whole, whole.strip("\"'.,;:"))):
        for found in re.finditer(f"(?={re.escape(wanted)})", letters):
            start, end = origins[found.start()], origins[found.start() + len(wanted) - 1] + 1
            if not (_is_in_word(passage, start) or _is_in_word(passage, end)):
                return start, end
    return None


def _is_in_word(passage: str, at: int) -> bool:
    pair = passage[max(at - 1, 0) : at + 1]
    return len(pair) == 2 and pair.isascii() and pair.isalnum()


@lru_cache(maxsize=16)
def _spelled(text: str) -> tuple[str, list[int]]:
    """Folded and without spaces, with the place in the text that each character came from."""
    parts = [unicodedata.normalize("NFKD", fold(character)).replace(" ", "") for character in text]
    return "".join(parts), [place for place, part in enumerate(parts) for _ in part]
