"""Tells which tool's output a folder is, and reads the files that it takes."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path, PurePath

from orchestrator.errors import InputError
from orchestrator.read.graphs import graphrag, lightrag
from orchestrator.read.graphs.graphml import GraphML
from orchestrator.read.graphs.parquet import parquet_records
from orchestrator.read.limits import read_within_limit
from orchestrator.read.places import Row
from orchestrator.text import decode_utf8, listing

GRAPHS = ("relationships.parquet", f"{graphrag.OLD_PREFIX}relationships.parquet", lightrag.GRAPH)
# Where the graph lies below the folder that a user is likely to name. Early GraphRAG had output/TIME/artifacts.
_BELOW = ("", "output/", "artifacts/", "*/", "*/artifacts/", "output/*/artifacts/")
_NO_PASSAGES = "so no edge can be checked against its passage"

# Gives the bytes of the file of this name beside the graph, or None if there is none.
Beside = Callable[[str], bytes | None]


def folder_rows(folder: Path, warn: Callable[[str], None]) -> Iterator[Row]:
    path = _graph_in(folder)
    return graph_rows(
        path, lambda name: read_within_limit(file) if (file := path.with_name(name)).exists() else None, warn
    )


def graph_rows(path: PurePath, read: Beside, warn: Callable[[str], None]) -> Iterator[Row]:
    return (_lightrag if path.name == lightrag.GRAPH else _graphrag)(path, read, warn)


def _graph_in(folder: Path) -> Path:
    for below in _BELOW:
        found = [path for name in GRAPHS for path in sorted(folder.glob(below + name))]
        places = list(dict.fromkeys(str(path.parent) for path in found))
        if len(places) > 1:
            raise InputError(f"{folder}: holds several graphs; name one of {listing(places)}")
        if found:
            return found[0]
    raise InputError(
        f"{folder}: is a folder with neither GraphRAG's {GRAPHS[0]} nor LightRAG's {lightrag.GRAPH}; "
        "to read other files, name each of them"
    )


def _graphrag(path: PurePath, read: Beside, warn: Callable[[str], None]) -> Iterator[Row]:
    prefix, tables = path.name.removesuffix(GRAPHS[0]), {}
    for name, columns in graphrag.COLUMNS.items():
        with _blaming(file := path.with_name(f"{prefix}{name}.parquet")):
            if (data := read(file.name)) is not None:
                tables[name] = parquet_records(data, columns)
            elif name == "text_units":
                warn(f"{file} is missing, {_NO_PASSAGES}")
    with _blaming(file := path.with_name(f"{prefix}covariates.parquet")):
        if read(file.name) is not None:
            warn(f"{file} was left out: its rows are no edges of the graph")
    with _blaming(path):
        return graphrag.graphrag_rows(tables, str(path), warn)


def _lightrag(path: PurePath, read: Beside, warn: Callable[[str], None]) -> Iterator[Row]:
    with _blaming(path):
        graph, chunks = GraphML(decode_utf8(read(path.name) or b"")), {}
    with _blaming(file := path.with_name(lightrag.CHUNKS)):
        if (data := read(file.name)) is not None:
            chunks = lightrag.read_chunks(decode_utf8(data))
        else:
            warn(f"{file} is missing, {_NO_PASSAGES}")
    return lightrag.lightrag_rows(graph, chunks, str(path), warn)


@contextmanager
def _blaming(file: PurePath) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"{file}: {error.strerror}") from None
    except ValueError as error:
        raise InputError(f"{file}: {error}") from None
