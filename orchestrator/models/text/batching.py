"""Gathers what many threads ask of a model into batches, so that its weights are fetched once for each."""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from orchestrator.cores import CORES

T = TypeVar("T")
U = TypeVar("U")
Tokens = Sequence[int]

_USED = min(CORES, 16)  # the interpreter cannot keep more of them busy
_READERS = 96 + 16 * _USED  # threads, nearly all of which are waiting for their batch
_TOKENS_PER_BATCH = 200  # more would not stay in a core's cache
_free_cores = threading.Semaphore(_USED)


@dataclass
class _Batch(Generic[T]):
    texts: list[Tokens] = field(default_factory=list)
    results: Sequence[T] | None = None
    is_open: bool = True
    running: threading.Lock = field(default_factory=threading.Lock)


class Batcher(Generic[T]):
    """A batch fills only while it waits for a core, so a lone caller is answered at once."""

    def __init__(self, run: Callable[[Sequence[Tokens]], Sequence[T]], most_tokens: int = _TOKENS_PER_BATCH) -> None:
        """`run` is given texts of one length. What it gives for one must not depend on the others."""
        self._run, self._most_tokens = run, most_tokens
        self._filling: dict[int, _Batch[T]] = {}
        self._lock = threading.Lock()

    def ask(self, tokens: Tokens) -> Callable[[], T]:
        """Call what it returns, any number of times, to wait for the result."""
        length = len(tokens)
        with self._lock:
            batch = self._filling.get(length)
            if batch is None or not batch.is_open or len(batch.texts) * length >= self._most_tokens:
                batch = self._filling[length] = _Batch()
            place = len(batch.texts)
            batch.texts.append(tokens)
        return lambda: self._results(batch)[place]

    def _results(self, batch: _Batch[T]) -> Sequence[T]:
        """The first to come runs it for all."""
        with batch.running:
            if batch.results is None:
                with _free_cores:
                    with self._lock:
                        batch.is_open = False
                    batch.results, batch.texts = self._run(batch.texts), []
            return batch.results


def on_every_core(read: Callable[[T], U], items: Iterable[T]) -> Iterator[U]:
    """In order. A model leaves the interpreter free while it runs, so threads are enough."""
    with ThreadPoolExecutor(_READERS) as pool:
        yield from pool.map(read, items)
