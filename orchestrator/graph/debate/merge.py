"""Writes the transcript of each debate that has stopped, with its outcome and synthesis."""

from langgraph.runtime import Runtime

from orchestrator.debate.merge import merge as with_transcripts
from orchestrator.graph.context import DebateContext
from orchestrator.graph.debate.stepping import announce
from orchestrator.graph.state import DebateState


def merge(state: DebateState, runtime: Runtime[DebateContext]) -> DebateState:
    in_order = sorted(state["debates"], key=lambda debate: debate.topic.id)
    return {"debates": [announce(debate, runtime) for debate in with_transcripts(in_order)]}
