import gc
import json
import os
import socket
import sys
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import pytest
import typer.main
from hypothesis import HealthCheck, settings

from orchestrator import Orchestrator
from orchestrator.cli.app import main
from orchestrator.errors import ModelsUnavailable
from orchestrator.models.text.hub import fetch
from orchestrator.schema.config import TextModelChoice
from tests.support.helpers import ROOT
from tests.support.temporal import MISSING, temporal_command
from tests.support.wire import ModelServer

pytest_plugins = ["tests.support.backends", "tests.support.browsing", "tests.support.hosts", "tests.support.serving"]

settings.register_profile(
    "quick", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")

DATA = Path(os.environ.get("DEBATE_DATA", ROOT.parent / "shared/data")).resolve()
PROVIDERS_VARIABLES = (
    "ANTHROPIC_", "AWS_", "AZURE_", "GEMINI_", "GOOGLE_", "LANGCHAIN_", "LANGSMITH_", "MISTRAL_", "OLLAMA_", "OPENAI_",
    "OPENROUTER_",
)  # fmt: skip


@pytest.fixture(scope="session", autouse=True)
def _long_lived():
    """A process that runs thousands of commands need not build their parser, or sweep its imports, each time."""
    gc.freeze()
    gc.set_threshold(50_000, 20, 100)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(typer.main, "get_command", cache(typer.main.get_command))
        yield
    gc.freeze()


@pytest.fixture(autouse=True)
def _isolated(tmp_path, monkeypatch):
    """Each test has its own folder, no real key, and no way off this machine."""
    monkeypatch.chdir(tmp_path)
    for name in list(os.environ):
        if name.upper().startswith(PROVIDERS_VARIABLES):
            monkeypatch.delenv(name)
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    for name in ("AWS_CONFIG_FILE", "AWS_SHARED_CREDENTIALS_FILE", "BOTO_CONFIG"):
        monkeypatch.setenv(name, os.devnull)
    monkeypatch.setenv("DEBATE_WORDS_ONLY", "1")  # unless it asks for `text_models`
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    resolve = socket.getaddrinfo
    refused = []

    def loopback_only(host, *rest, **options):
        if host != "127.0.0.1":
            refused.append(host)
            raise OSError(f"a test tried to reach {host}")
        return resolve(host, *rest, **options)

    monkeypatch.setattr(socket, "getaddrinfo", loopback_only)
    yield
    assert not refused


@dataclass
class Finished:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def rows(self):
        return [json.loads(line) for line in self.out.splitlines()]


@pytest.fixture
def debate(monkeypatch, capsys):
    """Runs the command in this process, which spares each test the import of LangGraph."""

    monkeypatch.setattr("orchestrator.cli.progress.SECONDS_BEFORE_A_LINE", 3600)  # or a busy machine would add lines

    def call(*arguments):
        monkeypatch.setattr(sys, "argv", ["debate", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        return Finished(stop.value.code, *capsys.readouterr())

    return call


@pytest.fixture
def orchestrator():
    with Orchestrator() as opened:
        yield opened


@pytest.fixture
def argued(debate):
    """Submits claims to `ledger.db`; gives their results and the transcript of their debate, which must replay."""

    def submit(*claims, **options):
        with Orchestrator(**options) as opened:
            results = opened.submit_many(claims)
        held = next(result.debate for result in results if result.debate)
        assert debate("replay", held).status == 0
        return results, debate("show", held, "--json").json

    return submit


@pytest.fixture
def data():
    if not DATA.is_dir():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"no data sets in {DATA}; set DEBATE_DATA")
    return DATA


@pytest.fixture(scope="session")
def downloaded():
    """The files of both text models. Being set up before a test is cut off from the network, this can fetch them."""
    choice = TextModelChoice()
    try:
        return {
            "embedder": fetch(choice.embedder, ["tokenizer.json", "onnx/model.onnx"]),
            "nli": fetch(choice.nli, ["tokenizer.json", "config.json", "model.safetensors"]),
        }
    except ModelsUnavailable as error:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(str(error))


@pytest.fixture
def text_models(downloaded, monkeypatch):
    monkeypatch.delenv("DEBATE_WORDS_ONLY")


@pytest.fixture(scope="session")
def temporal_installed():
    if not temporal_command():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(MISSING)


@pytest.fixture
def server():
    with ModelServer() as running:
        yield running
        running.shutdown()


@pytest.fixture
def dead_end():
    """An address that is ours and refuses every connection, so that a request which misses a mock goes nowhere."""
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{reserved.getsockname()[1]}"
