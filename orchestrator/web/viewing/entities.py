"""What stands round an entity: the edges that leave it or reach it, and when each held."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from orchestrator.deciding.recall import recall_topics
from orchestrator.ledger import queries
from orchestrator.ledger.kept_settings import ledger_matcher
from orchestrator.ledger.ledger import Ledger
from orchestrator.match.holding import held_between
from orchestrator.schema.identity import Entity
from orchestrator.schema.outcome import STANDING, PositionRecord
from orchestrator.web.html.pictures.chronology import Chronology, Dated, chronology
from orchestrator.web.html.pictures.neighbourhood import Drawing, Link, fan, ladder

_EDGES_EACH_WAY = 16
_EDGES_OF_A_TOPIC = 4
_MOST_BARS = 60
_MOST_INCOMING = 200


class Surroundings(NamedTuple):
    incoming: list[Link]
    has_more_incoming: bool
    drawings: dict[str, Drawing]  # by the screen that each is for; none if there is no edge
    undrawn: int
    timeline: Chronology | None
    untimed: int  # of those that have a date


def surroundings(ledger: Ledger, entity: Entity, positions: Mapping[str, Sequence[PositionRecord]]) -> Surroundings:
    """`positions` are those of the topics about it."""
    standing = (p for own in positions.values() for p in own if p.status in STANDING)
    outgoing = [Link(p, p.label, p.object_entity) for p in standing]
    naming = queries.positions_naming(ledger, entity, _MOST_INCOMING + 1)
    incoming = [Link(p, p.subject or p.text, p.entity) for p in naming[:_MOST_INCOMING]]
    triples = [link for link in outgoing if link.position.predicate]
    drawn = _worth_drawing(incoming), _worth_drawing(triples)
    name = entity.names[0]
    dated = sorted(_dated(ledger, incoming, outgoing), key=lambda each: not each.link.position.leading)
    return Surroundings(
        incoming=incoming,
        has_more_incoming=len(naming) > _MOST_INCOMING,
        drawings={"wide": fan(name, *drawn), "narrow": ladder(name, *drawn)} if any(drawn) else {},
        undrawn=len(incoming) + len(triples) - sum(map(len, drawn)),
        timeline=chronology(dated[:_MOST_BARS]),
        untimed=len(dated[_MOST_BARS:]),
    )


def _worth_drawing(links: Sequence[Link]) -> list[Link]:
    """Disputes first, and a few answers of every topic before the rest of any. Each topic's edges stay together."""
    by_topic: dict[str, list[Link]] = {}
    for link in links:
        by_topic.setdefault(link.position.topic, []).append(link)
    ranked = sorted(
        ((place, link) for own in by_topic.values() for place, link in enumerate(own)),
        key=lambda entry: (entry[0] >= _EDGES_OF_A_TOPIC, entry[1].position.status != "contested"),
    )[:_EDGES_EACH_WAY]
    ranked.sort(key=lambda entry: (entry[1].position.predicate or "", entry[1].position.topic, entry[0]))
    return [link for _, link in ranked]


def _dated(ledger: Ledger, incoming: Sequence[Link], outgoing: Sequence[Link]) -> Iterator[Dated]:
    """By its period, or else by the date that it gives."""
    style = ledger_matcher(ledger).style
    timeless = {link.position.topic for link in outgoing if not (link.position.valid_from or link.position.valid_to)}
    readings = {p.id: p.reading for _, topic in recall_topics(ledger, sorted(timeless)) for p in topic.positions}
    for link in (*incoming, *outgoing):
        reading = readings.get(link.position.id)
        if bounds := held_between(link.position, style):
            yield Dated(link, *bounds)
        elif reading and reading.kind == "date" and reading.span:
            yield Dated(link, *reading.span)
