"""Sorts the claims of the next page of topics into positions, and holds their quotations against the library."""

from dataclasses import replace

from langgraph.runtime import Runtime

from orchestrator.deciding.findings import unread_claims
from orchestrator.deciding.working_topic import TOPICS_PER_PAGE, load_and_match
from orchestrator.graph.context import Context
from orchestrator.graph.state import State
from orchestrator.ledger import library


def match(state: State, runtime: Runtime[Context]) -> State:
    ledger, matcher = runtime.context.ledger, runtime.context.matcher
    if polling := state["polling"]:
        page = load_and_match(ledger, matcher, polling.left[:TOPICS_PER_PAGE], state["receipts"].claims)
        return {"page": page, "polling": replace(polling, left=polling.left[TOPICS_PER_PAGE:])}

    library_at = library.changed_at(ledger)
    topics, matched = state["queue"][:TOPICS_PER_PAGE], state["matched"]
    page = [matched.pop(topic) for topic in topics if topic in matched]
    page += load_and_match(ledger, matcher, sorted(set(topics) - {working.topic.id for working in page}))
    if not runtime.context.settings.words_only and (unread := unread_claims(ledger, matcher, topics)):
        page = [working.less_unread(unread, matcher) for working in page]
    for working in page:
        working.library_at = library_at
    if library_at and (quoting := [w for w in page if any(position.bearings for position in w.topic.positions)]):
        check = runtime.context.quotations(library_at)
        for working in quoting:
            working.note_misquotations(check.is_misquoted)
    return {"page": page, "matched": matched, "queue": state["queue"][TOPICS_PER_PAGE:]}
