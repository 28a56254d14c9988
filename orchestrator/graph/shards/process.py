"""Both ends of the pipes to a shard. It is a fresh interpreter, since a fork is not safe beside threads or SQLite."""

import os
import pickle
import queue
import subprocess
import sys
import threading
from contextlib import suppress
from typing import Any, BinaryIO


class ShardProcess:
    """One thread may ask it, while another ends it."""

    def __init__(self) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,  # what it fails at, the run does itself, and so meets the same error
            env=os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
            start_new_session=True,  # Ctrl-C is for the run
        )

    def ask(self, *request: object) -> Any:
        assert self._process.stdin
        assert self._process.stdout
        pickle.dump(pickle.dumps(request), self._process.stdin)
        self._process.stdin.flush()
        return pickle.load(self._process.stdout)

    def kill(self) -> None:
        """That is as safe for the ledger as any other crash."""
        self._process.kill()

    def close(self) -> None:
        self.kill()
        with suppress(OSError), self._process:
            pass


def _serve() -> None:
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # a user's check may print
    requests: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(os.fdopen(0, "rb"), requests), daemon=True).start()

    from orchestrator.graph.collector import collecting_seldom

    with collecting_seldom():
        from orchestrator.graph.shards.shard import Shard

        shard, answer = Shard(*pickle.loads(requests.get())), None
        while True:
            pickle.dump(answer, answers)
            answers.flush()
            job, topics = pickle.loads(requests.get())
            answer = getattr(shard, job)(topics)


def _listen(pipe: BinaryIO, requests: "queue.SimpleQueue[bytes]") -> None:
    """The pipe ends when the run does, however that comes about."""
    try:
        while True:
            requests.put(pickle.load(pipe))
    finally:
        os._exit(0)


if __name__ == "__main__":
    _serve()
