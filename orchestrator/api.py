"""The Python interface."""

import asyncio
import os
import warnings
from collections.abc import AsyncIterator, Iterable, Iterator, Mapping
from contextlib import aclosing, closing
from datetime import date
from decimal import Decimal
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING, Any, Self, TypedDict

from orchestrator.deciding.results import recall_results
from orchestrator.documents.grading.evidence import EvidenceSource, read_evidence
from orchestrator.documents.grading.grade import give_grade, prepare
from orchestrator.errors import ClaimError
from orchestrator.graph.bound import Graph, Run
from orchestrator.graph.nodes.read import one_or_several
from orchestrator.ledger.kept_settings import holding_on
from orchestrator.ledger.queries import positions_in_order
from orchestrator.read.origin import origin_of
from orchestrator.schema.calls import Usage
from orchestrator.schema.claim import Claim
from orchestrator.schema.evidence import GradeReport
from orchestrator.schema.links import Comparison
from orchestrator.schema.live import DebateEvent, Decided, Event
from orchestrator.schema.outcome import Approach, PositionRecord
from orchestrator.schema.patch import Patch
from orchestrator.schema.result import Result
from orchestrator.score.approach import chain_reasons
from orchestrator.services.cleaning.in_memory import clean, ledger_patch
from orchestrator.services.cleaning.live_graphs import Cleaned
from orchestrator.services.engine import Engine
from orchestrator.services.grouping.submissions import Submitted
from orchestrator.services.library import Library
from orchestrator.services.setup import ChatModel, ModelChoice
from orchestrator.services.threads import Threads
from orchestrator.services.upkeep import update_track_records
from orchestrator.settings.anchored import RubricSource, load_anchored
from orchestrator.settings.load import ConfigSource, load_rubric

if TYPE_CHECKING:
    from langchain_core.tools import BaseTool

    from orchestrator.services.sentence_pairs import SentencePairs

ClaimLike = Claim | Mapping[str, Any]


class Orchestrator:
    """A ledger, and the graph that decides the claims submitted to it.

    `model` is `PROVIDER:NAME` or any LangChain chat model; with none, the built-in panel debates.
    `config` is the path of a TOML file or a mapping of the same shape; by default, `debate.toml` in the
    working folder if there is one, and else the settings that the ledger has. The caps hold for the life of the object.
    """

    def __init__(
        self,
        ledger: str | os.PathLike[str] = "ledger.db",
        model: str | ChatModel | None = None,
        config: ConfigSource = None,
        *,
        base_url: str | None = None,
        concurrency: int | None = None,
        max_calls: int | None = None,
        max_tokens: int | None = None,
    ) -> None:
        self._engine = Engine.open(ledger, config, ModelChoice(model, base_url, concurrency, max_calls, max_tokens))
        self._threads = Threads(self._engine)

    @property
    def graph(self) -> Graph:
        """The compiled LangGraph, which can be a node of another."""
        return self._engine.graph

    @property
    def library(self) -> Library:
        """The documents that the experts may search."""
        return Library(self._engine)

    @property
    def usage(self) -> Usage:
        """The calls that this object has made to models, and their tokens."""
        return self._engine.setup.meter.total()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await asyncio.to_thread(self.close)

    def close(self) -> None:
        self._threads.close()
        self._engine.ledger.db.close()

    def submit(self, claim: ClaimLike) -> Result:
        """Store and decide one claim. Raises ClaimError if it is not valid."""
        return _if_valid(self._threads.submit(claim))

    def submit_many(
        self, claims: Iterable[ClaimLike], *, document: str | None = None, replace: bool = False
    ) -> list[Result]:
        """One result for each claim, in order. A bad one gets the decision `invalid` and stops no other.

        `document` names the file or document that makes these claims. With `replace`, what its earlier version
        claimed and this one does not is withdrawn, in one act that can be undone.
        """
        return _results(self._engine.run(chain(origin_of(document, replace=replace), _several(claims))))

    async def asubmit(self, claim: ClaimLike) -> Result:
        """If it is cancelled, the claim is stored all the same, and a model's debate is left pending."""
        return _if_valid(await self._threads.asubmit(claim))

    async def asubmit_many(
        self, claims: Iterable[ClaimLike], *, document: str | None = None, replace: bool = False
    ) -> list[Result]:
        return _results(await self._threads.run(chain(origin_of(document, replace=replace), _several(claims))))

    def clean(
        self, graph: Any, *, agent: str | None = None, document: str | None = None, replace: bool = False
    ) -> Cleaned:
        """Decide the edges of a NetworkX graph, or of a list of LangChain's GraphDocuments.

        It returns a copy with the duplicate nodes merged and the dropped edges left out, and the patch that says why.
        `agent` is the extractor, and the rest is as for `submit_many`. Raises ClaimError if an edge is not valid.
        """
        return clean(self._engine, graph, agent, origin_of(document, replace=replace), _warn)

    def patch(self) -> Patch:
        """For all of the ledger: which edges to keep, drop or review, and which nodes to merge."""
        return ledger_patch(self._engine)

    def preview(self, claim: ClaimLike) -> Result:
        """What `submit` would return now. It stores nothing, and a debate that needs a model is left `pending`."""
        return _if_valid(Submitted.of(self._engine.preview([claim])))

    async def apreview(self, claim: ClaimLike) -> Result:
        return await asyncio.to_thread(self.preview, claim)

    def stream(self, claims: ClaimLike | Iterable[ClaimLike]) -> Iterator[Event]:
        """Submit, and follow the debates as they go. It ends with a `decided` event for each claim."""
        with closing(self._threads.stream(one_or_several(claims))) as happenings:
            for happening in happenings:
                yield from _events(happening)

    async def astream(self, claims: ClaimLike | Iterable[ClaimLike]) -> AsyncIterator[Event]:
        async with aclosing(self._threads.astream(one_or_several(claims))) as happenings:
            async for happening in happenings:
                for event in _events(happening):
                    yield event

    def result(self, claim: str) -> Result | None:
        """How the claim with this id stands now; None if there is none."""
        with self._engine.reading() as ledger:
            return recall_results(ledger, [claim]).get(claim)

    def as_tools(self, agent: str | None = None) -> list["BaseTool"]:
        """LangChain tools to submit, look up and explain. `agent` is put on every claim that they submit."""
        from orchestrator.tools.langchain import as_tools

        return as_tools(self._engine, agent)

    def compare(self, a: str, b: str) -> Comparison:
        """The `relation` of two sentences, with its `reason`. Nothing is stored."""
        return self._pairs.compare(a, b)

    @cached_property
    def _pairs(self) -> "SentencePairs":
        from orchestrator.services.sentence_pairs import SentencePairs  # NumPy is slow to import

        return SentencePairs(self._engine.settings, _warn)

    def positions(
        self,
        subject: str | None = None,
        *,
        all: bool = False,
        leading: bool = False,
        at: str | date | int | None = None,
    ) -> list[PositionRecord]:
        """The positions of the graph; with `all`, also those held or pushed out; with `leading`, the leaders.

        `subject` is any name or identifier of an entity. `at` is a date, and keeps only what held then.
        """
        if subject is None:  # an export, and not a look-up
            update_track_records(self._engine.ledger)
        with self._engine.reading() as ledger:
            positions = positions_in_order(ledger, subject=subject, everything=all, leading=leading)
            return list(filter(holding_on(ledger, None if at is None else str(at)), positions))

    def grade(
        self, evidence: EvidenceSource | None = None, rubric: RubricSource = "quality", *, text: str | None = None
    ) -> GradeReport:
        """An anchored grade for a file, for what a JSON file would hold, or for `text`.

        `rubric` is a name, the path of a TOML file or a mapping of the same shape.
        """
        settings = self._engine.settings
        name, scale = load_anchored(rubric, settings)
        prepared = prepare(read_evidence(evidence, settings.config, text), settings)
        return give_grade(prepared, name, scale, self._engine.ledger, self._engine.setup.grader(self._engine.ledger))


def _several(claims: Iterable[ClaimLike]) -> Iterable[ClaimLike]:
    if isinstance(claims, Claim | Mapping | str):
        raise ClaimError("submit_many takes a list of claims; for one claim, use submit")
    return claims


def _results(done: Run) -> list[Result]:
    for warning in done.warnings:
        _warn(warning)
    return done.results


def _if_valid(done: Submitted) -> Result:
    for warning in done.warnings:
        _warn(warning)
    if done.result.decision == "invalid":
        raise ClaimError(done.result.reason)
    return done.result


def _events(happening: DebateEvent | Run) -> list[Event]:
    return [Decided(result=result) for result in _results(happening)] if isinstance(happening, Run) else [happening]


def _warn(message: str) -> None:
    warnings.warn(message, RuntimeWarning, stacklevel=3)


class Recommendation(TypedDict):
    approach: Approach
    reasons: list[str]
    recommendation: str


def get_approach_recommendation(
    confidence: float,
    source_count: int = 1,
    has_conflicting_views: bool = False,
    explicit_reasoning: bool = False,
    *,
    config: ConfigSource = None,
) -> Recommendation:
    """Whether to record a statement as a simple property or as a CRMinf reasoning chain, and why.

    The thresholds are those of the rubric in `config`, which is found as it is for an Orchestrator.
    """
    if not 0 <= confidence <= 1:
        raise ValueError(f"confidence should be from 0 to 1 (got {confidence})")
    reasons = chain_reasons(
        Decimal(str(confidence)), source_count, has_conflicting_views, explicit_reasoning, load_rubric(config).approach
    )
    if reasons:
        return {
            "approach": "crminf",
            "reasons": list(reasons),
            "recommendation": f"Record a CRMinf reasoning chain: {'; '.join(reasons)}.",
        }
    return {"approach": "chrystallum", "reasons": [], "recommendation": "A simple property is enough."}


def should_use_crminf(
    confidence: float,
    source_count: int = 1,
    has_conflicting_views: bool = False,
    explicit_reasoning: bool = False,
    *,
    config: ConfigSource = None,
) -> bool:
    found = get_approach_recommendation(
        confidence, source_count, has_conflicting_views, explicit_reasoning, config=config
    )
    return found["approach"] == "crminf"
