"""The first page: what stands, what is contested, what waits, and what it has cost."""

from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse

from orchestrator.explain.queue import heading
from orchestrator.explain.topics import ShownTopic
from orchestrator.ledger import queries, tallies
from orchestrator.review.queue import review_queue
from orchestrator.schema.calls import cost_of
from orchestrator.schema.outcome import STANDING
from orchestrator.web.access.roles import Reader
from orchestrator.web.pages.rendering import page
from orchestrator.web.site import ThisSite

_SHOWN = 5
_RUNS_SHOWN = 10

router = APIRouter()


@router.get("/")
def overview(request: Request, site: ThisSite, _: Reader) -> HTMLResponse:
    prices = site.engine.settings.config.prices
    with site.engine.reading() as ledger:
        held, queue = tallies.holdings(ledger), review_queue(ledger)
        topics = queries.topic_records(ledger, held.contested[:_SHOWN])
        contests = [
            ShownTopic(topics[key], queries.topic_positions(ledger, key)) for key in held.contested if key in topics
        ]
        pending, runs = tallies.pending_by_reason(ledger), tallies.recent_runs(ledger, _RUNS_SHOWN)
        spending = tallies.spending(ledger)
    return page(
        request,
        "overview.html",
        held=held,
        standing=sum(held.statuses[status] for status in STANDING),
        contests=contests,
        to_review=len(queue.items),
        most_pressing=queue.rows[:_SHOWN],
        heading=heading,
        pending=list(pending.items())[:_SHOWN],
        unfinished=held.unresolved + sum(map(len, pending.values())),
        runs=[(at, run, cost_of(run.usage, prices) if run.cost is None else run.cost) for at, run in runs],
        spending=[(model, usage, cost_of({model: usage}, prices)) for model, usage in spending.items()],
    )
