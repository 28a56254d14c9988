"""The rounds of a debate."""

from functools import cache
from typing import Literal

from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph

from orchestrator.graph.context import DebateContext
from orchestrator.graph.debate.argue import argue
from orchestrator.graph.debate.check import check
from orchestrator.graph.debate.convene import convene
from orchestrator.graph.debate.judge import judge
from orchestrator.graph.debate.merge import merge
from orchestrator.graph.debate.rescore import rescore
from orchestrator.graph.debate.stepping import running
from orchestrator.graph.state import DebateState


@cache
def debate_graph() -> CompiledStateGraph[DebateState, DebateContext, DebateState, DebateState]:
    graph = StateGraph(DebateState, DebateContext)
    graph.add_sequence([convene, argue, check, judge, rescore])
    graph.add_node(merge)
    graph.add_edge(START, "convene")
    graph.add_conditional_edges("rescore", _after_rescore)
    graph.add_edge("merge", END)
    return graph.compile(name="debate")


def _after_rescore(state: DebateState) -> Literal["argue", "merge"]:
    return "argue" if running(state) else "merge"
