"""The graph for `langgraph dev`, on `ledger.db` and `debate.toml` in the working folder.

The orchestrator is its one node, so that the server's checkpoints hold the claims and their results.
"""

from langgraph.graph import START, StateGraph
from typing_extensions import TypedDict

from orchestrator import Claim, Orchestrator, Result


class State(TypedDict, total=False):
    claims: list[Claim]
    results: list[Result]


# Not in a factory function, which the server would call in its event loop: opening a ledger blocks.
graph = StateGraph(State).add_node("decide", Orchestrator().graph).add_edge(START, "decide").compile()
