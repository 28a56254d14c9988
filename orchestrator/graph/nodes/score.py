"""Scores each position of the page from its sources, as it stands before any debate.

It also notes what counts beside the scores: what is misread, the weights of support, and what is new since a person
last looked.
"""

from langgraph.runtime import Runtime

from orchestrator.deciding.gate import misread_positions
from orchestrator.graph.context import Context
from orchestrator.graph.state import State
from orchestrator.ledger import track_records
from orchestrator.trust.support import weigh


def score(state: State, runtime: Runtime[Context]) -> State:
    context, rubric = runtime.context, runtime.context.settings.rubric
    left = len(state["queue"]) + len(state["page"]) + len(state["waiting"]) + len(state["debating"])
    context.controls.progress("resolve", max(0, state["total"] - left), state["total"])  # a crowded page takes a while
    learned_at, records = track_records.in_force(context.ledger)
    polls = [working.poll if records.enough_data else None for working in state["page"]]
    for working, support in zip(state["page"], weigh(polls, records), strict=True):
        working.learned_at, working.records, working.support = learned_at, records, support
        working.misread = misread_positions(working, records.agent_records)
        working.scores = working.score(rubric)
        working.changes = working.find_changes(context.matcher, rubric)
    return {"page": state["page"]}
