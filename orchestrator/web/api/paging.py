"""What all listings share. A cursor holds the sort key of a page's last item, in a form that is safe in a URL."""

from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Sequence
from typing import Annotated, Generic, TypeVar

from fastapi import Query
from pydantic import BaseModel, Field, TypeAdapter
from pydantic_core import to_json

from orchestrator.web.api.errors import refusal

T = TypeVar("T")

PAGE = 100

Limit = Annotated[int, Query(ge=1, le=1000, description="The most items to give.")]
Cursor = Annotated[str | None, Query(description="The `next` of the page before, asked for with the same filters.")]


class Page(BaseModel, Generic[T]):
    items: list[T]
    next: str | None = Field(description="Pass it as `cursor` for the next page. Null on the last one.")


def cut(keyed: Sequence[tuple[object, T]], limit: int) -> tuple[list[T], str | None]:
    """The `items` and `next` of a page, from items with their keys. There is a next page if they pass the limit."""
    cursor = urlsafe_b64encode(to_json(keyed[limit - 1][0])).decode().rstrip("=") if len(keyed) > limit else None
    return [item for _, item in keyed[:limit]], cursor


def key_in(cursor: str, shape: TypeAdapter[T]) -> T:
    try:
        return shape.validate_json(urlsafe_b64decode(cursor + "=="))
    except ValueError:
        raise refusal(422, "cursor: should be the `next` of a page of this listing") from None
