"""Reduces a topic to who says what."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from decimal import Decimal
from itertools import combinations
from statistics import median

from orchestrator.identify.works import name_key
from orchestrator.match.relations import relate, rival_groups
from orchestrator.schema.config import predicate_key
from orchestrator.schema.links import Relation
from orchestrator.schema.reading import Reading
from orchestrator.schema.topic import Citation, Position, Topic
from orchestrator.schema.track import Answer, Poll
from orchestrator.trust.agents import readings_of
from orchestrator.values.names.reading import listed_words
from orchestrator.values.numbers.amounts import amount_of
from orchestrator.values.periods import period_key, periods_overlap

_MOST_COMPARED = 40  # among more than this many, not every pair is compared
_MOST_NEAR = 4  # on each side


def poll_of(topic: Topic, ruled: Collection[str] = (), discounted: Collection[tuple[str, str]] = ()) -> Poll | None:
    """None for a topic with no question that has one answer, and no passage that an agent has read.

    `ruled` holds the positions that a person has ruled for. `discounted` pairs positions with works to leave out.
    """
    questions = tuple(_answers(rivals, ruled, discounted) for rivals in _questions(topic))
    readings = readings_of(topic)
    return Poll(questions=questions, readings=readings) if questions or readings else None


def backer_keys(answer: Answer) -> list[str]:
    """A blank stands for the sources that have no name."""
    return sorted({name and name_key(name) for name in answer.backers})


def is_disputed(answers: Sequence[Answer]) -> bool:
    """Whether there is more in them than one value given with more or less detail."""
    return sum(not answer.finer for answer in answers) > 1


def _questions(topic: Topic) -> Iterator[list[Position]]:
    for rivals_group in rival_groups(list(filter(_is_an_answer, topic.positions))):
        periods = _grouped(rivals_group, lambda position: period_key(position.period))
        pairs = combinations((group[0].period for group in periods), 2)
        is_one_period = len(periods) <= _MOST_COMPARED and all(periods_overlap(a, b) for a, b in pairs)
        yield from filter(_has_one_answer, [rivals_group] if is_one_period else periods)


def _is_an_answer(position: Position) -> bool:
    """What only agents have read into their passages is the answer of no source."""
    is_misread = position.bearings and all(position.claims.values()) and not any(_backers(position))
    return position.reading.kind != "unreadable" and not is_misread


def _backers(position: Position) -> Iterator[Citation]:
    return (citation for citation in position.citations if position.is_backed_by(citation.source))


def _grouped(positions: Sequence[Position], key: Callable[[Position], object]) -> list[list[Position]]:
    groups = defaultdict(list)
    for position in positions:
        groups[key(position)].append(position)
    return list(groups.values())


def _has_one_answer(rivals: Sequence[Position]) -> bool:
    if any(position.exclusive for position in rivals):
        return True
    if not 1 < len(rivals) <= _MOST_COMPARED:
        return False
    relations = {relate(a, b) for a, b in combinations(rivals, 2)}
    return Relation.CONFLICT in relations and relations <= {Relation.CONFLICT, Relation.REFINES}


def _answers(
    rivals: Sequence[Position], ruled: Collection[str], discounted: Collection[tuple[str, str]]
) -> tuple[Answer, ...]:
    labels = {position.reading.amount.label for position in rivals if position.reading.amount} - {""}
    groups = _grouped(rivals, lambda position: _figures(position.reading) if len(labels) == 1 else position.reading.key)
    place = {position.id: index for index, group in enumerate(groups) for position in group}
    readings = [group[0].reading for group in groups]
    is_list = all(map(listed_words, readings)) and any(len(reading.names) > 1 for reading in readings)
    finer = [
        {place.get(p, index) for position in group for p in position.finer} - {index}
        for index, group in enumerate(groups)
    ]
    near = _neighbours({index: reading for index, reading in enumerate(readings) if not finer[index]})
    answers = []
    for index, group in enumerate(groups):
        works = {c.work: _witness(c) for p in group for c in _backers(p) if (p.id, c.work) not in discounted}
        others = () if is_list or len(groups) > _MOST_COMPARED else groups
        predicate = "" if is_list or not group[0].predicate else predicate_key(group[0].predicate)
        answers.append(
            Answer(
                positions=tuple(position.id for position in group),
                backers=tuple(sorted(works.values())),
                predicate=predicate,
                value=predicate and readings[index].key,
                finer=tuple(sorted(finer[index])),
                overlapping=tuple(place[other[0].id] for other in others if _overlap(group[0], other[0])),
                near=near.get(index, ()),
                words=tuple(sorted(listed_words(readings[index]))) if is_list else (),
                ruled=any(position.id in ruled for position in group),
            )
        )
    return tuple(answers)


def _figures(reading: Reading) -> object:
    """Where only one currency or label is in use, `$45` and `45` are one answer."""
    if reading.kind != "number":
        return reading.key
    amount = amount_of(reading)
    return amount.low, amount.high, amount.dimension


def _witness(citation: Citation) -> str:
    """An agent that names no source has a record of its own; claims with no agent either share none."""
    return citation.name if citation.named or citation.name.startswith("agent ") else ""


def _overlap(a: Position, b: Position) -> bool:
    return a.reading.kind == b.reading.kind and relate(a, b) is Relation.PERSPECTIVE


def _neighbours(readings: Mapping[int, Reading]) -> dict[int, tuple[int, ...]]:
    """Values are near if they lie no further apart than the typical value lies from the middle."""
    line = sorted((size, index) for index, reading in readings.items() if (size := _size(reading)) is not None)
    if len(line) < 3:
        return {}
    middle = median(size for size, _ in line)
    reach = median(abs(size - middle) for size, _ in line)
    near = {}
    for turn, (size, index) in enumerate(line):
        around = line[max(0, turn - _MOST_NEAR) : turn + _MOST_NEAR + 1]
        near[index] = tuple(sorted(other for at, other in around if other != index and abs(at - size) <= reach))
    return near


def _size(reading: Reading) -> Decimal | None:
    """Where a value lies on its scale, if it has one."""
    if reading.clock:
        return Decimal(reading.clock.first)
    if reading.kind == "number":
        amount = amount_of(reading)
        return (amount.low + amount.high) / 2 if amount.low.is_finite() and amount.high.is_finite() else None
    return Decimal(sum(reading.span)) / 2 if reading.span else None
