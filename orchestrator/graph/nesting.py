"""Shields the graph from those settings of a user's graph that it would inherit, as a node or when called from one."""

from typing import Any, Self

from langchain_core.runnables import RunnableConfig
from langgraph.graph.state import CompiledStateGraph

from orchestrator.graph.state import Input, Output, State

# The loops end because the queue of topics only shrinks and rounds are capped, not because of this.
_NO_STEP_LIMIT = 10**9
# Under durability="sync", LangGraph 1.3 fails in a graph that keeps no checkpoints, by waiting for one.
_NO_WAITING = {"__pregel_durability": "async"}


class Graph(CompiledStateGraph[State, None, Input, Output]):
    """`invoke` and `ainvoke` go through these two methods."""

    @classmethod
    def of(cls, compiled: CompiledStateGraph[State, None, Input, Output]) -> Self:
        return cls(**{name: value for name, value in vars(compiled).items() if name != "__orig_class__"})

    def stream(self, input: Any, config: RunnableConfig | None = None, **options: Any) -> Any:
        return super().stream(input, _own(config or {}), **options)

    def astream(self, input: Any, config: RunnableConfig | None = None, **options: Any) -> Any:
        return super().astream(input, _own(config or {}), **options)


def _own(config: RunnableConfig) -> RunnableConfig:
    configurable = {**config.get("configurable", {}), **_NO_WAITING}
    return {**config, "recursion_limit": _NO_STEP_LIMIT, "configurable": configurable}
