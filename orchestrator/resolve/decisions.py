"""What happened to each claim: the one part of resolving in which order of arrival counts."""

from bisect import insort
from collections.abc import Collection, Iterator, Mapping, Sequence

from orchestrator.match.position_index import PositionIndex
from orchestrator.match.relations import related_groups, rival_groups
from orchestrator.resolve.choices import NO_CHOICES, Choices
from orchestrator.resolve.standing import beaters, strongest_first
from orchestrator.resolve.table import wins
from orchestrator.schema.outcome import STANDING, Decision, Standing
from orchestrator.schema.rubric import Resolution
from orchestrator.schema.topic import Position, Topic
from orchestrator.score.position import Scores


def read_decisions(
    topic: Topic,
    scores: Scores,
    outcome: Mapping[str, Standing],
    arrival: Sequence[str],
    pending: Collection[str],
    rules: Resolution,
    choices: Choices = NO_CHOICES,
) -> tuple[dict[str, Decision], set[str]]:
    """Each claim's decision, and the positions that a later one pushed out. `arrival` orders the claim ids."""
    turn = {claim: index for index, claim in enumerate(arrival)}
    first = {position.id: min(turn[claim] for claim in position.claims) for position in topic.positions}

    superseded, replacing = set(), set()
    for rivals_group in rival_groups(strongest_first(topic.positions, scores)):
        for loser, winner in _defeats(rivals_group, outcome, first, scores, rules, choices):
            if first[winner.id] > first[loser.id]:
                superseded.add(loser.id)
                replacing.add(winner.id)

    standing = sorted((p for p in topic.positions if outcome[p.id].status in STANDING), key=lambda p: first[p.id])
    beside_earlier = {
        position.id
        for group in map(PositionIndex, related_groups(standing))
        for index, position in enumerate(group.positions)
        if any(group.overlapping(position, range(index)))
    }

    def opening(position: str) -> Decision:
        if outcome[position].status == "held":
            return "hold"
        if outcome[position].status == "rejected" and position not in superseded:
            return "reject"
        return "replace" if position in replacing else "additive" if position in beside_earlier else "accept"

    decisions: dict[str, Decision] = {}
    waiting = frozenset(pending)
    for position in topic.positions:
        for claim in position.claims:
            is_first = turn[claim] == first[position.id]
            decisions[claim] = (
                "pending" if position.id in waiting else opening(position.id) if is_first else "duplicate"
            )
    return decisions, superseded


def _defeats(
    rivals_group: Sequence[Position],
    outcome: Mapping[str, Standing],
    first: Mapping[str, int],
    scores: Scores,
    rules: Resolution,
    choices: Choices,
) -> Iterator[tuple[Position, Position]]:
    """Each position that is out, with the earliest of those that push it out. `rivals_group` is strongest first."""

    def arrival(position: Position) -> int:
        return first[position.id]

    ranked = PositionIndex(position for position in rivals_group if outcome[position.id].status in STANDING)
    ahead: list[Position] = []  # those whose scores would win, by arrival
    for loser in (position for position in rivals_group if outcome[position.id].status == "rejected"):
        if overruled := choices.overruled.get(loser.id):
            yield loser, overruled.winner
            continue
        for place in range(len(ahead), len(ranked.positions)):
            if not wins(scores[ranked.positions[place].id].value, scores[loser.id].value, rules):
                break
            insort(ahead, ranked.positions[place], key=arrival)
        # Two searches in step: listing the winners ends soon if they are few, and going by arrival if they are many.
        winners = []
        for winner, earliest in zip(beaters(loser, ranked.may_conflict(loser), scores, rules), ahead, strict=False):
            winners.append(winner)
            if any(beaters(loser, [earliest], scores, rules)):
                winners.append(earliest)
                break
        yield loser, min(winners, key=arrival)
