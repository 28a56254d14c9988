"""Where debates wait for their panel's answers, so that neither they nor the rest of a run wait for each other."""

import threading
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import FIRST_COMPLETED, Future, wait
from typing import Any, Generic, NamedTuple, Self, TypeVar

from langchain_core.runnables.config import ContextThreadPoolExecutor

from orchestrator.debate.proceedings import Adjourned, Debate, Panel
from orchestrator.schema.transcript import Hearing, Turn

T = TypeVar("T")

CANCELLED = "the call was cancelled"

# Seconds. A pass through the graph costs as much as a call does, so each had better serve many answers.
_GATHERING = 0.1


class _Given(NamedTuple, Generic[T]):
    """The answer of a panel that gives it at once. It spares the locks of a `Future`."""

    answer: T

    def done(self) -> bool:
        return True

    def result(self) -> T:
        return self.answer


_Awaited = Future[T | Adjourned] | _Given[T | Adjourned]


class PanelCalls:
    """One run's. Tasks start in the order given, and none starts once `stop` is set."""

    def __init__(self, panel: Panel, stop: threading.Event) -> None:
        self._panel, self._stop, self._is_closed = panel, stop, False
        self._pool = ContextThreadPoolExecutor(panel.threads) if panel.threads else None
        self.turns = OpenCalls[Turn](self._start)
        self.hearings = OpenCalls[Hearing](self._start)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _kind: object, error: BaseException | None, _trace: object) -> None:
        """A run that fails gives up its calls in flight. One that is merely left lets them reach the journal."""
        self._is_closed = True
        has_failed = isinstance(error, Exception | KeyboardInterrupt)
        if has_failed and any(self._outstanding()):
            self._panel.interrupt()
        if self._pool:
            self._pool.shutdown(wait=has_failed)

    def wait(self) -> None:
        """Until there are answers to collect."""
        outstanding = self._outstanding()
        answers = [answer for own in outstanding for answer in own]
        if answers and all(outstanding):
            wait(answers, return_when=FIRST_COMPLETED)
        wait(answers, _GATHERING)

    def _outstanding(self) -> list[list[Future[Any]]]:
        return [*self.turns.outstanding(), *self.hearings.outstanding()]

    def _start(self, task: Callable[[], T]) -> _Awaited[T]:
        return self._pool.submit(self._attempt, task) if self._pool else _Given(self._attempt(task))

    def _attempt(self, task: Callable[[], T]) -> T | Adjourned:
        try:
            return Adjourned(CANCELLED) if self._is_closed or self._stop.is_set() else task()
        except Adjourned as reason:
            return reason


class OpenCalls(Generic[T]):
    """The calls of one kind whose answers have not been collected, by debate."""

    def __init__(self, start: Callable[[Callable[[], T]], _Awaited[T]]) -> None:
        self._start = start
        self._asked: dict[str, tuple[Debate, dict[int, _Awaited[T]]]] = {}

    def ask(self, debate: Debate, tasks: Mapping[int, Callable[[], T]]) -> None:
        """Each task has its place among the debate's. Several threads may each ask for some."""
        answers = self._asked.setdefault(debate.id, (debate, {}))[1]
        answers.update({place: self._start(task) for place, task in tasks.items()})

    def collect(self) -> Iterator[tuple[Debate, list[T | Adjourned]]]:
        """The debates that have all their answers, each in the order of their places."""
        for debate, answers in sorted(self._asked.values(), key=lambda asked: asked[0].topic.id):
            if all(answer.done() for answer in answers.values()):
                del self._asked[debate.id]
                yield debate, [answers[place].result() for place in sorted(answers)]

    def outstanding(self) -> list[list[Future[Any]]]:
        return [
            [a for a in answers.values() if isinstance(a, Future) and not a.done()]
            for _, answers in self._asked.values()
        ]
