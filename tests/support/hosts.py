"""A server on loopback that answers in the format of whichever provider's path is asked for.

The packages of Bedrock, Gemini and OpenRouter are large or hold others back, so `dev` leaves them out. CI installs
them, and elsewhere their tests skip.
"""

import json
import os
import time
from pathlib import Path
from typing import NamedTuple

import pytest

from tests.support import wire
from tests.support.helpers import close_calls, write_claims
from tests.support.loopback import QuietHandler, mock_server

KEY = "sk-test-0123456789abcdef"
_FORMATS = {
    "/chat/completions": wire.openai_reply,
    "/responses": wire.responses_reply,
    "/v1/messages": wire.anthropic_reply,
    "/api/chat": wire.ollama_reply,
    ":generateContent": wire.gemini_reply,
    "/converse": wire.bedrock_reply,
}
_LOGINS = {
    "anthropic": ["ANTHROPIC_API_KEY"],
    "azure": ["AZURE_OPENAI_API_KEY"],
    "bedrock": ["AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"],
    "gemini": ["GEMINI_API_KEY"],
    "mistral": ["MISTRAL_API_KEY"],
    "ollama": [],
    "openai": ["OPENAI_API_KEY"],
    "openrouter": ["OPENROUTER_API_KEY"],
}
_NOT_IN_DEV = {"bedrock": "langchain_aws", "gemini": "langchain_google_genai", "openrouter": "langchain_openrouter"}
PROVIDERS = list(_LOGINS)


class Request(NamedTuple):
    path: str
    headers: dict
    body: dict
    at: float

    @property
    def prompt(self):
        return wire.prompt_in(self.body)

    @property
    def limit(self):
        [limit] = [value for key, value in self.settings.items() if key.endswith(("okens", "num_predict"))]
        return limit

    @property
    def settings(self):
        """The body, with what each provider nests brought to the top."""
        nested = (self.body.get(key, {}) for key in ("options", "generationConfig", "inferenceConfig"))
        return self.body | {key: value for part in nested for key, value in part.items()}

    def reply(self, text=None, stop="complete", **more):
        """By default, a valid answer."""
        if text is None:
            text = json.dumps(self.prompt.plain_reply())
        path = self.path.partition("?")[0]
        return next(make for ending, make in _FORMATS.items() if path.endswith(ending))(text, stop, **more)


class _Handler(QuietHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        request = Request(
            self.path, {key.lower(): value for key, value in self.headers.items()}, body, time.monotonic()
        )
        self.server.requests.append(request)
        scripted = self.server.first.pop(0) if self.server.first else self.server.answer
        wire.send(self, (scripted(request) if callable(scripted) else scripted) or request.reply())


@pytest.fixture
def host(debate, monkeypatch):
    """It gives the responses in `first`, and then that of `answer`. Each may be a function of the Request."""

    def options(name, path=""):
        provider = name.partition(":")[0]
        if provider in _NOT_IN_DEV and not os.environ.get("CI"):
            pytest.importorskip(_NOT_IN_DEV[provider])
        for variable in _LOGINS.get(provider, ()):
            monkeypatch.setenv(variable, KEY)
        monkeypatch.setenv("AWS_REGION", "eu-west-1")
        return ["--model", name, "--base-url", server.url + path]

    def run(name="openai:m", *more, debates=1, path="", model="", calls="concurrency = 1", toml=""):
        before = len(server.requests)
        Path("debate.toml").write_text(
            f'[models.default]\nname = "{name}"\n{model}\n[calls]\nbackoff = 0.01\n{calls}\n{toml}'
        )
        finished = debate("run", write_claims(close_calls(debates)), *options(name, path), "--json", *more)
        assert finished.out, finished.err
        assert finished.json["model_calls"] == len(server.requests) - before  # all came here, and no SDK added one
        return finished

    with mock_server(_Handler) as server:
        server.url = f"http://127.0.0.1:{server.server_port}"
        server.requests, server.first, server.answer, server.options, server.run = [], [], None, options, run
        yield server
