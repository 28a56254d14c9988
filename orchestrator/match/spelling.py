"""The words in which a position or a topic is shown."""

import re
from collections.abc import Sequence

from orchestrator.match.understood import Understood
from orchestrator.schema.topic import Position
from orchestrator.text import clip, tidy
from orchestrator.values.dates.spans import describe
from orchestrator.values.names.reading import clutter


def best_spelled(alike: Sequence[Understood]) -> Understood:
    """Of claims that say the same, the one whose wording is shown. That does not depend on arrival."""
    spellings: dict[tuple[str, ...], Understood] = {}
    for entry in alike:
        claim = entry.claim
        parts = claim.object, claim.subject, claim.predicate, claim.text, claim.valid_from, claim.valid_to
        spellings.setdefault(tuple([part or "" for part in parts]), entry)
    if len(spellings) == 1:
        return alike[0]
    return spellings[min(spellings, key=lambda texts: _rank(texts, spellings[texts]))]


def _rank(texts: tuple[str, ...], entry: Understood) -> tuple[object, ...]:
    # Prefer a date that names its era, and text that is neither all capitals nor oddly spaced.
    untidy = sum(text != tidy(text) or text.isupper() or text.islower() for text in texts)
    cluttered = clutter(texts[0], entry.reading)
    is_indirect = entry.is_relative or entry.reading.calendar == "julian"
    return (
        is_indirect,
        cluttered,
        entry.reading.kind != "date",
        texts[0].isdecimal(),
        untidy,
        not entry.claim.text,
        *texts,
    )


def label_of(entry: Understood) -> str:
    claim, span = entry.claim, entry.reading.span
    label = tidy((claim.object if claim.is_triple else claim.text) or "")
    is_iso = re.fullmatch(r"-\d{4}|[+-]?\d{4}-\d\d(-\d\d(T.*| [\d:]+)?)?", label)
    if claim.is_triple and span and is_iso and not entry.reading.clock:
        label = describe(span)  # few readers see 27 BCE in -0026
    elif span and entry.is_relative:
        label = f"{label} ({describe(span)})"
    label = clip(label, 200)
    return f"{label} ({_period_as_written(claim.valid_from, claim.valid_to)})" if entry.period else label


def _period_as_written(start: str | None, end: str | None) -> str:
    if start and end:
        return start if start == end else f"{start} to {end}"
    return f"from {start}" if start else f"until {end}"


def question_of(positions: Sequence[Position]) -> str:
    triples = [f"{p.subject}: {p.predicate}" for p in positions if not p.reading.wording]
    return clip(min(triples or [position.label for position in positions], default=""), 200)
