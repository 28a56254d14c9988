"""Calls that end together share a commit, and none is used before it is on disk."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from orchestrator.errors import LedgerError
from orchestrator.ledger.journal import LedgerJournal
from orchestrator.ledger.ledger import Ledger
from orchestrator.schema.calls import Call, Reply

REPLY = Reply(model="m", text="{}", finish="complete", input_tokens=1, output_tokens=1)


def call(turn):
    return Call(turn=turn, debate="d", role="judge", model="m", request=(), reply=REPLY, error=None, seconds=0)


@pytest.mark.parametrize("fails", [False, True])
def test_calls_that_end_during_a_commit_share_the_next_and_its_fate(monkeypatch, fails):
    with Ledger("ledger.db", create=True) as ledger, ThreadPoolExecutor(6) as pool:
        journal, append, sizes = LedgerJournal(ledger), ledger.append, []
        begun, go_on = threading.Event(), threading.Event()

        def slow_append(events):
            sizes.append(len(events))
            begun.set()
            go_on.wait(30)
            if fails and len(sizes) == 2:
                raise LedgerError("the disk is full")
            append(events)

        monkeypatch.setattr(ledger, "append", slow_append)
        first = pool.submit(journal.write, call("first"))
        begun.wait(30)
        others = [pool.submit(journal.write, call("other")) for _ in range(5)]
        while len(journal._next.events) < 5 and not first.done():
            time.sleep(0.001)
        assert not any(write.done() for write in (first, *others))
        go_on.set()

        assert [write.exception() is not None for write in (first, *others)] == [False] + [fails] * 5
        assert (sizes, len(journal.replies("other"))) == ([1, 5], 0 if fails else 5)
        journal.write(call("last"))
        assert journal.replies("last") == [REPLY]
