"""Whether a quotation stands in a text, and where."""

import html
import re
import unicodedata
from array import array
from bisect import bisect_left
from collections.abc import Iterator
from functools import lru_cache

from orchestrator.text import Stretch, fold, words

_MARK = "\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0dff"
# Scripts in which any letter may end a word.
_UNSPACED = "\u0e00-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\uff66-\uff9f"
_TOKEN = re.compile(
    rf"""
      (?P<layout> \]\([^\s()]{{0,300}}(?:\([^\s()]{{0,100}}\))?\)                   # a link's address
                | (?!(?<=\s)\[\d+\]\()\[\^?\d{{1,3}}\](?:\([^\s()]{{0,300}}\))?      # a footnote, but no linked number
                | </?[a-z]{{1,10}}(?:\ [a-z]+=[^<>]{{0,300}})?/?> | ^[ \t>]+ )        # a tag; a block quotation
    | (?P<sign> [-‐‑‒–—−]{{1,3}}(?=\s*\d) )
    | &\#?\w{{2,8}};
    | (?:[^\W_{_UNSPACED}¹²³⁰-⁹]|[{_MARK}]|(?<=\d)[.,](?=\d))++ | \S
    """,
    re.X | re.M,
)
_IGNORED = str.maketrans("", "", " -\"'`´«»‹›‚‛‟「」『』―*_[]\\")
_EDGES = ".,;:!?。、"
_FEWEST_WORDS = 3
_FEWEST_CHARACTERS = 8
_MOST_FALSE_STARTS = 1000


class Quotations:
    """Words, numbers and punctuation have to agree. Case, spacing, hyphens, quotation marks and markup need not."""

    def __init__(self, text: str, body: Stretch | None = None) -> None:
        # For each token: where it is in the text, and where it starts once the text is bare.
        self._starts, self._ends, self._offsets = array("I"), array("I"), array("I", [0])
        forms = []
        for token, form in _tokens(text, body or Stretch(0, len(text))):
            forms.append(form)
            self._starts.append(token.start())
            self._ends.append(token.end())
            self._offsets.append(self._offsets[-1] + len(form))
        self._bare = "".join(forms)

    def find(self, quote: str, near: int = 0) -> Stretch | None:
        """Where it stands in whole words: the first place from `near` on, or else the first of all."""
        wanted = "".join(_forms(quote)).strip(_EDGES)
        if not wanted:
            return None
        return self._search(wanted, self._offsets[bisect_left(self._starts, near)]) or self._search(wanted, 0)

    def _search(self, wanted: str, at: int) -> Stretch | None:
        for _ in range(_MOST_FALSE_STARTS):
            if (at := self._bare.find(wanted, at)) < 0:
                break
            first, after = bisect_left(self._offsets, at), bisect_left(self._offsets, at + len(wanted))
            if (self._offsets[first], self._offsets[after]) == (at, at + len(wanted)):
                return Stretch(self._starts[first], self._ends[after - 1])
            at += 1
        return None


def is_quoted(quote: str, text: str) -> bool:
    """Case, spacing and the marks around a quotation do not matter. Whole words do.

    A debate's check asks this, and not `Quotations`, since the replay of stored transcripts depends on it.
    """
    core = fold(quote).strip(" \"'.,;:")
    # Scripts that are written without spaces have no word boundary to ask for.
    return bool(words(core)) and bool(re.search(rf"(?<![a-z0-9]){re.escape(core)}(?![a-z0-9])", fold(text)))


def is_too_short(quote: str) -> bool:
    """A name or a date is found in a text whatever the text says of it. Two cells of a table do say something."""
    if sum(any(map(str.isalnum, cell)) for cell in quote.split("|")) > 1:
        return False
    said = [form for form in _forms(quote) if form[0].isalnum()]
    return len(said) < _FEWEST_WORDS or sum(map(len, said)) < _FEWEST_CHARACTERS


def _forms(quote: str) -> list[str]:
    return [form for _, form in _tokens(quote, Stretch(0, len(quote)))]


def _tokens(text: str, stretch: Stretch) -> Iterator[tuple[re.Match[str], str]]:
    for token in _TOKEN.finditer(text, *stretch):
        # Before a number, a dash is a range or a minus: 10-12 is not 1012.
        if form := "" if token["layout"] else "-" if token["sign"] else _form(token[0]):
            yield token, form


@lru_cache(maxsize=65536)
def _form(token: str) -> str:
    token = html.unescape(token)
    return "" if token.translate(_IGNORED) == "" else unicodedata.normalize("NFKD", fold(token)).translate(_IGNORED)
