"""What each role is told about the debate: the user message of its prompt."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from orchestrator.debate.proceedings import Debate, Docket, Point
from orchestrator.panel.exhibits import exhibit, fence, within
from orchestrator.panel.replies import step_id
from orchestrator.schema.argument import Motion, Step
from orchestrator.schema.research import MOST_REQUESTS
from orchestrator.schema.transcript import Round, Seat
from orchestrator.text import clip, short

_TASK_CHARS = 800  # set aside for the task and the tags


class Brief(NamedTuple):
    text: str
    left_out: dict[str, int]
    refs: list[str]  # the ids of the sources and facts that it shows
    motions: tuple[Motion, ...] = ()  # those put to the judge, as M1, M2, ...
    answerable: list[str] | None = None  # after the openings: the ids of the other speakers' steps


def speaker_brief(debate: Debate, seat: Seat, budget: int) -> Brief:
    assert debate.seating
    sections = []
    left_out: dict[str, int] = {}
    answerable = None
    if debate.rounds:
        last_round, left_out = _last_round(debate.rounds[-1], debate.seating.speakers, budget // 3)
        sections.append(fence("last_round", last_round))
        own = short(seat.position) if seat.position else "challenger"
        answerable = [step["id"] for said in last_round["arguments"] if said["for"] != own for step in said["steps"]]
    room = budget - sum(map(len, sections)) - _TASK_CHARS
    case, omitted = exhibit(debate.case, debate.seating.heard, debate.scores, debate.rubric, room)
    task = {
        "role": seat.role,
        "round": len(debate.rounds) + 1,
        "speak_for": seat.position and short(seat.position),
        "examine": [short(position) for position in seat.opposes],
    }
    if debate.case.may_be_searched and not debate.rounds:
        task["searches_allowed"] = MOST_REQUESTS
    text = "\n\n".join([fence("case_file", case), *sections, fence("task", task)])
    return Brief(text, omitted | left_out, _refs(case), answerable=answerable)


def judge_brief(docket: Docket, budget: int) -> Brief:
    # What is left out must not depend on the order of the positions, or no motion could pass in both.
    by_key = sorted(docket.points, key=lambda point: point.motion.key)
    fitting = {point.motion.key for point in within(by_key, budget // 3, lambda point: {"id": "M000"} | _point(point))}
    points = [point for point in docket.points if point.motion.key in fitting]
    steps = [_step(step) for step in dict.fromkeys(docket.steps)]
    arguments = within(steps, budget // 6)
    sections = [
        fence("arguments", arguments),
        fence("motions", [{"id": f"M{number}"} | _point(point) for number, point in enumerate(points, 1)]),
    ]
    room = budget - sum(map(len, sections)) - _TASK_CHARS
    case, left_out = exhibit(docket.case, docket.order, docket.scores, docket.rubric, room)
    task = {
        "role": "judge",
        "round": docket.round,
        "grade": list(map(short, docket.order)),
        "rubrics": list(docket.anchored),
    }
    left_out |= _counted(motions=len(docket.points) - len(points), steps=len(steps) - len(arguments))
    text = "\n\n".join([fence("case_file", case), *sections, fence("task", task)])
    return Brief(text, left_out, _refs(case), tuple(point.motion for point in points))


def _refs(case: dict[str, Any]) -> list[str]:
    shown = (
        entry for position in case["positions"] for part in ("sources", "facts") for entry in position.get(part, ())
    )
    return sorted({entry["id"] for entry in shown})


def _last_round(last: Round, speakers: Sequence[Seat], budget: int) -> tuple[dict[str, Any], dict[str, int]]:
    """Only what passed the check: a demoted step is not repeated to anyone."""
    rulings = [_motion(r.motion) | {"upheld": r.upheld, "reason": clip(r.reason, 300)} for r in last.rulings]
    shown_rulings = within(rulings, budget // 3)
    arguments, dropped = [], 0
    for turn in last.turns:
        steps = [
            {"id": step_id(turn.speaker, number)} | _step(step)
            for number, (step, check) in enumerate(zip(turn.argument.steps, turn.check.steps, strict=True), 1)
            if check.reason is None and check.marker == step.marker
        ]
        shown = within(steps, budget * 2 // 3 // len(last.turns) - 80)
        dropped += len(steps) - len(shown)
        side = speakers[turn.speaker].position
        arguments.append(
            {"for": short(side) if side else "challenger", "steps": shown, "struck": len(turn.check.steps) - len(steps)}
        )
    return {"arguments": arguments, "rulings": shown_rulings}, _counted(
        steps=dropped, rulings=len(rulings) - len(shown_rulings)
    )


def _counted(**counts: int) -> dict[str, int]:
    return {name: number for name, number in counts.items() if number}


def _step(step: Step) -> dict[str, Any]:
    cites = [{"ref": short(c.ref)} | ({"quote": clip(c.quote, 400)} if c.quote else {}) for c in step.cites[:4]]
    return {"marker": step.marker, "text": clip(step.text, 400)} | ({"cites": cites} if cites else {})


def _motion(motion: Motion) -> dict[str, Any]:
    ids = {"position": short(motion.position), "source": motion.source and short(motion.source)}
    return {key: value for key, value in (motion.model_dump(exclude={"steps"}) | ids).items() if value}


def _point(point: Point) -> dict[str, Any]:
    cited_first = sorted(point.steps, key=lambda step: not step.cites)
    return _motion(point.motion) | {"rests_on": [_step(step) for step in cited_first[:4]]}
