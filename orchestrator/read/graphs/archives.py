"""A graph's folder in a zip file. Nothing is unpacked to disk, so no name in it can lead anywhere."""

import io
import zlib
from collections.abc import Callable, Iterator
from pathlib import PurePosixPath
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from orchestrator.read.graphs.folders import GRAPHS, graph_rows
from orchestrator.read.limits import MAX_ARCHIVED_FILES, most_unpacked, require_within
from orchestrator.read.places import Row
from orchestrator.text import clip, listing

_DAMAGED = (BadZipFile, NotImplementedError, EOFError, zlib.error)
_ZIP_AGAIN = "is damaged or cut short; zip the folder again"


def archive_rows(data: bytes, label: str, warn: Callable[[str], None]) -> Iterator[Row] | None:
    """None unless it holds a graph. Raises ValueError or InputError."""
    try:
        archive = ZipFile(io.BytesIO(data))
    except _DAMAGED:
        if label.lower().endswith(".zip"):
            raise ValueError(_ZIP_AGAIN) from None
        return None
    require_within(len(archive.infolist()), MAX_ARCHIVED_FILES, "files")
    # Windows once wrote backslashes.
    parts = {PurePosixPath(label + "/" + part.filename.replace("\\", "/")): part for part in archive.infolist()}
    graphs = [path for name in GRAPHS for path in parts if path.name == name]
    if len(places := dict.fromkeys(clip(str(path.parent), 100) for path in graphs)) > 1:
        raise ValueError(f"holds several graphs; zip just one of {listing(places)}")
    unpacked = 0

    def read(name: str) -> bytes | None:
        nonlocal unpacked
        if (part := parts.get(graphs[0].with_name(name))) is None:
            return None
        unpacked += part.file_size
        require_within(unpacked, most_unpacked(len(data)), "bytes when unpacked")
        # Only these two methods are unpacked no further than is asked.
        if part.compress_type not in (ZIP_STORED, ZIP_DEFLATED) or part.flag_bits & 1:
            raise ValueError("has a password, or is packed in an unusual way; make an ordinary zip file")
        try:
            with archive.open(part) as file:
                return file.read(part.file_size + 1)
        except _DAMAGED:
            raise ValueError(_ZIP_AGAIN) from None

    return graph_rows(graphs[0], read, warn) if graphs else None
