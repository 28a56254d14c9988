"""A debate in progress, and what its panel is given."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Protocol

from orchestrator.debate.facts import find_facts
from orchestrator.match.crowds import CROWDED
from orchestrator.match.relations import can_relate
from orchestrator.resolve.standing import strongest_first
from orchestrator.schema.anchored import AnchoredRubric
from orchestrator.schema.argument import Answered, Motion, Reference, Ruling, Step
from orchestrator.schema.case import CaseFile, Fact
from orchestrator.schema.outcome import Standing
from orchestrator.schema.research import Search
from orchestrator.schema.rubric import Rubric
from orchestrator.schema.topic import Position, Topic
from orchestrator.schema.track import TrackRecords, Weights
from orchestrator.schema.transcript import Hearing, Round, Seating, Stop, Transcript, Turn
from orchestrator.score.position import Scores, score_topic
from orchestrator.text import content_id, digest


class Adjourned(Exception):
    """The panel cannot go on with one debate for now. It stays pending, with this as the reason."""


@dataclass(frozen=True)
class Debate:
    id: str
    topic: Topic
    case: CaseFile
    rubric: Rubric
    anchored: Mapping[str, AnchoredRubric]
    opening_scores: Scores
    scores: Scores
    # No part of the case: these bear only on who leads in the end. A replay has the weights that were recorded.
    support: Weights | None  # None if they are still to be worked out
    records: TrackRecords | None = None  # by which it is weighed again if it discounts a source
    seating: Seating | None = None
    rounds: tuple[Round, ...] = ()  # finished ones only, which keeps speakers blind within a round
    current: Round | None = None
    stopped: Stop | None = None
    adjourned: str | None = None
    transcript: Transcript | None = None
    outcome: Mapping[str, Standing] | None = None  # of the whole topic

    @property
    def is_running(self) -> bool:
        return self.stopped is None and self.adjourned is None

    @cached_property
    def heard(self) -> frozenset[str]:
        """The positions that have an advocate."""
        return frozenset(self.seating.heard if self.seating else ())

    @cached_property
    def _rulings(self) -> list[Mapping[str, list[Ruling]]]:
        return [by_position(finished.rulings) for finished in self.rounds]

    def rulings_on(self, position: str, *, last_round: bool = False) -> list[Ruling]:
        rounds = self._rulings[-1:] if last_round else self._rulings
        return [ruling for finished in rounds for ruling in finished.get(position, ())]

    def step(self, named: Answered) -> Step | None:
        turns = self.rounds[named.round - 1].turns if 1 <= named.round <= len(self.rounds) else ()
        steps = next((turn.argument.steps for turn in turns if turn.speaker == named.speaker), ())
        return steps[named.step - 1] if 1 <= named.step <= len(steps) else None

    def ranked(self) -> list[Position]:
        """The seated positions, strongest first as the scores now stand."""
        return strongest_first((self.case.by_id[position] for position in self.case.seated), self.scores)


@dataclass(frozen=True)
class Point:
    """A motion that passed the check, with the steps and citations that it rests on."""

    motion: Motion
    steps: tuple[Step, ...]

    @property
    def cites(self) -> list[Reference]:
        return [cite for step in self.steps for cite in step.cites]


@dataclass(frozen=True)
class Docket:
    """All that the judge sees. It names no speaker."""

    debate: str
    round: int
    order: tuple[str, ...]
    points: tuple[Point, ...]
    steps: tuple[Step, ...]  # all that passed the check, sorted by their text
    earlier: tuple[Ruling, ...]
    case: CaseFile
    scores: Scores
    rubric: Rubric
    anchored: Mapping[str, AnchoredRubric]


class Panel(Protocol):
    """Built-in, model or recorded: case file in, typed argument out."""

    name: str
    threads: int  # on which its turns are taken side by side; none if it answers at once

    def begin(self) -> None:
        """A run starts: forget whatever stopped the last one."""

    def interrupt(self) -> None:
        """A run has failed: give up the turns that are being taken."""

    def batch_size(self) -> int:
        """How many debates to hold side by side."""

    def convene(self, debate: Debate) -> Seating: ...

    def argue(self, debate: Debate, speaker: int) -> Turn: ...

    def judge(self, docket: Docket) -> Hearing: ...


def by_position(rulings: Iterable[Ruling]) -> Mapping[str, list[Ruling]]:
    found = defaultdict(list)
    for ruling in rulings:
        found[ruling.motion.position].append(ruling)
    return dict(found)


def upheld(rounds: Sequence[Round]) -> list[Ruling]:
    return [ruling for finished in rounds for ruling in finished.rulings if ruling.upheld]


def open_case(
    topic: Topic,
    seated: tuple[str, ...],
    scores: Scores,
    rubric: Rubric,
    *,
    checks: Collection[str],
    searches: Sequence[Search],
    objections: Sequence[Fact] = (),
) -> CaseFile:
    """`checks` are those that the experts name, and `objections` are what they found in the rest of the ledger."""
    needed = {supporter.id for position in seated for supporter in topic.supporters(topic.by_id[position])}
    is_excerpt = len(topic.positions) > max(CROWDED, len(needed)) and can_relate(topic.positions)
    if is_excerpt:
        topic = topic.without(topic.by_id.keys() - needed)
        scores = score_topic(topic, rubric)
    parties = [topic.by_id[position] for position in seated]
    return CaseFile(
        id=topic.id,
        question=topic.question,
        positions=tuple(position for position in topic.positions if position.id in needed),
        edition=topic.edition,
        seated=seated,
        facts=find_facts(topic, parties, scores, rubric, checks, objections),
        searches=tuple(search for search in searches if search.position in seated),
        is_excerpt=is_excerpt,
    )


_AUTHORSHIP: dict[str, Any] = {
    "claims": True,
    "modifiers": True,
    "citations": {"__all__": {"by", "tier_is_configured"}},
}


def case_id(case: CaseFile, rules: str) -> str:
    """Changes with the evidence, but not when another agent repeats it or a search finds nothing.

    `rules` is from `rules_digest`.
    """
    evidence = case.model_dump_json(
        exclude_defaults=True,
        exclude={"question": True, "edition": True, "searches": True, "positions": {"__all__": _AUTHORSHIP}},
    )
    return digest([evidence, [list(position.modifiers) for position in case.positions], rules])


def rules_digest(rubric: Rubric, anchored: Mapping[str, AnchoredRubric]) -> str:
    """Of the settings that shape a debate. The others reach it only through its case file."""
    shaping = rubric.model_dump(mode="json", include={"modifiers", "score", "resolve", "debate"})
    return digest([shaping, {name: scale.model_dump(mode="json") for name, scale in anchored.items()}])


def debate_id(case: str, panel: str) -> str:
    return content_id("d", [case, panel])
