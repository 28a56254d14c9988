"""The marker of a claim, from its sources, its premises or a person; and so that of a position."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from orchestrator.match.understood import Understood
from orchestrator.schema.links import Bearing, Extent
from orchestrator.schema.marks import Mark, Override, override_note, tag
from orchestrator.schema.outcome import Placement
from orchestrator.schema.rubric import SPECULATION
from orchestrator.schema.topic import Marker
from orchestrator.score.markers import REASONS, best_marker
from orchestrator.score.premises import Footing
from orchestrator.text import listing

_BEST_FIRST = ("V", "S", "~")


class Shown(NamedTuple):
    marker: Marker
    reason: str
    override: Override | None = None

    @property
    def tag(self) -> str:
        return tag(self.marker, overridden=self.override is not None)

    @property
    def original(self) -> Marker:
        return self.override.original if self.override else self.marker

    @property
    def notes(self) -> tuple[str, ...]:
        return (override_note(self.override.original),) if self.override else ()


def footing(entry: Understood, placement: Placement | None, override: Override | None = None) -> Footing:
    """What a claim earns before its premises are looked at."""
    claim, sources = entry.claim, [cited.source for cited in entry.sources]
    if override and override.marker:
        return Footing(override.marker, f"{override.who} set it so: {override.why}", overridden=True)
    read = dict(zip((source.passage for source in sources if source.passage), _bearings(placement), strict=False))
    marker, reason = best_marker(sources, lambda source: read.get(source.passage or ""))
    if marker == "V" or not claim.premises or all(source.tier == SPECULATION for source in sources):
        return Footing(marker, reason, claim.premises)
    if not claim.reasoning:
        return Footing("~", "it names premises; the reasoning that leads from them would make it [S]", claim.premises)
    return Footing("S", "it is reasoned from " + listing(f'"{premise}"' for premise in claim.premises), claim.premises)


def _bearings(placement: Placement | None) -> Iterator[Bearing]:
    """As much of each as bears on a marker."""
    if placement:
        for place, said in enumerate(placement.passages):
            extent: Extent = "denies" if said == "contradicts" else "silent" if place in placement.silent else "unread"
            yield Bearing(extent=extent, is_misquoted=place in placement.misquoted)


def claim_marker(entry: Understood, placement: Placement | None, mark: Mark | None, override: Override | None) -> Shown:
    """`mark` is what its premises were found to leave it."""
    own = footing(entry, placement, override)
    if own.overridden or not own.premises:
        return Shown(own.marker, own.reason, override)
    return Shown(mark.marker, mark.reason) if mark else Shown("~", "its premises have not been followed yet")


def best(markers: Iterable[Shown]) -> Shown:
    """Among equals, a person's word goes first, and then the reason that is nearest to being met."""

    def rank(shown: Shown) -> tuple[int, bool, int, str]:
        nearness = REASONS.index(shown.reason) if shown.reason in REASONS else -1
        return _BEST_FIRST.index(shown.marker), shown.override is None, nearness, shown.reason

    return min(markers, key=rank)
