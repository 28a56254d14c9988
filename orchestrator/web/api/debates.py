"""A debate: its transcript, or its events as they happen."""

from collections.abc import AsyncIterator
from typing import Annotated

from fastapi import Depends, Header, HTTPException
from fastapi.responses import JSONResponse
from fastapi.sse import EventSourceResponse

from orchestrator.ledger.debate_status import Lapsed, Pending, debated, unfinished
from orchestrator.ledger.queries import transcript_document
from orchestrator.schema.transcript import Transcript
from orchestrator.web.access.roles import Reader
from orchestrator.web.api.errors import no_such
from orchestrator.web.api.following import Follower, Told
from orchestrator.web.api.openapi import Responses, refusals, resource
from orchestrator.web.site import ThisSite

_UNKNOWN = refusals({404: "No debate has this id."})
_UNFINISHED: Responses = {
    202: {"model": Pending, "description": "It is not finished. Ask again, or follow its events."},
    410: {"model": Lapsed, "description": "Its case file changed before it was finished."},
}

router = resource("debates")


@router.get(
    "/debates/{id}", response_model=Transcript, responses=_UNFINISHED | _UNKNOWN, response_description="Its transcript."
)
def get_debate(_: Reader, id: str, site: ThisSite) -> JSONResponse:
    """The transcript as it was stored. Saved to a file, it can be checked with `debate replay`."""
    with site.engine.reading() as ledger:
        if debated(ledger, id):
            return JSONResponse(transcript_document(ledger, id))
        state = unfinished(ledger, id)
    if state is None:
        raise no_such("debate", id)
    if isinstance(state, Pending):
        return JSONResponse(state.model_dump(), 202, {"Retry-After": "1"})
    return JSONResponse(state.model_dump(), 410)


def _follower(
    _: Reader,
    id: str,
    site: ThisSite,
    last_event_id: Annotated[int, Header(ge=0, description="The `id` of the last event that was received.")] = 0,
) -> Follower:
    """Apart from the route, since a stream that has started can no longer be refused."""
    follower = Follower(site, id, last_event_id)
    if not follower.look():
        raise no_such("debate", id)
    if follower.has_heard_all:
        raise HTTPException(204)  # or else a browser would connect again and again
    return follower


@router.get(
    "/debates/{id}/events",
    response_class=EventSourceResponse,
    responses={204: {"description": "Nothing comes after `Last-Event-ID`."}, **_UNKNOWN},
    response_description="Server-sent events.",
)
async def follow_debate(follower: Annotated[Follower, Depends(_follower)]) -> AsyncIterator[Told]:
    """Every event from the start: `convened`, then `argued` for each turn and `ruled` for each round, then `closed`.

    `adjourned` says why the debate cannot go on for now; the stream stays open. `lapsed` says that its case file
    changed, and which debate took its place. The stream ends after `closed` or `lapsed`.
    """
    async for event in follower.events():
        yield event  # type: ignore[misc]  # FastAPI documents the declared type as the `data` of each
