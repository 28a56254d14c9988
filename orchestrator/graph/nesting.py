"""Shields the graph from those settings of a user's graph that it would inherit, as a node or when called from one."""

from contextlib import AbstractContextManager, ExitStack, aclosing
from typing import Any, Self, TypeVar

from langchain_core.runnables import RunnableConfig
from langgraph.config import get_config
from langgraph.graph.state import CompiledStateGraph
from pydantic import BaseModel

from orchestrator.graph.state import Input, Output, State
from orchestrator.schema.base import Frozen
from orchestrator.schema.claim import Claim
from orchestrator.schema.outcome import Result

T = TypeVar("T")

# The loops end because the queue of topics only shrinks and rounds are capped, not because of this.
_NO_STEP_LIMIT = 10**9
# Under durability="sync", LangGraph 1.3 fails in a graph that keeps no checkpoints, by waiting for one.
_NO_WAITING = {"__pregel_durability": "async"}
_EXITS = "__orchestrator_exits"


class Claims(Frozen):
    """Claims to be scored, stored and decided."""

    claims: list[Claim]  # the other keys of `Input` are for our own surfaces, and have no form in JSON


class Results(Frozen):
    """What became of each claim, in order."""

    results: list[Result]


class Graph(CompiledStateGraph[State, None, Input, Output]):
    """`invoke` and `ainvoke` go through `stream` and `astream`."""

    @classmethod
    def of(cls, compiled: CompiledStateGraph[State, None, Input, Output]) -> Self:
        return cls(**{name: value for name, value in vars(compiled).items() if name != "__orig_class__"})

    def get_input_schema(self, config: RunnableConfig | None = None) -> type[BaseModel]:
        return Claims

    def get_input_jsonschema(self, config: RunnableConfig | None = None) -> dict[str, Any]:
        return Claims.model_json_schema()

    def get_output_jsonschema(self, config: RunnableConfig | None = None) -> dict[str, Any]:
        return Results.model_json_schema(mode="serialization")

    def stream(self, input: Any, config: RunnableConfig | None = None, **options: Any) -> Any:
        options["durability"] = None
        with ExitStack() as exits:
            yield from super().stream(input, _own(config or {}, exits), **options)

    async def astream(self, input: Any, config: RunnableConfig | None = None, **options: Any) -> Any:
        options["durability"] = None
        with ExitStack() as exits:
            chunks: Any = super().astream(input, _own(config or {}, exits), **options)
            async with aclosing(chunks):
                async for chunk in chunks:
                    yield chunk


def for_this_run(resource: AbstractContextManager[T]) -> T:
    """From a node: enter it until the invocation ends, however that is."""
    exits: ExitStack = get_config()["configurable"][_EXITS]
    return exits.enter_context(resource)


def _own(config: RunnableConfig, exits: ExitStack) -> RunnableConfig:
    configurable = {**config.get("configurable", {}), **_NO_WAITING, _EXITS: exits}
    return {**config, "recursion_limit": _NO_STEP_LIMIT, "configurable": configurable}
