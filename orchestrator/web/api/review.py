"""What needs a person."""

from itertools import zip_longest
from typing import Annotated

from fastapi import Query, Response
from pydantic import Field, NonNegativeInt, TypeAdapter

from orchestrator.review.queue import one_group, review_queue
from orchestrator.schema.review import ReviewGroup, ReviewItem
from orchestrator.web.access.roles import Reader
from orchestrator.web.api.openapi import resource
from orchestrator.web.api.paging import PAGE, Cursor, Limit, Page, cut, key_in
from orchestrator.web.api.upkeep import MAY_BE_STALE, bring_up_to_date
from orchestrator.web.api.versions import reading
from orchestrator.web.site import ThisSite

# Items leave the queue as they are dealt with, so a cursor names the first topic that was not given, and its place.
_KEY = TypeAdapter(tuple[str, NonNegativeInt])

router = resource("review")


class ReviewPage(Page[ReviewItem]):
    """The items of `debate review --json`, most consequential first."""

    groups: list[ReviewGroup] = Field(description="Those that this page's items belong to.")
    total: int = Field(description="The number of items on all pages.")


@router.get("/review", responses=MAY_BE_STALE, response_description="A page of the queue.")
def list_review(
    _: Reader,
    site: ThisSite,
    response: Response,
    group: Annotated[str | None, Query(description="Only the items of the group with this id.")] = None,
    limit: Limit = PAGE,
    cursor: Cursor = None,
) -> ReviewPage:
    """The topics that need a person, each with its reason. To deal with one page's items skips none of the next."""
    if not cursor:
        bring_up_to_date(site.engine.ledger, response)
    with reading(site, response) as ledger:
        queue = review_queue(ledger)
    queue, start = one_group(queue, group) if group else queue, 0
    if cursor:
        topic, place = key_in(cursor, _KEY)
        start = next((at for at, item in enumerate(queue.items) if item.topic == topic), place)
    found = queue.items[start:][: limit + 1]
    keys = [(item.topic, at) for at, item in enumerate(found[1:], start + 1)]
    items, more = cut(list(zip_longest(keys, found)), limit)
    named = {item.group for item in items}
    return ReviewPage(items=items, next=more, groups=[g for g in queue.groups if g.id in named], total=len(queue.items))
