"""The graph round one entity, with an edge for each position: as a fan on a wide screen, and a ladder on a phone."""

from collections.abc import Sequence
from typing import NamedTuple

from orchestrator.schema.outcome import PositionRecord
from orchestrator.text import clip

_LETTER = 7.6  # on average, in a wide typeface
_WIDE, _NARROW = 860, 296
_FAN_ROW, _LADDER_ROW = 38, 52
_HUB = 160


class Link(NamedTuple):
    """A position, seen from the entity at one of its ends."""

    position: PositionRecord
    name: str  # of the other end
    entity: str | None  # the other end, if that is one


class Box(NamedTuple):
    """From its left edge, and the middle of its height."""

    x: float
    y: float
    width: float
    text: str


class Edge(NamedTuple):
    link: Link
    path: str
    tip: tuple[float, float]  # of the arrow, which points right
    predicate: Box
    end: Box


class Drawing(NamedTuple):
    width: int
    height: int
    hub: Box
    edges: list[Edge]


def fan(name: str, incoming: Sequence[Link], outgoing: Sequence[Link]) -> Drawing:
    """Those that name the entity are on its left, and what is said of it is on its right."""
    height = _FAN_ROW * max(len(incoming), len(outgoing)) + 20
    left = (_WIDE - _HUB) / 2 if incoming and outgoing else _WIDE - _HUB - 1 if incoming else 1
    hub = _box(left, height / 2, _HUB, name)
    side = (_WIDE - _HUB) / (2 if incoming and outgoing else 1) - 2
    bend, word, node = side * 0.14, side * 0.36, side * 0.5

    def row(place: int, links: Sequence[Link]) -> float:
        return hub.y + _FAN_ROW * (place - (len(links) - 1) / 2)

    edges = []
    for place, link in enumerate(incoming):
        y, turn = row(place, incoming), left - 8 - bend
        path = f"M{1 + node:g} {y:g}H{turn:g}{_curve(turn, y, left - 8, hub.y)}h8"
        words = _predicate(link, node + 7, y - 7, word - 16)
        edges.append(Edge(link, path, (left, hub.y), words, _box(1, y, node, link.name)))
    for place, link in enumerate(outgoing):
        y, start = row(place, outgoing), left + _HUB
        end = start + bend + word
        path = f"M{start:g} {hub.y:g}{_curve(start, hub.y, start + bend, y)}H{end:g}"
        words = _predicate(link, start + bend + 2, y - 7, word - 8)
        edges.append(Edge(link, path, (end, y), words, _box(end, y, node, link.name)))
    return Drawing(_WIDE, height, hub, edges)


def ladder(name: str, incoming: Sequence[Link], outgoing: Sequence[Link]) -> Drawing:
    """Those that name the entity are above it, and what is said of it is below."""
    hub = _box(24, 16 + _LADDER_ROW * len(incoming), _NARROW - 25, name)
    room, edges = _NARROW - 61, []
    for place, link in enumerate(incoming):
        y = 16 + _LADDER_ROW * place
        path = f"M60 {y}H4V{hub.y:g}H24"
        edges.append(Edge(link, path, (24, hub.y), _predicate(link, 62, y + 26, room), _box(60, y, room, link.name)))
    for place, link in enumerate(outgoing, 1):
        down = hub.y + _LADDER_ROW * place
        path = f"M36 {hub.y + 13:g}V{down:g}H60"
        words = _predicate(link, 62, down - 17, room)
        edges.append(Edge(link, path, (60, down), words, _box(60, down, room, link.name)))
    return Drawing(_NARROW, 32 + _LADDER_ROW * len(edges), hub, edges)


def _curve(x: float, y: float, to_x: float, to_y: float) -> str:
    middle = (x + to_x) / 2
    return f"C{middle:g} {y:g} {middle:g} {to_y:g} {to_x:g} {to_y:g}"


def _box(x: float, y: float, width: float, text: str) -> Box:
    return Box(round(x, 1), y, round(width, 1), _fitted(text, width - 16))


def _predicate(link: Link, x: float, y: float, width: float) -> Box:
    """A sign marks a contested edge, for those who cannot see its colour."""
    position = link.position
    sign = ("★ " if position.leading else "⇄ ") * (position.status == "contested")
    return Box(round(x, 1), y, width, _fitted(sign + (position.predicate or ""), width * 1.1))


def _fitted(text: str, width: float) -> str:
    letters = int(width / _LETTER)
    wide = sum(0.3 if letter.isupper() else 0.8 if letter >= "\u2e80" else 0 for letter in text[:letters])
    return clip(text, int(letters / (1 + wide / max(1, len(text[:letters])))))
