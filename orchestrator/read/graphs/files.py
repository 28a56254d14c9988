"""Tells whether a single file holds a graph, by what is in it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from orchestrator.read.graphs.edges import Edge, Node, claims_of
from orchestrator.read.graphs.graphml import GraphML, graphml_rows, is_xml
from orchestrator.read.graphs.graphrag import graphrag_rows
from orchestrator.read.graphs.hipporag import hipporag_rows, openie_passages
from orchestrator.read.graphs.lightrag import is_lightrag, lightrag_rows
from orchestrator.read.graphs.rdf import is_rdf, rdf_rows
from orchestrator.read.places import NO_SHEET, Place, Row

_ENDS = ("source", "target")
_NAME_THE_FOLDER = "is one file of {}'s; name its folder instead, to have each edge checked against its passage"


def rows_of_text(text: str, label: str, warn: Callable[[str], None]) -> Iterator[Row] | None:
    """None if it is no graph. Raises ValueError."""
    if is_xml(text) or label.lower().endswith(".graphml"):
        graph = GraphML(text)
        if not is_lightrag(graph):
            return graphml_rows(graph, label)
        warn(f"{label}: {_NAME_THE_FOLDER.format('LightRAG')}")
        return lightrag_rows(graph, {}, label, warn)
    if is_rdf(text, label):
        return rdf_rows(text, label)
    passages = openie_passages(text)
    return None if passages is None else hipporag_rows(passages, label)


def rows_of_table(
    records: Sequence[Mapping[str, Any]], label: str, warn: Callable[[str], None]
) -> Iterator[Row] | None:
    """None unless it is a list of edges."""
    if not records or not all(end in records[0] for end in _ENDS) or "subject" in records[0]:
        return None
    if "text_unit_ids" in records[0]:
        warn(f"{label}: {_NAME_THE_FOLDER.format('GraphRAG')}")
        return graphrag_rows({"relationships": records}, label, warn)
    claims = claims_of(list(map(_edge, records)))
    return (Row(Place(label, number, NO_SHEET), claim) for number, claim in enumerate(claims, 1))


def _edge(record: Mapping[str, Any]) -> Edge:
    source, target = ("" if record[end] is None else str(record[end]) for end in _ENDS)
    attributes = {name: value for name, value in record.items() if name not in _ENDS}
    return Edge.described(Node(source, source), Node(target, target), attributes)
