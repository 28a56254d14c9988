"""What the speed benchmarks share. Each figure is a ratio to other work that is measured in the same run."""

import atexit
import compileall
import os
import platform
import re
import shutil
import subprocess
import sys
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from tempfile import mkdtemp

PROJECT = Path(__file__).resolve().parents[1]
DATA = Path(os.environ.get("DEBATE_DATA", PROJECT.parent / "shared/data")).resolve()
RELEASED = "dc6b0aa"
DEBATE = (sys.executable, "-m", "orchestrator")


@dataclass(frozen=True)
class Spent:
    seconds: float
    cpu_seconds: float
    megabytes: float  # the peaks of all its processes, added up
    output: str


@cache
def at_commit(commit: str) -> Path:
    """The project as it was then, unpacked and compiled in a folder that lasts as long as this process."""
    folder = Path(mkdtemp())
    atexit.register(shutil.rmtree, folder)
    subprocess.run(["git", "archive", "--output", folder / "tree.tar", commit], cwd=PROJECT, check=True)
    shutil.unpack_archive(folder / "tree.tar", folder)
    compileall.compile_dir(folder / "orchestrator", quiet=1)
    return folder


def timed(*command: object, tree: Path = PROJECT) -> Spent:
    """One process, from its start to its exit, with the package of this `tree`. It has to succeed."""
    started, env = time.perf_counter(), os.environ | {"PYTHONPATH": str(tree)}
    with subprocess.Popen([*map(str, command)], stdout=subprocess.PIPE, text=True, cwd=tree, env=env) as process:
        peaks: dict[str, float] = {}
        threading.Thread(target=_watch_memory, args=(process.pid, peaks), daemon=True).start()
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{' '.join(map(str, command))} failed")
    megabytes = usage.ru_maxrss / 1024 + sum(peaks.values())
    return Spent(time.perf_counter() - started, usage.ru_utime + usage.ru_stime, megabytes, output)


def _watch_memory(parent: int, peaks: dict[str, float]) -> None:
    """Notes the peak of each of its children, in megabytes."""
    while (tasks := Path(f"/proc/{parent}/task")).exists():
        with suppress(OSError, TypeError):  # one has just ended
            for child in " ".join(file.read_text() for file in tasks.glob("*/children")).split():
                peaks[child] = int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{child}/status").read_text())[1]) / 1024
        time.sleep(0.2)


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
