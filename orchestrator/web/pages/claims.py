"""The page of a claim."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from orchestrator.ledger.versions import version
from orchestrator.web.access.roles import Reader
from orchestrator.web.html.addresses import claim_url
from orchestrator.web.pages.rendering import missing, page
from orchestrator.web.site import ThisSite
from orchestrator.web.viewing.claims import view_claim

router = APIRouter()


@router.get("/claims/{in_path:path}")
def claim(
    in_path: str, request: Request, site: ThisSite, _: Reader, in_query: Annotated[str, Query(alias="id")] = ""
) -> Response:
    key = in_path or in_query
    with site.engine.reading() as ledger:
        if not ledger.topics_of([key]):
            return missing(request, "claim", key)
        view, seen = view_claim(ledger, key), version(ledger)
    return page(
        request, "claim.html", seen=seen, view=view, claim=view.claim, result=view.result, way_back=claim_url(key)
    )
