"""How a topic's evidence has changed since a person last looked at it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from orchestrator.identify.works import Identity
from orchestrator.match.corrections import Anchored
from orchestrator.match.relations import conflicting
from orchestrator.resolve.choices import Choices
from orchestrator.resolve.records import passages_that
from orchestrator.schema.acts import BothStand, SignedAct
from orchestrator.schema.outcome import Concern
from orchestrator.schema.rubric import Rubric
from orchestrator.schema.topic import Position, Topic
from orchestrator.score.position import Score, WeighedWork, score_topic
from orchestrator.text import figure, listing


class Changes(NamedTuple):
    any: bool = False
    against_choices: tuple[Concern, ...] = ()


class TopicSnapshot:
    """A topic at one time. Its scores are undebated: a debate brings no evidence."""

    def __init__(self, topic: Topic, acts: Sequence[Anchored], rubric: Rubric) -> None:
        self.topic = topic
        self.scores, self.choices = score_topic(topic, rubric), Choices.of(topic, acts)
        self._homes = {claim: position for position in topic.positions for claim in position.claims}

    def counterpart(self, other: Position) -> Position | None:
        return self.topic.by_id.get(other.id) or next(filter(None, map(self._homes.get, other.claims)), None)

    def faults(self, position: Position) -> set[str]:
        """The sources whose passages contradict it."""
        return {name for name, _ in passages_that("denies", (c.source for c in position.citations), position)}


def compare(then: TopicSnapshot, now: TopicSnapshot) -> Changes:
    gains = {position.id: gain for position in now.topic.positions if (gain := _gain(position, then, now))}
    losses = {position.id: loss for position in then.topic.positions if (loss := _loss(position, then, now))}
    against = [(signed, losses[key]) for key, signed in then.choices.upheld.items() if key in losses]
    upheld = [now.topic.by_id[key] for key in now.choices.upheld]
    for key, gain in gains.items():
        if rival := next(conflicting(now.topic.by_id[key], upheld), None):
            against.append((now.choices.upheld[rival.id], gain))
    concerns = (Concern(kind="ruling", text=f"Since {_ruled(signed, then)}, {what}.") for signed, what in against)
    return Changes(bool(gains or losses), tuple(concerns))


def _ruled(signed: SignedAct, then: TopicSnapshot) -> str:
    winner = next((key for key, choice in then.choices.winners.items() if choice == signed), None)
    if winner:
        return f'{signed.name} ruled for "{then.topic.by_id[winner].label}"'
    return f"{signed.name} ruled" + f" that {signed.all_of_them} stand" * isinstance(signed.act, BothStand)


def _gain(position: Position, then: TopicSnapshot, now: TopicSnapshot) -> str | None:
    score, earlier = now.scores[position.id], then.counterpart(position)
    if earlier is None:
        return f'"{position.label}" has been claimed, from {listing(work.name for work in score.counted)}'
    before = then.scores[earlier.id]
    if new := list(_lacking(score, before)):
        return f'"{position.label}" has gained the support of {listing(new)}'
    if score.value > before.value:
        return f'"{position.label}" has risen from {figure(before.value)} to {figure(score.value)}'
    if position.marker == "V" != earlier.marker:
        return f'"{position.label}" has gained a full citation'
    return None


def _loss(position: Position, then: TopicSnapshot, now: TopicSnapshot) -> str | None:
    before, later = then.scores[position.id], now.counterpart(position)
    if later is None:
        return f'all that supported "{position.label}" has been withdrawn'
    score = now.scores[later.id]
    if lost := list(_lacking(before, score)):
        return f'"{position.label}" has lost the support of {listing(lost)}'
    if score.value < before.value:
        return f'"{position.label}" has fallen from {figure(before.value)} to {figure(score.value)}'
    if faults := now.faults(later) - then.faults(position):
        return f'a passage from {listing(sorted(faults))} has come to contradict "{position.label}"'
    return None


def _lacking(score: Score, other: Score) -> Iterator[str]:
    """The names of its sources that the other does not have, however they are cited."""
    known = {form for work in other.counted for form in _forms(work)}
    return (work.name for work in score.counted if known.isdisjoint(_forms(work)))


def _forms(work: WeighedWork) -> set[object]:
    """A work's id changes when a new way of citing it comes first."""
    return {work.id, *(Identity.of(citation.source) for citation in work.citations if citation.named)}
