"""The working folder of LightRAG, or of nano-graphrag, whose layout it shares."""

import json
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from orchestrator.read.graphs.edges import Chunk, Edge, Node, claims_of
from orchestrator.read.graphs.graphml import GraphML, Link
from orchestrator.read.places import Place, Row

GRAPH = "graph_chunk_entity_relation.graphml"
CHUNKS = "kv_store_text_chunks.json"
_SEPARATOR = "<SEP>"
_NO_PATH = "unknown_source"


def is_lightrag(graph: GraphML) -> bool:
    return any(link.attributes.get("source_id", "").startswith("chunk-") for link in graph.links)


def read_chunks(text: str) -> dict[str, Chunk]:
    """Raises ValueError."""
    try:
        store = json.loads(text)
    except json.JSONDecodeError as error:
        raise ValueError(f"line {error.lineno}, column {error.colno}: not valid JSON: {error.msg}") from None
    except RecursionError:
        store = None
    if not isinstance(store, dict) or not all(isinstance(c, dict) and "content" in c for c in store.values()):
        raise ValueError('should hold an object of chunks, each with its "content"')
    return {key: _chunk(key, chunk) for key, chunk in store.items()}


def lightrag_rows(
    graph: GraphML, chunks: Mapping[str, Chunk], label: str, warn: Callable[[str], None]
) -> Iterator[Row]:
    cited = {key for link in graph.links for key in _parts(link.attributes.get("source_id"))}
    if chunks and (missing := cited - chunks.keys()):
        warn(f"{label}: {len(missing):,} of the chunks that its edges cite are not in {CHUNKS}, such as {min(missing)}")
    claims = claims_of([_edge(link, chunks) for link in graph.links])
    return (Row(Place(label, link.line), claim) for link, claim in zip(graph.links, claims, strict=True))


def _chunk(key: str, stored: Mapping[str, Any]) -> Chunk:
    path, number = stored.get("file_path"), stored.get("chunk_order_index")
    document = path if path and path != _NO_PATH else stored.get("full_doc_id")
    return Chunk(document and str(document), str(stored["content"]), key if number is None else f"chunk {number}")


def _edge(link: Link, chunks: Mapping[str, Chunk]) -> Edge:
    """Its `keywords` are themes, and no predicate. The types of its nodes vary too freely to tell two things apart."""
    given = link.attributes
    files = [Chunk(path) for path in _parts(given.get("file_path")) if path != _NO_PATH]
    return Edge(
        Node(link.source, _unquoted(link.source)),
        Node(link.target, _unquoted(link.target)),
        description=" ".join(_parts(given.get("description"))) or None,
        id=link.id,
        chunks=[chunks[key] for key in _parts(given.get("source_id")) if key in chunks] or files,
        agent="LightRAG",
    )


def _parts(joined: str | None) -> list[str]:
    return list(dict.fromkeys(filter(None, map(_unquoted, (joined or "").split(_SEPARATOR)))))


def _unquoted(text: str) -> str:
    """Early versions kept the quotation marks that the model put round each name and description."""
    text = text.strip()
    return text[1:-1].strip() if text.startswith('"') and text.endswith('"') else text
