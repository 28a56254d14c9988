"""The connections that a process has to one ledger. A thread keeps the same one for as long as it needs any."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field

from orchestrator.errors import LedgerError
from orchestrator.ledger.backends.interface import Connection, Cursor, Mode


@dataclass
class Session:
    connection: Connection
    mode: Mode | None = None  # of its transaction
    cursors: list[Cursor] = field(default_factory=list)  # which end with that
    uses: int = 0
    thread: int = 0


class Pool:
    def __init__(self, name: str, connect: Callable[[], Connection], size: int) -> None:
        self._name, self._connect = name, connect
        self._room = threading.Semaphore(size)
        self._lock = threading.RLock()  # the collector may end a forgotten stream at any moment
        self._idle: list[Session] = []
        self._lent: dict[int, Session] = {}
        self._is_closed = False

    def held(self) -> Session | None:
        """The one that this thread has now."""
        return self._lent.get(threading.get_ident())

    def take(self) -> Session:
        if (session := self.held()) is None:
            self._room.acquire()
            try:
                session = self._idle_session() or Session(self._connect())
            except BaseException:
                self._room.release()
                raise
            session.thread = threading.get_ident()
            self._lent[session.thread] = session
        session.uses += 1
        return session

    def give_back(self, session: Session) -> None:
        session.uses -= 1
        if session.uses:
            return
        del self._lent[session.thread]
        with self._lock:
            if self._is_closed:
                session.connection.close()
            else:
                self._idle.append(session)
        self._room.release()

    def close(self) -> None:
        """One that is in use is closed when it comes back."""
        with self._lock:
            self._is_closed = True
            while self._idle:
                self._idle.pop().connection.close()

    def _idle_session(self) -> Session | None:
        with self._lock:
            if self._is_closed:
                raise LedgerError(f"{self._name}: the ledger has been closed")
            while self._idle:
                session = self._idle.pop()
                # One that is on trial is never replaced, or the rest of the trial would be stored.
                if session.mode or session.connection.is_usable():
                    return session
                session.connection.close()
        return None
