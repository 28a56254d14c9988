"""What the templates of a topic and of a claim are given."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from orchestrator.explain.answers import Answer
from orchestrator.explain.odds import Odds
from orchestrator.resolve.marking import Shown
from orchestrator.schema.acts import ActRecord
from orchestrator.schema.claim import Claim, Source
from orchestrator.schema.links import Bearing
from orchestrator.schema.outcome import PositionRecord, RelationRecord, TopicRecord, WorkRecord
from orchestrator.schema.result import Result
from orchestrator.schema.topic import Marker
from orchestrator.score.markers import preamble
from orchestrator.web.html.quotations import Excerpt
from orchestrator.web.html.waterfall import Bar


class Preamble(NamedTuple):
    """The fixed lines that open an analysis. Each doubt comes with the anchor of its step."""

    warning: str | None
    doubts: list[tuple[str, str]]
    summary: str


def preamble_of(steps: Sequence[tuple[Marker, str]], anchors: Sequence[str], first: int = 1) -> Preamble:
    *opening, summary = preamble(steps, numbers=[str(first + index) for index in range(len(steps))])
    doubted = [anchor for anchor, (marker, _) in zip(anchors, steps, strict=True) if marker == "~"]
    doubts = [line.removeprefix("- ") for line in opening if line.startswith("- ")]
    return Preamble(opening[0] if opening else None, list(zip(doubted, doubts, strict=True)), summary)


class CitedPassage(NamedTuple):
    source: Source
    passage: Excerpt | None
    bearing: Bearing | None


@dataclass(frozen=True)
class Card:
    """One position. Its lists of works and claims may be only the first of many."""

    position: PositionRecord
    number: int
    label: str
    waterfall: list[Bar]
    works: list[tuple[WorkRecord, list[CitedPassage]]]
    against: list[CitedPassage]
    claims: list[Claim]  # less those that research entered against it
    claim_count: int
    relations: list[tuple[RelationRecord, str]]  # with the other's label
    advice: list[str]


class Arrival(NamedTuple):
    claim: Claim
    decision: str


class StatusChange(NamedTuple):
    label: str
    status: str
    score: float
    leading: bool


class Moment(NamedTuple):
    """An entry of a topic's history. Which fields it has depends on its kind."""

    seq: int
    when: str
    kind: Literal["claims", "debate", "changes", "act", "undo"]
    arrivals: Sequence[Arrival] = ()
    changes: Sequence[StatusChange] = ()
    debate: str | None = None
    undone_with: int | None = None  # the act that the debate rested on
    act_record: ActRecord | None = None


class Timeline(NamedTuple):
    moments: list[Moment]
    is_whole: bool


@dataclass(frozen=True)
class TopicView:
    topic: TopicRecord
    title: str
    is_resolved: bool  # if not, the ledger has news that these positions do not show yet
    positions: Sequence[PositionRecord]  # all, leaders first
    cards: list[Card]  # of those on this page
    preamble: Preamble
    page: int
    pages: int
    answers: Sequence[Answer] = ()
    rules: Sequence[str] = ()
    odds: Sequence[Odds] = ()
    timeline: Timeline | None = None


class Premise(NamedTuple):
    id: str
    statement: str | None = None  # none, if no claim has that id
    marker: str | None = None
    result: Result | None = None


@dataclass(frozen=True)
class ClaimView:
    claim: Claim
    statement: str
    result: Result
    marker: Shown
    premises: list[Premise]
    acts: list[ActRecord]
    whole: TopicView  # with the card of its position alone
