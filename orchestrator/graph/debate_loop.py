"""The debate as a graph. Each node takes one step in all the debates that are still running."""

from collections.abc import Callable, Sequence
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
from orchestrator.graph.controls import CANCELLED, Controls
from orchestrator.schema.transcript import Hearing, Round, Turn

T = TypeVar("T")


class Debates(TypedDict):
    debates: list[Debate]


class Sitting(Debates):
    controls: Controls


DebateGraph = CompiledStateGraph[Sitting, None, Sitting, Debates]


def build_debate_graph(panel: Panel) -> DebateGraph:
    def convene(state: Sitting) -> Debates:
        return _each(state, lambda debate: replace(debate, bench=panel.convene(debate)))

    def argue(state: Sitting) -> Debates:
        def turns(debate: Debate) -> list[Callable[[], Turn]]:
            assert debate.bench
            return [partial(panel.argue, debate, speaker) for speaker in range(len(debate.bench.speakers))]

        return _ask(panel, state, turns, lambda _, said: Round(turns=said))

    def judge(state: Sitting) -> Debates:
        def hearings(debate: Debate) -> list[Callable[[], Hearing]]:
            return [partial(panel.judge, docket) for docket in dockets(debate)]

        return _ask(panel, state, hearings, lambda turns, heard: Round(turns=turns, hearings=heard))

    def go_on(state: Sitting) -> Literal["argue", "merge"]:
        return "argue" if any(debate.is_running for debate in state["debates"]) else "merge"

    def close(state: Sitting) -> Debates:
        ended = (replace(d, transcript=merge(d)) if d.stopped else d for d in state["debates"])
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
    assert debate.bench
    assert debate.current
    speakers = debate.bench.speakers
    checked = tuple(
        turn.model_copy(update={"check": check_argument(turn.argument, speakers[turn.speaker], debate)})
        for turn in debate.current.turns
    )
    return replace(debate, current=Round(turns=checked))


def _each(state: Sitting, step: Callable[[Debate], Debate]) -> Debates:
    return {"debates": [_announce(step(d), state["controls"]) if d.is_running else d for d in state["debates"]]}


def _announce(debate: Debate, controls: Controls) -> Debate:
    tell = controls.listener or get_stream_writer()
    for event in latest_events(debate):
        tell(event)
    return debate


def _ask(
    panel: Panel,
    state: Sitting,
    tasks_of: Callable[[Debate], Sequence[Callable[[], T]]],
    round_with: Callable[[tuple[Turn, ...], tuple[T, ...]], Round],
) -> Debates:
    """Hand the panel every debate's tasks at once. A debate with a failed task is adjourned."""

    def unless_stopped(task: Callable[[], T]) -> T:
        if state["controls"].stop.is_set():
            raise Adjourned(CANCELLED)
        return task()

    tasks = {debate.id: tasks_of(debate) for debate in state["debates"] if debate.is_running}
    answers = iter(panel.run_all([partial(unless_stopped, task) for own in tasks.values() for task in own]))

    def collect(debate: Debate) -> Debate:
        own = [next(answers) for _ in tasks[debate.id]]
        given = tuple(answer for answer in own if not isinstance(answer, Adjourned))
        if len(given) < len(own):
            return replace(debate, adjourned=next(str(answer) for answer in own if isinstance(answer, Adjourned)))
        return replace(debate, current=round_with(debate.current.turns if debate.current else (), given))

    return {"debates": [collect(debate) if debate.is_running else debate for debate in state["debates"]]}
