"""Finds the citations in a paragraph of an article."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from orchestrator.documents.analysis.outline import MAX_STEP_CHARACTERS
from orchestrator.documents.citations.entries import LEAD_IN, LINK, address, read_entry
from orchestrator.documents.citations.finder import find_citations
from orchestrator.identify.works import name_key, surnames
from orchestrator.schema.claim import Source
from orchestrator.schema.config import Config
from orchestrator.text import words

ANNOUNCEMENT = re.compile(r"[*_]{0,2}\b(?:Sources?|Citation|Reference)[*_]{0,2}:[*_]{0,2} ")

_NOT_CITING = re.compile(r"!\[[^\[\]]{0,300}\]\([^()]{0,600}\)|`[^`]{1,300}`")
_NOTE = re.compile(r"\[(\^[^\s\[\]]{1,40}|\d{1,3}(?: ?[,;-] ?\d{1,3}){0,20})(?:, pp?\. ?[\d-]{1,12})?\](?!\()")
_LABEL = re.compile(r"\[([^\[\]^]{1,60})\](?![(\[])")
_ASIDE = re.compile(rf"(?<!\])\(((?:[^()]|\([^()]{{0,60}}\)){{3,400}})\)|{ANNOUNCEMENT.pattern}(.{{3,400}})")

_YEAR = r"(?:1[4-9]|20)\d\d"
_NAME = r"(?![a-z])[^\W\d_][\w'.-]{0,30}"
_OTHERS = r"(?: et al\.?| and others)?"
_AUTHORS = rf"{_NAME}(?:,? (?:and |& |van |von |de |the )?{_NAME}){{0,5}}{_OTHERS}"
_AUTHOR_YEAR = re.compile(rf"({_AUTHORS}),? ({_YEAR})[a-z]?(?:[,:] ?(?:\w{{1,8}}\.? ?)?\d[\d.-]{{0,12}})?")
_NARRATIVE = re.compile(rf"\b({_NAME}){_OTHERS} \(({_YEAR})[a-z]?(?:[,:][^()]{{0,30}})?\)")
_BY_PLACE = re.compile(rf"{_NAME}(?: {_NAME})?(?:, [*_]?{_NAME}[^,]{{0,80}},? \d[\d.-]*| \d+\.\d[\d.-]*)")  # Livy 21.3
_NOT_AN_AUTHOR = re.compile(
    r"(?:January|February|March|April|May|June|July|August|September|October|November|December|Spring|Summer|Autumn|"
    r"Winter|AD|In|On|By|As|See|Since|Until|From|Fig(?:ure)?|Table|Section|Chapter|Step|Theorem|Lemma|Eq(?:uation)?|"
    r"Definition|Corollary|Proposition|Appendix|Version)\b\.? ?"
)
_LONGEST_RANGE = 50


class Mention(NamedTuple):
    at: int
    written: str
    source: Source | None  # None if it points to a note that is not there


class ReferenceList:
    """The entries of one article, by which the mentions in its text are resolved."""

    def __init__(self, entries: Sequence[Source], labelled: Mapping[str, Source | None], config: Config) -> None:
        self._labelled = labelled
        self._is_numbered = any(label.isdecimal() for label in labelled)
        self._known = {name_key(name) for name in config.sources}
        self._by_author = {(name, str(e.year)): e for e in reversed(entries) for name in surnames(e.author or "")}

    def mentions(self, text: str) -> list[Mention]:
        text = _NOT_CITING.sub(_blank, text)
        found = list(self._notes(text))

        def take(aside: re.Match[str]) -> str:
            parts = (LEAD_IN.sub("", part.strip()) for part in (aside[1] or aside[2]).split(";"))
            sources = list(filter(None, (self._cited(part, is_announced=bool(aside[2])) for part in parts)))
            found.extend(Mention(aside.start(), aside[0], source) for source in sources)
            return _blank(aside) if sources else aside[0]

        text = _ASIDE.sub(take, text)
        found += (Mention(link.start(), link[0], Source(url=address(link))) for link in LINK.finditer(text))
        for cited, start, end in find_citations(text[:MAX_STEP_CHARACTERS], labelled=False):
            found.append(Mention(start, text[start:end], cited))
        for mention in _NARRATIVE.finditer(text):  # "Rome (1870)" is no citation, so it has to be in the list
            if source := self._entry(mention[1], mention[2]):
                found.append(Mention(mention.start(), mention[0], source))
        return sorted(found, key=lambda mention: mention.at)

    def _notes(self, text: str) -> Iterator[Mention]:
        for note in _NOTE.finditer(text):
            labels = [note[1].lower()] if note[1].startswith("^") else list(_numbers(note[1]))
            is_note = note[1].startswith("^") or (self._is_numbered and "0" not in labels)  # [0, 1] is an interval
            for label in labels if is_note else ():
                if self._labelled.get(label) or label not in self._labelled:
                    yield Mention(note.start(), f"[{label}]", self._labelled.get(label))
        for named in _LABEL.finditer(text):
            if not named[1].isdecimal() and (source := self._labelled.get(named[1].lower())):
                yield Mention(named.start(), named[0], source)

    def _cited(self, text: str, *, is_announced: bool) -> Source | None:
        """What a pair of brackets, or the words after `Source:`, cite."""
        if name_key(text) in self._known:
            return Source(name=text)
        if brief := _AUTHOR_YEAR.fullmatch(text.rstrip(".")):
            if entry := self._entry(brief[1], brief[2]):
                return entry
            if not _NOT_AN_AUTHOR.match(text) and (", " not in brief[1] or re.search(" and | & ", brief[1])):
                return Source(author=brief[1], year=brief[2])
        if not is_announced and (full := find_citations(text, labelled=False)):
            return full[0].source
        names_a_place = _BY_PLACE.fullmatch(text) and not _NOT_AN_AUTHOR.match(text)
        return read_entry(text) if is_announced or names_a_place else None

    def _entry(self, authors: str, year: str) -> Source | None:
        return next(filter(None, (self._by_author.get((name, year)) for name in sorted(surnames(authors)))), None)


def _blank(found: re.Match[str]) -> str:
    return " " * len(found[0])


def _numbers(written: str) -> Iterator[str]:
    for part in re.split("[,;]", written):
        ends = list(map(int, words(part)))
        yield from map(str, range(ends[0], ends[-1] + 1) if 0 < ends[-1] - ends[0] < _LONGEST_RANGE else ends)
