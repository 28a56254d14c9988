"""What the speed benchmarks share. Each figure is a ratio to other work that is measured in the same run."""

import os
import platform
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

DATA = Path(os.environ.get("DEBATE_DATA", Path(__file__).parents[2] / "shared/data"))
DEBATE = (sys.executable, "-m", "orchestrator")


@dataclass(frozen=True)
class Spent:
    seconds: float
    cpu_seconds: float
    megabytes: float  # at the peak
    output: str


def timed(*command: object) -> Spent:
    """One process, from its start to its exit. It has to succeed."""
    started = time.perf_counter()
    with subprocess.Popen([*map(str, command)], stdout=subprocess.PIPE, text=True) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{' '.join(map(str, command))} failed")
    return Spent(time.perf_counter() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, output)


def machine() -> str:
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    name = next((line.partition(": ")[2] for line in lines if line.startswith("model name")), platform.processor())
    return f"{len(os.sched_getaffinity(0))} cores of {name}, Python {platform.python_version()}"


def show(what: str, ratio: float, *, at_least: float | None = None, at_most: float | None = None) -> None:
    line = f"{what}: {ratio:.2f}"
    if at_least is not None:
        line += f" (at least {at_least:g}: {'met' if ratio >= at_least else 'MISSED'})"
    if at_most is not None:
        line += f" (at most {at_most:g}: {'met' if ratio <= at_most else 'MISSED'})"
    print(line, flush=True)
