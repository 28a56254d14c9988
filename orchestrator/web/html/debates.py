"""What the template of a debate is given, whether it is over or still running."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from itertools import chain
from string import ascii_uppercase
from typing import NamedTuple

from orchestrator.debate.live import events_of
from orchestrator.explain.answers import grade_on_scale
from orchestrator.explain.debates import conditions_of, research_lines, why_it_ended
from orchestrator.schema.anchored import Grade
from orchestrator.schema.argument import StepCheck
from orchestrator.schema.case import CaseFile
from orchestrator.schema.live import Argued, Convened, DebateEvent, Ruled
from orchestrator.schema.outcome import Standing
from orchestrator.schema.rubric import Rubric
from orchestrator.schema.topic import Position
from orchestrator.schema.transcript import Contribution, Seating, Transcript
from orchestrator.text import clip
from orchestrator.web.html.chart import MOST_LINES, Chart, chart
from orchestrator.web.html.scenes import Scene, Script, SpokenStep
from orchestrator.web.html.views import Preamble, preamble_of
from orchestrator.web.html.waterfall import Bar, waterfall


class DebateSide(NamedTuple):
    position: Position
    letter: str
    line: int | None  # which of the chart's it has
    scores: list[Decimal]  # at the start, and after each round


class Ending(NamedTuple):
    """Where the debate left one side."""

    standing: Standing
    waterfall: list[Bar]
    grades: list[tuple[str, str, Grade]]  # each with what it is for, and in words


@dataclass(frozen=True)
class DebateView:
    id: str
    question: str
    panel: Seating | None  # none until it is convened
    sides: dict[str, DebateSide]
    scenes: list[Scene]
    lines: list[list[DebateSide]]  # of the chart
    chart: Chart | None
    preamble: Preamble
    searches: Sequence[str]
    # Once it is over:
    stopped: str = ""
    endings: dict[str, Ending] = field(default_factory=dict)
    synthesis: Sequence[SpokenStep] = ()
    concerns: Sequence[str] = ()
    difference: str | None = None  # the first that a replay found
    # From a ledger:
    topic: str | None = None
    has_lapsed: bool = False
    undone_with: int | None = None  # the act that it rested on
    since: Sequence[str] = ()  # how its topic has moved on
    ruled_by: Sequence[str] = ()  # the people whose rulings now stand on its topic
    pending: str | None = None

    @staticmethod
    def conditions(scene: Scene) -> list[str]:
        return list(dict.fromkeys(block.text for part in scene.contributions for block in conditions_of(part)))


def held_debate(transcript: Transcript) -> DebateView:
    script, contributions = Script(transcript.case_file, transcript.rubric), _contributions(transcript)
    events = list(events_of(transcript))
    for event in events:
        if isinstance(event, Convened | Argued | Ruled):
            script.add(event, () if isinstance(event, Convened) else next(contributions))
    synthesis = script.number(transcript.synthesis, [StepCheck(marker=step.marker) for step in transcript.synthesis])
    grades, scales = transcript.rounds[-1].grades, transcript.anchored_rubrics
    endings = {
        seated: Ending(
            transcript.outcome[seated],
            waterfall(transcript.scores_after[seated].breakdown, transcript.rubric),
            [
                (name.replace("_", " "), grade_on_scale(grade, scales[name]), grade)
                for name, grade in grades.get(seated, {}).items()
            ],
        )
        for seated in transcript.case_file.seated
    }
    ranked = sorted(endings, key=lambda key: (not transcript.outcome[key].leading, -transcript.scores_after[key].score))
    return replace(
        _view(transcript.id, transcript.case_file, events, script, ranked),
        stopped=why_it_ended(transcript),
        endings=endings,
        synthesis=synthesis,
        concerns=[concern.text for concern in transcript.concerns],
    )


def running_debate(debate: str, case: CaseFile, rubric: Rubric, events: Sequence[DebateEvent]) -> DebateView:
    script = Script(case, rubric)
    for event in events:
        if isinstance(event, Convened | Argued | Ruled):
            script.add(event)
    return _view(debate, case, events, script)


def _contributions(transcript: Transcript) -> Iterator[Sequence[Contribution]]:
    """For each turn and each ruling, in the order of their events."""
    for held in transcript.rounds:
        yield from ([turn] for turn in held.turns)
        yield held.hearings


def _view(
    debate: str, case: CaseFile, events: Sequence[DebateEvent], script: Script, ranked: Sequence[str] = ()
) -> DebateView:
    panel = next((event.panel for event in events if isinstance(event, Convened)), None)
    scores = [event.scores for event in events if isinstance(event, Convened | Ruled)]
    sides = _sides(case, ranked or (panel.heard if panel else ()), scores)
    lines = [alike for line in range(MOST_LINES) if (alike := [s for s in sides.values() if s.line == line])]
    series = {first.letter + f" +{len(rest)}" * bool(rest): first.scores for first, *rest in lines}
    doubts = [(s.check.marker, clip(s.check.reason or s.step.doubt or s.step.text, 200)) for s in script.steps]
    return DebateView(
        id=debate,
        question=case.question,
        panel=panel,
        sides=sides,
        scenes=script.scenes,
        lines=lines,
        chart=chart(series) if len(scores) > 1 else None,
        preamble=preamble_of(doubts, [f"step-{said.number}" for said in script.steps]),
        searches=list(research_lines(case)),
    )


def _sides(case: CaseFile, first: Sequence[str], scores: Sequence[Mapping[str, Decimal]]) -> dict[str, DebateSide]:
    courses: dict[str, list[Decimal]] = {seated: [] for seated in (*first, *case.seated)}
    for after in scores:
        for seated, course in courses.items():
            course.append(after[seated] if seated in after else course[-1])
    lines = {seated: line for line, alike in enumerate(_charted(courses)) for seated in alike}
    names = chain(ascii_uppercase, map(str, range(len(ascii_uppercase) + 1, len(courses) + 1)))
    return {
        seated: DebateSide(case.by_id[seated], letter, lines.get(seated), course)
        for (seated, course), letter in zip(courses.items(), names, strict=False)
    }


def _charted(courses: Mapping[str, list[Decimal]]) -> list[list[str]]:
    """The sides of each line. Where they are too many, equal courses share one, and those that moved go first."""
    if len(courses) <= MOST_LINES:
        return [[seated] for seated in courses]
    alike = defaultdict(list)
    for seated, course in courses.items():
        alike[tuple(course)].append(seated)
    leading, *others = alike
    others.sort(key=lambda course: min(course, default=0) - max(course, default=0))
    return [alike[course] for course in (leading, *others)][:MOST_LINES]
