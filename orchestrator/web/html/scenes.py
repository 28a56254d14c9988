"""A debate as scenes to step through. Its steps have the numbers that `debate show` gives them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from orchestrator.explain.debates import describe_motion
from orchestrator.explain.research import origin_of
from orchestrator.match.passages.quotations import is_quoted
from orchestrator.schema.argument import Answered, Motion, Reference, Step, StepCheck
from orchestrator.schema.case import CaseFile
from orchestrator.schema.live import Argued, Convened, Ruled
from orchestrator.schema.rubric import Rubric
from orchestrator.schema.transcript import Contribution, Seat
from orchestrator.web.html.quotations import Excerpt, excerpt
from orchestrator.web.html.wording import spoken

_CASE_FILE = "The case file"


class Exhibit(NamedTuple):
    """What a step cites: words of the case file, or a quotation that is not there."""

    origin: str
    passage: Excerpt | None = None
    misquoted: str | None = None


class SpokenStep(NamedTuple):
    number: int
    text: str
    step: Step
    check: StepCheck
    premises: list[int]
    exhibits: list[Exhibit]
    answers: int | None  # the number of the step that it rebuts


class Moved(NamedTuple):
    """A motion as it was put, or as it was ruled on."""

    text: str
    carried: bool  # past the check, or by the judge
    reason: str | None
    steps: Sequence[int] = ()


@dataclass
class Scene:
    """A speaker's turn or, with no `speaker`, the judge's."""

    round: int
    speaker: Seat | None = None
    steps: list[SpokenStep] = field(default_factory=list)
    motions: list[Moved] = field(default_factory=list)
    contributions: Sequence[Contribution] = ()
    searches: Sequence[str] = ()  # that the speaker asks for


class Script:
    """Takes a debate's events in order, and numbers its steps."""

    def __init__(self, case: CaseFile, rubric: Rubric) -> None:
        self._case, self._rubric = case, rubric
        self._speakers: Sequence[Seat] = ()
        self.scenes: list[Scene] = []
        self.steps: list[SpokenStep] = []

    def add(self, event: Convened | Argued | Ruled, contributions: Sequence[Contribution] = ()) -> None:
        if isinstance(event, Convened):
            self._speakers = event.panel.speakers
        elif isinstance(event, Ruled):
            rulings = [Moved(self._motion(r.motion), r.upheld, spoken(r.reason, self._rubric)) for r in event.rulings]
            self.scenes.append(Scene(event.round, motions=rulings, contributions=contributions))
        elif event.argument.steps or event.argument.motions:
            steps = self.number(event.argument.steps, event.check.steps)
            motions = [
                Moved(self._motion(motion), not checked.void, checked.reason, _numbers(motion.steps, steps))
                for motion, checked in zip(event.argument.motions, event.check.motions, strict=True)
            ]
            self.scenes.append(
                Scene(event.round, event.speaker, steps, motions, contributions, event.argument.searches)
            )

    def number(self, steps: Sequence[Step], checks: Sequence[StepCheck]) -> list[SpokenStep]:
        said: list[SpokenStep] = []
        for step, check in zip(steps, checks, strict=True):
            exhibits = dict.fromkeys(shown for cite in step.cites for shown in self._exhibits(cite, step))
            text, premises = spoken(step.text, self._rubric), _numbers(step.premises, said)
            answers = self._number_of(step.answers) if step.answers and not check.reason else None
            said.append(SpokenStep(len(self.steps) + 1, text, step, check, premises, list(exhibits), answers))
            self.steps.append(said[-1])
        return said

    def _number_of(self, step: Answered) -> int | None:
        speakers = self._speakers[step.speaker :][:1]
        turns = (scene for scene in self.scenes if scene.round == step.round and scene.speaker in speakers)
        return next((number for scene in turns for number in _numbers([step.step], scene.steps)), None)

    def _motion(self, motion: Motion) -> str:
        return spoken(describe_motion(motion, self._case), self._rubric)

    def _exhibits(self, cite: Reference, step: Step) -> Iterator[Exhibit]:
        fact = self._case.fact.get(cite.ref)
        if fact is None:
            if cite.quote:
                yield self._quotation(cite.ref, cite.quote)
            return
        quotes_passage = bool(cite.quote and fact.quote and is_quoted(cite.quote, fact.quote))
        if cite.quote and not quotes_passage:
            yield _sought(cite.quote, _CASE_FILE, [fact.text])
        elif fact.text != step.text and fact.kind != "support":
            yield Exhibit(_CASE_FILE, Excerpt(fact.text))
        if quote := cite.quote if quotes_passage else fact.quote:
            yield self._quotation(fact.source or "", quote, fact.quote)

    def _quotation(self, ref: str, quote: str, confirmed: str | None = None) -> Exhibit:
        """`confirmed` is a fact's own quotation, which stands in where no passage has the words."""
        if ref in self._case.by_id:
            return _sought(quote, "The position", [self._case.by_id[ref].text])
        cited = self._case.citations.get(ref, [])
        passages = [*(citation.source.passage for citation in cited), confirmed]
        return _sought(quote, origin_of(quote, ref, self._case) if cited else _CASE_FILE, list(filter(None, passages)))


def _sought(quote: str, origin: str, texts: Sequence[str]) -> Exhibit:
    if holding := next((text for text in texts if is_quoted(quote, text)), None):
        return Exhibit(origin, excerpt(holding, quote))
    return Exhibit(origin, excerpt(texts[0], None) if texts else None, misquoted=quote)


def _numbers(within_turn: Sequence[int], steps: Sequence[SpokenStep]) -> list[int]:
    """A model may name a step that there is not, which the check then says."""
    return [steps[number - 1].number for number in within_turn if 1 <= number <= len(steps)]
