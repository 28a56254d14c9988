"""GraphML, as NetworkX, Neo4j, Gephi, yEd and this package write it."""

import json
import re
from collections.abc import Iterator
from typing import NamedTuple
from xml.parsers import expat

from orchestrator.errors import ClaimError
from orchestrator.read.graphs.edges import Edge, Node, claims_of
from orchestrator.read.limits import MAX_ROWS, require_within
from orchestrator.read.places import Fields, Place, Row
from orchestrator.text import clip

_DRAWN_LABELS = ("NodeLabel", "EdgeLabel")  # yEd's
_XML = re.compile(r"\s*<(\?xml|!--|!DOCTYPE|(\w+:)?graphml)")


class Link(NamedTuple):
    """An `edge` element."""

    line: int
    source: str
    target: str
    id: str | None
    attributes: dict[str, str]


def is_xml(text: str) -> bool:
    return bool(_XML.match(text))


class GraphML:
    """Nested graphs are read as one. Raises ValueError."""

    def __init__(self, text: str) -> None:
        self.nodes: dict[str, dict[str, str]] = {}
        self.links: list[Link] = []
        self._names: dict[str, str] = {}  # of attributes, by their keys
        self._defaults: dict[str, dict[str, str]] = {"node": {}, "edge": {}, "all": {}}
        self._owners: list[dict[str, str]] = [{}]  # the attributes of the graph, and of what is open in it
        self._open: list[tuple[str, dict[str, str], list[str]]] = []  # each element with its attributes and its text
        self._parser = parser = expat.ParserCreate()
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler = lambda text: self._open[-1][2].append(text)
        parser.EntityDeclHandler = lambda *_: self._refuse("it declares XML entities, which GraphML has no use for")
        try:
            parser.Parse(text.lstrip(" \t"), True)
        except expat.ExpatError as error:
            cut = "; it may have been cut short" * (bool(self._open) and "</graphml>" not in text[-200:])
            raise ValueError(f"line {error.lineno}: not valid XML: {expat.ErrorString(error.code)}{cut}") from None

    def node(self, key: str) -> Node:
        return Node.described(key, self.nodes.get(key, {}))

    def _start(self, tag: str, given: dict[str, str]) -> None:
        tag = tag.rpartition(":")[2]
        if not self._open and tag != "graphml":
            self._refuse(f"is XML but not GraphML: it starts with <{clip(tag, 40)}>")
        self._open.append((tag, given, []))
        if tag == "hyperedge":
            self._refuse("it has a hyperedge, and a claim has only two ends")
        if tag == "key":
            self._names[given.get("id", "")] = given.get("attr.name") or given.get("id", "")
        if tag not in ("node", "edge"):
            return
        if missing := [name for name in (("id",) if tag == "node" else ("source", "target")) if name not in given]:
            self._refuse(f"this {tag} has no {missing[0]}")
        own = self._defaults["all"] | self._defaults[tag] | {k: given[k] for k in ("label", "labels") if k in given}
        self._owners.append(own)
        if tag == "node":
            self.nodes[given["id"]] = own
        else:
            line = self._parser.CurrentLineNumber
            self.links.append(Link(line, given["source"], given["target"], given.get("id"), own))
            require_within(len(self.links), MAX_ROWS, "edges")

    def _end(self, _: str) -> None:
        tag, given, pieces = self._open.pop()
        text = "".join(pieces).strip()
        if tag in ("node", "edge"):
            self._owners.pop()
        elif tag == "data" and text:
            self._owners[-1][self._names.get(key := given.get("key", ""), key)] = text
        elif tag in _DRAWN_LABELS and text:
            self._owners[-1].setdefault("label", text)
        elif tag == "default" and self._open[-1][0] == "key":
            key_of = self._open[-1][1]
            self._defaults.get(key_of.get("for", "all"), {})[self._names[key_of.get("id", "")]] = text

    def _refuse(self, cause: str) -> None:
        raise ValueError(f"line {self._parser.CurrentLineNumber}: {cause}")


def graphml_rows(graph: GraphML, label: str) -> Iterator[Row]:
    """It goes by each edge, since another program may have added to our export or dropped the graph's attributes."""
    claims = claims_of([_edge(graph, link) for link in graph.links if not _is_ours(link)])
    for link in graph.links:
        yield from (
            Row(Place(label, link.line), claim) for claim in (_submitted(link) if _is_ours(link) else [next(claims)])
        )


def _is_ours(link: Link) -> bool:
    return "submitted" in link.attributes and "position" in link.attributes


def _edge(graph: GraphML, link: Link) -> Edge:
    edge = Edge.described(graph.node(link.source), graph.node(link.target), link.attributes)
    return edge._replace(id=edge.id or link.id)


def _submitted(link: Link) -> list[Fields | ClaimError]:
    """An edge of our own export holds its claims as they were handed in."""
    try:
        return [Fields(claim) for claim in json.loads(link.attributes["submitted"])]
    except (ValueError, TypeError, RecursionError):
        return [ClaimError('its attribute "submitted" is not a list of claims in JSON')]
