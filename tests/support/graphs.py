"""Small graphs, saved as the tools that make them save theirs."""

import json
from pathlib import Path

import networkx
import pyarrow
from pyarrow import parquet

CHUNKS = [
    "Ada Frost bought the mill at Elm Weir in 1871. She hired John Webb, who kept the books.",
    "Frost sold flour to the Garrison. Webb left the mill in the spring.",
]
# Each edge's two ends, its description, and its chunk.
EDGES = [
    ("ADA FROST", "MILL", "Ada Frost bought the mill in 1871.", 0),
    ("ADA FROST", "JOHN WEBB", "Frost employed John Webb as her bookkeeper.", 0),
    ("FROST", "GARRISON", "Frost supplied the Garrison, which shows how her trade grew.", 1),
]


def write_parquet(path, rows):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    parquet.write_table(pyarrow.Table.from_pylist(rows), path)
    return path


def write_graphrag(folder="output", edges=EDGES, version=3):
    names = sorted({name for edge in edges for name in edge[:2]})
    document = {"document_id": "d"} if version >= 3 else {"document_ids": ["d"]}
    tables = {
        "documents": [{"id": "d", "title": "parish.txt"}],
        "text_units": [{"id": f"u{number}", "text": text, **document} for number, text in enumerate(CHUNKS)],
        "entities": [{"id": f"n-{name}", "title" if version else "name": name} for name in names],
        "relationships": [
            {"id": f"r{number}", "source": source, "target": target, "description": text, "text_unit_ids": [f"u{unit}"]}
            for number, (source, target, text, unit) in enumerate(edges)
        ],
    }
    for name, rows in tables.items():
        write_parquet(f"{folder}/{'create_final_' * (version < 2)}{name}.parquet", rows)
    return folder


def write_lightrag(folder="rag", edges=EDGES, *, is_early=False):
    """An early version quotes each name and description, and knows no file."""
    quoted, path = ('"{}"'.format, {}) if is_early else (str, {"file_path": "parish.txt"})
    graph = networkx.Graph()
    for source, target, text, chunk in edges:
        graph.add_edge(quoted(source), quoted(target), description=quoted(text), source_id=f"chunk-{chunk}", **path)
    chunks = {
        f"chunk-{number}": {"content": text, "chunk_order_index": number, "full_doc_id": "doc-7f", **path}
        for number, text in enumerate(CHUNKS)
    }
    Path(folder).mkdir()
    networkx.write_graphml(graph, f"{folder}/graph_chunk_entity_relation.graphml")
    Path(folder, "kv_store_text_chunks.json").write_text(json.dumps(chunks))
    return folder


def edge(source, target, text, /, **fields):
    """As a claim."""
    return {"subject": source, "object": target, "text": text, **fields}
