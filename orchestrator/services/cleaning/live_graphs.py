"""Graphs that a Python program holds: NetworkX's and LangChain's. None is ever changed."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, Protocol

from orchestrator.errors import InputError
from orchestrator.read.graphs.edges import Chunk, Edge, Node
from orchestrator.schema.patch import EdgeChange, Patch
from orchestrator.text import content_id

Changes = Sequence[EdgeChange]  # one for each edge, in order
Merged = Mapping[str, str]  # for the id of each node that goes, that of the one that stays


class Cleaned(NamedTuple):
    """A copy of a graph with the patch applied, and that patch."""

    graph: Any
    patch: Patch


class LiveGraph(Protocol):
    def edges(self) -> Iterator[Edge]: ...

    def patched(self, changes: Changes, merged: Merged) -> Any: ...


def live_graph(graph: Any) -> LiveGraph:
    if hasattr(graph, "is_multigraph"):
        return _NetworkX(graph)
    documents = list(graph) if isinstance(graph, Iterable) and not isinstance(graph, str) else [graph]
    if all(hasattr(document, "relationships") for document in documents):
        return _GraphDocuments(documents)
    raise InputError(
        f"a graph is one of NetworkX's, or a list of LangChain's GraphDocuments; not {type(graph).__name__}"
    )


class _NetworkX:
    def __init__(self, graph: Any) -> None:
        self._graph = graph
        self._nodes = {str(node): node for node in graph}
        if len(self._nodes) < len(graph):
            raise InputError("two nodes of the graph have ids that read alike, as 1 and '1' do")
        self._edges = (
            list(graph.edges(keys=True, data=True))
            if graph.is_multigraph()
            else [(source, target, None, data) for source, target, data in graph.edges(data=True)]
        )

    def edges(self) -> Iterator[Edge]:
        for *ends, key, data in self._edges:
            source, target = (Node.described(end, self._graph.nodes[end]) for end in ends)
            yield Edge.described(source, target, data)._replace(key=None if key is None else str(key))

    def patched(self, changes: Changes, merged: Merged) -> Any:
        """Always a multigraph, since a merge can leave two edges between one pair of nodes."""
        from networkx import MultiDiGraph, MultiGraph  # whoever has such a graph has the library

        graph: Any = MultiDiGraph() if self._graph.is_directed() else MultiGraph()
        graph.graph.update(self._graph.graph)
        graph.add_nodes_from((node, data) for node, data in self._graph.nodes(data=True) if str(node) not in merged)
        for gone, into in merged.items():
            stays = graph.nodes[self._nodes[into]]
            stays.update(self._graph.nodes[self._nodes[gone]] | stays)
        for (*ends, key, data), change in zip(self._edges, changes, strict=True):
            if change.action != "drop":
                source, target = (self._nodes[merged.get(str(end), str(end))] for end in ends)
                key = graph.add_edge(source, target, None if graph.has_edge(source, target, key) else key)
                graph.edges[source, target, key].update(data | _verdict(change))
        return graph


class _GraphDocuments:
    def __init__(self, documents: Sequence[Any]) -> None:
        self._documents = documents

    def edges(self) -> Iterator[Edge]:
        for document in self._documents:
            chunks = [_chunk(document.source)] if document.source else []
            for link in document.relationships:
                attributes = {**link.properties, "predicate": link.type}
                edge = Edge.described(_node(link.source), _node(link.target), attributes)
                yield edge._replace(chunks=chunks or edge.chunks)

    def patched(self, changes: Changes, merged: Merged) -> Any:
        ends = (end for d in self._documents for link in d.relationships for end in (link.source, link.target))
        # A relationship's own copy of a node has no properties, so the document's goes before it.
        nodes = {str(node.id): node for node in (*ends, *(node for d in self._documents for node in d.nodes))}
        verdicts = iter(changes)

        def staying(node: Any) -> Any:
            if str(node.id) not in merged:
                return node
            into = nodes[merged[str(node.id)]]
            return into.model_copy(update={"properties": node.properties | into.properties})

        def kept(links: Iterable[Any]) -> Iterator[Any]:
            for link, change in zip(links, verdicts, strict=False):
                if change.action != "drop":
                    ends = {"source": staying(link.source), "target": staying(link.target)}
                    yield link.model_copy(update={**ends, "properties": link.properties | _verdict(change)})

        return [
            document.model_copy(
                update={
                    "nodes": _distinct(map(staying, document.nodes)),
                    "relationships": list(kept(document.relationships)),
                }
            )
            for document in self._documents
        ]


def _distinct(nodes: Iterable[Any]) -> list[Any]:
    found: dict[object, Any] = {}
    for node in nodes:
        first = found.get((node.id, node.type), node)
        found[node.id, node.type] = first.model_copy(update={"properties": node.properties | first.properties})
    return list(found.values())


def _node(node: Any) -> Node:
    """`Node` is the type of one that was given none."""
    named = Node.described(node.id, {"name": node.properties.get("name")})
    return named._replace(type=None if node.type == "Node" else node.type)


def _chunk(document: Any) -> Chunk:
    """LangChain's loaders put the file or the address under `source`."""
    known = document.metadata
    name = known.get("source") or known.get("title") or document.id or content_id("text", document.page_content)
    return Chunk(str(name), document.page_content, f"page {known['page']}" if "page" in known else None)


def _verdict(change: EdgeChange) -> dict[str, object]:
    """Flat, and with no null, so that GraphML and Neo4j can store it."""
    fields = change.model_dump(include={"action", "reason", "status", "score", "claim"}, exclude_none=True)
    return {f"debate_{name}": value for name, value in fields.items()}
