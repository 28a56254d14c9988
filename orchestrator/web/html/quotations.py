"""A quotation with the words around it in its passage."""

from typing import NamedTuple

from orchestrator.match.passages.quotations import Quotations
from orchestrator.text import clip

_AROUND = 400  # characters of the passage that are kept on each side


class Excerpt(NamedTuple):
    before: str
    quoted: str = ""
    after: str = ""


def excerpt(passage: str, quote: str | None) -> Excerpt:
    """With nothing `quoted` if the words are not there."""
    if not quote or not (found := Quotations(passage).find(quote)):
        return Excerpt(clip(passage, 3 * _AROUND))
    start, end = found
    if any(passage.startswith(stop, end) and quote.endswith(stop) for stop in ".!?"):
        end += 1
    before = passage[:start] if start <= _AROUND else "…" + passage[start - _AROUND : start]
    return Excerpt(before, passage[start:end], clip(passage[end:], _AROUND))
