"""The words in which a position or a topic is shown."""

import re
from collections.abc import Sequence
from operator import attrgetter

from orchestrator.match.understood import Understood
from orchestrator.schema.topic import Position
from orchestrator.text import clip, tidy
from orchestrator.values.dates.spans import describe
from orchestrator.values.names.reading import clutter

_WORDING = attrgetter("object", "subject", "predicate", "text", "valid_from", "valid_to")
_ISO_DATE = re.compile(r"-\d{4}|[+-]?\d{4}-\d\d(-\d\d(T.*| [\d:]+)?)?")


def best_spelled(alike: Sequence[Understood]) -> Understood:
    """Of claims that say the same, the one whose wording is shown. That does not depend on arrival."""
    if len(alike) == 1:
        return alike[0]
    spellings: dict[tuple[str | None, ...], Understood] = {}
    for entry in alike:
        spellings.setdefault(_WORDING(entry.claim), entry)
    if len(spellings) == 1:
        return alike[0]
    plainness = {texts: _plainness(entry) for texts, entry in spellings.items()}
    plainest = min(plainness.values())
    tied = [spellings[texts] for texts, rank in plainness.items() if rank == plainest]
    return tied[0] if len(tied) == 1 else min(tied, key=_tidiness)


def _plainness(entry: Understood) -> tuple[bool, int, bool, bool]:
    """Lower is better: a value with nothing else in it, and a date that names its era."""
    value, reading = entry.claim.object or "", entry.reading
    is_indirect = entry.is_relative or reading.calendar == "julian"
    return is_indirect, clutter(value, reading), reading.kind != "date", value.isdecimal()


def _tidiness(entry: Understood) -> tuple[int, bool, list[str]]:
    """Lower is better: text that is neither all capitals nor oddly spaced."""
    texts = [text or "" for text in _WORDING(entry.claim)]
    untidy = sum(text != tidy(text) or text.isupper() or text.islower() for text in texts if text)
    return untidy, not entry.claim.text, texts


def label_of(entry: Understood) -> str:
    claim, span = entry.claim, entry.reading.span
    label = tidy((claim.object if claim.is_triple else claim.text) or "")
    if span and claim.is_triple and _ISO_DATE.fullmatch(label) and not entry.reading.clock:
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
