"""How much sooner four workers finish a job of model debates than one, each with the same concurrency.

python benchmarks/workers.py [DEBATES]

It starts PostgreSQL and Temporal on loopback. The mock model is slow enough to be the limit even on two cores. The
time is that of the whole command, with the workers already started.
"""

import json
import sys
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.model_debates import Mock, close_calls
from benchmarks.timing import DEBATE, machine, show, timed
from tests.support.postgres import PostgresServer
from tests.support.temporal import TemporalServer, Worker

CONCURRENCY = 4
LATENCY = 1.0


def measure(workers: int, claims: Path, address: str, ledger: str) -> tuple[float, str]:
    """The seconds that the job took, and its export."""
    mock = Mock(lambda _: LATENCY)
    url = mock.serve()
    with ExitStack() as stack:
        options = ("--concurrency", CONCURRENCY, "--base-url", url)
        for worker in [stack.enter_context(Worker(address, ledger, *options)) for _ in range(workers)]:
            worker.ready()
        model = ("--model", "openai:mock", "--base-url", url)
        seconds = timed(*DEBATE, "run", claims, "--cluster", address, "--ledger", ledger, *model).seconds
    least = len(mock.calls) * LATENCY / (workers * CONCURRENCY)
    print(f"{workers} x {CONCURRENCY} at once: {len(mock.calls):,} calls need {least:.1f} s, and took {seconds:.1f} s")
    return seconds, timed(*DEBATE, "export", "--all", "--ledger", ledger).output


if __name__ == "__main__":
    print(machine())
    with TemporaryDirectory() as folder, PostgresServer() as postgres, TemporalServer() as temporal:
        path, debates = Path(folder) / "claims.jsonl", int(sys.argv[1]) if sys.argv[1:] else 140
        path.write_text("".join(json.dumps(claim) + "\n" for claim in close_calls(debates)))
        (four, shared), (one, alone) = (measure(n, path, temporal.address, postgres.new_database()) for n in (4, 1))
    if shared != alone:
        sys.exit("the exports differ")
    print("the exports are equal")
    show("one worker's time / four workers'", one / four, at_least=3.2)
