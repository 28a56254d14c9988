"""Puts a passage that a search gave to the reader, and makes a claim of it if it bears on the position.

Nobody has cited such a passage for the claim, and most of what it says is about other things. So the reader's word is
taken only where it is sure, and where code can see whom the passage is speaking of.
"""

from collections.abc import Sequence
from typing import NamedTuple

from pydantic import JsonValue

from orchestrator.ledger.library import Passage
from orchestrator.match.matcher import Matcher
from orchestrator.match.passages.mentions import figures, find_name, forms, opener
from orchestrator.match.passages.reader import read_passage
from orchestrator.match.passages.search import Search
from orchestrator.match.passages.terms import terms_of
from orchestrator.match.passages.verdicts import SURE, Method
from orchestrator.match.passages.windows import Sentence, speaks_of, split
from orchestrator.match.sentences.lexicon import RELATIVE
from orchestrator.schema.claim import Claim
from orchestrator.schema.links import Bearing
from orchestrator.schema.research import RESEARCHER
from orchestrator.text import content_id

_STATEMENT = ("text", "subject", "predicate", "object", "valid_from", "valid_to", "exclusive")
_SHORT_ENTRY = 3  # passages; so short a document is about one thing


class Sought(NamedTuple):
    """A position, as a passage is read for it."""

    claim: Claim  # in whose words a finding is entered
    names: Sequence[str]  # of its subject
    qualifier: str  # that tells it from its namesakes, as "planet" does in "Mercury (planet)"
    rivals: Sequence[str]  # the values that conflict with its own


class Found(NamedTuple):
    claim: Claim
    bearing: Bearing


def read_for(
    sought: Sought, passage: Passage, headings: Sequence[str], matcher: Matcher, method: Method
) -> Found | None:
    """`headings` are all that the passage's document has."""
    claim, sentences = sought.claim, split(passage.section.text)
    if not set(terms_of(sought.qualifier)) <= set(passage.terms.split()):
        return None
    is_on_kin = RELATIVE.search(f"his {passage.heading.removeprefix('The ')}".lower())  # "The father of Ann Roe"
    heads = [n for n in sought.names if _has_in_full(n, passage.heading) and _is_alone(n, headings) and not is_on_kin]
    called = next((n for n in sought.names if n in heads or any(_has_in_full(n, s.text) for s in sentences)), None)
    if sought.names and not called:
        return None
    marks: dict[str, JsonValue] = {"library": passage.document.id, "library_edition": passage.edition}
    if called and claim.subject and called != claim.subject:
        marks["found_under"] = called
    query = matcher.query(matcher.understand(_as_finding(claim, passage, marks)))
    bearing = read_passage(query, passage.section.text, method)
    told = next((sentence for sentence in reversed(sentences) if sentence.quote in (bearing.sentence or "")), None)
    if told is None or not _tells_of_its_time(claim, told):
        return None
    is_on_the_subject = not called or bool(heads) or _has(called, told.text) or _has(called, speaks_of(told, sentences))
    search = Search(query, told.quote, method) if query.values else None  # only a triple has one
    if search and not _is_said_outright(search):
        return None
    if bearing.extent == "denies" and is_on_the_subject and (not search or _is_plain_denial(sought, search, told)):
        return Found(_as_finding(claim, passage, marks | {"found_against": True}), bearing)
    # In a long story, a model is quick to join two sentences that only stand side by side.
    may_be_joined = is_on_the_subject or passage.document.passages <= _SHORT_ENTRY
    if bearing.bears_out and may_be_joined and _is_sure(bearing, search, told):
        return Found(_as_finding(claim, passage, marks), bearing)
    return None


def _has(name: str, text: str | None) -> bool:
    at = find_name(name, text or "")
    return at is not None and at.is_whole


def _has_in_full(name: str, text: str) -> bool:
    at = find_name(name, text)
    return at is not None and set(forms(name)) <= set(forms(text[at.start : at.end]))


def _is_alone(name: str, headings: Sequence[str]) -> bool:
    """Where a book has a chapter on each of two people of one name, a heading does not tell which is meant."""
    return sum(_has_in_full(name, heading) for heading in headings) <= 1


def _is_said_outright(search: Search) -> bool:
    """Of the value, or else of another that stands in its place."""
    places = list(search.places()) or (list(search.rivals()) if search.typed else [])
    return not places or any(map(search.is_said_outright, places))


def _is_sure(bearing: Bearing, search: Search | None, told: Sentence) -> bool:
    """Where no model was asked, a value beside the subject is not enough: it takes a word for the predicate too."""
    if bearing.strength or not search:
        return (bearing.strength or 100) >= 100 * SURE
    return search.is_on_point(told.text) or any(map(search.is_in_life_span, search.places()))


def _is_plain_denial(sought: Sought, search: Search, told: Sentence) -> bool:
    """Any sentence has other names. So it has to be on the point, and give a rival's value or open with the subject."""
    gives_a_rival = any(_has_in_full(value, told.text) for value in sought.rivals)
    opens_with_the_subject = any(_has(name, opener(told.text)) for name in sought.names)
    return bool(search.typed) or (search.is_on_point(told.text) and (gives_a_rival or opens_with_the_subject))


def _tells_of_its_time(claim: Claim, told: Sentence) -> bool:
    """That someone was consul does not show that he was in the year claimed."""
    ends = [sorted(figures(end)) for end in (claim.valid_from, claim.valid_to) if end and figures(end)]
    return not ends or any(max(end, key=len) in figures(told.text) for end in ends)


def _as_finding(claim: Claim, passage: Passage, marks: dict[str, JsonValue]) -> Claim:
    cited = passage.cited().source
    finding = Claim(
        agent=RESEARCHER,
        sources=(cited.model_copy(update={"meta": cited.meta | marks}),),
        subject_id=claim.identifier("subject_id"),
        object_id=claim.identifier("object_id"),
        **{field: getattr(claim, field) for field in _STATEMENT},
    )
    return finding.model_copy(update={"id": content_id("c", finding.content())})
