"""An edge of any graph, and the claim that is made of it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from orchestrator.errors import ClaimError
from orchestrator.read.familiar import column_key
from orchestrator.read.places import Fields
from orchestrator.schema.patch import EDGE, EdgeIds
from orchestrator.values.blanks import is_no_value_of

_UNLABELLED = "linked to"
_MOST_PASSAGES = 20  # the edge between two hubs may come from thousands of chunks
# The names that graphs give to an attribute, the likeliest first.
_NODE_NAME = ("name", "title", "label", "entityname", "entityid", "id")
_NODE_TYPE = ("entitytype", "type", "labels")
_PREDICATE = ("predicate", "relation", "relationship", "relationtype", "relationshiptype", "label", "type")
_DESCRIPTION = ("description", "text", "fact", "sentence")
_DOCUMENT = ("document", "source", "filepath")
_AS_IN_A_CLAIM = ("tier", "modifiers", "confidence", "valid_from", "valid_to", "exclusive", "facet")


class Node(NamedTuple):
    id: str
    name: str
    type: str | None = None
    identifier: str | None = None  # one that holds outside its graph too

    @classmethod
    def described(cls, key: object, attributes: Mapping[Any, Any]) -> "Node":
        known = _by_key(attributes)
        return cls(str(key), _first(known, _NODE_NAME) or str(key), _first(known, _NODE_TYPE))


class Chunk(NamedTuple):
    """A piece of a document, from which an edge was extracted."""

    document: str | None
    text: str | None = None
    locator: str | None = None


class Edge(NamedTuple):
    source: Node
    target: Node
    predicate: str | None = None
    description: str | None = None
    id: str | None = None
    key: str | None = None
    chunks: Sequence[Chunk] = ()
    agent: str | None = None
    fields: Mapping[str, object] = {}  # further ones of its claim

    @classmethod
    def described(cls, source: Node, target: Node, attributes: Mapping[Any, Any]) -> "Edge":
        """From attributes under the names that are usual for them."""
        known = _by_key(attributes)
        chunk = Chunk(_first(known, _DOCUMENT), _first(known, ("passage",)))
        return cls(
            source,
            target,
            _first(known, _PREDICATE),
            _first(known, _DESCRIPTION),
            _first(known, ("id",)),
            chunks=[chunk] * any(chunk),
            agent=_first(known, ("agent", "extractor")),
            fields={name: value for name in _AS_IN_A_CLAIM if (value := known.get(column_key(name))) is not None},
        )


def claims_of(edges: Sequence[Edge]) -> Iterator[Fields | ClaimError]:
    """One for each. An id that several edges share is only a key, as are the numbers that NetworkX writes."""
    bearers, repeats = Counter(edge.id for edge in edges), Counter[tuple[str, str]]()
    are_keys = len(bearers) < len(edges) and all(key and key.isdecimal() for key in bearers)
    for edge in edges:
        if edge.id is None or bearers[edge.id] > 1 or are_keys:
            ends = edge.source.id, edge.target.id
            key = edge.key or edge.id or (str(repeats[ends]) if repeats[ends] else None)
            repeats[ends] += 1
            edge = edge._replace(id=None, key=key)
        if edge.source.name.strip() and edge.target.name.strip():
            yield _claim(edge)
        else:
            yield ClaimError("an edge needs a node with a name at each end")


def _claim(edge: Edge) -> Fields:
    source, target, text = edge.source, edge.target, edge.description
    predicate = edge.predicate or (None if text else _UNLABELLED)
    if not text and is_no_value_of(predicate or "", None, target.name):  # it would be skipped, and so be in no patch
        text = f"{source.name}, {predicate}: {target.name}"
    ids = EdgeIds(
        id=edge.id, source=source.id, target=target.id, key=edge.key, source_type=source.type, target_type=target.type
    )
    return Fields(
        edge.fields,
        id=edge.id,
        agent=edge.agent,
        subject=source.name,
        subject_id=source.identifier,
        predicate=predicate,
        object=target.name,
        object_id=target.identifier,
        text=text,
        sources=_sources(edge.chunks),
        meta={EDGE: ids.model_dump(exclude_none=True)},
    )


def _sources(chunks: Iterable[Chunk]) -> list[dict[str, str | None]]:
    distinct = list(dict.fromkeys(chunks))
    quoted = distinct[:_MOST_PASSAGES]
    named = dict.fromkeys(Chunk(chunk.document) for chunk in distinct[_MOST_PASSAGES:] if chunk.document)
    return [{"name": chunk.document, "locator": chunk.locator, "passage": chunk.text} for chunk in (*quoted, *named)]


def _by_key(attributes: Mapping[Any, Any]) -> dict[str, Any]:
    """Less the empty ones, which pandas gives as NaN."""
    filled = ((name, value) for name, value in attributes.items() if not isinstance(value, float) or value == value)
    return {column_key(str(name)): value for name, value in filled}


def _first(attributes: Mapping[str, Any], names: Iterable[str]) -> str | None:
    values = (attributes.get(name) for name in names)
    return next(filter(None, (str(value).strip() for value in values if isinstance(value, str | int))), None)
