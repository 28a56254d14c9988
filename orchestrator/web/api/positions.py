"""What stands: positions, their topics, and the track records that pick the leaders."""

from typing import Annotated, get_args

from fastapi import Query, Response
from pydantic import Field, TypeAdapter

from orchestrator.errors import InputError
from orchestrator.ledger import queries
from orchestrator.ledger.kept_settings import holding_on
from orchestrator.ledger.ledger import Ledger
from orchestrator.ledger.paging import SortKey, place_of, position_page
from orchestrator.ledger.track_records import full_report
from orchestrator.schema.outcome import STANDING, PositionRecord, Status, TopicRecord
from orchestrator.schema.track import TrackRecords
from orchestrator.web.access.roles import Reader
from orchestrator.web.api.errors import no_such, refusal
from orchestrator.web.api.openapi import refusals, resource
from orchestrator.web.api.paging import PAGE, Cursor, Limit, Page, cut, key_in
from orchestrator.web.api.upkeep import MAY_BE_STALE, bring_up_to_date
from orchestrator.web.api.versions import reading
from orchestrator.web.site import ThisSite

_KEY: TypeAdapter[SortKey | str] = TypeAdapter(SortKey | str)
_LONGEST_KEY = 400  # characters; past that a cursor holds only the id, so as to fit in a URL

router = resource("positions")


class PositionPage(Page[PositionRecord]):
    """Lines of the export, in its order."""


class TopicWithPositions(TopicRecord):
    """The positions that bear on one question."""

    positions: list[PositionRecord] = Field(description="Leaders first, then by score.")


@router.get("/positions", responses=MAY_BE_STALE, response_description="A page of positions.")
def list_positions(
    _: Reader,
    site: ThisSite,
    response: Response,
    subject: Annotated[
        str | None, Query(description="A name, identifier or id of an entity.", examples=["Julius Caesar"])
    ] = None,
    status: Annotated[list[Status] | None, Query(description="Only these statuses, whatever `all` says.")] = None,
    all: Annotated[bool, Query(description="Also those that are held, rejected or superseded.")] = False,
    leading: Annotated[bool, Query(description="Only the leaders: one answer to a question.")] = False,
    at: Annotated[str | None, Query(description="A date: only what held then.", examples=["44 BCE"])] = None,
    limit: Limit = PAGE,
    cursor: Cursor = None,
) -> PositionPage:
    """The positions of the graph. With no `subject`, the first page brings the track records up to date."""
    if subject is None and not cursor:
        bring_up_to_date(site.engine.ledger, response)
    statuses = set(status or (get_args(Status) if all else STANDING))
    with reading(site, response) as ledger:
        after = _place_in(cursor, ledger) if cursor else SortKey()
        try:
            held = holding_on(ledger, at)
        except InputError as error:
            raise refusal(422, f"at: {error}") from None
        found: list[tuple[SortKey, PositionRecord]] = []
        while len(found) <= limit and (
            rows := position_page(ledger, after, limit + 1, subject=subject, statuses=statuses, leading=leading)
        ):
            found, after = [*found, *(row for row in rows if held(row[1]))][: limit + 1], rows[-1][0]
    items, more = cut([(_key(place), position) for place, position in found], limit)
    return PositionPage(items=items, next=more)


@router.get(
    "/positions/{id}", responses=refusals({404: "No position has this id."}), response_description="The position."
)
def get_position(_: Reader, id: str, site: ThisSite, response: Response) -> PositionRecord:
    """One position, standing or not, with its sources and the breakdown of its score."""
    with reading(site, response) as ledger:
        if position := queries.position_records(ledger, [id]).get(id):
            return position
    raise no_such("position", id)


@router.get("/topics/{id}", responses=refusals({404: "No topic has this id."}), response_description="The topic.")
def get_topic(_: Reader, id: str, site: ThisSite, response: Response) -> TopicWithPositions:
    """A topic with all its positions. The id of one that has become part of another gives that other."""
    with reading(site, response) as ledger:
        now = ledger.topics_at([id])[id]
        if topic := queries.topic_records(ledger, [now]).get(now):
            return TopicWithPositions(**dict(topic), positions=queries.topic_positions(ledger, now))
    raise no_such("topic", id)


@router.get("/sources", responses=MAY_BE_STALE, response_description="The track records.")
def get_sources(_: Reader, site: ThisSite, response: Response) -> TrackRecords:
    """Each source's track record, and whom it seems to copy, as `debate sources --json` gives them."""
    bring_up_to_date(site.engine.ledger, response)
    with reading(site, response) as ledger:
        return full_report(ledger)


def _key(place: SortKey) -> SortKey | str:
    return place if len(place.subject) + len(place.wording) <= _LONGEST_KEY else place.id


def _place_in(cursor: str, ledger: Ledger) -> SortKey:
    key = key_in(cursor, _KEY)
    if place := place_of(ledger, key) if isinstance(key, str) else key:
        return place
    raise refusal(422, "cursor: the position at which it stopped is no more; start again from the first page")
