"""Follows one debate for one client. It polls, so it sees what any process stores, and holds nothing meanwhile."""

import asyncio
import time
from collections.abc import AsyncIterator, Iterator
from typing import Literal

from fastapi.sse import ServerSentEvent
from starlette.concurrency import run_in_threadpool

from orchestrator.debate.live import events_of
from orchestrator.ledger.debate_status import Lapsed, Pending, debated, unfinished
from orchestrator.schema.live import DebateEvent, Interrupted
from orchestrator.services.backlog import QUEUED
from orchestrator.web.site import Site

_LISTEN_SECONDS = 0.1  # between looks at the debates that run here, which are in memory
_LOOK_SECONDS = 1.0  # between looks at the ledger
_AFTER_LAPSE = 1_000_000  # the id of `lapsed`, which comes after any event


class Replaced(Lapsed):
    type: Literal["lapsed"] = "lapsed"


Told = DebateEvent | Replaced


class Follower:
    """An event's id is its place in the debate. That holds across a restart, since stored replies are used again."""

    def __init__(self, site: Site, debate: str, heard: int) -> None:
        self._site, self._debate, self._heard = site, debate, heard
        self._state: list[DebateEvent] | Pending | Lapsed | None = None
        self._told = QUEUED  # the last reason for waiting that the client knows of

    def look(self) -> bool:
        """Read where the debate has got to. False if the ledger does not know it."""
        topic = self._state.topic if isinstance(self._state, Pending) else None
        with self._site.engine.reading() as ledger:
            if debated(ledger, self._debate):
                self._state = list(events_of(ledger.transcript(self._debate)))
            else:
                self._state = unfinished(ledger, self._debate, topic)
        return self._state is not None

    @property
    def has_heard_all(self) -> bool:
        if isinstance(self._state, list):
            return self._heard >= len(self._state)
        return isinstance(self._state, Lapsed) and self._heard >= _AFTER_LAPSE

    async def events(self) -> AsyncIterator[ServerSentEvent]:
        looked, was_running = time.monotonic(), False
        while isinstance(self._state, Pending):
            live = self._site.backlog.events_so_far(self._debate)
            for event in self._news(live):
                yield event
            if (was_running and not live) or time.monotonic() - looked >= _LOOK_SECONDS:
                await run_in_threadpool(self.look)
                looked = time.monotonic()
            else:
                if not live and self._state.reason != self._told:
                    self._told = self._state.reason
                    yield _sent(Interrupted(debate=self._debate, reason=self._told), None)
                await asyncio.sleep(_LISTEN_SECONDS)
            was_running = bool(live)
        if isinstance(self._state, Lapsed):
            yield _sent(Replaced(**dict(self._state)), _AFTER_LAPSE)
        else:
            for event in self._news(self._state or []):
                yield event

    def _news(self, events: list[DebateEvent]) -> Iterator[ServerSentEvent]:
        for event in events[self._heard :]:
            self._heard, self._told = self._heard + 1, QUEUED
            yield _sent(event, self._heard)


def _sent(event: Told, number: int | None) -> ServerSentEvent:
    return ServerSentEvent(raw_data=event.model_dump_json(), event=event.type, id=str(number) if number else None)
