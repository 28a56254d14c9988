"""Puts a passage that a search gave to the reader, and makes a claim of it if it bears on the position."""

from collections.abc import Sequence
from typing import NamedTuple

from pydantic import JsonValue

from orchestrator.ledger.library import Passage
from orchestrator.match.matcher import Matcher
from orchestrator.match.passages.mentions import figures, find_name, forms
from orchestrator.match.passages.reader import read_passage
from orchestrator.match.passages.verdicts import SURE, Method
from orchestrator.match.passages.windows import speaks_of, split
from orchestrator.schema.claim import Claim
from orchestrator.schema.links import Bearing
from orchestrator.schema.research import RESEARCHER
from orchestrator.sentence_breaks import sentences_of
from orchestrator.text import content_id

_STATEMENT = ("text", "subject", "predicate", "object", "valid_from", "valid_to", "exclusive")


class Found(NamedTuple):
    claim: Claim
    bearing: Bearing


def read_for(claim: Claim, names: Sequence[str], passage: Passage, matcher: Matcher, method: Method) -> Found | None:
    """Nobody has cited this passage for the claim. So it has to name the subject, and leave the reader in no doubt."""
    called = next((name for name in names if _names(passage, name)), None)
    if names and not called:
        return None
    marks: dict[str, JsonValue] = {"library": passage.document.id, "library_edition": passage.edition}
    if called and claim.subject and called != claim.subject:
        marks["found_under"] = called
    query = matcher.query(matcher.understand(_as_finding(claim, passage, marks)))
    bearing = read_passage(query, passage.section.text, method)
    if bearing.extent == "denies" and (not called or _speaks_of(called, bearing, passage)):
        marks["found_against"] = True
    elif not bearing.bears_out or (bearing.strength or 100) < 100 * SURE:
        return None
    return Found(_as_finding(claim, passage, marks), bearing) if _tells_of_its_time(claim, bearing) else None


def _names(passage: Passage, name: str) -> bool:
    """Whether it has the whole name in one place, or stands under a heading that has."""
    return any(_has_in_full(name, text) for text in (passage.heading, *sentences_of(passage.section.text)))


def _has_in_full(name: str, text: str) -> bool:
    at = find_name(name, text)
    return at is not None and set(forms(name)) <= set(forms(text[at.start : at.end]))


def _speaks_of(name: str, bearing: Bearing, passage: Passage) -> bool:
    """Any text has other dates and names. They go against a claim only in a sentence about its subject."""
    if _has_in_full(name, passage.heading):
        return True
    sentences = split(passage.section.text)
    told = next((sentence for sentence in reversed(sentences) if sentence.quote in (bearing.sentence or "")), None)
    if told is None:
        return False
    found = (find_name(name, text) for text in (told.text, speaks_of(told, sentences) or ""))
    return any(at and at.is_whole for at in found)


def _tells_of_its_time(claim: Claim, bearing: Bearing) -> bool:
    """That someone was consul does not show that he was in the year claimed."""
    ends = [set(figures(end)) for end in (claim.valid_from, claim.valid_to) if end and figures(end)]
    return not ends or any(max(end, key=len) in figures(bearing.sentence or "") for end in map(sorted, ends))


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
