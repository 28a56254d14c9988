"""A few rounds of the fault run. `benchmarks/faults.py` says what each round checks."""

import subprocess
import sys

import pytest

from tests.support.helpers import ROOT

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the fault run needs Linux")


def faults_met(first_seed, rounds):
    command = [sys.executable, ROOT / "benchmarks/faults.py", f"--seed={first_seed}", f"--rounds={rounds}"]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    assert f"{rounds} rounds, of which 0 failed" in done.stdout
    return done.stdout


def test_a_command_on_sqlite_is_killed_and_runs_out_of_room():
    report = faults_met(first_seed=0, rounds=2)
    assert "kill -9" in report
    assert "file size limit" in report


@pytest.mark.usefixtures("postgres", "temporal_installed")
def test_a_cluster_loses_its_command_a_worker_and_its_database():
    report = faults_met(first_seed=10, rounds=2)
    assert "kill -9 a worker" in report
    assert "restart PostgreSQL" in report
