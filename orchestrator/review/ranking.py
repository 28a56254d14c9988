"""Ranks the topics that need a person, and groups those that are alike."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from orchestrator.schema.outcome import STANDING, Concern, PositionRecord, TopicRecord
from orchestrator.schema.review import ReviewGroup, ReviewItem, ReviewQueue
from orchestrator.text import content_id, count, fold, listing

# From most pressing to least: the kind of concern, and whether it touches a leading answer.
_URGENCY = (
    ("ruling", True),
    ("doubt", True),
    ("passage", True),
    ("slip", True),
    ("unreadable", True),
    ("premise", True),
    ("tie", True),
    ("budget", True),
    ("passage", False),
    ("grade", True),
    ("held", False),
    ("grade", False),
)
_SMALLEST_GROUP = 4
_GROUPS_OF_A_SORT = 5  # for one reason; the smaller ones fall into a broader group
_KEPT_APART = 10  # for one reason: of the topics on which conclusions rest, and of those that are like no other
_EXAMPLES = 3


class Doubt(NamedTuple):
    """All that ranking needs of a topic."""

    topic: TopicRecord
    urgency: int
    reason: str
    claims: int
    sources: int
    likenesses: tuple[str | None, str | None]  # a narrow one and a broad one


def doubt_of(topic: TopicRecord, positions: Sequence[PositionRecord]) -> Doubt:
    """`positions` come leaders first."""
    leaders = [position for position in positions if position.leading]

    def urgency_of(concern: Concern) -> int:
        return _URGENCY.index((concern.kind, _touches(concern, leaders)))

    concern = min(topic.concerns, key=urgency_of)
    predicate = positions[0].predicate if positions else None
    about = f'on "{fold(predicate)}"' if predicate else None
    return Doubt(
        topic,
        urgency_of(concern),
        concern.text,
        claims=sum(len(position.claims) for position in positions),
        sources=len({work.id for position in positions for work in position.sources}),
        likenesses=(_narrow_likeness(concern, positions, about), about),
    )


def _touches(concern: Concern, leaders: Sequence[PositionRecord]) -> bool:
    """A slip does, since each value is set beside its strongest rival."""
    if concern.kind in ("passage", "grade"):
        return any(f'"{leader.label}"' in concern.text for leader in leaders)
    return concern.kind != "held"


def _narrow_likeness(concern: Concern, positions: Sequence[PositionRecord], about: str | None) -> str | None:
    if concern.kind == "grade" and all(position.breakdown.tier is None for position in positions):
        return "where no source has a tier"
    standing = [position for position in positions if position.status in STANDING]
    sides = sorted(
        listing(sorted(work.name for work in position.sources), 3) or "no source" for position in standing or positions
    )
    if not 0 < len(sides) <= 3:
        return None
    return ", ".join(filter(None, [about, " against ".join(sides) if len(sides) > 1 else f"from {sides[0]}"]))


def rank(doubts: Collection[Doubt], conclusions: Mapping[str, int]) -> ReviewQueue:
    """`conclusions` says how many rest on each topic."""

    def consequence(doubt: Doubt) -> tuple[int, int, int, int, str, str]:
        topic = doubt.topic
        return doubt.urgency, -conclusions.get(topic.id, 0), -doubt.sources, -doubt.claims, topic.question, topic.id

    items: list[ReviewItem] = []
    groups: list[ReviewGroup] = []
    for urgency, run in groupby(sorted(doubts, key=consequence), lambda doubt: doubt.urgency):
        alike = list(run)
        kind, touches_leader = _URGENCY[urgency]
        likeness = {} if kind == "ruling" else dict(_likenesses(alike, conclusions))
        ids = {text: content_id("g", [kind, touches_leader, text]) for text in set(likeness.values())}
        members: dict[str, list[ReviewItem]] = defaultdict(list)
        for doubt in alike:
            topic, resting = doubt.topic, conclusions.get(doubt.topic.id, 0)
            item = ReviewItem(
                topic=topic.id,
                question=topic.question,
                debate=topic.debate,
                concerns=topic.concerns,
                rank=len(items) + 1,
                kind=kind,
                reason=doubt.reason + (f" It is a premise of {count(resting, 'conclusion')}." if resting else ""),
                touches_leader=touches_leader,
                claims=doubt.claims,
                sources=doubt.sources,
                conclusions=resting,
                group=ids[likeness[topic.id]] if topic.id in likeness else None,
            )
            items.append(item)
            if item.group:
                members[likeness[topic.id]].append(item)
        groups += [_group(ids[text], text, held) for text, held in members.items()]
    return ReviewQueue(items=tuple(items), groups=tuple(groups))


def _likenesses(doubts: Sequence[Doubt], conclusions: Mapping[str, int]) -> Iterator[tuple[str, str]]:
    """Each grouped topic with what its group has in common. However many there are, they make few rows."""
    premises = [doubt.topic.id for doubt in doubts if doubt.topic.id in conclusions][_KEPT_APART:]
    if len(premises) >= _SMALLEST_GROUP:
        yield from ((topic, "on which conclusions rest") for topic in premises)
    left = [doubt for doubt in doubts if doubt.topic.id not in conclusions]
    for breadth in (0, 1):
        sizes = Counter(filter(None, (doubt.likenesses[breadth] for doubt in left)))
        largest = sorted(sizes, key=lambda text: (-sizes[text], text))[:_GROUPS_OF_A_SORT]
        chosen = {text for text in largest if sizes[text] >= _SMALLEST_GROUP}
        yield from ((doubt.topic.id, text) for doubt in left if (text := doubt.likenesses[breadth]) in chosen and text)
        left = [doubt for doubt in left if doubt.likenesses[breadth] not in chosen]
    # Those that are like no other are the ones worth seeing, so the weightiest stay apart.
    if len(rest := left[_KEPT_APART:]) >= _SMALLEST_GROUP:
        yield from ((doubt.topic.id, "with nothing else in common") for doubt in rest)


def _group(key: str, likeness: str, members: Sequence[ReviewItem]) -> ReviewGroup:
    first = members[0]
    return ReviewGroup(
        id=key,
        rank=first.rank,
        kind=first.kind,
        touches_leader=first.touches_leader,
        likeness=likeness,
        count=len(members),
        examples=tuple(item.question for item in members[:_EXAMPLES]),
    )
