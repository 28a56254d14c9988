"""Which positions need a debate, and where each stands."""

from collections.abc import Collection, Iterable, Iterator
from itertools import takewhile

from orchestrator.match.lineup import Lineup
from orchestrator.match.relations import arenas, circles, conflicting, name_difference, overlapping
from orchestrator.resolve.leading import choose_leaders, impose_leaders
from orchestrator.resolve.rulings import NO_RULINGS, Rulings
from orchestrator.resolve.table import beats, is_close, is_weak, wins
from orchestrator.schema.anchored import Grades
from orchestrator.schema.interventions import Rule, SignedAct
from orchestrator.schema.outcome import Standing
from orchestrator.schema.rubric import Resolution
from orchestrator.schema.topic import Position, Topic
from orchestrator.schema.track import Weights
from orchestrator.score.position import Score, Scores
from orchestrator.text import figure


def strongest_first(positions: Iterable[Position], scores: Scores) -> list[Position]:
    return sorted(positions, key=lambda position: (-scores[position.id].value, position.id))


def beaters(position: Position, ranked: Iterable[Position], scores: Scores, rules: Resolution) -> Iterator[Position]:
    """Those of `ranked`, which is strongest first, that would push the position out."""
    score = scores[position.id]
    far_ahead = takewhile(lambda other: scores[other.id].value - score.value > rules.gap, ranked)
    return conflicting(position, (other for other in far_ahead if beats(scores[other.id], score, rules)))


def seat(topic: Topic, scores: Scores, rules: Resolution) -> tuple[str, ...]:
    """The ids of the positions that the rules cannot settle."""
    seated = set()
    ranked = strongest_first(topic.positions, scores)
    for circle in map(Lineup, circles(ranked)):
        for index, position in enumerate(circle.positions):
            if position.id not in seated and (rival := _close_rival(circle, index, scores, rules)):
                seated |= {position.id, rival.id}
    if weak := {position.id for position in ranked if is_weak(scores[position.id], rules)}:
        undebated = settle(topic, scores, rules)
        seated |= {position for position in weak if undebated[position].status == "held"}
    return tuple(sorted(seated))


def _close_rival(ranked: Lineup, index: int, scores: Scores, rules: Resolution) -> Position | None:
    position = ranked.positions[index]
    value = scores[position.id].value
    for direction in (range(index + 1, len(ranked.positions)), range(index - 1, -1, -1)):
        neighbours = ranked.may_relate(position, direction)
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
    rulings: Rulings = NO_RULINGS,
) -> dict[str, Standing]:
    """The standing of every position. `debated` or `pending` holds those that the topic's debate seats.

    `support` bears only on which of them leads. Without it, sources are counted. `rulings` go before all else.
    """
    debated, pending = frozenset(debated), frozenset(pending)
    outcome = {}
    for arena in arenas(strongest_first(topic.positions, scores)):
        standing = Lineup()
        for position in arena:
            score = scores[position.id]
            rivals = () if position.id in pending else standing.may_conflict(position)
            winner = next(beaters(position, rivals, scores, rules), None)
            if position.id in rulings.upheld:
                standing.append(position)
            elif position.id in rulings.overruled:
                favoured, signed = rulings.overruled[position.id]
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
        leads = choose_leaders(standing.positions, scores, grades or {}, rules, support)
        if rulings.upheld:
            leads |= impose_leaders(standing.positions, rulings.winners)
        for position in standing.positions:
            rival = next(standing.conflicting(position), None)
            stands = _stands(position, rival, scores, rules)
            if ruling := rulings.upheld.get(position.id):
                stands = stands.model_copy(update={"reason": _why_upheld(scores[position.id], ruling)})
            elif rival and (ruling := rulings.upheld.get(rival.id)):
                reason = f"Contested by {_versus(position, rival, scores)}, but {ruling.name} ruled that it stands."
                stands = stands.model_copy(update={"reason": reason})
            outcome[position.id] = stands.model_copy(update=leads[position.id]._asdict())
    return {position.id: outcome[position.id] for position in topic.positions}


def _versus(position: Position, rival: Position, scores: Scores) -> str:
    mine, theirs = figure(scores[position.id].value), figure(scores[rival.id].value)
    return f'"{rival.label}" ({theirs} against its own {mine}): {name_difference(position, rival)}'


def _why_out(position: Position, winner: Position, scores: Scores, rules: Resolution) -> str:
    return f"Pushed out by {_versus(position, winner, scores)}, and the gap is more than {figure(rules.gap)}."


def _why_upheld(score: Score, signed: SignedAct) -> str:
    what = "for it" if isinstance(signed.act, Rule) else f"that {signed.all_of_them} stand"
    return f"Stands at {figure(score.value)} because {signed.name} ruled {what}: {signed.reason}"


def _stands(position: Position, rival: Position | None, scores: Scores, rules: Resolution) -> Standing:
    score = scores[position.id]
    if rival:
        why = _why_both_stand(score, scores[rival.id], rules)
        return Standing(status="contested", reason=f"Contested by {_versus(position, rival, scores)}, but {why}.")
    stands = f"Stands at {figure(score.value)} with nothing standing against it"
    if score.value >= rules.accepted_from:
        return Standing(status="accepted", reason=f"{stands}.")
    return Standing(
        status="provisional", reason=f"{stands}, provisionally: acceptance takes {figure(rules.accepted_from)}."
    )


def _why_both_stand(a: Score, b: Score, rules: Resolution) -> str:
    low, high = sorted((a, b), key=lambda score: score.value)
    if high.value - low.value <= rules.gap:
        return f"the gap is no more than {figure(rules.gap)}"
    if beats(high, low, rules):
        return "nothing is pushed out while its debate is pending"
    if wins(high.value, low.value, rules):
        return "a declared confidence cannot push out a well-sourced position"
    return "the stronger is not strong enough to push the other out"
