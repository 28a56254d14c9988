"""The one graph that every claim goes through."""

from collections.abc import Iterable
from dataclasses import dataclass

from langgraph.graph import END, START, StateGraph

from orchestrator.deciding.tally import RunTally
from orchestrator.graph.controls import Controls
from orchestrator.graph.debate_loop import build_debate_graph
from orchestrator.graph.nesting import Graph as Graph
from orchestrator.graph.nodes import Nodes
from orchestrator.graph.state import Input, Output, State
from orchestrator.schema.acts import ActRecord
from orchestrator.schema.outcome import Result
from orchestrator.schema.run import ChangedVerdict


@dataclass(frozen=True)
class Run:
    results: list[Result]
    topics: set[str]
    new_claims: int
    tally: RunTally
    debates: int
    changed_verdicts: list[ChangedVerdict]  # by other settings, or by a release that reads claims otherwise
    replacements: list[ActRecord]
    warnings: list[str]


def build_graph(nodes: Nodes) -> Graph:
    graph = StateGraph(State, input_schema=Input, output_schema=Output)
    graph.add_sequence([("read", nodes.read), ("compare", nodes.compare), ("learn", nodes.learn)])
    graph.add_sequence([("match", nodes.match), ("score", nodes.score), ("resolve", nodes.resolve)])
    graph.add_node("debate", build_debate_graph(nodes.panel))
    graph.add_node("record", nodes.record)
    graph.add_node("mark", nodes.mark)
    graph.add_node("report", nodes.report)

    graph.add_edge(START, "read")
    graph.add_conditional_edges("learn", nodes.after_learn)
    graph.add_conditional_edges("resolve", nodes.after_resolve)
    graph.add_edge("debate", "record")
    graph.add_conditional_edges("record", nodes.after_record)
    graph.add_conditional_edges("mark", nodes.after_mark)
    graph.add_edge("report", END)
    # The ledger is the checkpoint: a run that is cut short is finished by running it again.
    compiled = graph.compile(checkpointer=False, name="orchestrator")
    return Graph.of(compiled, nodes.ledger.db.name, tracing=nodes.settings.config.tracing)


def run(
    graph: Graph,
    claims: Iterable[object],
    *,
    finish: bool = False,
    reopened: Iterable[str] = (),
    controls: Controls | None = None,
) -> Run:
    wanted = ["results", "touched", "receipts", "tally", "held", "changed_verdicts", "warnings"]
    given: Input = {"claims": claims, "finish": finish, "reopened": reopened, "controls": controls or Controls()}
    state = graph.invoke(given, output_keys=wanted)
    results, touched, receipts, tally, held, changed, warnings = (state[key] for key in wanted)
    return Run(results, touched, receipts.new, tally, held, changed, receipts.replacements, warnings)
