"""All that people have decided."""

from math import ceil

from fastapi import APIRouter, Request, Response

from orchestrator.ledger.act_history import last_number
from orchestrator.ledger.queries import topic_records
from orchestrator.ledger.versions import version
from orchestrator.review.acts import history
from orchestrator.web.access.roles import Reader
from orchestrator.web.pages.rendering import PageNumber, page
from orchestrator.web.site import ThisSite

router = APIRouter()

_PER_PAGE = 25
_TOPICS_NAMED = 3


@router.get("/history")
def history_page(request: Request, site: ThisSite, _: Reader, number: PageNumber = 1) -> Response:
    with site.engine.reading() as ledger:
        pages = max(1, ceil(last_number(ledger) / _PER_PAGE))
        number = min(max(1, number), pages)
        past = history(ledger, limit=_PER_PAGE, offset=(number - 1) * _PER_PAGE)
        named = {done.number: topic_records(ledger, done.topics[:_TOPICS_NAMED]) for done in past.interventions}
        seen = version(ledger)
    return page(request, "history.html", seen=seen, past=past, named=named, number=number, pages=pages)
