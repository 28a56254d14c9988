"""Confidence markers: `[V]` verified, `[S]` suggested, `[~]` speculative."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence

from orchestrator.schema.claim import Source
from orchestrator.schema.links import Bearing
from orchestrator.schema.rubric import SPECULATION
from orchestrator.schema.topic import Marker

# From best to worst.
_OUTCOMES: tuple[tuple[Marker, str], ...] = (
    ("V", "a source is cited in full, with its words or a noted paraphrase"),
    ("~", "a source is cited in full; its words, or a note of paraphrase, would verify it"),
    ("~", "its quotation is not in the library's copy of the work; the work's own words would verify it"),
    ("~", "the passage that is cited for it does not say so; one that states it would verify it"),
    ("~", "the passage that is cited for it contradicts it; one that states it would verify it"),
    ("~", "no source is cited with author, title and year; one that is, with its words, would verify it"),
    ("~", "it is offered as speculation; a cited source that says so would verify it"),
)
REASONS = [reason for _, reason in _OUTCOMES]


def best_marker(
    sources: Iterable[Source], bearing: Callable[[Source], Bearing | None] = lambda _: None
) -> tuple[Marker, str]:
    """The marker that the best of a position's sources earns it, with the reason."""
    return _OUTCOMES[min(_outcome(source, bearing(source)) for source in sources)]


def _outcome(source: Source, found: Bearing | None) -> int:
    if source.tier == SPECULATION:
        return 6
    if found and found.extent == "denies":
        return 4
    if not source.fully_cited:
        return 5
    if found and found.extent == "silent":
        return 3
    if found and found.is_misquoted:
        return 2
    return 0 if source.passage or source.paraphrase else 1


def preamble(steps: Sequence[tuple[Marker, str]], kind: str = "analysis", numbers: Sequence[str] = ()) -> list[str]:
    """The lines that open a rendered analysis, from each step's marker and one-line reason.

    The steps count from 1 unless they have `numbers` of their own.
    """
    numbered = zip(numbers or range(1, len(steps) + 1), steps, strict=True)
    doubts = [f"- Step {number}: {why}" for number, (marker, why) in numbered if marker == "~"]
    tally = Counter(marker for marker, _ in steps)
    summary = f"Confidence: {tally['V']} verified, {tally['S']} suggested, {tally['~']} speculative"
    if not doubts:
        return [summary]
    warning = f"WARNING: This {kind} contains {len(doubts)} speculative step(s) that need verification."
    return [warning, "", "Speculative steps:", *doubts, "", summary]
