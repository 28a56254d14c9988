"""A transcript as an outline."""

from collections.abc import Iterator

from orchestrator.explain.outline import AnalysisOutline, OutlineBlock, Steps
from orchestrator.explain.research import origin_of, search_lines
from orchestrator.schema.anchored import Grade
from orchestrator.schema.argument import Motion, Step, StepCheck
from orchestrator.schema.case import CaseFile
from orchestrator.schema.research import RESEARCHER, cite
from orchestrator.schema.topic import Position
from orchestrator.schema.transcript import BUILT_IN, Contribution, Round, Seat, Stop, Transcript, Turn
from orchestrator.text import clip, count, figure, listing

_STOPS: dict[Stop, str] = {
    "nothing_new": "the round upheld nothing new",
    "concession": "a side conceded",
    "budget": "the budget of rounds was spent",
    "nothing_to_argue": "the case file left nothing to argue",
}


def why_it_ended(transcript: Transcript) -> str:
    when = (
        "Closed at once"
        if transcript.panel.closes_at_once
        else f"Stopped after {count(len(transcript.rounds), 'round')}"
    )
    return f"{when}: {_STOPS[transcript.stopped]}."


def describe_motion(motion: Motion, case: CaseFile) -> str:
    label = f'"{case.by_id[motion.position].label}"' if motion.position in case.by_id else motion.position
    target = f"{case.name(motion.source)} for {label}" if motion.source else label
    modifier, tier = motion.modifier or "an unnamed modifier", motion.tier or "an unnamed tier"
    return {
        "add_modifier": f"add {modifier} to {target}",
        "remove_modifier": f"remove {modifier} from {target}",
        "retier": f"re-tier {target} as {tier}",
        "discount": f"discount {target}",
        "concede": f"concede {label}",
    }[motion.action]


def sides(transcript: Transcript) -> list[Position]:
    """The seated positions: the leader, and then by the scores with which they ended."""
    seated = (transcript.case_file.by_id[position] for position in transcript.case_file.seated)
    return sorted(seated, key=lambda p: (not transcript.outcome[p.id].leading, -transcript.scores_after[p.id].score))


def ending(transcript: Transcript, position: Position) -> str:
    before, after = (figure(side[position.id].score) for side in (transcript.scores_before, transcript.scores_after))
    standing = transcript.outcome[position.id]
    leading = ", leading" * (standing.leading and len(transcript.case_file.seated) > 1)
    return f"{position.label}  {f'{before} -> ' * (before != after)}{after} {standing.status}{leading}"


def transcript_analysis(transcript: Transcript) -> AnalysisOutline:
    page = _Page(transcript)
    blocks = list(page.blocks())  # numbers the steps, which the preamble then counts
    return AnalysisOutline(page.steps, blocks)


def research_lines(case: CaseFile) -> Iterator[str]:
    return search_lines(case.searches, {position: case.by_id[position].label for position in case.seated})


class _Page:
    """Steps are numbered through the whole debate, so that the warning can point at them."""

    def __init__(self, transcript: Transcript) -> None:
        self._transcript = transcript
        self._case = transcript.case_file
        self._last_quote = ""
        self._offsets: dict[tuple[int, int], int] = {}  # the steps before each turn, by round and speaker
        self.steps: Steps = []

    def blocks(self) -> Iterator[OutlineBlock]:
        transcript = self._transcript
        yield OutlineBlock("title", f"Debate {transcript.id}: {self._case.question}")
        how = " (it argues by fixed rules, with no language model)" * (transcript.panel.name == BUILT_IN)
        yield OutlineBlock("item", f"Panel: {transcript.panel.name}{how}")
        for position in sides(transcript):
            yield OutlineBlock("item", ending(transcript, position), indent=2, marker=f"[{position.marker}]")
            yield OutlineBlock("detail", self._provenance(position), indent=6)
        if searches := list(research_lines(self._case)):
            yield OutlineBlock("heading", "Research in the library")
            yield from (OutlineBlock("item", line, indent=2) for line in searches)
        if transcript.panel.closes_at_once:
            yield OutlineBlock("text", why_it_ended(transcript))
            yield from self._results(transcript.rounds[-1], is_last=True)
        else:
            yield from self._rounds()
        yield OutlineBlock("heading", "Synthesis")
        offset = len(self.steps)
        for step in transcript.synthesis:
            yield from self._step(step, StepCheck(marker=step.marker), offset, is_summary=True)
        for concern in transcript.concerns:
            yield OutlineBlock("text", f"Needs a look: {concern.text}", indent=2)

    def _rounds(self) -> Iterator[OutlineBlock]:
        rounds = self._transcript.rounds
        for number, held in enumerate(rounds, 1):
            yield OutlineBlock("heading", f"Round {number}: {'openings' if number == 1 else 'rebuttals'}")
            yield from self._round(held, number)
            yield from self._results(held, is_last=number == len(rounds))
        yield OutlineBlock("text", why_it_ended(self._transcript))

    def _provenance(self, position: Position) -> str:
        sources = listing(dict.fromkeys(cite(c.source) or c.name for c in position.backing_citations), 3)
        made = {claim: agent for claim, agent in position.claims.items() if agent != RESEARCHER} or position.claims
        authors = listing((f"{claim} by {agent}" if agent else claim for claim, agent in made.items()), 2)
        unheard = "" if position.id in self._transcript.panel.heard else "; left out, with no advocate"
        return f"from {sources} (claimed in {authors}{unheard})"

    def _label(self, position: str) -> str:
        return f'"{self._case.by_id[position].label}"'

    def _speaker(self, seat: Seat) -> str:
        if seat.position:
            return f"{seat.title}, for {self._label(seat.position)}"
        return f"{seat.title}, against {listing(map(self._label, seat.opposes))}"

    def _round(self, held: Round, number: int) -> Iterator[OutlineBlock]:
        if not any(turn.argument.steps or turn.argument.motions for turn in held.turns):
            yield OutlineBlock("text", "Nobody has evidence with which to answer.", indent=2)
            return
        for turn in held.turns:
            self._offsets[number, turn.speaker] = len(self.steps)
            if turn.argument.steps or turn.argument.motions:
                yield OutlineBlock("subheading", self._speaker(self._transcript.panel.speakers[turn.speaker]), indent=2)
                yield from conditions_of(turn)
                yield from self._turn(turn)
        judge = self._transcript.panel.judge.title + ", in both orders" * (len(held.hearings) > 1)
        yield OutlineBlock("subheading", judge, indent=2)
        yield from dict.fromkeys(block for hearing in held.hearings for block in conditions_of(hearing))
        for ruling in held.rulings:
            motion = describe_motion(ruling.motion, self._case)
            yield _item(f"{'Upheld' if ruling.upheld else 'Denied'}: {motion}. {ruling.reason}")
        if not held.rulings:
            yield _item("No motion to rule on.")

    def _results(self, held: Round, *, is_last: bool) -> Iterator[OutlineBlock]:
        for position, score in held.scores.items():
            grades = held.grades.get(position, {}) if is_last else {}
            results = [f"score {figure(score)}", *(grade_text(*entry) for entry in grades.items())]
            yield _item(f"{self._label(position)}: {'; '.join(results)}")

    def _turn(self, turn: Turn) -> Iterator[OutlineBlock]:
        offset = len(self.steps)
        for step, check in zip(turn.argument.steps, turn.check.steps, strict=True):
            yield from self._step(step, check, offset)
        for motion, ruled in zip(turn.argument.motions, turn.check.motions, strict=True):
            void = f" Void: {ruled.reason}." if ruled.void else ""
            yield _item(f"Moves to {describe_motion(motion, self._case)}{_from_steps(motion.steps, offset)}.{void}")
        for words in turn.argument.searches:
            yield _item(f'Asks for a search of the library: "{words}".')

    def _step(self, step: Step, check: StepCheck, offset: int, *, is_summary: bool = False) -> Iterator[OutlineBlock]:
        self.steps.append((check.marker, clip(check.reason or step.doubt or step.text, 200)))
        text = step.text + _from_steps(step.premises, offset)
        if (to := step.answers) and not check.reason:
            text = f"In answer to step {self._offsets.get((to.round, to.speaker), 0) + to.step}: {text}"
        yield OutlineBlock("item", text, indent=4, marker=f"[{check.marker}]", number=len(self.steps))
        for cited in step.cites:
            fact = self._case.fact.get(cited.ref)
            if fact and fact.text != step.text and fact.kind != "support" and not (is_summary and fact.quote):
                yield _detail(f"Case file: {fact.text}")
            quote = cited.quote or (fact and fact.quote)
            speaker = quote and origin_of(quote, fact.source or fact.id if fact else cited.ref, self._case)
            if quote and f"{speaker}: {quote}" != self._last_quote:
                self._last_quote = f"{speaker}: {quote}"
                yield _detail(f'{speaker}{" (unverified)" * (check.marker == "~")}: "{quote}"')
        if check.marker != step.marker:
            yield _detail(f"Demoted from [{step.marker}]: {check.reason}.")
        if check.marker == "~" and step.to_verify:
            yield _detail(f"To verify: {step.to_verify}")


def _item(text: str) -> OutlineBlock:
    return OutlineBlock("item", text, indent=4)


def _detail(text: str) -> OutlineBlock:
    return OutlineBlock("detail", text, indent=9)


def conditions_of(contribution: Contribution) -> Iterator[OutlineBlock]:
    if contribution.left_out:
        omissions = listing((f"{name}: {number:,}" for name, number in contribution.left_out.items()), 9)
        yield _item(f"(Left out of the prompt: {omissions}.)")
    if len(contribution.replies) > 1:
        unusable = count(len(contribution.replies) - 1, "unusable reply", "unusable replies")
        yield _item(f"(Asked again after {unusable}.)")


def _from_steps(numbers: tuple[int, ...], offset: int) -> str:
    return f" (from {', '.join(str(number + offset) for number in numbers)})" if numbers else ""


def grade_text(rubric: str, grade: Grade) -> str:
    if grade.score is None:
        return f"{rubric} not graded ({listing(grade.nulls_with_reasons.values())})"
    label = grade.anchor_applied.description.partition(".")[0] if grade.anchor_applied else ""
    return f"{rubric} {float(grade.score):g} ({label})"
