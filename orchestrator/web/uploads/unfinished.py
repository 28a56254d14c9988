"""Tells an upload that was interrupted from one that is running, here or on another server of this ledger."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import NamedTuple

from orchestrator.errors import CannotBeDone, LedgerError
from orchestrator.ledger import uploads
from orchestrator.ledger.ledger import Ledger
from orchestrator.ledger.uploads import UnfinishedUpload
from orchestrator.schema.access import Visitor
from orchestrator.web.uploads.job import may_handle


class Unfinished(NamedTuple):
    upload: UnfinishedUpload
    is_running: bool
    is_own: bool  # the visitor may finish it


class UploadWatch:
    """A running upload holds a lock that ends with its process, however that ends."""

    def __init__(self, ledger: Ledger) -> None:
        self._ledger, self._reader = ledger, ledger.twin(1)  # every page asks, so it waits for no other reader
        self._turns = threading.Lock()  # since to look at a lock is to hold it for a moment

    def unfinished(self, visitor: Visitor) -> list[Unfinished]:
        try:
            found = [
                Unfinished(upload, self._is_held(upload.id), may_handle(visitor, upload.sender))
                for upload in uploads.unfinished(self._reader)
            ]
            # One that has just ended has let go of its lock too.
            return [entry for entry in found if entry.upload in uploads.unfinished(self._reader)]
        except LedgerError:  # the page that says so has to be shown
            return []

    @contextmanager
    def holding(self, id: str) -> Iterator[None]:
        with ExitStack() as stack:
            with self._turns:
                if (release := self._ledger.db.try_to_hold(f"upload-{id}")) is None:
                    raise CannotBeDone("this upload is running already")
                stack.callback(release)
            yield

    def _is_held(self, id: str) -> bool:
        with self._turns, suppress(LedgerError, OSError):  # a folder that cannot be written has no locks
            if (release := self._ledger.db.try_to_hold(f"upload-{id}")) is None:
                return True
            release()
        return False
