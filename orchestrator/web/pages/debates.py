"""The page of a debate."""

from fastapi import APIRouter, Request, Response

from orchestrator.ledger.debate_status import unfinished
from orchestrator.web.access.roles import Reader
from orchestrator.web.html.addresses import topic_url
from orchestrator.web.html.documents import document
from orchestrator.web.pages.rendering import error_page, missing, page, redirect
from orchestrator.web.site import ThisSite
from orchestrator.web.viewing.debates import view_debate

router = APIRouter()


@router.get("/debates/{key}")
def debate(key: str, request: Request, site: ThisSite, _: Reader) -> Response:
    so_far = site.backlog.events_so_far(key)
    with site.engine.reading() as ledger:
        view = view_debate(ledger, key, so_far)
        lapsed = None if view else unfinished(ledger, key)
    if lapsed:
        return redirect(topic_url(lapsed.topic), "That debate was dropped, because the topic changed before it ended.")
    return page(request, "debate.html", view=view) if view else missing(request, "debate", key)


@router.get("/debates/{key}/file")
def debate_as_file(key: str, request: Request, site: ThisSite, _: Reader) -> Response:
    """What `debate show --format html` writes, for a reader with no terminal."""
    with site.engine.reading() as ledger:
        view = view_debate(ledger, key)
    if view is None:
        return missing(request, "debate", key)
    if not view.stopped:
        return error_page(request, 409, "This debate can be saved once it has ended")
    saving = {"Content-Disposition": f'attachment; filename="{view.id}.html"'}
    return Response(document("debate/body.html", view.question, [view]), media_type="text/html", headers=saving)
