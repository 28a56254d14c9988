"""The journal of calls to language models, kept as events in the ledger."""

from collections.abc import Callable
from contextlib import AbstractContextManager

from orchestrator.record.events import ModelCalled
from orchestrator.record.ledger import Ledger
from orchestrator.record.locks import holding
from orchestrator.schema.calls import Call, Reply


class LedgerJournal:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger

    def reserve(self, turn: str, wait: Callable[[], None]) -> AbstractContextManager[None]:
        return holding(self._ledger.db, turn, wait)

    def replies(self, turn: str) -> list[Reply]:
        sql = "SELECT body FROM replies JOIN events ON events.seq = replies.id WHERE turn = ? ORDER BY id"
        calls = (ModelCalled.model_validate_json(body).call for (body,) in self._ledger.db.rows(sql, turn))
        return [call.reply for call in calls if call.reply]

    def write(self, call: Call) -> None:
        """On disk before the reply is used."""
        self._ledger.append([ModelCalled(call=call)])
