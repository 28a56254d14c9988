"""Writes the transcript of each debate that has stopped, with its outcome and synthesis."""

from dataclasses import replace

from langgraph.runtime import Runtime

from orchestrator.debate.merge import merge as transcript_of
from orchestrator.graph.context import DebateContext
from orchestrator.graph.debate.stepping import announce
from orchestrator.graph.state import DebateState


def merge(state: DebateState, runtime: Runtime[DebateContext]) -> DebateState:
    in_order = sorted(state["debates"], key=lambda debate: debate.topic.id)
    ended = (replace(debate, transcript=transcript_of(debate)) if debate.stopped else debate for debate in in_order)
    return {"debates": [announce(debate, runtime) for debate in ended]}
