"""The one graph that every claim goes through. Topics pass along it a page at a time."""

from functools import cache
from typing import Literal

from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph

from orchestrator.graph.context import Context
from orchestrator.graph.debate.wiring import debate_graph
from orchestrator.graph.nodes.compare import compare
from orchestrator.graph.nodes.examine import examine
from orchestrator.graph.nodes.identify import identify
from orchestrator.graph.nodes.learn import learn
from orchestrator.graph.nodes.mark import mark
from orchestrator.graph.nodes.match import match
from orchestrator.graph.nodes.plan import plan
from orchestrator.graph.nodes.poll import poll
from orchestrator.graph.nodes.read import read
from orchestrator.graph.nodes.record import record
from orchestrator.graph.nodes.report import report
from orchestrator.graph.nodes.research import research
from orchestrator.graph.nodes.resolve import resolve
from orchestrator.graph.nodes.score import score
from orchestrator.graph.nodes.seat import seat
from orchestrator.graph.nodes.wait import wait
from orchestrator.graph.state import Input, Output, State


@cache
def claim_graph(experts: tuple[str, ...]) -> CompiledStateGraph[State, Context, Input, Output]:
    """It has no checkpointer, because the ledger is one: a run that is cut short is finished by running it again."""
    graph = StateGraph(State, Context, input_schema=Input, output_schema=Output)
    for node in (read, compare, identify, plan, match, poll, learn, score, research, examine, seat, wait):
        graph.add_node(node)
    graph.add_node("debate", debate_graph(experts))
    for node in (resolve, record, mark, report):
        graph.add_node(node)

    graph.add_edge(START, "read")
    graph.add_edge("read", "compare")
    graph.add_edge("compare", "identify")
    graph.add_edge("identify", "plan")
    graph.add_conditional_edges("plan", _after_plan)
    graph.add_conditional_edges("match", _after_match)
    graph.add_conditional_edges("poll", _after_poll)
    graph.add_conditional_edges("learn", _next_page)
    graph.add_edge("score", "research")
    graph.add_edge("research", "examine")
    graph.add_edge("examine", "seat")
    graph.add_conditional_edges("seat", _after_seat)
    graph.add_edge("wait", "debate")
    graph.add_edge("debate", "resolve")
    graph.add_edge("resolve", "record")
    graph.add_conditional_edges("record", _after_record)
    graph.add_conditional_edges("mark", _after_mark)
    graph.add_edge("report", END)
    return graph.compile(name="orchestrator")


def _after_plan(state: State) -> Literal["match", "learn", "mark"]:
    return _after_poll(state) if state["polling"] else _next_page(state)


def _after_match(state: State) -> Literal["poll", "score"]:
    """Track records pick the leaders, so every poll is taken before any topic is scored."""
    return "poll" if state["polling"] else "score"


def _after_poll(state: State) -> Literal["match", "learn"]:
    return "match" if state["polling"] and state["polling"].left else "learn"


def _next_page(state: State) -> Literal["match", "mark"]:
    return "match" if state["queue"] else "mark"


def _after_seat(state: State) -> Literal["debate", "wait", "resolve"]:
    if not state["debating"]:
        return "resolve"
    return "debate" if state["debates"] or state["ready"] else "wait"


def _after_record(state: State) -> Literal["seat", "match", "mark"]:
    """Topics are matched only as fast as their debates can begin."""
    return "seat" if state["waiting"] or (state["debating"] and not state["queue"]) else _next_page(state)


def _after_mark(state: State) -> Literal["match", "compare", "report"]:
    """What research has entered bears on the entities and the track records, like any other claim."""
    return "match" if state["queue"] else "compare" if state["is_enriched"] else "report"
