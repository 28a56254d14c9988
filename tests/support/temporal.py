"""A real Temporal server on loopback, and real workers. The benchmarks use them too, so pytest is not imported."""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

MISSING = "no `temporal` command; conda-forge has it as temporalio-cli"
_START_SECONDS = 90


def temporal_command():
    """None if there is none. The SDK would download a server, which it is never allowed to."""
    installed_by_ci = Path(__file__).resolve().parents[2] / ".venv/temporal/bin"
    return shutil.which("temporal") or shutil.which("temporal", path=installed_by_ci)


def _environment(extra=None):
    """Without the user's own Temporal profile."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith("TEMPORAL_")}
    return kept | {"TEMPORAL_CONFIG_FILE": os.devnull} | (extra or {})


class TemporalServer:
    """Keeps its workflows in memory."""

    def __init__(self):
        if not (command := temporal_command()):
            raise FileNotFoundError(MISSING)
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            port = probe.getsockname()[1]
        self.address = f"127.0.0.1:{port}"
        self._process = subprocess.Popen(
            [command, "server", "start-dev", "--headless", "--ip", "127.0.0.1", "--port", str(port)],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            env=_environment(),
        )
        deadline = time.monotonic() + _START_SECONDS
        while self._ask("operator", "namespace", "describe", "--namespace", "default").returncode:
            if self._process.poll() is not None or time.monotonic() > deadline:
                self.stop()
                raise RuntimeError("the Temporal server did not start")
            time.sleep(0.3)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()

    def stop(self):
        self._process.kill()
        self._process.wait()

    def _ask(self, *arguments):
        command = [temporal_command(), *arguments, "--address", self.address]
        return subprocess.run(command, capture_output=True, env=_environment(), check=False)


class Worker:
    """A `debate worker` process. Several can start side by side before any is waited for with `ready`."""

    def __init__(self, address, ledger, *options, env=None, log=None):
        command = [sys.executable, "-m", "orchestrator", "worker", "--cluster", address, "--ledger", ledger, *options]
        self.process = subprocess.Popen(
            [*map(str, command), "--json"], stdout=subprocess.PIPE, stderr=log, text=True, env=_environment(env)
        )
        self.queue = None

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()

    def ready(self):
        if self.queue is None:
            if not (line := self.process.stdout.readline()):
                raise RuntimeError(f"a worker ended with status {self.process.wait()}")
            self.queue = json.loads(line)["queue"]
        return self

    def stop(self):
        """As a service manager would. Gives the exit status."""
        self.process.send_signal(signal.SIGTERM)
        return self.process.wait(60)

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()
