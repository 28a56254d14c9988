"""The rounds of a debate. Each expert is a node, and those who have a seat run side by side."""

import re
from functools import lru_cache, partial

from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph

from orchestrator.graph.context import DebateContext
from orchestrator.graph.debate.check import check
from orchestrator.graph.debate.convene import convene
from orchestrator.graph.debate.expert import argue
from orchestrator.graph.debate.judge import judge
from orchestrator.graph.debate.merge import merge
from orchestrator.graph.debate.rescore import rescore
from orchestrator.graph.debate.stepping import running
from orchestrator.graph.state import DebateState

_STEPS = ("convene", "check", "judge", "rescore", "merge")


@lru_cache(maxsize=256)
def debate_graph(experts: tuple[str, ...]) -> CompiledStateGraph[DebateState, DebateContext, DebateState, DebateState]:
    graph, nodes = StateGraph(DebateState, DebateContext), [_node_of(expert) for expert in experts]
    graph.add_node(convene)
    for expert, node in zip(experts, nodes, strict=True):
        graph.add_node(node, partial(argue, expert=expert))
        graph.add_edge(node, "check")
    graph.add_sequence([check, judge, rescore])
    graph.add_node(merge)
    graph.add_edge(START, "convene")
    # With no debate to begin, there may still be turns of earlier ones to check.
    graph.add_conditional_edges("convene", lambda state: _seated(state) or "check", [*nodes, "check"])
    graph.add_conditional_edges("rescore", lambda state: _seated(state) or "merge", [*nodes, "merge"])
    graph.add_edge("merge", END)
    return graph.compile(name="debate")


def _seated(state: DebateState) -> list[str]:
    seats = (seat for debate in running(state) if debate.seating for seat in debate.seating.speakers)
    return sorted(map(_node_of, {seat.expert for seat in seats}))


def _node_of(expert: str) -> str:
    """An expert's file may have any name, such as that of a step."""
    is_usable = re.fullmatch(r"[^\W_]\w*", expert) and expert not in _STEPS
    return expert if is_usable else f"expert {re.sub('[|:]', ' ', expert)}"
