"""Shields the graph from those settings of a user's graph that it would inherit, as a node or when called from one."""

from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import AbstractContextManager, ExitStack, aclosing
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from typing import Any, Self, TypeVar

from langchain_core.callbacks import BaseCallbackHandler, BaseCallbackManager, Callbacks
from langchain_core.runnables import RunnableConfig
from langchain_core.runnables.config import merge_configs
from langgraph.config import get_config
from langgraph.graph.state import CompiledStateGraph
from pydantic import BaseModel

from orchestrator.graph.controls import Controls
from orchestrator.graph.state import Input, Output, State
from orchestrator.ledger.damage import reporting_damage
from orchestrator.models.chat.tracing import as_one_async_run, as_one_run
from orchestrator.schema.base import Frozen
from orchestrator.schema.claim import Claim
from orchestrator.schema.outcome import Result

T = TypeVar("T")

# The loops end because the queue of topics only shrinks and rounds are capped, not because of this.
_NO_STEP_LIMIT = 10**9
# Under durability="sync", LangGraph 1.3 fails in a graph that keeps no checkpoints, by waiting for one.
_NO_WAITING = {"__pregel_durability": "async"}
_EXITS = "__orchestrator_exits"
_MOST_SHOWN = 1000  # claims and results of one run, in a trace


class Claims(Frozen):
    """Claims to be scored, stored and decided."""

    claims: list[Claim]  # the other keys of `Input` are for our own surfaces, and have no form in JSON


class Results(Frozen):
    """What became of each claim, in order."""

    results: list[Result]


class Graph(CompiledStateGraph[State, None, Input, Output]):
    """`invoke` and `ainvoke` go through `stream` and `astream`."""

    def __init__(self, *, ledger_name: str, tracing: bool, bound_callbacks: Callbacks = None, **parts: Any) -> None:
        super().__init__(**parts)
        # A copy is made by passing each attribute here.
        self.ledger_name, self.tracing, self.bound_callbacks = ledger_name, tracing, bound_callbacks

    @classmethod
    def of(cls, compiled: CompiledStateGraph[State, None, Input, Output], ledger_name: str, *, tracing: bool) -> Self:
        parts = {name: value for name, value in vars(compiled).items() if name != "__orig_class__"}
        return cls(ledger_name=ledger_name, tracing=tracing, **parts)

    def get_input_schema(self, config: RunnableConfig | None = None) -> type[BaseModel]:
        return Claims

    def get_input_jsonschema(self, config: RunnableConfig | None = None) -> dict[str, Any]:
        return Claims.model_json_schema()

    def get_output_jsonschema(self, config: RunnableConfig | None = None) -> dict[str, Any]:
        return Results.model_json_schema(mode="serialization")

    def stream(self, input: Any, config: RunnableConfig | None = None, **options: Any) -> Any:
        with ExitStack() as exits, reporting_damage(self.ledger_name):
            call = _Call(super().stream, input, _own(config or {}, exits), options)
            yield from as_one_run(call.start, self._given(config), call.claims, call.results, allowed=self.tracing)

    async def astream(self, input: Any, config: RunnableConfig | None = None, **options: Any) -> Any:
        with ExitStack() as exits, reporting_damage(self.ledger_name):
            call = _Call(super().astream, input, _own(config or {}, exits), options)
            chunks = as_one_async_run(call.start, self._given(config), call.claims, call.results, allowed=self.tracing)
            async with aclosing(chunks):
                async for chunk in chunks:
                    yield chunk

    def with_config(self, config: RunnableConfig | None = None, **more: Any) -> Self:
        """Callbacks are kept apart, or LangGraph would hand them every step."""
        bound = super().with_config(config, **more)
        if bound.config and (callbacks := bound.config.pop("callbacks", None)):
            merged = merge_configs({"callbacks": self.bound_callbacks}, {"callbacks": callbacks})
            bound.bound_callbacks = merged["callbacks"]
        return bound

    def _given(self, config: RunnableConfig | None) -> RunnableConfig:
        return merge_configs(self.config, {"callbacks": self.bound_callbacks}, config)


class _Call(BaseCallbackHandler):
    """One invocation, and the claims and results by which a trace shows it."""

    run_inline = True

    def __init__(self, stream: Callable[..., Any], input: Any, config: RunnableConfig, options: dict[str, Any]) -> None:
        self._stream, self._input, self._config, self._options = stream, input, config, options
        self._results: list[Result] = []

    def start(self) -> Any:
        callbacks = BaseCallbackManager([self])  # which the steps do not inherit
        return self._stream(
            self._input, {**self._config, "callbacks": callbacks}, **self._options | {"durability": None}
        )

    def claims(self) -> dict[str, Any]:
        given = self._input
        claims = given.get("claims") if isinstance(given, Mapping) else getattr(given, "claims", None)
        if isinstance(claims, Claim | Mapping | str) or not isinstance(claims, Iterable):
            return {"claims": [] if claims is None else [claims]}
        first = list(islice(rest := iter(claims), _MOST_SHOWN))
        if isinstance(given, Mapping):
            self._input = {**given, "claims": claims if isinstance(claims, Collection) else chain(first, rest)}
            if isinstance(controls := given.get("controls"), Controls) and controls.receive:
                self._input["controls"] = replace(controls, receive=partial(self._pass_on, controls.receive))
        return {"claims": first}

    def results(self) -> dict[str, Any]:
        return {"results": self._results}

    def on_chain_end(self, outputs: Any, **_: Any) -> None:
        self._results += outputs.get("results", [])[:_MOST_SHOWN] if isinstance(outputs, Mapping) else []

    def _pass_on(self, receive: Callable[[Result], object], result: Result) -> None:
        if len(self._results) < _MOST_SHOWN:
            self._results.append(result)
        receive(result)


def for_this_run(resource: AbstractContextManager[T]) -> T:
    """From a node: enter it until the invocation ends, however that is."""
    exits: ExitStack = get_config()["configurable"][_EXITS]
    return exits.enter_context(resource)


def _own(config: RunnableConfig, exits: ExitStack) -> RunnableConfig:
    configurable = {**config.get("configurable", {}), **_NO_WAITING, _EXITS: exits}
    return {**config, "recursion_limit": _NO_STEP_LIMIT, "configurable": configurable}
