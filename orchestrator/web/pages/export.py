"""Downloads: what `debate export` writes."""

import logging
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from typing import IO, Annotated, Literal

from anyio import from_thread
from fastapi import APIRouter, HTTPException, Query, Request
from fastapi.responses import HTMLResponse, StreamingResponse
from starlette.requests import ClientDisconnect

from orchestrator.errors import LedgerError
from orchestrator.export.formats import FILE_TYPES, Format
from orchestrator.export.ledger_export import Export
from orchestrator.ledger.database import chunks
from orchestrator.ledger.ledger import Ledger
from orchestrator.ledger.search import all_matches
from orchestrator.ledger.tallies import has_positions
from orchestrator.services.engine import Engine
from orchestrator.services.upkeep import update_track_records
from orchestrator.web.access.guard import is_stopping
from orchestrator.web.access.roles import Reader
from orchestrator.web.pages.rendering import page
from orchestrator.web.pages.search import Asked
from orchestrator.web.site import ThisSite

Scope = Literal["graph", "leading", "all"]
Exporter = Callable[[Ledger], Export]

_MOST_AT_ONCE = 4
_PIECES_PER_WRITE = 1000
_BLOCK = 1 << 18

_writing = threading.Semaphore(_MOST_AT_ONCE)
_log = logging.getLogger(__name__)

router = APIRouter()


@router.get("/export")
def form(request: Request, site: ThisSite, _: Reader) -> HTMLResponse:
    with site.engine.reading() as ledger:
        is_empty, unfinished = not has_positions(ledger), len(ledger.unfinished_topics())
    return page(request, "export.html", file_types=FILE_TYPES, is_empty=is_empty, unfinished=unfinished)


@router.get("/export/download")
def download(request: Request, site: ThisSite, format: Format, _: Reader, scope: Scope = "graph") -> StreamingResponse:
    def export(ledger: Ledger) -> Export:
        return Export(ledger, everything=scope == "all", leading=scope == "leading")

    return _download(request, site.engine, export, format, scope)


class AskedAs(Asked):
    format: Format


@router.get("/search/download")
def download_found(
    request: Request, site: ThisSite, asked: Annotated[AskedAs, Query()], _: Reader
) -> StreamingResponse:
    def export(ledger: Ledger) -> Export:
        return Export(ledger, everything=True, only=all_matches(ledger, asked.search()))

    return _download(request, site.engine, export, asked.format, "found")


def _download(request: Request, engine: Engine, export: Exporter, format: Format, name: str) -> StreamingResponse:
    """Written to a file first, so that the snapshot stays in one thread and does not wait for a slow reader."""
    if not _writing.acquire(blocking=False):
        raise HTTPException(429, "Other exports are being written. Try again in a minute.", {"Retry-After": "60"})
    try:
        with ExitStack() as on_failure:
            spool = on_failure.enter_context(tempfile.TemporaryFile())
            _write(engine, export, format, spool, request)
            on_failure.pop_all()
    finally:
        _writing.release()
    kind = FILE_TYPES[format]
    headers = {
        "Content-Disposition": f'attachment; filename="positions-{name}.{kind.suffix}"',
        "Content-Length": str(spool.tell()),
    }
    return StreamingResponse(_blocks(spool), media_type=kind.media_type, headers=headers)


def _write(engine: Engine, export: Exporter, format: Format, spool: IO[bytes], request: Request) -> None:
    try:
        update_track_records(engine.ledger)
    except LedgerError as error:  # a ledger that cannot be written is still read
        _log.warning("track records, and so leaders, may be out of date: %s", error)
    with engine.reading() as ledger:
        for pieces in chunks(export(ledger).written_as(format), _PIECES_PER_WRITE):
            if _is_abandoned(request):
                raise ClientDisconnect
            spool.writelines(pieces)


def _is_abandoned(request: Request) -> bool:
    return is_stopping(request) or from_thread.run(request.is_disconnected)


def _blocks(spool: IO[bytes]) -> Iterator[bytes]:
    with spool:
        spool.seek(0)
        while block := spool.read(_BLOCK):
            yield block
