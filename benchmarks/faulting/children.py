"""The processes that faults strike. Each is forked with its imports done, so that its life is work and not start-up."""

import json
import multiprocessing
import os
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from itertools import count
from multiprocessing import forkserver
from multiprocessing.context import ForkServerContext
from pathlib import Path
from typing import Any
from unittest.mock import patch

from orchestrator import Orchestrator
from orchestrator.cli.app import main
from orchestrator.cli.console import Exit
from orchestrator.errors import LedgerError

PATIENCE = 120

_NOT_INHERITED = ("OPENAI_", "ANTHROPIC_", "OLLAMA_", "LANGSMITH_", "LANGCHAIN_", "TEMPORAL_")
_SET = {"DEBATE_WORDS_ONLY": "1", "no_proxy": "127.0.0.1", "TEMPORAL_CONFIG_FILE": os.devnull}
_numbers = count()


class Hung(Exception):
    """A process did not end."""


@dataclass(frozen=True)
class Ending:
    status: int  # negative for a signal
    out: str
    err: str


class Child:
    def __init__(self, folder: Path, work: Callable[..., None], *arguments: object) -> None:
        number = next(_numbers)
        self._name = f"{work.__name__} {arguments[0]}"
        self._outputs = (folder / f"{number}.out", folder / f"{number}.err")
        for path in self._outputs:
            path.touch()
        self._process = _forks().Process(target=_live, args=(folder, self._outputs, work, arguments))
        self._process.start()
        self.pid = self._process.pid

    def is_alive(self) -> bool:
        return self._process.is_alive()

    def said(self) -> str:
        return self._outputs[0].read_text(encoding="utf-8")

    def kill(self) -> Ending:
        if self.is_alive():
            self._process.kill()
        return self.wait()

    def wait(self) -> Ending:
        self._process.join(PATIENCE)
        err = self._outputs[1].read_text(encoding="utf-8")
        if self._process.exitcode is None:
            raise Hung(f"{self._name} is still running after {PATIENCE} s: {err}")
        return Ending(self._process.exitcode, self.said(), err)


def debate(*arguments: object) -> None:
    sys.argv = ["debate", *map(str, arguments)]
    main()


def agent(file: str, per_call: int, is_patient: bool, options: dict[str, Any]) -> None:
    """Prints each claim's id once it has its result. If patient, it keeps its Orchestrator when the ledger fails."""
    claims = [json.loads(line) for line in Path(file).read_text(encoding="utf-8").splitlines()]
    orchestrator = None
    while claims:
        try:
            orchestrator = orchestrator or Orchestrator(**options)
            results = [orchestrator.submit(claims[0])] if per_call == 1 else orchestrator.submit_many(claims[:per_call])
        except LedgerError as error:
            print(f"error: {error}", file=sys.stderr)
            if not is_patient:
                sys.exit(Exit.PARTLY_DONE)
            time.sleep(0.05)
        else:
            print("".join(f"{result.claim}\n" for result in results), end="", flush=True)
            del claims[:per_call]
    if orchestrator:
        orchestrator.close()


@cache
def _forks() -> ForkServerContext:
    """Forks come from a server, since this process has threads."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(["benchmarks.faulting.warm"])
    with patch.dict(os.environ, _SET | {"PYTHONPATH": os.pathsep.join(sys.path)}):
        for name in [name for name in os.environ if name.upper().startswith(_NOT_INHERITED)]:
            del os.environ[name]
        forkserver.ensure_running()
    return context


def _live(folder: Path, outputs: tuple[Path, Path], work: Callable[..., None], arguments: tuple[object, ...]) -> None:
    os.chdir(folder)
    for descriptor, path in enumerate(outputs, 1):
        os.dup2(os.open(path, os.O_WRONLY), descriptor)
    work(*arguments)
