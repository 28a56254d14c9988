"""Follows a short citation to the footnote or the list of references that has it in full."""

import re
from collections.abc import Iterable, Iterator

from orchestrator.documents.citations.finder import find_citations
from orchestrator.documents.citations.shapes import AUTHOR_YEAR, CitationInText, outside_quotations
from orchestrator.identify.works import surnames
from orchestrator.schema.claim import Source

_ENTRY = re.compile(r"\s*(?:[-*+] +)?(?:\[(\^?[\w+-]+)\]:? |(\d+)[.)] )?")
_KEY = re.compile(r"\[(\^?[\w+-]+)(?:, ([^\[\]]{1,60}))?\]")
_LONGEST_ENTRY = 1000


class Bibliography:
    def __init__(self, paragraphs: Iterable[str]) -> None:
        self._texts: dict[str, str] = {}
        self._by_author: dict[tuple[str, str], Source] = {}
        for paragraph in paragraphs:
            entry = _ENTRY.match(paragraph)
            assert entry
            text = paragraph[entry.end() :][:_LONGEST_ENTRY]
            if key := entry[1] or entry[2]:
                self._texts[key] = text
            for line in {text, *text.splitlines()}:
                for source, start, _ in find_citations(line, labelled=True)[:1]:
                    if not line[:start].strip("*_ "):
                        self._by_author |= {(name, str(source.year)): source for name in surnames(source.author or "")}

    def __contains__(self, key: str) -> bool:
        return key in self._texts

    def entries(self, text: str) -> Iterator[tuple[str, str | None]]:
        """The text behind each `[^1]`, `[3]` or `[Rud91, p. 5]`, with the locator."""
        for key, locator in _KEY.findall(outside_quotations(text)):
            if key in self._texts:
                yield self._texts[key], locator or None

    def by_author_and_year(self, text: str) -> Iterator[CitationInText]:
        for found in AUTHOR_YEAR.finditer(outside_quotations(text)) if self._by_author else ():
            keys = ((name, found["year"]) for name in sorted(surnames(found["author"])))
            if source := next(filter(None, map(self._by_author.get, keys)), None):
                yield CitationInText(source, *found.span())
