"""The Python interface."""

import asyncio
import os
import warnings
from collections.abc import Iterable, Mapping
from decimal import Decimal
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any, Self, TypedDict

from langchain_core.language_models import BaseChatModel

from orchestrator.errors import ClaimError
from orchestrator.graph.assembly import Assembly, ModelChoice
from orchestrator.graph.engine import Engine
from orchestrator.graph.grading import give_grade, prepare
from orchestrator.graph.pipeline import Graph
from orchestrator.graph.upkeep import update_track_records
from orchestrator.read.evidence import EvidenceSource, read_evidence
from orchestrator.record.ledger import Ledger
from orchestrator.record.queries import position_documents
from orchestrator.schema.calls import Usage
from orchestrator.schema.claim import Claim
from orchestrator.schema.evidence import GradeReport
from orchestrator.schema.links import Comparison
from orchestrator.schema.outcome import Approach, PositionRecord, Result
from orchestrator.schema.rubric import ApproachRules
from orchestrator.score.approach import chain_reasons
from orchestrator.settings.anchored import RubricSource, load_anchored
from orchestrator.settings.load import ConfigSource, default_rubric, load_settings

if TYPE_CHECKING:
    from orchestrator.graph.pairs import Pairs

ClaimLike = Claim | Mapping[str, Any]


class Orchestrator:
    """A ledger, and the graph that decides the claims submitted to it.

    `model` is `PROVIDER:NAME` or any LangChain chat model; with none, the built-in panel debates.
    `config` is the path of a TOML file or a mapping of the same shape; by default, `debate.toml` in the
    working folder if there is one. The caps hold for the life of the object.
    """

    def __init__(
        self,
        ledger: str | os.PathLike[str] = "ledger.db",
        model: str | BaseChatModel | None = None,
        config: ConfigSource = None,
        *,
        base_url: str | None = None,
        concurrency: int | None = None,
        max_calls: int | None = None,
        max_tokens: int | None = None,
    ) -> None:
        assembly = Assembly(load_settings(config), ModelChoice(model, base_url, concurrency, max_calls, max_tokens))
        self._engine = Engine(assembly, Ledger(ledger, create=True))
        self.graph: Graph = self._engine.graph

    @property
    def usage(self) -> Usage:
        """The calls that this object has made to models, and their tokens."""
        return self._engine.assembly.meter.total()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._engine.ledger.db.close()

    def submit(self, claim: ClaimLike) -> Result:
        """Store and decide one claim. Raises ClaimError if it is not valid."""
        [result] = self.submit_many([claim])
        if result.decision == "invalid":
            raise ClaimError(result.reason)
        return result

    def submit_many(self, claims: Iterable[ClaimLike]) -> list[Result]:
        """One result for each claim, in order. A bad one gets the decision `invalid` and stops no other."""
        if isinstance(claims, Claim | Mapping | str):
            raise ClaimError("submit_many takes a list of claims; for one claim, use submit")
        done = self._engine.run(claims)
        for warning in done.warnings:
            _warn(warning)
        return done.results

    async def asubmit(self, claim: ClaimLike) -> Result:
        return await asyncio.to_thread(self.submit, claim)

    async def asubmit_many(self, claims: Iterable[ClaimLike]) -> list[Result]:
        return await asyncio.to_thread(self.submit_many, claims)

    def compare(self, a: str, b: str) -> Comparison:
        """The `relation` of two sentences, with its `reason`. Nothing is stored."""
        return self._pairs.compare(a, b)

    @cached_property
    def _pairs(self) -> "Pairs":
        from orchestrator.graph.pairs import Pairs  # NumPy is slow to import

        return Pairs(self._engine.assembly.settings, _warn)

    def positions(
        self, subject: str | None = None, *, all: bool = False, leading: bool = False
    ) -> list[PositionRecord]:
        """The positions of the graph; with `all`, also those held or pushed out; with `leading`, the leaders."""
        if subject is None:  # an export, and not a look-up
            update_track_records(self._engine.ledger)
        documents = position_documents(self._engine.ledger, subject=subject, everything=all, leading=leading)
        return [PositionRecord.model_validate_json(document) for document in documents]

    def grade(
        self, evidence: EvidenceSource | None = None, rubric: RubricSource = "quality", *, text: str | None = None
    ) -> GradeReport:
        """An anchored grade for a file, for what a JSON file would hold, or for `text`.

        `rubric` is a name, the path of a TOML file or a mapping of the same shape.
        """
        settings = self._engine.assembly.settings
        name, scale = load_anchored(rubric, settings)
        prepared = prepare(read_evidence(evidence, settings.config, text), settings)
        return give_grade(prepared, name, scale, self._engine.ledger, self._engine.assembly.grader(self._engine.ledger))


def _warn(message: str) -> None:
    warnings.warn(message, RuntimeWarning, stacklevel=3)


class Recommendation(TypedDict):
    approach: Approach
    reasons: list[str]
    recommendation: str


@cache
def _approach_rules() -> ApproachRules:
    return default_rubric().approach


def get_approach_recommendation(
    confidence: float, source_count: int = 1, has_conflicting_views: bool = False, explicit_reasoning: bool = False
) -> Recommendation:
    """Whether to record a statement as a simple property or as a CRMinf reasoning chain, and why."""
    if not 0 <= confidence <= 1:
        raise ValueError(f"confidence should be from 0 to 1 (got {confidence})")
    reasons = chain_reasons(
        Decimal(str(confidence)), source_count, has_conflicting_views, explicit_reasoning, _approach_rules()
    )
    if reasons:
        return {
            "approach": "crminf",
            "reasons": list(reasons),
            "recommendation": f"Record a CRMinf reasoning chain: {'; '.join(reasons)}.",
        }
    return {"approach": "chrystallum", "reasons": [], "recommendation": "A simple property is enough."}


def should_use_crminf(
    confidence: float, source_count: int = 1, has_conflicting_views: bool = False, explicit_reasoning: bool = False
) -> bool:
    return bool(
        get_approach_recommendation(confidence, source_count, has_conflicting_views, explicit_reasoning)["reasons"]
    )
