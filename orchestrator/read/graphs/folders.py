"""Tells which tool's output a folder is, and reads the files that it takes."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from orchestrator.errors import InputError
from orchestrator.read.graphs import graphrag, lightrag
from orchestrator.read.graphs.graphml import GraphML
from orchestrator.read.graphs.parquet import parquet_records
from orchestrator.read.limits import read_within_limit
from orchestrator.read.places import Row
from orchestrator.text import decode_utf8, listing

_GRAPHS = ("relationships.parquet", f"{graphrag.OLD_PREFIX}relationships.parquet", lightrag.GRAPH)
# Where the graph lies below the folder that a user is likely to name. Early GraphRAG had output/TIME/artifacts.
_BELOW = ("", "output/", "artifacts/", "*/", "*/artifacts/", "output/*/artifacts/")
_NO_PASSAGES = "so no edge can be checked against its passage"


def folder_rows(folder: Path, warn: Callable[[str], None]) -> Iterator[Row]:
    path = _graph_in(folder)
    return _lightrag(path, warn) if path.name == lightrag.GRAPH else _graphrag(path, warn)


def _graph_in(folder: Path) -> Path:
    for below in _BELOW:
        found = [path for name in _GRAPHS for path in sorted(folder.glob(below + name))]
        places = list(dict.fromkeys(str(path.parent) for path in found))
        if len(places) > 1:
            raise InputError(f"{folder}: holds several graphs; name one of {listing(places)}")
        if found:
            return found[0]
    raise InputError(
        f"{folder}: is a folder with neither GraphRAG's {_GRAPHS[0]} nor LightRAG's {lightrag.GRAPH}; "
        "to read other files, name each of them"
    )


def _graphrag(path: Path, warn: Callable[[str], None]) -> Iterator[Row]:
    prefix, tables = path.name.removesuffix(_GRAPHS[0]), {}
    for name, columns in graphrag.COLUMNS.items():
        if (file := path.with_name(f"{prefix}{name}.parquet")).exists():
            with _blaming(file):
                tables[name] = parquet_records(read_within_limit(file), columns)
        elif name == "text_units":
            warn(f"{file} is missing, {_NO_PASSAGES}")
    if (file := path.with_name(f"{prefix}covariates.parquet")).exists():
        warn(f"{file} was left out: its rows are no edges of the graph")
    with _blaming(path):
        return graphrag.graphrag_rows(tables, str(path), warn)


def _lightrag(path: Path, warn: Callable[[str], None]) -> Iterator[Row]:
    with _blaming(path):
        graph, chunks = GraphML(decode_utf8(read_within_limit(path))), {}
    if (file := path.with_name(lightrag.CHUNKS)).exists():
        with _blaming(file):
            chunks = lightrag.read_chunks(decode_utf8(read_within_limit(file)))
    else:
        warn(f"{file} is missing, {_NO_PASSAGES}")
    return lightrag.lightrag_rows(graph, chunks, str(path), warn)


@contextmanager
def _blaming(file: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"{file}: {error.strerror}") from None
    except ValueError as error:
        raise InputError(f"{file}: {error}") from None
