"""Cuts a text where a reader would: into overlapping pieces, and into sentences."""

import re
from collections.abc import Iterator

from orchestrator.sentence_breaks import PARAGRAPH_BREAK, SENTENCE_BREAK
from orchestrator.text import Stretch

# Before an item of a list or a row of a table, and after a line that is too short to have been wrapped.
_ENTRY = re.compile(r"\n(?=[ \t]*(?:[-*+•|]|#+|\d+[.)])[ \t])|^(?:#.*\n|.{0,40}\n(?![ \t]*[a-z]))", re.M)
_BEST_BREAK_FIRST = (PARAGRAPH_BREAK, SENTENCE_BREAK, re.compile(r"\n"), re.compile(r"\s+"))
_OVERLAP = 0.06  # of a piece
_LEAST_OVERLAP = 100
_LONGEST_REACH = 400  # from a quotation to the end of its sentence


def cut(text: str, whole: Stretch, size: int) -> Iterator[Stretch]:
    """Pieces of at most `size` characters that cover the whole."""
    start = whole.start
    while whole.end - start > size:
        piece = Stretch(start, _break(text, start + size // 2, start + size))
        yield piece
        start = _overlap(text, piece)
    yield Stretch(start, whole.end)


def halves(text: str, piece: Stretch) -> tuple[Stretch, Stretch]:
    length = piece.end - piece.start
    first = Stretch(piece.start, _break(text, piece.start + length // 3, piece.start + length * 3 // 5))
    return first, Stretch(_overlap(text, first), piece.end)


def whole_sentences(text: str, quoted: Stretch, within: Stretch) -> Stretch:
    """A quotation with the rest of its sentences, which may well doubt or deny it."""
    low, high = max(within.start, quoted.start - _LONGEST_REACH), min(within.end, quoted.end + _LONGEST_REACH)
    breaks = [
        found.end() for kind in (PARAGRAPH_BREAK, SENTENCE_BREAK, _ENTRY) for found in kind.finditer(text, low, high)
    ]
    breaks += {low, high}.intersection(within)
    start = max((at for at in breaks if at <= quoted.start), default=quoted.start)
    part = text[start : min((at for at in breaks if at >= quoted.end), default=quoted.end)]
    return Stretch(start + len(part) - len(part.lstrip()), start + len(part.rstrip()))


def _break(text: str, low: int, high: int) -> int:
    """The last break of the best kind."""
    for kind in _BEST_BREAK_FIRST:
        if ends := [found.end() for found in kind.finditer(text, low, high)]:
            return ends[-1]
    return high


def _overlap(text: str, piece: Stretch) -> int:
    """Where the next piece starts: at one of this one's last sentences, or failing that its last words."""
    length = piece.end - piece.start
    low = piece.end - min(length // 3, max(_LEAST_OVERLAP, round(length * _OVERLAP)))
    starts = (found.end() for kind in _BEST_BREAK_FIRST[1:] for found in kind.finditer(text, low, piece.end))
    return next((at for at in starts if at < piece.end), low)
