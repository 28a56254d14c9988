"""The graph with its context filled in, as `Orchestrator.graph` gives it out.

Each invocation is a run of its own, even as a node of a user's graph. It inherits no checkpointer, step limit or
durability, and the user's callbacks see its claims and results in place of its steps.
"""

from collections.abc import AsyncIterator, Collection, Iterable, Iterator, Mapping
from contextlib import aclosing, contextmanager
from contextvars import copy_context
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, islice
from typing import Any, Self

from langchain_core.runnables import RunnableConfig
from langchain_core.runnables.config import merge_configs
from langgraph.config import get_stream_writer
from langgraph.graph.state import CompiledStateGraph
from pydantic import BaseModel

from orchestrator.deciding.tally import RunTally
from orchestrator.errors import ClaimError
from orchestrator.graph.collector import collecting_seldom
from orchestrator.graph.context import Context
from orchestrator.graph.controls import Controls, Listener, RunPart
from orchestrator.graph.nodes.read import as_several
from orchestrator.graph.shards.sharing import Shards
from orchestrator.graph.state import Input, Output, State
from orchestrator.graph.wiring import claim_graph
from orchestrator.ledger import library
from orchestrator.ledger.damage import reporting_damage
from orchestrator.models.chat.tracing import MOST_TRACED, as_one_async_run, as_one_run
from orchestrator.panel.calls import PanelCalls
from orchestrator.schema.acts import ActRecord
from orchestrator.schema.base import Frozen
from orchestrator.schema.claim import Claim
from orchestrator.schema.result import Result
from orchestrator.schema.run import ChangedVerdict
from orchestrator.schema.transcript import BUILT_IN

# The loops end because the queue of topics only shrinks and rounds are capped, not because of this.
_NO_STEP_LIMIT: RunnableConfig = {"recursion_limit": 10**9}


class Claims(Frozen):
    """Claims to be scored, stored and decided."""

    claims: list[Claim]


class Results(Frozen):
    """What became of each claim, in order."""

    results: list[Result]


@dataclass(frozen=True)
class Run:
    results: list[Result]
    topics: set[str]
    new_claims: int
    tally: RunTally
    debates: int
    findings: int  # passages that research entered
    changed_verdicts: list[ChangedVerdict]  # by other settings, or by a release that reads claims otherwise
    replacements: list[ActRecord]
    warnings: list[str]


class Graph(CompiledStateGraph[State, Context, Input, Output]):
    """`invoke` and `ainvoke` go through `stream` and `astream`."""

    def __init__(self, *, bound_context: Context, **parts: Any) -> None:
        super().__init__(**parts)
        self.bound_context = bound_context  # LangGraph copies a graph by passing each attribute here

    @classmethod
    def of(cls, context: Context) -> Self:
        parts = {name: value for name, value in vars(_graph_for(context)).items() if not name.startswith("__")}
        return cls(bound_context=context, **parts)

    def run(
        self,
        rows: Iterable[object] = (),
        *,
        finish: bool = False,
        reopened: Iterable[str] = (),
        controls: Controls | None = None,
    ) -> Run:
        """For our own surfaces, which need more of a run than its results."""
        given = replace(self.bound_context, rows=rows, finish=finish, reopened=set(reopened))
        wanted = ["results", "touched", "receipts", "tally", "held", "findings", "changed_verdicts", "warnings"]
        state = self.invoke({}, context=replace(given, controls=controls or Controls()), output_keys=wanted)
        results, touched, receipts, tally, held, findings, changed, warnings = (state[key] for key in wanted)
        return Run(results, touched, receipts.new, tally, held, findings, changed, receipts.replacements, warnings)

    def stream(self, input: Any, config: RunnableConfig | None = None, **options: Any) -> Iterator[Any]:
        with self._invocation(input, options) as call:
            yield from as_one_run(
                lambda: _graph_for(call.context).stream(call.input, _NO_STEP_LIMIT, **call.options()),
                merge_configs(self.config, config),
                call.first_claims,
                call.first_results,
                allowed=call.context.settings.config.tracing,
            )

    async def astream(self, input: Any, config: RunnableConfig | None = None, **options: Any) -> AsyncIterator[Any]:
        with self._invocation(input, options) as call:
            chunks = as_one_async_run(
                lambda: _graph_for(call.context).astream(call.input, _NO_STEP_LIMIT, **call.options()),
                merge_configs(self.config, config),
                call.first_claims,
                call.first_results,
                allowed=call.context.settings.config.tracing,
            )
            async with aclosing(chunks):
                async for chunk in chunks:
                    yield chunk

    def get_input_schema(self, config: RunnableConfig | None = None) -> type[BaseModel]:
        return Claims

    def get_input_jsonschema(self, config: RunnableConfig | None = None) -> dict[str, Any]:
        return Claims.model_json_schema()

    def get_output_jsonschema(self, config: RunnableConfig | None = None) -> dict[str, Any]:
        return Results.model_json_schema(mode="serialization")

    @contextmanager
    def _invocation(self, input: Any, options: dict[str, Any]) -> Iterator["_Invocation"]:
        given = options.get("context")
        context = given if isinstance(given, Context) else replace(self.bound_context, controls=Controls())
        controls = replace(context.controls, listener=context.controls.listener or _callers_stream())
        with (
            collecting_seldom(),
            PanelCalls(context.panel, controls.stop) as calls,
            Shards(partial(_terms_for_shards, context, controls)) as shards,
            reporting_damage(context.ledger.db.name),
        ):
            context = replace(context, controls=controls, calls=calls, shards=shards, traced_results=[])
            yield _Invocation({"claims": _claims_in(input)}, context, options)


@dataclass
class _Invocation:
    input: Input
    context: Context
    given_options: dict[str, Any]

    def options(self) -> dict[str, Any]:
        return self.given_options | {"context": self.context, "durability": None}

    def first_claims(self) -> dict[str, Any]:
        """To look at them uses up an iterator, so they are put back in front of it."""
        claims = as_several(self.input["claims"])
        if isinstance(claims, Collection) and claims:
            return {"claims": list(islice(claims, MOST_TRACED))}
        first = list(islice(rest := chain(claims, self.context.rows), MOST_TRACED))
        self.input, self.context = {"claims": None}, replace(self.context, rows=chain(first, rest))
        return {"claims": first}

    def first_results(self) -> dict[str, Any]:
        return {"results": self.context.traced_results}


def _terms_for_shards(context: Context, controls: Controls) -> tuple[object, ...] | None:
    """A shard has no model, no listener and no share in a transaction, and writes nothing but the ledger."""
    db = context.ledger.db
    is_whole = len(controls.part.stages) == len(RunPart().stages)
    is_plain = not (controls.listener or controls.trial or controls.research or context.settings.notation_file)
    if not (is_whole and is_plain) or context.panel.name != BUILT_IN or db.is_private or db.is_writing:
        return None
    return None if library.has_documents(context.ledger) else (db.location, context.settings, context.panel_was_chosen)


def _graph_for(context: Context) -> CompiledStateGraph[State, Context, Input, Output]:
    return claim_graph(tuple(sorted(name for name, who in context.settings.experts.items() if who.role != "judge")))


def _claims_in(input: Any) -> Any:
    """A user's state is a mapping or an object, and may not have any claims yet."""
    if isinstance(input, Mapping):
        return input.get("claims")
    if not hasattr(input, "claims"):
        raise ClaimError(f'the graph takes {{"claims": [...]}}, and not a {type(input).__name__}')
    return input.claims


def _callers_stream() -> Listener | None:
    """The `custom` stream of the user's graph that this is called from, if there is one."""
    try:
        write, callers_context = get_stream_writer(), copy_context()
    except (RuntimeError, KeyError):
        return None
    return lambda event: callers_context.copy().run(write, event)
