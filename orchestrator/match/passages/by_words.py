"""What a passage says of a position, as far as its words show or a model has found."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from orchestrator.match.sentences.by_words import relate_sentences
from orchestrator.match.sentences.lexicon import stem
from orchestrator.match.sentences.wording import read_sentence
from orchestrator.schema.links import Bearing, Extent, Relation
from orchestrator.schema.reading import Reading, Span
from orchestrator.schema.topic import FIRST_EDITION, Position
from orchestrator.sentence_breaks import sentences_of
from orchestrator.text import digest, fold, has_phrase, words
from orchestrator.values.dates.spans import dates_in, describe

_DENIAL = re.compile(r"\b(?:not|never|no|nor)\b|n't\b")
# Transcripts of version 2 replay only if their passages are cut where they were then.
_FIRST_EDITION_BREAK = re.compile(r"(?<=[^\s.]{2}[.!?])\s+(?=[\"“]?[A-Z])|\n\s*\n")
_GRAMMAR = frozenset({"be", "is", "by", "in", "of", "on", "to", "at", "and", "#"})


def passage_key(passage: str) -> str:
    return digest(passage)[:16]


def bearing(passage: str, position: Position, approximate_years: int) -> Bearing:
    """The most telling sentence of a passage, and how much of the position it gives."""
    if position.bearings and (recorded := position.bearings.get(passage_key(passage))):
        return recorded
    found: dict[Extent, str] = {}
    for sentence in sentences_of(passage):
        if position.reading.wording:
            extent = _of_sentence(sentence, position, approximate_years)
        else:
            extent = _of_value(sentence, position, approximate_years)
        if extent != "silent" and has_phrase(sentence, "whether"):  # it raises the question, and takes no side
            extent = "states_part"
        found.setdefault(extent, sentence)
    for extent in ("states", "contradicts", "states_part"):
        if extent in found:
            return Bearing(extent=extent, sentence=found[extent])
    return Bearing(extent="silent")


def cued(passage: str, cues: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Each sentence that holds a cue, with the words that matched. "Never been disputed" holds none."""
    pattern = cue_pattern(tuple(cues))
    for sentence in sentences_of(passage):
        for clause in re.split(r"[,;:]| but ", fold(sentence)):
            if (found := pattern.search(clause)) and not _DENIAL.search(clause[: found.start()]):
                yield sentence, found[0]
                break


def is_quoted(quote: str, text: str) -> bool:
    """Case, spacing and the marks around a quotation do not matter. Whole words do."""
    core = fold(quote).strip(" \"'.,;:")
    # Scripts that are written without spaces have no word boundary to ask for.
    return bool(words(core)) and bool(re.search(rf"(?<![a-z0-9]){re.escape(core)}(?![a-z0-9])", fold(text)))


def sentences_around(quote: str, passage: str, edition: int) -> list[str]:
    """The whole sentences that a quotation was taken from."""
    cut = _FIRST_EDITION_BREAK.split if edition == FIRST_EDITION else sentences_of
    parts = cut(quote)
    return [sentence.strip() for sentence in cut(passage) if any(is_quoted(part, sentence) for part in parts)]


def denies(sentence: str) -> bool:
    return bool(_DENIAL.search(fold(sentence)))


@lru_cache(maxsize=256)
def cue_pattern(cues: tuple[str, ...]) -> re.Pattern[str]:
    choices = "|".join(re.escape(fold(cue)).replace(r"\*", r"\w*") for cue in cues)
    return re.compile(rf"\b(?:{choices or '(?!)'})\b")


def _gives_date(sentence: str, span: Span, approximate_years: int) -> Extent:
    dates = [found for _, found in dates_in(fold(sentence), approximate_years)]
    if any(map(span.contains, dates)):
        return "states"
    parts = set(words(describe(span))) - {"bce", "ce", "to"}
    return "states_part" if any(map(span.meets, dates)) or parts & set(words(sentence)) else "silent"


def _of_value(sentence: str, position: Position, approximate_years: int) -> Extent:
    reading, value = position.reading, position.object or ""
    extent: Extent
    if reading.kind == "date" and reading.span and not value.isdecimal():
        extent = _gives_date(sentence, reading.span, approximate_years)
    elif has_phrase(sentence, value) or has_phrase(sentence.replace(",", ""), value.replace(",", "")):
        extent = "states"
    else:
        wanted, present = set(words(value)), set(words(sentence))
        extent = "silent" if wanted.isdisjoint(present) else "states_part"
        if wanted and reading.key.startswith("names ") and wanted <= present:
            extent = "states"
    return "states_part" if extent == "states" and denies(sentence) else extent


def _of_sentence(sentence: str, position: Position, approximate_years: int) -> Extent:
    claimed: Reading = position.reading
    assert claimed.wording
    said = read_sentence(sentence, position.subject, approximate_years).reading
    if relate_sentences(claimed, said) is Relation.CONFLICT:
        return "contradicts"
    # A frame in the oldest transcripts of a ledger has `destroy` where `stem` gives `destroi`.
    wanted = {stem(word) if word.endswith("y") else word for word in words(claimed.wording.frame)} - _GRAMMAR
    present = {stem(word) for word in words(sentence)}
    in_full = (
        wanted <= present
        and denies(sentence) == denies(position.text)
        and all(has_phrase(sentence.replace(",", ""), amount) for amount in claimed.wording.quantities)
        and (claimed.span is None or _gives_date(sentence, claimed.span, approximate_years) == "states")
    )
    return "states" if in_full or said.key == claimed.key else "states_part" if wanted & present else "silent"
