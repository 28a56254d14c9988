"""A claim as a sentence that stands on its own, which is the form in which a model reads it."""

import re
from typing import NamedTuple

from orchestrator.match.sentences.lexicon import COPULAS, GRAMMAR, PAST, PREPOSITIONS, stem
from orchestrator.schema.reading import Reading, Span
from orchestrator.schema.topic import Period
from orchestrator.text import tidy, words
from orchestrator.values.dates.spans import describe

# The models see no more than this, so a longer statement is matched by its words alone.
LONGEST_STATEMENT = 600
_PRONOUN = re.compile(r"\b(?:(he|she|it|they)|his|her|its|their)\b", re.IGNORECASE)
_VERB = re.compile(r"\w+ed|(?:border|cause|contain|employ|include|inhibit|own|prevent|produce|require|treat|use)s")


class Statement(NamedTuple):
    id: str  # of the position that it would be on its own
    home: str  # and of that position's topic
    text: str
    reading: Reading
    subject: str | None = None
    period: Period | None = None
    exclusive: bool | None = None  # false where it is declared that many values can hold
    object_at: int | None = None  # in a triple: where the object starts, which ends the text
    ends: tuple[str, str] | None = None  # of an edge: the two things that it is about

    @property
    def is_triple(self) -> bool:
        return self.object_at is not None

    @property
    def dates(self) -> Span | None:
        """Its period as one date, which is how a sentence would give it."""
        period = self.period
        return Span(period.start.first, period.end.last) if period and period.start and period.end else None


def triple_text(subject: str, predicate: str, value: str, reading: Reading) -> tuple[str, int]:
    """The sentence, and where its object starts."""
    parts = words(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", predicate)) or [predicate]
    is_verb = _VERB.fullmatch(parts[0]) or parts[0] in (*COPULAS, *PAST) or parts[-1] in PREPOSITIONS
    parts += ["in"] * (len(parts) == 1 and parts[0].endswith("ed") and reading.span is not None)  # "founded in 1976"
    opening = f"{tidy(subject)} {' '.join(parts)} " if is_verb else f"{tidy(subject)}'s {' '.join(parts)} was "
    return opening + (describe(reading.span) if reading.kind == "date" and reading.span else tidy(value)), len(opening)


def sentence_text(text: str, subject: str | None) -> str:
    """With its subject put in, if it does not name it."""
    text = tidy(text).rstrip(" .")
    named = set(words(subject or "")) - GRAMMAR
    if not subject or not named.isdisjoint(words(text)[:6]) or named <= set(words(text)):
        return text
    return name_subject(text, tidy(subject))


def edge_text(text: str, ends: tuple[str, str]) -> str:
    """An edge's description, with its ends in front if it names neither. Either of them may be its subject."""
    text = tidy(text).rstrip(" .")
    named = {stem(word) for end in ends for word in words(end) if word not in GRAMMAR}
    return f"{' and '.join(map(tidy, ends))}: {text}" if named.isdisjoint(map(stem, words(text))) else text


def name_subject(text: str, subject: str) -> str:
    """In place of the first pronoun, or else in front."""
    if found := _PRONOUN.search(text):
        return text[: found.start()] + (subject if found[1] else f"{subject}'s") + text[found.end() :]
    return f"{subject}: {text}"
