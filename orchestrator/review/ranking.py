"""Ranks the topics that need a person, and groups those that are alike."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from orchestrator.schema.agents import Cause
from orchestrator.schema.outcome import STANDING, Concern, PositionRecord, TopicRecord
from orchestrator.schema.review import ReviewGroup, ReviewItem, ReviewQueue
from orchestrator.text import content_id, count, fold, listing, percent

# From most pressing to least: the kind of concern, and whether it touches a leading answer. The figure stands in
# for the chance that the topic's answer is wrong, where the track records cannot give it.
_RISKS = {
    ("ruling", True): 1.0,
    ("doubt", True): 0.5,
    ("namesakes", True): 0.5,
    ("guess", True): 0.5,
    ("check", True): 0.5,
    ("passage", True): 0.5,
    ("slip", True): 0.4,
    ("unreadable", True): 0.4,
    ("premise", True): 0.4,
    ("tie", True): 0.4,
    ("unsure", True): 0.2,
    ("budget", True): 0.2,
    ("lookalike", True): 0.1,
    ("check", False): 0.1,
    ("passage", False): 0.1,
    ("grade", True): 0.1,
    ("misread", False): 0.1,
    ("held", False): 0.05,
    ("grade", False): 0.05,
}
_URGENCY = tuple(_RISKS)
_IN_PROBABILITY = ("slip", "tie", "unsure", "budget", "grade")  # these add nothing to what a probability says
_MISREADINGS: dict[Cause, str] = {
    "template": "echoed a template",
    "figure": "gave a figure that the passage lacks",
    "name": "gave a name that the passage lacks",
    "denied": "went against the passage",
    "silent": "claimed what the passage does not say",
    "loose": "read the passage loosely",
}
_SMALLEST_GROUP = 4
_GROUPS_OF_A_SORT = 5  # for one reason; the smaller ones fall into a broader group
_KEPT_APART = 10  # for one reason: of the topics on which conclusions rest, and of those that are like no other
_EXAMPLES = 3


class Doubt(NamedTuple):
    """All that ranking needs of a topic."""

    topic: TopicRecord
    urgency: int
    risk: float  # that its answer is wrong
    probability: float | None  # of its least probable leader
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
    probability = min((p.probability for p in leaders if p.probability is not None), default=None)
    risks = [
        _RISKS[_URGENCY[urgency_of(c)]] for c in topic.concerns if probability is None or c.kind not in _IN_PROBABILITY
    ]
    return Doubt(
        topic,
        urgency_of(concern),
        max(risks if probability is None else [*risks, 1 - probability]),
        probability,
        concern.text,
        claims=sum(len(position.claims) for position in positions),
        sources=len({work.id for position in positions for work in position.sources}),
        likenesses=(_narrow_likeness(concern, positions, about), about),
    )


def _touches(concern: Concern, leaders: Sequence[PositionRecord]) -> bool:
    """A slip does, since each value is set beside its strongest rival."""
    if concern.kind in ("passage", "grade"):
        return any(f'"{leader.label}"' in concern.text for leader in leaders)
    if concern.kind == "check":
        return any(leader.id == concern.position for leader in leaders)
    return concern.kind not in ("held", "misread")


def _narrow_likeness(concern: Concern, positions: Sequence[PositionRecord], about: str | None) -> str | None:
    if concern.cause:
        return f"where {concern.agent} {_MISREADINGS[concern.cause]}"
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
    """By the harm to be expected: the chance of a wrong answer, for the topic and each of the `conclusions` on it."""

    def consequence(doubt: Doubt) -> tuple[bool, float, int, int, int, str, str]:
        topic = doubt.topic
        harm = doubt.risk * (1 + conclusions.get(topic.id, 0))
        return doubt.urgency > 0, -harm, doubt.urgency, -doubt.sources, -doubt.claims, topic.question, topic.id

    ranked, by_reason = sorted(doubts, key=consequence), defaultdict(list)
    for doubt in ranked:
        by_reason[doubt.urgency].append(doubt)
    likeness = {
        t: text for urgency, alike in by_reason.items() if urgency for t, text in _likenesses(alike, conclusions)
    }
    items: list[ReviewItem] = []
    members: dict[tuple[str, str], list[ReviewItem]] = defaultdict(list)
    for doubt in ranked:
        topic, resting, (kind, touches_leader) = (
            doubt.topic,
            conclusions.get(doubt.topic.id, 0),
            _URGENCY[doubt.urgency],
        )
        text = likeness.get(topic.id)
        odds = "" if doubt.probability is None else f" The leader is {percent(doubt.probability)} probable."
        item = ReviewItem(
            topic=topic.id,
            question=topic.question,
            debate=topic.debate,
            concerns=topic.concerns,
            rank=len(items) + 1,
            kind=kind,
            reason=doubt.reason + odds + (f" It is a premise of {count(resting, 'conclusion')}." if resting else ""),
            touches_leader=touches_leader,
            probability=doubt.probability,
            claims=doubt.claims,
            sources=doubt.sources,
            conclusions=resting,
            group=text and _group_id(kind, touches_leader, text),
        )
        items.append(item)
        if item.group and text:
            members[item.group, text].append(item)
    return ReviewQueue(items=tuple(items), groups=tuple(_group(*key, held) for key, held in members.items()))


@lru_cache(maxsize=256)
def _group_id(kind: str, touches_leader: bool, likeness: str) -> str:
    return content_id("g", [kind, touches_leader, likeness])


def _likenesses(doubts: Sequence[Doubt], conclusions: Mapping[str, int]) -> Iterator[tuple[str, str]]:
    """Each grouped topic with what its group has in common. However many there are, they make few rows."""
    if (kind := _URGENCY[doubts[0].urgency][0]) == "misread":  # each group is one that a person may release
        sizes = Counter(doubt.likenesses[0] for doubt in doubts)
        yield from ((doubt.topic.id, text) for doubt in doubts if (text := doubt.likenesses[0]) and sizes[text] > 1)
        return
    if kind == "unsure":  # the least probable are worth a ruling each
        doubts = doubts[_KEPT_APART:]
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
    concern = next(concern for concern in first.concerns if concern.kind == first.kind)
    return ReviewGroup(
        id=key,
        rank=first.rank,
        kind=first.kind,
        touches_leader=first.touches_leader,
        likeness=likeness,
        count=len(members),
        examples=tuple(item.question for item in members[:_EXAMPLES]),
        agent=concern.agent,
        cause=concern.cause,
    )
