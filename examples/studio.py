"""The graph for `langgraph dev`, on `ledger.db` and `debate.toml` in the working folder.

The orchestrator is its one node, so that the server's checkpoints hold the claims and their results.
"""

from functools import cache
from typing import Any

from langgraph.graph import START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from typing_extensions import TypedDict

from orchestrator import Claim, Orchestrator, Result


class State(TypedDict, total=False):
    claims: list[Claim]
    results: list[Result]


@cache
def make_graph() -> CompiledStateGraph[State, Any, State, State]:
    return StateGraph(State).add_node("decide", Orchestrator().graph).add_edge(START, "decide").compile()
