"""The entities, and the page of each."""

from collections import defaultdict
from collections.abc import Sequence
from math import ceil
from typing import NamedTuple

from fastapi import APIRouter, Request, Response

from orchestrator.ledger import entities, queries
from orchestrator.ledger.kept_settings import ledger_matcher
from orchestrator.ledger.ledger import Ledger
from orchestrator.ledger.versions import version
from orchestrator.schema.identity import NamePair
from orchestrator.schema.outcome import PositionRecord
from orchestrator.text import bare, fold
from orchestrator.web.access.roles import Reader
from orchestrator.web.html.addresses import entity_url
from orchestrator.web.pages.rendering import PageNumber, missing, page, redirect
from orchestrator.web.site import ThisSite
from orchestrator.web.viewing.entities import surroundings

router = APIRouter()

_PER_PAGE = 50
_TOPICS_SHOWN, _PAIRS_SHOWN, _ROWS_COMPARED = 200, 8, 12


class Compared(NamedTuple):
    """Two names, with what is claimed under each: a row for each predicate."""

    pair: NamePair
    is_joined: bool
    rows: list[tuple[str, tuple[list[PositionRecord], list[PositionRecord]]]]


@router.get("/entities")
def directory(request: Request, site: ThisSite, _: Reader, find: str = "", number: PageNumber = 1) -> Response:
    with site.engine.reading() as ledger:
        found = [e for e in entities.entities(ledger) if any(bare(find) in bare(name) for name in e.names)]
    found.sort(key=lambda entity: not (entity.guesses or entity.suggestions or entity.namesakes))
    pages = max(1, ceil(len(found) / _PER_PAGE))
    number = max(1, min(number, pages))
    listed = found[(number - 1) * _PER_PAGE :][:_PER_PAGE]
    return page(request, "entities.html", listed=listed, total=len(found), find=find, number=number, pages=pages)


@router.get("/entities/named")
def named(request: Request, site: ThisSite, _: Reader, name: str) -> Response:
    """A name outlasts the joining of its entity to another, and an id may not."""
    with site.engine.reading() as ledger:
        found = entities.entities(ledger, entities.ids_named(ledger, name))
    return redirect(entity_url(found[0].id)) if found else missing(request, "entity", name)


@router.get("/entities/{key}")
def entity(key: str, request: Request, site: ThisSite, _: Reader) -> Response:
    with site.engine.reading() as ledger:
        if not (found := entities.entities(ledger, [key])):
            return missing(request, "entity", key)
        topics = entities.topics_about(ledger, [key])
        pairs = (*found[0].guesses, *found[0].suggestions)[:_PAIRS_SHOWN]
        positions = queries.positions_by_topic(ledger, topics[:_TOPICS_SHOWN])
        context = {
            "topics": list(queries.topic_records(ledger, topics[:_TOPICS_SHOWN]).values()),
            "positions": positions,
            "around": surroundings(ledger, found[0], positions),
            "compared": [Compared(pair, pair in found[0].guesses, _side_by_side(ledger, pair)) for pair in pairs],
            "seen": version(ledger),
        }
    return page(request, "entity.html", 200, entity=found[0], topic_count=len(topics), **context)


def _side_by_side(
    ledger: Ledger, pair: NamePair
) -> list[tuple[str, tuple[list[PositionRecord], list[PositionRecord]]]]:
    """The predicates that both have come first."""
    matcher = ledger_matcher(ledger)
    rows: dict[str, tuple[list[PositionRecord], list[PositionRecord]]] = defaultdict(lambda: ([], []))
    for positions in queries.positions_by_topic(
        ledger, entities.topics_about(ledger, pair.entities)[:_TOPICS_SHOWN]
    ).values():
        for position in positions:
            predicate = matcher.vocabulary.meaning(position.predicate or "", position.object).key or "sentences"
            for side in _sides(ledger, position, pair):
                rows[predicate][side].append(position)
    return sorted(rows.items(), key=lambda row: (not all(row[1]), row[0]))[:_ROWS_COMPARED]


def _sides(ledger: Ledger, position: PositionRecord, pair: NamePair) -> Sequence[int]:
    """Under a guess, one position may hold claims of both names."""
    if pair.entities[0] != pair.entities[1]:
        return [side for side, key in enumerate(pair.entities) if key == position.entity]
    spelled = {fold(claim.subject or "") for claim in ledger.claims(position.claims[:_TOPICS_SHOWN]).values()}
    return [side for side, name in enumerate(pair.names) if fold(name) in spelled]
