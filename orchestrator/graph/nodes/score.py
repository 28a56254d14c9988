"""Scores each position of the page from its sources, as it stands before any debate.

It also notes what counts beside the scores: the track records, and what is new since a person last looked.
"""

from langgraph.runtime import Runtime

from orchestrator.graph.context import Context
from orchestrator.graph.state import State
from orchestrator.ledger import track_records
from orchestrator.score.position import score_topic


def score(state: State, runtime: Runtime[Context]) -> State:
    context, rubric = runtime.context, runtime.context.settings.rubric
    learned_at, records = track_records.in_force(context.ledger)
    for working in state["page"]:
        working.learned_at, working.records = learned_at, records
        working.scores = score_topic(working.topic, rubric)
        working.changes = working.find_changes(context.matcher, rubric)
    return {"page": state["page"]}
