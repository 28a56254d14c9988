"""The positions that a person has ruled on. Where two choices disagree, the later holds."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Self

from orchestrator.match.corrections import Anchored
from orchestrator.match.relations import conflicting
from orchestrator.schema.acts import BothStand, Rule, SignedAct
from orchestrator.schema.topic import Position, Topic


class Overruled(NamedTuple):
    winner: Position
    signed: SignedAct


@dataclass(frozen=True)
class Choices:
    """Each is by the id of a position, the latest choice first."""

    upheld: dict[str, SignedAct] = field(default_factory=dict)  # these stand
    overruled: dict[str, Overruled] = field(default_factory=dict)

    @classmethod
    def of(cls, topic: Topic, acts: Sequence[Anchored]) -> Self:
        choices = cls()
        for anchored in reversed(acts):
            if isinstance(anchored.signed.act, Rule | BothStand):
                for position in anchored.among(topic.positions):
                    if position and position.id not in choices.overruled:
                        choices._uphold(position, anchored.signed, topic)
        return choices

    def _uphold(self, position: Position, signed: SignedAct, topic: Topic) -> None:
        self.upheld.setdefault(position.id, signed)
        for rival in conflicting(position, topic.positions) if isinstance(signed.act, Rule) else ():
            if rival.id not in self.upheld:
                self.overruled.setdefault(rival.id, Overruled(position, signed))

    @property
    def winners(self) -> dict[str, SignedAct]:
        """Those that lead as well."""
        return {position: signed for position, signed in self.upheld.items() if isinstance(signed.act, Rule)}

    def ruled_by(self, position: str) -> str | None:
        signed = self.overruled[position].signed if position in self.overruled else self.upheld.get(position)
        return signed.who if signed else None

    def decide(self, positions: Sequence[str]) -> bool:
        """Whether no score could change the status of any of these, or which of them leads."""
        winners = self.winners
        return all(position in winners or position in self.overruled for position in positions)


NO_CHOICES = Choices()
