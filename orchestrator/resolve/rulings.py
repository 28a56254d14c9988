"""The positions that a person has ruled on. Where two rulings disagree, the later holds."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Self

from orchestrator.match.corrections import Anchored
from orchestrator.match.relations import conflicting
from orchestrator.schema.interventions import BothStand, Deed, Rule
from orchestrator.schema.topic import Position, Topic


class Overruled(NamedTuple):
    winner: Position
    deed: Deed


@dataclass(frozen=True)
class Rulings:
    """Each is by the id of a position, the latest ruling first."""

    upheld: dict[str, Deed] = field(default_factory=dict)  # these stand
    overruled: dict[str, Overruled] = field(default_factory=dict)

    @classmethod
    def of(cls, topic: Topic, deeds: Sequence[Anchored]) -> Self:
        rulings = cls()
        for anchored in reversed(deeds):
            if isinstance(anchored.deed.act, Rule | BothStand):
                for position in anchored.among(topic.positions):
                    if position and position.id not in rulings.overruled:
                        rulings._uphold(position, anchored.deed, topic)
        return rulings

    def _uphold(self, position: Position, deed: Deed, topic: Topic) -> None:
        self.upheld.setdefault(position.id, deed)
        for rival in conflicting(position, topic.positions) if isinstance(deed.act, Rule) else ():
            if rival.id not in self.upheld:
                self.overruled.setdefault(rival.id, Overruled(position, deed))

    @property
    def winners(self) -> dict[str, Deed]:
        """Those that lead as well."""
        return {position: deed for position, deed in self.upheld.items() if isinstance(deed.act, Rule)}

    def ruled_by(self, position: str) -> str | None:
        deed = self.overruled[position].deed if position in self.overruled else self.upheld.get(position)
        return deed.who if deed else None

    def decide(self, positions: Sequence[str]) -> bool:
        """Whether no score could change the status of any of these, or which of them leads."""
        winners = self.winners
        return all(position in winners or position in self.overruled for position in positions)


NO_RULINGS = Rulings()
