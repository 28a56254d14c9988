"""Ranks a ledger's topics by how much of a question they hold. No model is asked."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import partial
from math import fsum, log
from typing import NamedTuple

from orchestrator.ledger import queries
from orchestrator.ledger.entities import entities, known_by_name
from orchestrator.ledger.kept_settings import ledger_matcher
from orchestrator.ledger.ledger import Ledger
from orchestrator.ledger.search import Clue, positions_with_clues, similar_subject, subject_with_a_part_like
from orchestrator.match.matcher import Matcher
from orchestrator.match.sentences.lexicon import stem
from orchestrator.schema.identity import Entity
from orchestrator.schema.outcome import PositionRecord
from orchestrator.services.asking.question import Question, Term, Wanted, read_question, stems_of
from orchestrator.text import fold, words
from orchestrator.values.kinds import read_value

_BY_OTHER_WORDING = 0.9
_KINDS: dict[str, Wanted] = {"date": "date", "time": "date", "number": "number", "place": "place"}


class Matches(NamedTuple):
    topics: list[str]  # the best first
    is_whole: bool = True  # whether they hold all that was asked for
    is_question: bool = False


class _Fit(NamedTuple):
    """Of a position to a question. The greater is the better, and only those equal in the first three are given."""

    weight: float
    is_of_the_kind_wanted: bool
    is_no_namesake: bool
    closeness: float
    has_every_term: bool


def topics_asked_for(ledger: Ledger, text: str) -> Matches:
    """Those on this subject or with this phrase or, failing that, those that hold the most of its terms."""
    if not text.strip():
        return Matches([], False)
    if exact := queries.find_topics(ledger, text):
        return Matches(exact)
    matcher = ledger_matcher(ledger)
    question = read_question(text, partial(_entities_named, ledger, matcher))
    counts, positions = positions_with_clues(ledger, [_clue(term) for term in question.terms])
    weights = [log(2 + max(counts) / (1 + count)) for count in counts]  # a rare term says more
    fits = defaultdict(list)
    for position in positions:
        if fit := _fit(position, question, weights, matcher):
            fits[position.topic].append(fit)
    ranked = sorted(((max(found), topic) for topic, found in fits.items()), key=lambda pair: pair[0][:4], reverse=True)
    if not ranked:
        return Matches([], False, question.is_asked)
    best = ranked[0][0]
    is_whole = best.has_every_term and best.is_of_the_kind_wanted
    return Matches([topic for fit, topic in ranked if fit[:3] == best[:3]], is_whole, question.is_asked)


def nearest_subject(ledger: Ledger, text: str) -> str | None:
    """For a name that may be misspelt, alone or in a question."""
    question = read_question(text, lambda _: ())
    names = [term.text for term in question.terms if term.is_capitalised]
    if question.is_asked:
        return subject_with_a_part_like(ledger, names)
    return similar_subject(ledger, text) or subject_with_a_part_like(ledger, [text, *names])


def _entities_named(ledger: Ledger, matcher: Matcher, name: str) -> list[Entity]:
    return entities(ledger, {known.referent.entity for known in known_by_name(ledger, matcher.canonical(name))})


def _clue(term: Term) -> Clue:
    word = max(words(term.text), key=len)
    root = stem(word).removesuffix("i")  # which stands for a y too
    names = [fold(name) for entity in term.entities for name in entity.names]
    return Clue(
        [root if len(root) > 2 and word.startswith(root) else word, *names], [entity.id for entity in term.entities]
    )


def _fit(position: PositionRecord, question: Question, weights: Sequence[float], matcher: Matcher) -> _Fit | None:
    """None if it lacks the names: whoever asks who killed Galba is not helped by who killed Otho."""
    terms, said = question.terms, stems_of(f"{position.subject or ''} {position.text}")
    wordings, kinds = _predicate(position, matcher)
    names, subject = stems_of(" ".join(_names(position))), stems_of(position.subject or "")
    is_meant = [any(e.id in (position.entity, position.object_entity) for e in term.entities) for term in terms]
    likeness = [
        max(meant, term.likeness(said), _BY_OTHER_WORDING * term.likeness(wordings))
        for term, meant in zip(terms, is_meant, strict=True)
    ]
    missing = [term for term, like in zip(terms, likeness, strict=True) if not like and not term.is_optional]
    if missing and not (any(is_meant) or any(term.likeness(names) == 1 for term in terms)):
        return None
    if not any(likeness) or 2 * sum(t.is_capitalised for t in missing) > sum(t.is_capitalised for t in terms):
        return None
    of_subject = sum(len(stems_of(term.text)) for term in terms if term.likeness(subject) == 1) / len(subject)
    names_another = any(term.entities and term.is_capitalised for term in terms) and not any(is_meant)
    return _Fit(
        fsum(w for term, w, like in zip(terms, weights, likeness, strict=True) if like and not term.is_optional),
        question.wants in (None, *kinds),
        not (question.is_asked and position.predicate and names_another),
        fsum(likeness) + (of_subject + (kinds == {question.wants})) / 2,
        not missing,
    )


def _names(position: PositionRecord) -> Iterable[str]:
    if position.predicate:
        return [position.subject or "", position.object or ""]
    return [position.subject or "", *(word for word in position.text.split() if word[0].isupper())]


def _predicate(position: PositionRecord, matcher: Matcher) -> tuple[frozenset[str], set[Wanted]]:
    """The words of all its wordings, and the kinds of answer that it may give. A sentence may give any."""
    if not position.predicate or not position.object:
        return frozenset(), {*_KINDS.values(), "other"}
    key, settings, is_known = matcher.vocabulary.meaning(position.predicate, position.object)
    kinds = {_KINDS.get(settings.kind or read_value(position.object, None, matcher.style).kind, "other")}
    if position.object_entity and not is_known:
        kinds.add("place")
    if position.valid_from or position.valid_to:
        kinds.add("date")
    return stems_of(" ".join([key, *settings.wordings, *settings.by_value])), kinds
