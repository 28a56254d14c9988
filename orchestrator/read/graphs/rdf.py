"""RDF in Turtle, N-Triples and their forms with named graphs."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import PurePath
from typing import Any
from urllib.parse import unquote

from orchestrator.errors import needs_extra
from orchestrator.read.graphs.edges import Chunk, Edge, Node, claims_of
from orchestrator.read.limits import MAX_ROWS, require_within
from orchestrator.read.places import NO_SHEET, Place, Row
from orchestrator.schema.patch import LITERAL
from orchestrator.text import clip, digest

_SUFFIXES = (".ttl", ".turtle", ".nt", ".ntriples", ".nq", ".trig", ".n3")
_OPENING = re.compile(
    r"(?:\s*+#.*+)*+\s*+(?:@prefix\s|@base\s|(?i:prefix \w*+:|base) *<|(?:<\w+:[^\s>]*>|_:\S++)\s++<\w+:[^\s>]*>\s)"
)
_LABELS = ("http://www.w3.org/2004/02/skos/core#prefLabel", "http://www.w3.org/2000/01/rdf-schema#label")
_NAMES = ("http://schema.org/name", "https://schema.org/name", "http://xmlns.com/foaf/0.1/name")
_DATE_TIME = "http://www.w3.org/2001/XMLSchema#dateTime"


def is_rdf(text: str, label: str) -> bool:
    return PurePath(label).suffix.lower() in _SUFFIXES or bool(_OPENING.match(text))


def rdf_rows(text: str, label: str) -> Iterator[Row]:
    """A row is a triple. A label names its node and is no claim. Raises ValueError."""
    quads, file = _parse(text, label), PurePath(label).name
    terms = _Terms(quads, text)
    numbers = [number for number, quad in enumerate(quads, 1) if quad.predicate.value not in _LABELS]

    def edge(quad: Any) -> Edge:
        subject, predicate, value = map(terms.node, (quad.subject, quad.predicate, quad.object))
        document = terms.node(quad.graph_name).id if hasattr(quad.graph_name, "value") else file
        return Edge(subject, value, predicate.name, key=predicate.id, chunks=[Chunk(document)])

    claims = claims_of([edge(quads[number - 1]) for number in numbers])
    return (Row(Place(label, number, NO_SHEET), claim) for number, claim in zip(numbers, claims, strict=True))


def _parse(text: str, label: str) -> list[Any]:
    try:
        from pyoxigraph import RdfFormat, parse
    except ImportError:
        raise ValueError(f"reading RDF {needs_extra('rdf')}") from None
    # TriG takes in Turtle, which takes in N-Triples.
    syntax = RdfFormat.N_QUADS if label.lower().endswith(".nq") else RdfFormat.TRIG
    quads: dict[Any, None] = {}
    try:
        for quad in parse(text, syntax, base_iri="file:///"):
            quads[quad] = None
            require_within(len(quads), MAX_ROWS, "triples")
    except SyntaxError as error:
        raise ValueError(f"not valid RDF: {clip(error.msg, 200)}") from None
    return list(quads)


class _Terms:
    def __init__(self, quads: list[Any], text: str) -> None:
        self._file = digest(text)[:12]
        self._blank: dict[str, int] = {}
        self._names = defaultdict(list)
        for quad in quads:
            if quad.predicate.value in (*_LABELS, *_NAMES) and hasattr(quad.object, "language"):
                is_foreign = (quad.object.language or "en").partition("-")[0] != "en"
                rank = (*_LABELS, *_NAMES).index(quad.predicate.value)
                self._names[quad.subject].append((is_foreign, rank, quad.object.value))

    def node(self, term: Any) -> Node:
        from pyoxigraph import BlankNode, Literal, NamedNode

        name = min(self._names[term])[2] if term in self._names else None
        match term:
            case NamedNode(iri):
                last = unquote(re.split("[/#]", iri.rstrip("/#"))[-1]).replace("_", " ")
                return Node(iri, name or last, identifier=iri)
            case BlankNode(key):  # the parser makes up new ids each time, and they mean nothing outside the file
                number = self._blank.setdefault(key, len(self._blank) + 1)
                return Node(f"_:b{number}", name or f"unnamed node {number}", identifier=f"_:{self._file}-{number}")
            case Literal() if term.datatype.value == _DATE_TIME:  # as which Wikidata gives every date
                return Node(str(term), re.sub(r"T00:00:00Z?$", "", term.value), LITERAL)
            case Literal():
                return Node(str(term), term.value, LITERAL)
        return Node(str(term), str(term))  # a triple that is spoken of
