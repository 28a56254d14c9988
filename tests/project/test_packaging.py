import json
import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from orchestrator.errors import EXTRAS
from tests.support.helpers import ROOT


@pytest.mark.skipif(not os.environ.get("CI"), reason="installs packages from the index; set CI=true to run it")
def test_a_wheel_runs_the_example_from_another_folder():
    def run(*command, status=0):
        finished = subprocess.run(command, capture_output=True, text=True)
        assert finished.returncode == status, finished.stderr
        return finished

    installer = "uv" if shutil.which("uv") else "pip"  # uv links what it has unpacked before
    run(sys.executable, "-m", "build", "--installer", installer, "--outdir", "dist", ROOT)  # by way of the sdist
    run(sys.executable, "-m", "venv", "--without-pip", "clean")
    [wheel] = Path("dist").glob("*.whl")
    if installer == "uv":
        run("uv", "pip", "install", "--python", "clean/bin/python", wheel)
    else:
        run(sys.executable, "-m", "pip", "--python", "clean/bin/python", "install", "--no-compile", wheel)
    shutil.copytree(ROOT / "examples", ".", dirs_exist_ok=True)

    assert json.loads(run("clean/bin/debate", "run", "rome.jsonl", "--json").stdout)["debates"] > 0
    assert "Expect" in run("clean/bin/debate", "run", "rome.jsonl", "--model", "openai:x", "--dry-run").stdout
    assert 'pip install "langchain-openai>=' in run("clean/bin/debate", "run", "--model", "openai:x", status=2).stderr
    assert '"temporalio>=' in run("clean/bin/debate", "worker", "--cluster", "", status=2).stderr
    assert "<style>" in run("clean/bin/debate", "show", "Augustus", "--format", "html").stdout
    surfaces = "import orchestrator.cli.serving, orchestrator.cli.mcp_serving, orchestrator.extract.document"
    run("clean/bin/python", "-c", surfaces)
    assert list(Path("clean").glob("lib/*/site-packages/orchestrator/py.typed"))
    assert list(Path("clean").glob("lib/*/site-packages/debate_orchestrator-*/licenses/LICENSE"))


def test_the_hints_name_the_packages_of_each_extra():
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["optional-dependencies"]
    del declared["dev"]
    declared["cluster"].remove("debate-orchestrator[postgresql]")
    assert declared | {"cluster": declared["postgresql"] + declared["cluster"]} == EXTRAS
