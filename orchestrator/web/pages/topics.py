"""The page of a topic."""

from fastapi import APIRouter, Request, Response

from orchestrator.ledger import queries, timeline
from orchestrator.ledger.library import has_documents
from orchestrator.ledger.versions import version
from orchestrator.web.access.roles import Reader
from orchestrator.web.html.addresses import topic_url, url
from orchestrator.web.pages.rendering import PageNumber, missing, page, redirect
from orchestrator.web.site import ThisSite
from orchestrator.web.viewing.topics import POSITIONS_PER_PAGE, view_topic

router = APIRouter()

_GONE = "That position has since been withdrawn, or joined to another. This is its topic as it stands now."


@router.get("/topics/{key}")
def topic(key: str, request: Request, site: ThisSite, _: Reader, number: PageNumber = 1) -> Response:
    with site.engine.reading() as ledger:
        if (now := ledger.topics_at([key])[key]) != key:
            return redirect(f"{topic_url(now)}?{request.url.query}".rstrip("?"))
        if not ledger.revisions([key]):
            return missing(request, "topic", key)
        view, seen = view_topic(ledger, key, page=number), version(ledger)
        has_library = has_documents(ledger)
    shown = {"view": view, "topic": view.topic, "positions": view.positions}
    return page(request, "topic.html", 200, seen=seen, has_library=has_library, **shown)


@router.get("/positions/{key}")
def position(key: str, request: Request, site: ThisSite, _: Reader) -> Response:
    with site.engine.reading() as ledger:
        if (home := queries.position_topics(ledger, [key]).get(key)) is None:
            former = timeline.last_homes(ledger, [key]).get(key)
            return redirect(topic_url(former), _GONE) if former else missing(request, "position", key)
        place = [record.id for record in queries.topic_positions(ledger, home)].index(key)
    number = place // POSITIONS_PER_PAGE + 1
    # The first is what the page opens with.
    return redirect(url(topic_url(home), page=number if number > 1 else None) + f"#{key}" * (place > 0))
