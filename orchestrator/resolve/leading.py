"""Which of the standing positions is the best single answer."""

from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from typing import NamedTuple

from orchestrator.match.position_index import PositionIndex
from orchestrator.match.relations import conflicting, relate
from orchestrator.resolve.table import is_protected
from orchestrator.schema.acts import SignedAct
from orchestrator.schema.anchored import Grades
from orchestrator.schema.links import Relation
from orchestrator.schema.rubric import Resolution
from orchestrator.schema.topic import Position
from orchestrator.schema.track import Weights
from orchestrator.score.position import Scores
from orchestrator.text import count, figure


class Lead(NamedTuple):
    leading: bool
    lead_reason: str | None = None
    by_tie_break: bool = False


class _Rank(NamedTuple):
    """Compared field by field; the greater leads."""

    readable: bool
    is_spoken_for: bool  # not all its passages are silent
    score: Decimal  # a declared number or a bare label is capped at that of the weakest rival that goes before it,
    uncapped: bool  # and then loses the tie
    own_score: Decimal
    weight: Decimal
    sources: int
    grades: tuple[Decimal, ...]
    tie_break: str


def choose_leaders(
    standing: Sequence[Position],
    scores: Scores,
    grades: Grades,
    rules: Resolution,
    support: Weights | None,
    verified: Mapping[str, Position],
) -> dict[str, Lead]:
    """`verified` holds, for a position that only its label puts ahead, the rival that goes before it."""
    if len(standing) == 1:
        return {standing[0].id: Lead(True)}
    protected = PositionIndex(
        sorted((p for p in standing if is_protected(scores[p.id], rules)), key=lambda p: scores[p.id].rank)
    )
    ranks = {
        position.id: _rank(position, protected, verified.get(position.id), scores, grades, support or {})
        for position in standing
    }
    ranked = PositionIndex(sorted(standing, key=lambda position: ranks[position.id], reverse=True))

    leads: dict[str, Lead] = {}
    unbeaten = PositionIndex()
    for index, position in enumerate(ranked.positions):
        # In a crowd it names the nearest, or a new leader would reword every position's reason.
        higher = range(index)[::-1] if ranked.is_crowded else range(index)
        if above := next(ranked.conflicting(position, higher), None):
            why = _why(ranks[above.id], ranks[position.id], scores)
            leads[position.id] = Lead(False, f'"{above.label}" outranks it {why}.')
        else:
            unbeaten.append(position)

    leaders = PositionIndex()
    for finest in _finest_of_each(unbeaten, scores, ranks, rules):
        if not any(_answers_same_question(finest, leader) for leader in leaders.may_compete(finest)):
            leaders.append(finest)
    led: dict[str, Position] = {}  # for each leader, the best of those in whose place it leads
    for position in unbeaten.positions:
        leader = next((p for p in leaders.may_compete(position) if _answers_same_question(position, p)), None)
        if leader is not position:
            leads[position.id] = Lead(False, _why_not(position, leader, ranks, scores))
            if leader:
                led.setdefault(leader.id, position)
    for position in (position for position in unbeaten.positions if position.id not in leads):
        leads[position.id] = _lead(position, led.get(position.id), ranked, ranks, scores)
    return leads


def impose_leaders(standing: Sequence[Position], winners: Mapping[str, SignedAct]) -> dict[str, Lead]:
    """What changes where a person has ruled for a position. `winners` has the latest choice first."""
    by_id = {position.id: position for position in standing}
    leads: dict[str, Lead] = {}
    for key, signed in winners.items():
        if key in by_id and key not in leads:
            winner = by_id[key]
            displaced = (p for p in standing if _answers_same_question(winner, p) or any(conflicting(winner, [p])))
            leads = {p.id: Lead(False, f'{signed.name} ruled for "{winner.label}".') for p in displaced} | leads
            leads[key] = Lead(True, f"Leads because {signed.name} ruled for it.")
    return leads


def _rank(
    position: Position,
    protected: PositionIndex,
    verified: Position | None,
    scores: Scores,
    grades: Grades,
    support: Weights,
) -> _Rank:
    score = scores[position.id]
    near = protected.may_relate(position) if score.breakdown.declared else ()
    rivals = (p for p in near if relate(position, p) is Relation.CONFLICT or _answers_same_question(position, p))
    ceiling = next(rivals, verified)
    capped = ceiling is not None and scores[ceiling.id].rank <= score.rank
    marks = grades.get(position.id, {}).values()
    return _Rank(
        readable=position.reading.kind != "unreadable",
        is_spoken_for=not score.passages_are_silent,
        score=scores[ceiling.id].rank if ceiling and capped else score.rank,
        uncapped=not capped,
        own_score=score.rank,
        weight=support.get(position.id, Decimal(0)),
        sources=len(score.counted),
        grades=tuple(grade.score for grade in marks if grade.score is not None),
        tie_break=position.id,
    )


def _answers_same_question(a: Position, b: Position) -> bool:
    return a is b or ((a.exclusive or b.exclusive) and relate(a, b) is not Relation.UNRELATED)


def bears_out(fine: Decimal, coarse: Decimal) -> bool:
    """Whether a finer value has the weight to lead: if the coarser is true, it is as likely true as not."""
    return 2 * fine >= coarse


def _finest_of_each(
    unbeaten: PositionIndex, scores: Scores, ranks: dict[str, _Rank], rules: Resolution
) -> Iterator[Position]:
    """From each, steps down to the best finer value for as long as there is one. No end is given twice."""
    passed = set()
    for position in unbeaten.positions:
        while position.id not in passed:
            passed.add(position.id)
            if finer := _well_supported_finer(position, unbeaten, scores, ranks, rules):
                position = finer
            else:
                yield position


def _well_supported_finer(
    position: Position, unbeaten: PositionIndex, scores: Scores, ranks: dict[str, _Rank], rules: Resolution
) -> Position | None:
    if position.reading.wording and not position.exclusive and not _linked_to_one_valued(position, unbeaten):
        return None
    enough = min(rules.well_supported_from, scores[position.id].rank)
    for other in unbeaten.named(position.finer) if position.finer else ():
        outclassed = scores[other.id].breakdown.declared and is_protected(scores[position.id], rules)
        is_supported = scores[other.id].value >= enough and bears_out(ranks[other.id].weight, ranks[position.id].weight)
        if is_supported and not outclassed:
            return other
    return None


def _linked_to_one_valued(sentence: Position, others: PositionIndex) -> bool:
    return bool(sentence.links) and any(other.exclusive for other in others.named(sentence.links))


def _why_not(position: Position, leader: Position | None, ranks: dict[str, _Rank], scores: Scores) -> str:
    """Of a position that nothing in conflict with it outranks."""
    if leader is None:
        return "A finer value that it supports is outranked."
    if leader.id in position.finer:
        return f'"{leader.label}" says the same more exactly, and leads in its place.'
    if position.id in leader.finer:
        return f'It is not well enough supported to lead in place of "{leader.label}".'
    return (
        f'The question has one answer, and "{leader.label}" ranks first {_why_first(leader, position, ranks, scores)}.'
    )


def _why_first(leader: Position, other: Position, ranks: dict[str, _Rank], scores: Scores) -> str:
    if ranks[leader.id] > ranks[other.id]:
        return _why(ranks[leader.id], ranks[other.id], scores)
    return "as the more exact form of the best answer"


def _lead(
    position: Position, second: Position | None, ranked: PositionIndex, ranks: dict[str, _Rank], scores: Scores
) -> Lead:
    """`second` could be true as well, and answers the same question."""
    runner_up = next(ranked.conflicting(position), None)
    if runner_up is None:
        if second is None:
            return Lead(True)
        if position.id in second.finer:
            return Lead(True, f'Leads "{second.label}" because it says the same more exactly, and has enough support.')
        if second.id in position.finer:
            return Lead(True, f'Leads "{second.label}", which is more exact but not well enough supported.')
        return Lead(True, f'Leads "{second.label}" {_why_first(position, second, ranks, scores)}.')
    mine, theirs = ranks[position.id], ranks[runner_up.id]
    return Lead(True, f'Leads "{runner_up.label}" {_why(mine, theirs, scores)}.', by_tie_break=mine[:-1] == theirs[:-1])


def _why(higher: _Rank, lower: _Rank, scores: Scores) -> str:
    """Gives the scores as they are shown, and names the part of them that ranking leaves out."""
    if higher.is_spoken_for and not lower.is_spoken_for:
        return "because a position whose passages are all silent ranks last"
    if higher.own_score <= lower.own_score and not lower.uncapped and higher.uncapped:
        return "because a well-sourced position goes before a number or a tier that a claim gave itself"
    high, low = (scores[rank.tie_break].value for rank in (higher, lower))
    shown = f"{figure(high)} against {figure(low)}"
    for_number = "is only for the number of sources"
    if higher.own_score != lower.own_score:
        aside = f", of which {figure(low - lower.own_score)} {for_number}" * (high <= low)
        return f"on the strength of its evidence ({shown}{aside})"
    aside = f"; the gap between their scores {for_number}" * (high != low)
    backers = f"{count(higher.sources, 'source')} against {lower.sources:,}"
    if higher.weight != lower.weight and higher.sources <= lower.sources:
        allowing = "once track records, copying and partial agreement are allowed for"
        return f"on weight of support: its sources count for more, {allowing} ({backers}{aside})"
    if higher.weight != lower.weight or higher.sources != lower.sources:
        return f"on weight of support: more sources give it ({backers}{aside})"
    if higher.grades != lower.grades:
        return "on the judge's grades"
    return "only by a fixed tie-break: nothing in the evidence separates them"
