"""The node of one expert, who argues in every debate that seats them. None sees another's turn in the same round."""

from functools import partial

from langgraph.runtime import Runtime

from orchestrator.graph.context import DebateContext
from orchestrator.graph.debate.stepping import running
from orchestrator.graph.state import DebateState


def argue(state: DebateState, runtime: Runtime[DebateContext], *, expert: str) -> None:
    panel, turns = runtime.context.panel, runtime.context.calls.turns
    for debate in running(state):
        assert debate.seating
        own = (speaker for speaker, seat in enumerate(debate.seating.speakers) if seat.expert == expert)
        turns.ask(debate, {speaker: partial(panel.argue, debate, speaker) for speaker in own})
