"""Which positions need a debate, and where each stands."""

from bisect import bisect_left
from collections.abc import Collection, Container, Iterable, Iterator
from itertools import takewhile

from orchestrator.match.crowds import CROWDED
from orchestrator.match.position_index import PositionIndex
from orchestrator.match.relations import conflicting, name_difference, overlapping, related_groups, rival_groups
from orchestrator.resolve.choices import NO_CHOICES, Choices
from orchestrator.resolve.doubts import find_doubt, is_label_against_citation
from orchestrator.resolve.leading import choose_leaders, impose_leaders
from orchestrator.resolve.table import beats, is_close, is_weak, wins
from orchestrator.schema.acts import Rule, SignedAct
from orchestrator.schema.anchored import Grades
from orchestrator.schema.outcome import Standing, Status
from orchestrator.schema.rubric import Resolution
from orchestrator.schema.topic import FIRST_EDITION, Position, Topic
from orchestrator.schema.track import Weights
from orchestrator.score.position import Score, Scores
from orchestrator.text import figure

SEATED_OF_A_CROWD = 8  # or one more, where that completes a pair


def strongest_first(positions: Iterable[Position], scores: Scores) -> list[Position]:
    return sorted(positions, key=lambda position: (-scores[position.id].value, position.id))


def beaters(position: Position, ranked: Iterable[Position], scores: Scores, rules: Resolution) -> Iterator[Position]:
    """Those of `ranked`, which is strongest first, that would push the position out."""
    stronger = _stronger(position, ranked, scores, rules)
    return (other for other in stronger if not find_doubt(other, position, scores, rules))


def _stronger(position: Position, ranked: Iterable[Position], scores: Scores, rules: Resolution) -> Iterator[Position]:
    """Those that conflict with it and have the score to push it out."""
    score = scores[position.id]
    far_ahead = takewhile(lambda other: wins(scores[other.id].value, score.value, rules), ranked)
    return conflicting(position, (other for other in far_ahead if beats(scores[other.id], score, rules)))


def seat(topic: Topic, scores: Scores, rules: Resolution) -> tuple[str, ...]:
    """The ids of the positions that the rules cannot settle. Of a crowd of them, only the strongest few."""
    seated: dict[str, None] = {}
    first_few: list[str] = []
    for parties in _unsettled(topic, scores, rules, seated):
        seated |= dict.fromkeys(parties)
        if len(first_few) < SEATED_OF_A_CROWD:
            first_few = list(seated)
        if len(seated) > CROWDED:
            return tuple(sorted(first_few))
    return tuple(sorted(seated))


def _unsettled(topic: Topic, scores: Scores, rules: Resolution, seated: Container[str]) -> Iterator[tuple[str, ...]]:
    """Strongest first: each that is not yet `seated`, with a close rival; and then each that is too weak to stand."""
    ranked = strongest_first(topic.positions, scores)
    groups = map(PositionIndex, related_groups(ranked))
    places = {position.id: (group, index) for group in groups for index, position in enumerate(group.positions)}
    for position in ranked:
        if position.id not in seated and (rival := _close_rival(*places[position.id], scores, rules)):
            yield position.id, rival.id
    if weak := [position.id for position in ranked if is_weak(scores[position.id], rules)]:
        undebated = settle(topic, scores, rules)
        yield from ((position,) for position in weak if undebated[position].status == "held")


def _close_rival(ranked: PositionIndex, index: int, scores: Scores, rules: Resolution) -> Position | None:
    position = ranked.positions[index]
    value = scores[position.id].value
    for direction in (range(index + 1, len(ranked.positions)), range(index - 1, -1, -1)):
        neighbours = ranked.may_overlap(position, direction)
        close = takewhile(lambda other: is_close(value, scores[other.id].value, rules), neighbours)
        if rival := next(overlapping(position, close), None):
            return rival
    return None


def settle(
    topic: Topic,
    scores: Scores,
    rules: Resolution,
    *,
    debated: Collection[str] = (),
    pending: Collection[str] = (),
    grades: Grades | None = None,
    support: Weights | None = None,
    choices: Choices = NO_CHOICES,
) -> dict[str, Standing]:
    """The standing of every position. `debated` or `pending` holds those that the topic's debate seats.

    `support` bears only on which of them leads. Without it, sources are counted. `choices` go before all else.
    """
    debated, pending = frozenset(debated), frozenset(pending)
    outcome = {}
    for rivals_group in rival_groups(strongest_first(topic.positions, scores)):
        standing = PositionIndex()
        for position in rivals_group:
            score = scores[position.id]
            winner = None if position.id in pending else _winner_over(position, standing, scores, rules)
            if position.id in choices.upheld:
                standing.append(position)
            elif position.id in choices.overruled:
                favoured, signed = choices.overruled[position.id]
                reason = f'Pushed out because {signed.name} ruled for "{favoured.label}": {signed.reason}'
                outcome[position.id] = Standing(status="rejected", reason=reason)
            elif position.id in debated and score.value <= rules.held_up_to:
                reason = f"Held: it ended its debate at {figure(score.value)}, too weak to enter the graph."
                outcome[position.id] = Standing(status="held", reason=reason)
            elif winner:
                outcome[position.id] = Standing(status="rejected", reason=_why_out(position, winner, scores, rules))
            elif is_weak(score, rules) and position.id not in debated:
                reason = f"Held at {figure(score.value)}: so weak a position enters only through a debate."
                outcome[position.id] = Standing(status="held", reason=reason)
            else:
                standing.append(position)
        ceilings = _verified_ceilings(standing, scores, rules)
        leads = choose_leaders(standing.positions, scores, grades or {}, rules, support, ceilings)
        if choices.upheld:
            leads |= impose_leaders(standing.positions, choices.winners)
        for place, position in enumerate(standing.positions):
            rival = _rival_of(place, standing)
            lead, doubt = leads[position.id], None
            status, reason = _stands(position, rival, scores, rules)
            if rival and position.id not in pending and position.id not in choices.upheld:
                reason, doubt = _with_doubt(reason, position, standing, lead.leading, scores, rules)
            if choice := choices.upheld.get(position.id):
                reason = _why_upheld(scores[position.id], choice)
            elif rival and (choice := choices.upheld.get(rival.id)):
                reason = f"Contested by {_versus(position, rival, scores)}, but {choice.name} ruled that it stands."
            outcome[position.id] = Standing(status=status, reason=reason, doubt=doubt, **lead._asdict())
    return {position.id: outcome[position.id] for position in topic.positions}


def _winner_over(position: Position, standing: PositionIndex, scores: Scores, rules: Resolution) -> Position | None:
    """The strongest; but in a crowd the weakest, or a new strongest would reword every position's reason."""
    within, value = None, scores[position.id].value
    if standing.is_crowded:
        ahead = bisect_left(standing.positions, True, key=lambda other: not wins(scores[other.id].value, value, rules))
        within = range(ahead)[::-1]
    return next(beaters(position, standing.may_conflict(position, within), scores, rules), None)


def _rival_of(place: int, standing: PositionIndex) -> Position | None:
    """The strongest; but in a crowd the nearest, for the same reason."""
    position, places = standing.positions[place], range(len(standing.positions))
    searches = (places[:place][::-1], places[place + 1 :]) if standing.is_crowded else (None,)
    return next((rival for within in searches for rival in standing.conflicting(position, within)), None)


def _verified_ceilings(standing: PositionIndex, scores: Scores, rules: Resolution) -> dict[str, Position]:
    """For each position that only a label would have had win: the weakest verified rival that leads it instead."""
    ceilings = {}
    for position in standing.positions:
        score = scores[position.id]
        if score.is_verified and score.value >= rules.accepted_from:
            for other in _stronger(position, standing.may_conflict(position), scores, rules):
                if is_label_against_citation(scores[other.id], score, rules):
                    ceilings[other.id] = position
    return ceilings


def _with_doubt(
    reason: str, position: Position, standing: PositionIndex, is_leading: bool, scores: Scores, rules: Resolution
) -> tuple[str, str | None]:
    """The reason and the doubt, which is named if it is only by one that a contested position stands."""
    for winner in _stronger(position, standing.may_conflict(position), scores, rules):
        if doubt := find_doubt(winner, position, scores, rules):
            return (
                f"Contested by {_versus(position, winner, scores)}, but {doubt}.",
                f'"{winner.label}" has the score to push out "{position.label}", but {doubt}.',
            )
    score = scores[position.id]
    if score.is_verified and not is_leading:
        best = next(standing.conflicting(position))
        if scores[best.id].rank > score.rank and is_label_against_citation(scores[best.id], score, rules):
            doubt = f'"{position.label}" is cited in full, yet "{best.label}" outranks it on the word of its own claim.'
            return reason, doubt
    return reason, None


def _versus(position: Position, rival: Position, scores: Scores) -> str:
    mine, theirs = figure(scores[position.id].value), figure(scores[rival.id].value)
    return f'"{rival.label}" ({theirs} against its own {mine}): {name_difference(position, rival)}'


def _why_out(position: Position, winner: Position, scores: Scores, rules: Resolution) -> str:
    return f"Pushed out by {_versus(position, winner, scores)}, and the gap is more than {figure(rules.gap)}."


def _why_upheld(score: Score, signed: SignedAct) -> str:
    what = "for it" if isinstance(signed.act, Rule) else f"that {signed.all_of_them} stand"
    return f"Stands at {figure(score.value)} because {signed.name} ruled {what}: {signed.reason}"


def _stands(position: Position, rival: Position | None, scores: Scores, rules: Resolution) -> tuple[Status, str]:
    score = scores[position.id]
    if rival:
        why = _why_both_stand(position, rival, scores, rules)
        return "contested", f"Contested by {_versus(position, rival, scores)}, but {why}."
    stands = f"Stands at {figure(score.value)} with nothing standing against it"
    if position.reading.kind == "unreadable" and score.edition != FIRST_EDITION:
        return "provisional", f"{stands}, provisionally: its value could not be read."
    if score.value >= rules.accepted_from:
        return "accepted", f"{stands}."
    return "provisional", f"{stands}, provisionally: acceptance takes {figure(rules.accepted_from)}."


def _why_both_stand(a: Position, b: Position, scores: Scores, rules: Resolution) -> str:
    weaker, stronger = sorted((a, b), key=lambda position: scores[position.id].value)
    low, high = scores[weaker.id], scores[stronger.id]
    if high.value - low.value <= rules.gap:
        return f"the gap is no more than {figure(rules.gap)}"
    if beats(high, low, rules):
        return find_doubt(stronger, weaker, scores, rules) or "nothing is pushed out while its debate is pending"
    if wins(high.value, low.value, rules):
        return "a declared confidence cannot push out a well-sourced position"
    return "the stronger is not strong enough to push the other out"
