"""Starts a worker, and says what becomes of it."""

import asyncio
import logging
import sys
from pathlib import Path

from orchestrator.cli.console import complain, say, say_json
from orchestrator.cluster.terms import WorkerSettings
from orchestrator.cluster.worker import work
from orchestrator.settings.load import load_settings


class _Complaints(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        complain(record.levelname.lower(), record.getMessage())
        if record.exc_info:
            print(logging.Formatter().formatException(record.exc_info), file=sys.stderr)


def work_for_cluster(
    address: str, ledger: str, config: Path | None, base_urls: list[str], concurrency: int | None, *, as_json: bool
) -> None:
    own = load_settings(config)
    worker_settings = WorkerSettings(own, base_urls, concurrency or own.config.calls.concurrency)
    logging.basicConfig(handlers=[_Complaints()])
    logging.getLogger("temporalio.activity").setLevel(logging.ERROR)  # it adds a traceback to each failure we report

    def announce(name: str, queue: str) -> None:
        if as_json:
            say_json({"ledger": name, "queue": queue, "concurrency": worker_settings.concurrency})
        else:
            say([f"Working for {name} on the queue {queue}. Stop with Ctrl-C."])
        sys.stdout.flush()

    asyncio.run(work(address, ledger, worker_settings, announce))
