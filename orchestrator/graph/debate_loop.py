"""The debate as a graph. Each node takes one step in all the debates that are ready for it.

A debate that waits for a model stays on the floor, and a later invocation takes it up. Those that come out have ended.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Literal, TypedDict, TypeVar

from langgraph.config import get_stream_writer
from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph

from orchestrator.debate.check import check_argument
from orchestrator.debate.live import latest_events
from orchestrator.debate.merge import merge
from orchestrator.debate.proceedings import Adjourned, Debate, Panel
from orchestrator.debate.rulings import dockets, rescore
from orchestrator.graph.controls import Controls
from orchestrator.panel.calls import OpenCalls, PanelCalls
from orchestrator.schema.transcript import Hearing, Round

T = TypeVar("T")


class Debates(TypedDict):
    debates: list[Debate]


class Sitting(Debates):
    controls: Controls
    floor: PanelCalls


DebateGraph = CompiledStateGraph[Sitting, None, Sitting, Debates]


def build_debate_graph(panel: Panel) -> DebateGraph:
    def convene(state: Sitting) -> Debates:
        return _each(state, lambda debate: replace(debate, seating=panel.convene(debate)))

    def argue(state: Sitting) -> Debates:
        turns = state["floor"].turns
        for debate in _running(state):
            assert debate.seating
            turns.ask(
                debate, [partial(panel.argue, debate, speaker) for speaker in range(len(debate.seating.speakers))]
            )
        return _answered(state, turns, lambda _, said: Round(turns=said))

    def judge(state: Sitting) -> Debates:
        hearings = state["floor"].hearings
        for debate in _running(state):
            hearings.ask(debate, [partial(panel.judge, docket) for docket in dockets(debate)])
        return _answered(state, hearings, _heard)

    def go_on(state: Sitting) -> Literal["argue", "merge"]:
        return "argue" if _running(state) else "merge"

    def close(state: Sitting) -> Debates:
        in_order = sorted(state["debates"], key=lambda debate: debate.topic.id)
        ended = (replace(d, transcript=merge(d)) if d.stopped else d for d in in_order)
        return {"debates": [_announce(debate, state["controls"]) for debate in ended]}

    graph = StateGraph(Sitting, output_schema=Debates)
    graph.add_sequence(
        [
            ("convene", convene),
            ("argue", argue),
            ("check", lambda state: _each(state, _check)),
            ("judge", judge),
            ("rescore", lambda state: _each(state, rescore)),
        ]
    )
    graph.add_node("merge", close)
    graph.add_edge(START, "convene")
    graph.add_conditional_edges("rescore", go_on)
    graph.add_edge("merge", END)
    return graph.compile(checkpointer=False, name="debate")


def _check(debate: Debate) -> Debate:
    assert debate.seating
    assert debate.current
    speakers = debate.seating.speakers
    checked = tuple(
        turn.model_copy(update={"check": check_argument(turn.argument, speakers[turn.speaker], debate)})
        for turn in debate.current.turns
    )
    return replace(debate, current=Round(turns=checked))


def _heard(debate: Debate, hearings: tuple[Hearing, ...]) -> Round:
    assert debate.current
    return Round(turns=debate.current.turns, hearings=hearings)


def _running(state: Sitting) -> list[Debate]:
    return [debate for debate in state["debates"] if debate.is_running]


def _each(state: Sitting, step: Callable[[Debate], Debate]) -> Debates:
    return {"debates": [_announce(step(d), state["controls"]) if d.is_running else d for d in state["debates"]]}


def _announce(debate: Debate, controls: Controls) -> Debate:
    tell = controls.listener or get_stream_writer()
    for event in latest_events(debate):
        tell(event)
    return debate


def _answered(state: Sitting, questions: OpenCalls[T], round_with: Callable[[Debate, tuple[T, ...]], Round]) -> Debates:
    """Those that have ended, and those whose answers are in. One with a failed task is adjourned."""
    debates = [debate for debate in state["debates"] if not debate.is_running]
    for debate, answers in questions.collect():
        given = tuple(answer for answer in answers if not isinstance(answer, Adjourned))
        if len(given) < len(answers):
            debates.append(replace(debate, adjourned=next(str(a) for a in answers if isinstance(a, Adjourned))))
        else:
            debates.append(replace(debate, current=round_with(debate, given)))
    return {"debates": debates}
