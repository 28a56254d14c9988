"""The tables that Microsoft's GraphRAG writes, from version 0.1 on."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from orchestrator.read.graphs.edges import Chunk, Edge, Node, claims_of
from orchestrator.read.places import NO_SHEET, Place, Row

Record = Mapping[str, Any]

# Before version 2, each file's name had this in front.
OLD_PREFIX = "create_final_"
COLUMNS = {
    "relationships": ("id", "source", "target", "description", "text_unit_ids"),
    "entities": ("id", "title", "name"),
    "text_units": ("id", "human_readable_id", "text", "document_id", "document_ids"),
    "documents": ("id", "title"),
}


def graphrag_rows(tables: Mapping[str, Sequence[Record]], label: str, warn: Callable[[str], None]) -> Iterator[Row]:
    """Only `relationships` has to be among the tables. Raises ValueError."""
    relationships = tables["relationships"]
    if relationships and (absent := [name for name in ("source", "target") if name not in relationships[0]]):
        raise ValueError(f"has no column {absent[0]}, so it is no table of GraphRAG's relationships")
    titles = {document.get("id"): document.get("title") for document in tables.get("documents", ())}
    chunks = {unit.get("id"): _chunk(unit, titles) for unit in tables.get("text_units", ())}
    nodes = {node.name: node for node in map(_node, tables.get("entities", ()))}
    cited = {key for row in relationships for key in _texts(row.get("text_unit_ids"))}
    if chunks and (missing := cited - chunks.keys()):
        warn(f"{label}: {len(missing):,} of the text units that it cites are not in the folder, such as {min(missing)}")

    def edge(row: Record) -> Edge:
        source, target = (str(row[end] or "") for end in ("source", "target"))
        return Edge(
            nodes.get(source) or Node(source, source),
            nodes.get(target) or Node(target, target),
            description=" ".join(_texts(row.get("description"))) or None,
            id=None if row.get("id") is None else str(row["id"]),
            chunks=[chunks[key] for key in _texts(row.get("text_unit_ids")) if key in chunks],
            agent="GraphRAG",
        )

    claims = claims_of(list(map(edge, relationships)))
    return (Row(Place(label, number, NO_SHEET), claim) for number, claim in enumerate(claims, 1))


def _node(entity: Record) -> Node:
    """Before version 1, its title was its `name`. Its type varies too freely to tell two things apart."""
    title = str(entity.get("title") or entity.get("name") or "")
    return Node(str(entity.get("id", title)), title)


def _chunk(unit: Record, titles: Mapping[Any, Any]) -> Chunk:
    """Before version 3, a text unit had a list of documents."""
    document = next(iter(_texts(unit.get("document_id") or unit.get("document_ids"))), None)
    number = unit.get("human_readable_id", unit.get("id"))
    return Chunk(titles.get(document) or document, unit.get("text"), f"text unit {number}")


def _texts(cell: object) -> list[str]:
    return [str(item) for item in (cell if isinstance(cell, list) else [cell]) if item not in (None, "")]
