"""What is asked of the Hugging Face hub, for which a mock stands in."""

import re
import time
from email.utils import formatdate

import pytest
from huggingface_hub import constants, hf_hub_download

from orchestrator.errors import ModelsUnavailable
from orchestrator.models.text.hub import fetch
from orchestrator.models.text.models import TextModels
from orchestrator.schema.config import TextModelChoice
from tests.support.loopback import QuietHandler, mock_server

DEFAULT = TextModelChoice()


class Hub(QuietHandler):
    def answer(self):
        hub, (_, found, rest) = self.server, self.path.partition("/resolve/")
        revision, refusal = rest.partition("/")[0], None
        if found:
            refusal = hub.refusals.get(len(hub.asked))
            hub.asked.append(revision)
        self.send_response(200 if refusal is None else 429)
        commit = revision if len(revision) == 40 else hub.main
        for header in ({"x-repo-commit": commit, "etag": commit, "content-length": "2"} | (refusal or {})).items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(b"{}" * (self.command == "GET"))

    do_GET = do_HEAD = answer


@pytest.fixture
def hub(monkeypatch, tmp_path):
    with mock_server(Hub) as mock:
        mock.asked, mock.refusals, mock.slept, mock.main = [], {}, [], "a" * 40
        address = f"http://127.0.0.1:{mock.server_port}"
        template = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(constants.ENDPOINT, address)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "ENDPOINT", address)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "cache"))
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_TELEMETRY", True)
        monkeypatch.setattr(time, "sleep", mock.slept.append)
        yield mock


@pytest.mark.parametrize("model", [DEFAULT.embedder, DEFAULT.nli])
def test_a_default_model_is_one_commit_whatever_main_has_become(hub, model):
    hf_hub_download(model, "config.json")
    hub.asked.clear()
    [path] = fetch(model, ["config.json"])
    assert (set(hub.asked), bool(re.fullmatch("[0-9a-f]{40}", path.parent.name))) == ({path.parent.name}, True)
    assert path.parent.name != hub.main

    hub.main = path.parent.name
    cached = hf_hub_download(model, "tokenizer.json")  # by its name alone, as an earlier release did
    hub.asked.clear()
    assert ([str(found) for found in fetch(model, ["tokenizer.json"])], hub.asked) == ([cached], [])


@pytest.mark.parametrize("revision", ["b" * 40, "v2"])
def test_another_revision_is_fetched_once_and_keeps_the_models_name(hub, revision):
    model = f"{DEFAULT.nli}@{revision}"
    first = fetch(model, ["config.json"])
    assert hub.asked[0] == revision
    hub.asked.clear()
    assert (fetch(model, ["config.json"]), hub.asked) == (first, [])
    assert TextModels(DEFAULT.embedder, model).name == "DeBERTa-v3-base-mnli-fever-anli"


@pytest.mark.parametrize("request_number", [0, 1, 2])
@pytest.mark.parametrize(
    ("headers", "seconds"), [({"retry-after": "7"}, 7), ({"ratelimit": '"resolvers";r=0;t=9'}, 9), ({}, 1)]
)
def test_a_429_to_any_request_is_waited_out(hub, request_number, headers, seconds):
    hub.refusals = {request_number: headers}
    [path] = fetch(DEFAULT.nli, ["config.json"])
    assert (path.read_text(), hub.slept) == ("{}", [seconds])


@pytest.mark.parametrize(
    ("headers", "slept"),
    [({"retry-after": "9000"}, []), ({"retry-after": formatdate(2**32, usegmt=True)}, []), ({}, [1, 2, 4, 8, 16])],
)
def test_the_wait_has_a_bound(hub, headers, slept):
    hub.refusals = dict.fromkeys(range(2, 99), headers)
    with pytest.raises(ModelsUnavailable, match="429"):
        fetch(DEFAULT.nli, ["config.json"])
    assert hub.slept == slept
