"""Chooses who speaks for and against each position."""

from collections import defaultdict
from collections.abc import Mapping
from functools import lru_cache

from orchestrator.debate.proceedings import Debate
from orchestrator.match.passages.stance import cue_pattern
from orchestrator.match.position_index import PositionIndex
from orchestrator.match.relations import can_relate
from orchestrator.resolve.table import is_weak
from orchestrator.schema.expert import Expert
from orchestrator.schema.topic import Position
from orchestrator.schema.transcript import Seat, Seating
from orchestrator.text import fold

GENERALIST, CHALLENGER, JUDGE = "generalist", "challenger", "judge"


def choose_expert(position: Position, experts: Mapping[str, Expert]) -> str:
    """The one named by the claim's facet, or else the one whose keywords fit best."""
    if position.facet and position.facet in experts and experts[position.facet].role == "advocate":
        return position.facet
    fields = tuple((name, expert.keywords) for name, expert in experts.items() if expert.role == "advocate")
    # A predicate says more about the field than the names around it do.
    for text in filter(None, (position.predicate, position.text)):
        if best := _best_fit(fold(text.replace("_", " ")), fields):
            return best
    return GENERALIST


@lru_cache(maxsize=1024)
def _best_fit(text: str, fields: tuple[tuple[str, tuple[str, ...]], ...]) -> str | None:
    hits = {name: len(cue_pattern(keywords).findall(text)) for name, keywords in fields}
    return max(hits, key=hits.__getitem__) if any(hits.values()) else None


def seat_panel(name: str, debate: Debate, experts: Mapping[str, Expert], most: int | None = None) -> Seating:
    """An advocate for each of the `most` strongest positions. Each position has one opponent."""
    ranked = debate.ranked()[:most]
    rivals = PositionIndex(ranked if can_relate(ranked) else ())
    opposes = defaultdict(list)
    for position in ranked:
        weak = is_weak(debate.scores[position.id], debate.rubric.resolve)
        rival = None if weak else next(rivals.overlapping(position), None)
        opposes[rival.id if rival else None].append(position.id)

    def seat(expert: str, position: str | None = None, targets: tuple[str, ...] = ()) -> Seat:
        who = experts[expert]
        return Seat(
            role=who.role, expert=expert, title=who.title, looks_for=who.looks_for, position=position, opposes=targets
        )

    speakers = [
        seat(choose_expert(position, experts), position.id, tuple(opposes[position.id]))
        for position in sorted(ranked, key=lambda position: position.id)
    ]
    if opposes[None]:
        speakers.append(seat(CHALLENGER, None, tuple(opposes[None])))
    return Seating(name=name, speakers=tuple(speakers), judge=seat(JUDGE))
