"""Shows how far a long job has got: as a bar on a terminal, and elsewhere as a line now and then."""

import sys
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

from orchestrator.cli.console import complain
from orchestrator.graph.controls import Progress

SECONDS_BEFORE_A_LINE = 10.0  # the wait then doubles
_LONGEST_WAIT = 60.0
_STAGES = {
    "extract": "Reading pieces",
    "documents": "Reading documents",
    "read": "Reading rows",
    "compare": "Reading sentences and passages",
    "resolve": "Resolving topics",
    "learn": "Learning track records",
    "wait": "Waiting for the cluster",
    "prepare": "Preparing the job",
    "debate": "Debating",
}


def shown_progress() -> AbstractContextManager[Progress]:
    return _bar() if sys.stderr.isatty() else _lines()


@contextmanager
def _bar() -> Iterator[Progress]:
    from rich import console, progress

    columns = (progress.BarColumn(), progress.MofNCompleteColumn(), progress.TimeElapsedColumn())
    with progress.Progress("{task.description}", *columns, console=console.Console(stderr=True), transient=True) as bar:
        task = bar.add_task(_STAGES["read"], total=None)
        yield lambda stage, done, total: bar.update(task, description=_STAGES[stage], completed=done, total=total)


@contextmanager
def _lines() -> Iterator[Progress]:
    line, ended = _STAGES["read"], threading.Event()

    def note(stage: str, done: int, total: int | None) -> None:
        nonlocal line
        line = f"{_STAGES[stage]}, {done:,}" + (f" of {total:,}" if total else "")

    def tell() -> None:
        wait = SECONDS_BEFORE_A_LINE
        while not ended.wait(wait):
            complain("progress", line)
            wait = min(2 * wait, _LONGEST_WAIT)

    (teller := threading.Thread(target=tell, daemon=True)).start()
    try:
        yield note
    finally:
        ended.set()
        teller.join()
