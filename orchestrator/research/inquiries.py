"""What to seek in the library for and against a position."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from orchestrator.identify.names import name_form
from orchestrator.identify.predicates import Meaning
from orchestrator.match.passages.mentions import figures, names_of, plain, unqualified
from orchestrator.match.passages.query import Query, predicate_words
from orchestrator.match.passages.search import KINDS
from orchestrator.match.passages.terms import Choices, Groups, any_of, terms_of, with_synonyms
from orchestrator.schema.research import Request
from orchestrator.schema.topic import Position
from orchestrator.text import clip
from orchestrator.values.dates.spans import year_name, year_of

_MOST_NAMES = 12
_MOST_TERMS = 12


class Inquiry(NamedTuple):
    aim: Literal["for", "against", "asked"]
    words: str  # as a reader is told them
    needed: Groups  # what a passage has to hold
    telling: Groups  # the more of these one sentence holds, the sooner its passage is read
    asked_by: str | None = None


def names_sought(query: Query, others: Sequence[str]) -> tuple[str, ...]:
    """Those of its subject. A sentence that was given none is taken to be about its first name."""
    text = query.text or ""
    given = (*query.subjects, *others) if query.subjects else [text[n.start : n.end] for n in names_of(text)[:1]]
    names = [unqualified(plain(name)) for name in given]
    return tuple(dict.fromkeys([*names, *map(_without_legal_ending, names)]))[:_MOST_NAMES]


def _without_legal_ending(name: str) -> str:
    parts = name.split()
    shorter = (" ".join(parts[:size]).rstrip(",") for size in range(1, len(parts)))
    return next((each for each in shorter if name_form(each) == name_form(name)), name)


def inquiries(
    position: Position,
    query: Query,
    meaning: Meaning,
    names: Sequence[str],
    rivals: Sequence[Position],
    requests: Sequence[Request],
) -> Iterator[Inquiry]:
    named = (any_of(names),) if names else ()
    about = f"{_either(names)} with " if names else ""
    if query.values:
        values = _values(position, query.values)
        theirs = [value for rival in rivals for value in _values(rival, [rival.object or rival.text])]
        wordings = (query.predicate or "", meaning.key, *meaning.settings.wordings, *meaning.settings.by_value)
        cues = with_synonyms(set(terms_of(" ".join(_words(wordings)))) - KINDS)
        yield Inquiry("for", about + _either(values), (*named, any_of(values)), (*named, any_of(values), cues))
        others: Choices = (*any_of(theirs), *cues)
        words = f"{about}{_either(theirs) + ', or ' if theirs else ''}a word for {_either([position.predicate or ''])}"
        yield Inquiry("against", words, (*named, others), (*named, any_of(theirs), cues))
    else:
        said = [term for term in dict.fromkeys(terms_of(position.text)) if term not in terms_of(" ".join(names))]
        yield _by_terms("for", f"{about}the words of {_either([position.text])}", named, said)
        if (unfigured := [term for term in said if not term[0].isdigit()]) != said:
            yield _by_terms("against", f"{about}the same words, and any other figure", named, unfigured)
    for request in requests:
        inquiry = _by_terms("asked", about + _either([request.words]), named, terms_of(request.words))
        yield inquiry._replace(asked_by=request.by)


def _by_terms(aim: Literal["for", "against", "asked"], words: str, named: Groups, terms: Sequence[str]) -> Inquiry:
    groups = tuple(with_synonyms([term]) for term in terms[:_MOST_TERMS])
    return Inquiry(aim, words, (*named, with_synonyms(terms[:_MOST_TERMS])), (*named, *groups))


def _words(wordings: Sequence[str]) -> Iterator[str]:
    return (word for wording in wordings if wording for word in predicate_words(wording))


def _values(position: Position, spellings: Sequence[str]) -> list[str]:
    """A date is sought by its year, since prose writes the rest in many ways, and a measure by its figure."""
    span = position.reading.span
    if position.reading.kind == "date" and span and year_of(span.first) == year_of(span.last):
        return [year_name(year_of(span.first)).split()[0]]
    if position.reading.kind in ("date", "number", "time") and figures(spellings[0]):
        return sorted(figures(spellings[0]))
    return [unqualified(plain(spelling)) for spelling in spellings]


def _either(texts: Sequence[str]) -> str:
    return " or ".join(f'"{clip(text, 80)}"' for text in list(dict.fromkeys(texts))[:4]) + ", and others" * (
        len(set(texts)) > 4
    )
