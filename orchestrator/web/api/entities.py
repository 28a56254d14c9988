"""Entities: the things that claims are about, each under all its names."""

from typing import Annotated

from fastapi import Query, Response
from pydantic import TypeAdapter

from orchestrator.ledger import entities
from orchestrator.schema.identity import Entity
from orchestrator.text import mend
from orchestrator.web.access.roles import Reader
from orchestrator.web.api.errors import no_such
from orchestrator.web.api.openapi import refusals, resource
from orchestrator.web.api.paging import PAGE, Cursor, Limit, Page, cut, key_in
from orchestrator.web.api.upkeep import MAY_BE_STALE, bring_up_to_date
from orchestrator.web.api.versions import reading
from orchestrator.web.site import ThisSite

_KEY = TypeAdapter(str)

router = resource("entities")


class EntityPage(Page[Entity]):
    """Entities, in the order of their ids."""


@router.get("/entities", responses=MAY_BE_STALE, response_description="A page of entities.")
def list_entities(
    _: Reader,
    site: ThisSite,
    response: Response,
    name: Annotated[str | None, Query(description="Only those with this name or identifier.")] = None,
    limit: Limit = PAGE,
    cursor: Cursor = None,
) -> EntityPage:
    """Each comes with its guesses and suggestions. The acts `join` and `part` correct them."""
    if not cursor:
        bring_up_to_date(site.engine.ledger, response)
    after = key_in(cursor, _KEY) if cursor else ""
    with reading(site, response) as ledger:
        ids = entities.ids_after(ledger, after, limit + 1) if name is None else entities.ids_named(ledger, mend(name))
        found = sorted(entities.entities(ledger, ids), key=lambda entity: entity.id)
    items, more = cut([(entity.id, entity) for entity in found if entity.id > after][: limit + 1], limit)
    return EntityPage(items=items, next=more)


@router.get("/entities/{id}", responses=refusals({404: "No entity has this id."}), response_description="The entity.")
def get_entity(_: Reader, id: str, site: ThisSite, response: Response) -> Entity:
    """`GET /v1/positions` takes its id as `subject`, and gives what is claimed of it."""
    with reading(site, response) as ledger:
        for entity in entities.entities(ledger, [id]):
            return entity
    raise no_such("entity", id)
