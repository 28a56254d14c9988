"""From checked arguments to the judge's docket, and from the judge's verdicts to new scores."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from orchestrator.debate.check import as_checked, point_of
from orchestrator.debate.proceedings import Debate, Docket, Point, upheld
from orchestrator.schema.anchored import Grade, Grades
from orchestrator.schema.argument import Motion, Ruling
from orchestrator.schema.transcript import Hearing, Round, Stop
from orchestrator.score.grades import null_grade
from orchestrator.score.position import with_rulings


def _live_motions(current: Round) -> Iterator[tuple[int, Motion]]:
    for index, turn in enumerate(current.turns):
        for motion, check in zip(turn.argument.motions, turn.check.motions, strict=True):
            if not check.void:
                yield index, motion


def _points(debate: Debate) -> list[Point]:
    """Each distinct motion once, in an order that does not give away who made it."""
    assert debate.current
    points: dict[tuple[str, ...], Point] = {}
    for index, motion in _live_motions(debate.current):
        if motion.action != "concede" and motion.key not in points:
            point = point_of(motion, as_checked(debate.current.turns[index]))
            points[motion.key] = Point(motion.model_copy(update={"steps": ()}), point.steps)
    return [points[key] for key in sorted(points)]


def dockets(debate: Debate) -> list[Docket]:
    """One for each order in which the judge hears the positions."""
    assert debate.seating
    heard, points = debate.seating.heard, _points(debate)
    assert debate.current
    said = [step for turn in debate.current.turns if turn.argument.steps for step in as_checked(turn).steps]
    steps = tuple(sorted((step for step in said if step.marker != "~"), key=lambda step: step.text))
    orders = dict.fromkeys([heard, heard[::-1]] if debate.seating.both_orders else [heard])
    return [
        Docket(
            debate=debate.id,
            round=len(debate.rounds) + 1,
            order=order,
            points=_in_order(points, order),
            steps=steps,
            earlier=tuple(upheld(debate.rounds)),
            case=debate.case,
            scores=debate.scores,
            rubric=debate.rubric,
            anchored=debate.anchored,
        )
        for order in orders
    ]


def _in_order(points: Sequence[Point], order: Sequence[str]) -> tuple[Point, ...]:
    turn = {position: number for number, position in enumerate(order)}
    return tuple(sorted(points, key=lambda point: turn[point.motion.position]))


def rescore(debate: Debate) -> Debate:
    """Close the round: combine its hearings, score again, and see whether the debate stops."""
    assert debate.current
    hearings = debate.current.hearings
    rulings = _keep_last_source(_combine([point.motion for point in _points(debate)], hearings), debate)
    passed = [ruling for ruling in rulings if ruling.upheld]
    scores = debate.scores
    if passed:
        scores = with_rulings(debate.topic, debate.opening_scores, debate.rubric, upheld(debate.rounds) + passed)
    finished = debate.current.model_copy(
        update={
            "rulings": tuple(rulings),
            "grades": _lowest_grades(hearings),
            "scores": {position: scores[position].value for position in debate.case.seated},
        }
    )
    stopped: Stop | None = None
    if debate.seating and debate.seating.closes_at_once:
        stopped = "nothing_to_argue"
    elif any(motion.action == "concede" for _, motion in _live_motions(finished)):
        stopped = "concession"
    elif not passed:
        stopped = "nothing_new"
    elif len(debate.rounds) + 1 >= debate.rubric.debate.rounds:
        stopped = "budget"
    return replace(debate, rounds=(*debate.rounds, finished), current=None, scores=scores, stopped=stopped)


def _combine(motions: Sequence[Motion], hearings: Sequence[Hearing]) -> list[Ruling]:
    """A motion passes only if every hearing upheld it."""
    verdicts = [{ruling.motion.key: ruling for ruling in hearing.verdict.rulings} for hearing in hearings]
    combined = []
    for motion in motions:
        if len(verdicts) == 1 and (given := verdicts[0].get(motion.key)):
            combined.append(given)
            continue
        unheard = Ruling(motion=motion, upheld=False, reason="It never reached the judge, so it cannot pass.")
        rulings = [verdict.get(motion.key, unheard) for verdict in verdicts] or [unheard]
        ruling = min(rulings, key=lambda ruling: ruling.upheld)
        if not ruling.upheld and any(other.upheld for other in rulings):
            reason = f"Upheld in one order of the positions only. In the other: {ruling.reason}"
            ruling = ruling.model_copy(update={"reason": reason})
        combined.append(ruling)
    return combined


def _keep_last_source(rulings: list[Ruling], debate: Debate) -> list[Ruling]:
    """Where a round would discount all the sources of a position, the best one stays."""
    discounts = {(r.motion.position, r.motion.source) for r in rulings if r.upheld and r.motion.action == "discount"}
    spared = {
        (position, debate.scores[position].counted[0].id)
        for position in {position for position, _ in discounts}
        if all((position, work.id) in discounts for work in debate.scores[position].counted)
    }
    overruled = {"upheld": False, "reason": "A position's last source is never discounted."}
    return [
        ruling.model_copy(update=overruled)
        if ruling.motion.action == "discount" and (ruling.motion.position, ruling.motion.source) in spared
        else ruling
        for ruling in rulings
    ]


def _lowest_grades(hearings: Sequence[Hearing]) -> Grades:
    if len(hearings) == 1:
        return hearings[0].verdict.grades
    missing = null_grade("ambiguous_in_evidence", "The judge gave no grade in one order.")
    return {
        position: {
            name: _lowest([hearing.verdict.grades.get(position, {}).get(name, missing) for hearing in hearings])
            for name in grades
        }
        for position, grades in hearings[0].verdict.grades.items()
    }


def _lowest(grades: Sequence[Grade]) -> Grade:
    lowest = min(grades, key=lambda grade: (grade.score is not None, grade.score or 0))
    if lowest.score is None or all(grade.anchor_applied == lowest.anchor_applied for grade in grades):
        return lowest
    note = "The judge's grade changed with the order of the positions; the lower one stands."
    notes = (*lowest.extraction_notes, note)
    return lowest.model_copy(
        update={"confidence": "low", "rationale": lowest.rationale or note, "extraction_notes": notes}
    )
