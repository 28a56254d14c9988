"""Search, and the thread that keeps its cache of sources and agents current."""

import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from math import ceil
from typing import Annotated, Literal, get_args

from fastapi import APIRouter, FastAPI, Query, Request
from fastapi.responses import HTMLResponse
from pydantic import AfterValidator, BaseModel, Field, ValidationInfo, field_validator

from orchestrator.errors import LedgerError
from orchestrator.explain.topics import ShownTopic
from orchestrator.export.formats import FILE_TYPES
from orchestrator.ledger import queries
from orchestrator.ledger.attributions import file_more
from orchestrator.ledger.ledger import Ledger
from orchestrator.ledger.search import Search, all_matches, find_positions, similar_subject
from orchestrator.schema.outcome import PUSHED_OUT, STANDING, PositionRecord, Status
from orchestrator.services.engine import Engine
from orchestrator.text import fold, mend
from orchestrator.web.access.roles import Reader
from orchestrator.web.pages.rendering import page
from orchestrator.web.site import ThisSite

_PER_PAGE = 50
_FILE_EVERY_SECONDS = 2

_STATUSES = {
    "": ("Any", Search()),
    "standing": ("All that stand", Search(statuses=STANDING)),
    "leading": ("Leading", Search(leading=True)),
    **{status: (status.capitalize(), Search(statuses=(status,))) for status in get_args(Status)},
    "out": ("Rejected or superseded", Search(statuses=PUSHED_OUT)),
    "pending": ("Pending", Search(pending=True)),
}
_MARKERS = {"": "Any", "V": "[V] verified", "S": "[S] suggested", "~": "[~] speculative", "*": "Set by a person"}

Words = Annotated[str, Field(max_length=2000), AfterValidator(lambda text: mend(text).strip())]


class Asked(BaseModel):
    q: Words = ""
    subject: Words = ""
    source: Words = ""
    agent: Words = ""
    whole: bool = False
    status: str = ""
    marker: str = ""
    by: Literal["", "topic"] = ""
    page: int = Field(1, ge=1, le=10**9)

    @field_validator("status", "marker")
    @classmethod
    def _is_offered(cls, value: str, info: ValidationInfo) -> str:
        offered = _STATUSES if info.field_name == "status" else _MARKERS
        if value not in offered:
            raise ValueError(f"should be one of {', '.join(filter(None, offered))}")
        return value

    def backers(self, position: PositionRecord) -> list[str]:
        """The one that was asked for comes first."""
        return sorted((work.name for work in position.sources), key=lambda name: fold(self.source) not in fold(name))

    def search(self) -> Search:
        return replace(
            _STATUSES[self.status][1],
            subject=self.subject,
            text=self.q,
            source=self.source,
            agent=self.agent,
            whole_names=self.whole,
            marker=self.marker,
        )


@asynccontextmanager
async def _filing(app: FastAPI) -> AsyncIterator[None]:
    stop = threading.Event()
    filer = threading.Thread(target=_keep_filing, args=(app.state.site.engine, stop), daemon=True)
    filer.start()
    try:
        yield
    finally:
        stop.set()
        filer.join()


def _keep_filing(engine: Engine, stop: threading.Event) -> None:
    """A search never waits for this: it reads for itself the claims that are not filed yet."""
    while not stop.is_set():
        with suppress(LedgerError):  # a ledger that cannot be written
            while not stop.is_set() and file_more(engine.ledger):
                stop.wait(0.01)  # for other writers to get in
        stop.wait(_FILE_EVERY_SECONDS)


router = APIRouter(lifespan=_filing)


@router.get("/search")
def search(request: Request, site: ThisSite, asked: Annotated[Asked, Query()], _: Reader) -> HTMLResponse:
    with site.engine.reading() as ledger:
        start = (asked.page - 1) * _PER_PAGE
        found = find_positions(ledger, asked.search(), start, 0 if asked.by else _PER_PAGE)
        topics = _topics(ledger, asked.search(), start) if asked.by else []
        name = asked.subject or asked.q
        similar = similar_subject(ledger, name) if name and not found.total else None
        ids = queries.find_ids(ledger, asked.q) if asked.q else []
        unfinished = ledger.unfinished_among({p.topic for p in found.positions} | {t.topic.id for t in topics})
    return page(
        request,
        "search.html",
        asked=asked,
        query=asked.model_dump(exclude_defaults=True, exclude={"page"}),
        found=found,
        topics=topics,
        pages=ceil((found.topics if asked.by else found.total) / _PER_PAGE),
        formats=[(format, kind.name) for format, kind in FILE_TYPES.items()],
        similar=similar,
        ids=ids,
        unfinished=unfinished,
        statuses=[(value, words) for value, (words, _) in _STATUSES.items()],
        markers=_MARKERS.items(),
    )


def _topics(ledger: Ledger, search: Search, start: int) -> list[ShownTopic]:
    keys = list(dict.fromkeys(all_matches(ledger, search).values()))[start : start + _PER_PAGE]
    records, positions = queries.topic_records(ledger, keys), queries.positions_by_topic(ledger, keys)
    return [ShownTopic(records[key], positions[key]) for key in keys if key in records]
