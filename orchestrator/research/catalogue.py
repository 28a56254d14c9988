"""Tells which documents of the library a citation names, and whether they hold its quotation."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import lru_cache, partial

from orchestrator.identify.works import name_key, surnames
from orchestrator.ledger import library
from orchestrator.ledger.ledger import Ledger
from orchestrator.match.passages.quotations import Quotations, is_too_short
from orchestrator.schema.claim import Source
from orchestrator.schema.library import DocumentEntry
from orchestrator.schema.research import edition_of
from orchestrator.text import words

_OMISSION = re.compile(r"\[?(?:…|\. ?\. ?\.)\]?")
_GLOSS = re.compile(r"\[[^\W\d]+(?: [^\W\d]+)?\]")  # a word or two of the quoter's own, as in "He [Nero] fled"
_LONGEST_OMISSION = 2000  # characters
_OPEN_AT_ONCE = 16  # documents


class Catalogue:
    def __init__(self, documents: Mapping[str, DocumentEntry]) -> None:
        self._by_key: dict[str, dict[str, Source]] = defaultdict(dict)
        for edition, entry in documents.items():
            for key in _keys(entry.source):
                self._by_key[key][edition] = entry.source

    def editions(self, cited: Source) -> set[str]:
        """Several, for a work in several volumes. An author's name alone may mean a work that is not here."""
        return {
            edition
            for key in _keys(cited)
            for edition, own in self._by_key.get(key, {}).items()
            if not (cited.author and own.author) or surnames(cited.author) & surnames(own.author)
        }


class QuotationCheck:
    """For the library as it was when this was made."""

    def __init__(self, ledger: Ledger) -> None:
        self._catalogue = Catalogue(library.documents(ledger))
        self._text = lru_cache(_OPEN_AT_ONCE)(partial(library.text_of, ledger))
        self._words = lru_cache(_OPEN_AT_ONCE)(lambda edition: Quotations(self._text(edition)))

    def is_misquoted(self, source: Source) -> bool:
        """Whether it is credited to a document of the library, which does not hold its words."""
        if not source.passage or source.paraphrase is True:
            return False
        editions = sorted(self._catalogue.editions(source), key=lambda edition: edition != edition_of(source))
        return bool(editions) and not any(self._holds(edition, source.passage) for edition in editions)

    def _holds(self, edition: str, passage: str) -> bool:
        if passage in self._text(edition):
            return True
        text = self._words(edition)
        if text.find(passage):
            return True
        # Omissions must not be a way to make the document say anything at all.
        pieces, end = [piece for piece in _OMISSION.split(_GLOSS.sub(" ", passage)) if words(piece)], 0
        for piece in pieces:
            found = None if is_too_short(piece) else text.find(piece, end)
            if not found or (end and not 0 <= found.start - end <= _LONGEST_OMISSION):
                return False
            end = found.end
        return bool(pieces)


def _keys(source: Source) -> Iterator[str]:
    full = source.author and source.title and f"{source.author}, {source.title}"
    return map(name_key, filter(None, (source.name, source.title, full)))
