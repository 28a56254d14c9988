"""The review queue, as the command, the API and the page all give it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from orchestrator.schema.agents import Cause
from orchestrator.schema.base import Frozen
from orchestrator.schema.outcome import Concern


@dataclass(frozen=True, slots=True)  # lighter than a model, and each change of a ledger makes them all again
class ReviewItem:
    """A topic that needs a person. `kind` and `reason` are of its most pressing concern."""

    topic: str
    question: str
    debate: str | None
    concerns: tuple[Concern, ...]
    rank: int  # from 1
    kind: str
    reason: str
    touches_leader: bool
    probability: float | None  # of its least probable leader
    claims: int
    sources: int
    conclusions: int  # claims on other topics that have one of its claims as a premise
    group: str | None

    @property
    def key(self) -> str:
        return self.topic


class ReviewGroup(Frozen):
    """Topics that are in doubt for the same reason and in the same way. Its rank is that of the first."""

    id: str
    rank: int
    kind: str
    touches_leader: bool
    likeness: str
    count: int
    examples: tuple[str, ...]  # the first few questions
    agent: str | None = None  # with `cause`, where its topics hold that agent's misreadings
    cause: Cause | None = None

    @property
    def key(self) -> str:
        return self.id


Row = ReviewItem | ReviewGroup


def by_reason(rows: Iterable[Row]) -> list[Row]:
    """Those with one reason come together, where the first of them ranks."""
    alike = defaultdict(list)
    for row in sorted(rows, key=lambda row: row.rank):
        alike[row.kind, row.touches_leader].append(row)
    return [row for run in alike.values() for row in run]


class ReviewQueue(Frozen):
    """`items` holds every topic, grouped or not. Both lists have the most consequential first."""

    items: tuple[ReviewItem, ...]
    groups: tuple[ReviewGroup, ...]

    @cached_property
    def members(self) -> dict[str | None, list[ReviewItem]]:
        """The items of each group; under None, those of none."""
        found = defaultdict(list)
        for item in self.items:
            found[item.group].append(item)
        return dict(found)

    @cached_property
    def rows(self) -> list[Row]:
        """What a person works through: each group stands in for its items."""
        return by_reason([*self.members.get(None, ()), *self.groups])

    @cached_property
    def by_topic(self) -> dict[str, ReviewItem]:
        return {item.topic: item for item in self.items}

    def after(self, key: str) -> str | None:
        """Where to go on from a topic or group: the next row of its list or, from the last, the one before."""
        group = self.by_topic[key].group if key in self.by_topic else None
        rows: Sequence[Row] = self.members[group] if group else self.rows
        keys = [row.key for row in rows]
        if key not in keys:
            return None
        place = keys.index(key)
        return next(iter(keys[place + 1 :] or keys[:place][-1:]), None)
