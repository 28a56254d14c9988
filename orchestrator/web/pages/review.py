"""The review queue."""

from collections.abc import Sequence
from math import ceil

from fastapi import APIRouter, Request, Response

from orchestrator.explain.queue import heading, other_concerns
from orchestrator.ledger.kept_settings import ledger_settings
from orchestrator.ledger.queries import positions_by_topic, topic_records
from orchestrator.ledger.tallies import count_claims
from orchestrator.ledger.versions import version
from orchestrator.review.queue import review_queue
from orchestrator.schema.review import ReviewItem, Row
from orchestrator.web.access.roles import Reader
from orchestrator.web.html.addresses import topic_url
from orchestrator.web.pages.rendering import PageNumber, page, redirect
from orchestrator.web.site import ThisSite
from orchestrator.web.viewing.answers import answers_on

router = APIRouter()

_ROWS_PER_PAGE = 20


@router.get("/review")
def queue_page(
    request: Request, site: ThisSite, _: Reader, number: PageNumber = 1, group: str = "", at: str = ""
) -> Response:
    """`at` is a topic or a group, and the page is then the one that has it. Groups come and go, so none is missed."""
    with site.engine.reading() as ledger:
        queue = review_queue(ledger)
        if at in queue.by_topic:
            group = queue.by_topic[at].group or ""
        opened = next((found for found in queue.groups if found.id == group), None)
        rows: Sequence[Row] = queue.members[opened.id] if opened else queue.rows
        pages = max(1, ceil(len(rows) / _ROWS_PER_PAGE))
        place = next((place for place, row in enumerate(rows) if row.key == at), None) if at else None
        number = min(max(1, number), pages) if place is None else place // _ROWS_PER_PAGE + 1
        shown = rows[(number - 1) * _ROWS_PER_PAGE :][:_ROWS_PER_PAGE]
        topics = [row.topic for row in shown if isinstance(row, ReviewItem)]
        records, positions = topic_records(ledger, topics), positions_by_topic(ledger, topics)
        rubric = ledger_settings(ledger).rubric
        context = {
            "topics": records,
            "positions": positions,
            "answers": {key: answers_on(ledger, topic, positions[key], rubric) for key, topic in records.items()},
            "seen": version(ledger),
            "has_claims": bool(rows or count_claims(ledger)),
        }
    return page(
        request,
        "review.html",
        200,
        queue=queue,
        group=opened,
        rows=shown,
        number=number,
        pages=pages,
        heading=heading,
        other_concerns=other_concerns,
        **context,
    )


@router.get("/review/next")
def next_topic(site: ThisSite, _: Reader, after: str = "") -> Response:
    with site.engine.reading() as ledger:
        queue = review_queue(ledger)
    rank = queue.by_topic[after].rank if after in queue.by_topic else 0
    if rank < len(queue.items):
        return redirect(topic_url(queue.items[rank].topic))
    return redirect("/review", "That was the last topic in the queue." if queue.items else "")
