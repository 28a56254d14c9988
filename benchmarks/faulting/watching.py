"""Reads a ledger's log behind the product's back, and finds in one run the moment that was chosen in another."""

import json
import sqlite3
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any

import psycopg

from benchmarks.faulting.children import PATIENCE, Hung
from orchestrator.ledger.packing import Packer

_POLL_SECONDS = 0.01


class Log:
    """It holds no SQLite file open and writes to none, which would do the next run's recovery for it."""

    def __init__(self, location: str) -> None:
        self._location = location
        self._session: psycopg.Connection[Any] | None = None

    def close(self) -> None:
        if self._session:
            self._session.close()
        self._session = None

    def length(self) -> int:
        return next((number for (number,) in self._rows("SELECT count(*) FROM events")), 0)

    def last_type(self) -> str | None:
        return next((kind for (kind,) in self._rows("SELECT type FROM events ORDER BY seq DESC LIMIT 1")), None)

    def claims(self) -> set[str]:
        return {event["claim"]["id"] for event in self._events("claim_submitted")}

    def answered(self) -> set[tuple[str, str]]:
        """The instructions and the text of each request whose reply is in the journal."""
        calls = (event["call"] for event in self._events("model_called"))
        return {(call["request"][0]["content"], call["request"][-1]["content"]) for call in calls if "reply" in call}

    def _events(self, kind: str) -> list[Any]:
        bodies = [body for (body,) in self._rows(f"SELECT body FROM events WHERE type = '{kind}'")]
        tables = SimpleNamespace(rows_for=lambda *_: self._rows("SELECT hash, body FROM shared_texts"))
        return list(map(json.loads, Packer(tables).unpack(bodies)))

    def _rows(self, sql: str) -> list[Any]:
        """None while the ledger is still being made."""
        try:
            if "://" in self._location:
                self._session = self._session or psycopg.connect(self._location, autocommit=True)
                return self._session.execute(sql).fetchall()
            with closing(sqlite3.connect(f"file:{self._location}?mode=ro", uri=True)) as connection:
                return connection.execute(sql).fetchall()
        except (sqlite3.OperationalError, psycopg.errors.UndefinedTable):
            return []


@dataclass(frozen=True)
class Moment:
    """Told by progress, so that it falls in the same stretch of the work on a slower ledger or a busier machine."""

    events: int
    seconds_later: float

    def wait(self, log: Log, is_running: Callable[[], bool]) -> None:
        _poll(lambda: is_running() and log.length() < self.events)
        time.sleep(self.seconds_later if is_running() else 0)


class Timeline:
    """Watches a run to its end, and notes when its log grew."""

    def __init__(self, log: Log, is_running: Callable[[], bool]) -> None:
        started, self._first_seen = time.monotonic(), {log.length(): 0.0}

        def look() -> bool:
            self._first_seen.setdefault(log.length(), time.monotonic() - started)
            return is_running()

        _poll(look)
        self._seconds = max(self._first_seen.values())  # after the last write there is nothing left to disturb

    def moment(self, share: float) -> Moment:
        at = share * self._seconds
        since, events = max((seen, events) for events, seen in self._first_seen.items() if seen <= at)
        return Moment(events, at - since)


def _poll(goes_on: Callable[[], bool]) -> None:
    deadline = time.monotonic() + PATIENCE
    while goes_on():
        if time.monotonic() > deadline:
            raise Hung(f"the run is still going after {PATIENCE} s")
        time.sleep(_POLL_SECONDS)
