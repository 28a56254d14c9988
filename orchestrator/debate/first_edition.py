"""How the first edition of the rules read a quotation. It is kept only to replay transcripts of version 2."""

import re

from orchestrator.match.sentences.by_words import relate_sentences
from orchestrator.match.sentences.lexicon import stem
from orchestrator.match.sentences.wording import read_sentence
from orchestrator.schema.links import Relation, passage_key
from orchestrator.schema.reading import Span
from orchestrator.schema.topic import Position
from orchestrator.sentence_breaks import sentences_of
from orchestrator.text import fold, has_phrase, words
from orchestrator.values.dates.spans import dates_in

SENTENCE_BREAK = re.compile(r"(?<=[^\s.]{2}[.!?])\s+(?=[\"“]?[A-Z])|\n\s*\n")
_DENIAL = re.compile(r"\b(?:not|never|no|nor)\b|n't\b")
_GRAMMAR = frozenset({"be", "is", "by", "in", "of", "on", "to", "at", "and", "#"})


def states(quote: str, position: Position, approximate_years: int) -> bool:
    if recorded := position.bearings.get(passage_key(quote)):
        return recorded.extent == "states"
    gives = _gives_sentence if position.reading.wording else _gives_value
    return any(gives(s, position, approximate_years) and not has_phrase(s, "whether") for s in sentences_of(quote))


def _denies(sentence: str) -> bool:
    return bool(_DENIAL.search(fold(sentence)))


def _gives_date(sentence: str, span: Span, approximate_years: int) -> bool:
    return any(span.contains(found) for _, found in dates_in(fold(sentence), approximate_years))


def _gives_value(sentence: str, position: Position, approximate_years: int) -> bool:
    reading, value = position.reading, position.object or ""
    if _denies(sentence):
        return False
    if reading.kind == "date" and reading.span and not value.isdecimal():
        return _gives_date(sentence, reading.span, approximate_years)
    has_names = reading.key.startswith("names ") and set() < set(words(value)) <= set(words(sentence))
    return has_names or has_phrase(sentence, value) or has_phrase(sentence.replace(",", ""), value.replace(",", ""))


def _gives_sentence(sentence: str, position: Position, approximate_years: int) -> bool:
    claimed = position.reading
    assert claimed.wording
    said = read_sentence(sentence, position.subject, approximate_years).reading
    if relate_sentences(claimed, said) is Relation.CONFLICT:
        return False
    # A frame in the oldest transcripts of a ledger has `destroy` where `stem` gives `destroi`.
    wanted = {stem(word) if word.endswith("y") else word for word in words(claimed.wording.frame)} - _GRAMMAR
    return said.key == claimed.key or (
        wanted <= {stem(word) for word in words(sentence)}
        and _denies(sentence) == _denies(position.text)
        and all(has_phrase(sentence.replace(",", ""), amount) for amount in claimed.wording.quantities)
        and (claimed.span is None or _gives_date(sentence, claimed.span, approximate_years))
    )
