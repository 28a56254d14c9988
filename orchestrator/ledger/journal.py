"""The journal of calls to language models, kept as events in the ledger."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import AbstractContextManager
from dataclasses import dataclass, field

from orchestrator.ledger import log
from orchestrator.ledger.events import ModelCalled
from orchestrator.ledger.ledger import Ledger
from orchestrator.ledger.locks import holding
from orchestrator.schema.calls import Call, Reply


@dataclass
class _Commit:
    events: list[ModelCalled] = field(default_factory=list)
    outcome: Future[None] = field(default_factory=Future)


class LedgerJournal:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._next = _Commit()
        self._joining, self._committing = threading.Lock(), threading.Lock()

    def reserve(self, turn: str, wait: Callable[[], None]) -> AbstractContextManager[None]:
        return holding(self._ledger.db, turn, wait)

    def replies(self, turn: str) -> list[Reply]:
        sql = "SELECT body FROM replies JOIN events ON events.seq = replies.id WHERE turn = ? ORDER BY id"
        calls = (event.call for event in log.selected(self._ledger.db, ModelCalled, sql, turn))
        return [call.reply for call in calls if call.reply and not call.error]

    def write(self, call: Call) -> None:
        """On disk before the reply is used. Calls that end during one commit share the next, made by the first."""
        event = ModelCalled(call=call)
        with self._joining:
            commit = self._next
            commit.events.append(event)
        if commit.events[0] is event:
            self._make(commit)
        commit.outcome.result()

    def _make(self, commit: _Commit) -> None:
        with self._committing:
            with self._joining:
                self._next = _Commit()
            try:
                self._ledger.append(commit.events)
            except BaseException as error:
                commit.outcome.set_exception(error)
            else:
                commit.outcome.set_result(None)
