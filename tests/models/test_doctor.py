"""`debate doctor`, and machines that cannot run the text models."""

import sys
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from orchestrator.models.text.models import text_models as loaded_models
from tests.support.helpers import ROOT, death, write_claims
from tests.support.wire import error_reply


def checks(finished):
    return {check["part"]: (check["ok"], check["detail"]) for check in finished.json["checks"]}


def test_each_model_gets_one_small_call_and_nothing_is_stored(debate, host, text_models):
    Path("debate.toml").write_text(f'[models]\njudge = {{ name = "anthropic:j", base_url = "{host.url}" }}')
    found = debate("doctor", *host.options("openai:m"))
    assert (found.status, [line.split()[0] for line in found.out.splitlines()]) == (0, ["ok"] * 4)
    assert [(request.body["model"], len(request.prompt.text) < 100) for request in host.requests] == [
        ("m", True),
        ("j", True),
    ]
    assert [path.name for path in Path().iterdir()] == ["debate.toml"]


def test_every_fault_is_told_with_its_remedy(debate, host):
    Path("debate.toml").write_text(
        f'[models]\njudge = {{ name = "openai:j", base_url = "{host.url}", key_env = "JUDGE_KEY" }}\n'
        f'challenger = {{ name = "openai:c", base_url = "{host.url}", options.temperature = 0 }}'
    )
    host.first = [error_reply("openai", 401), error_reply("openai", 400, "temperature is not supported")]
    finished = debate("doctor", *host.options("openai:m"), "--ledger", "nowhere/ledger.db", "--json")
    found = checks(finished)
    assert (finished.status, len(host.requests)) == (1, 3)
    assert found["openai:m"] == (False, "refused the key in OPENAI_API_KEY (HTTP 401)")
    assert found["openai:j"] == (False, "needs a key: set JUDGE_KEY")
    assert (found["openai:c"][0], "refuses the option temperature" in found["openai:c"][1]) == (True, True)
    assert (found["ledger"][0], "nowhere is missing" in found["ledger"][1]) == (False, True)


def test_a_ledger_is_tried_and_left_as_it_was(debate, location):
    debate("run", write_claims([death("44 BCE")]), "--ledger", location)
    before = debate("verify", "--ledger", location).out
    is_ok, detail = checks(debate("doctor", "--ledger", location, "--json"))["ledger"]
    assert (is_ok, "can be read and written" in detail) == (True, True)
    assert debate("verify", "--ledger", location).out == before


def test_a_file_that_is_no_ledger_is_a_fault(debate):
    Path("ledger.db").write_text("Some notes of mine, which are long enough to be taken for a header.")
    assert checks(debate("doctor", "--json"))["ledger"][0] is False


def test_without_onnxruntime_triples_are_decided_and_sentences_say_what_is_missing(debate, monkeypatch):
    monkeypatch.delenv("DEBATE_WORDS_ONLY")
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    loaded_models.cache_clear()
    assert debate("run", write_claims([death("44 BCE"), death("43 BCE")])).status == 0
    sentences = debate("run", write_claims([{"text": f"Rome was founded in {year} BC"} for year in (753, 748)]))
    for said in (sentences.err, debate("doctor").out):
        assert "need onnxruntime" in said
        assert "words_only = true" in said


@pytest.mark.parametrize(
    ("system", "machine", "python", "has_wheel"),
    [
        ("linux", "x86_64", "3.11", True),
        ("linux", "aarch64", "3.14", True),
        ("darwin", "arm64", "3.14", True),
        ("darwin", "x86_64", "3.13", True),
        ("win32", "AMD64", "3.13", True),
        ("darwin", "x86_64", "3.14", False),
        ("linux", "x86_64", "3.15", False),
        ("linux", "ppc64le", "3.11", False),
        ("linux", "armv7l", "3.11", False),
        ("freebsd14", "amd64", "3.11", False),
    ],
)
def test_onnxruntime_is_required_only_where_it_has_a_wheel(system, machine, python, has_wheel):
    required = map(Requirement, tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"])
    [marker] = [requirement.marker for requirement in required if requirement.name == "onnxruntime"]
    assert marker.evaluate({"sys_platform": system, "platform_machine": machine, "python_version": python}) == has_wheel
