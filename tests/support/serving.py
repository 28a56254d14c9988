"""Real servers on 127.0.0.1.

running = serve(config=..., model=ScriptedModel())    # in a thread, on ledger.db in the test's folder
running.client.get("/healthz")                        # an httpx client with the server's address
running.as_("agent", "scribe").post("/v1/claims", json=...)    # with a new token; from then on all need one
running.post_form("/act/...", {"why": "..."})         # with the CSRF token
process = serve_process("--model", ...); process.kill()        # `debate serve` itself
"""

import json
import os
import re
import signal
import subprocess
import threading
from contextlib import ExitStack, contextmanager
from pathlib import Path

import httpx
import pytest

from orchestrator.ledger.ledger import Ledger
from orchestrator.ledger.tokens import create_token
from orchestrator.services.engine import Engine
from orchestrator.services.setup import ModelChoice
from orchestrator.web.access.policy import Policy
from orchestrator.web.app import create_app
from orchestrator.web.server import Server, listen, url_of
from tests.support.helpers import COMMAND, ROOT

PATIENCE = 60


def make_token(role, name=None, ledger="ledger.db"):
    with Ledger(ledger, create=True) as opened:
        return create_token(opened, name or role, role)[1]


def bearer(token):
    return {"Authorization": f"Bearer {token}"}


def csrf(client):
    """The token that this client's forms carry."""
    return re.search(r'name="csrf" value="(\w+)"', client.get("/sign-in").text)[1]


class Running:
    """One in a thread also has `app` and `engine`."""

    def __init__(self, url, ledger, stack):
        self.url, self.ledger, self._stack = url, ledger if "://" in str(ledger) else Path(ledger).resolve(), stack
        self.client = self.connect()

    def connect(self, **options):
        client = httpx.Client(base_url=self.url, timeout=PATIENCE, trust_env=False, verify=False, **options)
        return self._stack.enter_context(client)

    def token(self, role, name=None):
        return make_token(role, name, self.ledger)

    def as_(self, role, name=None):
        return self.connect(headers=bearer(self.token(role, name)))

    def post_form(self, path, fields=None, *, client=None, **options):
        client = client or self.client
        return client.post(path, data={"csrf": csrf(client), **(fields or {})}, **options)


class Process(Running):
    def __init__(self, process, ledger, stack):
        self.process = process
        line = process.stdout.readline()
        assert line, f"the server ended with status {process.wait()}"
        self.announced = json.loads(line)
        super().__init__(self.announced["url"], ledger, stack)

    def stop(self, how=signal.SIGTERM):
        """Gives the exit status."""
        self.process.send_signal(how)
        return self.process.wait(PATIENCE)

    def kill(self):
        self.stop(signal.SIGKILL)


@contextmanager
def hosting(app, ledger, policy):
    """Runs any ASGI application in a thread, and gives its address."""
    with listen(ledger, policy, 0) as listener:
        ready = threading.Event()
        server = Server(app, listener, policy, ready.set)
        thread = threading.Thread(target=server.run, daemon=True)
        thread.start()
        try:
            assert ready.wait(PATIENCE), "the server did not start"
            yield url_of(listener)
        finally:
            server.stop()
            thread.join(PATIENCE)


@contextmanager
def serving(ledger="ledger.db", *, config=None, model=None, **limits):
    """`model` is a chat model or a whole ModelChoice; `limits` are fields of Policy."""
    choice = model if isinstance(model, ModelChoice) else ModelChoice(model)
    policy = Policy(**limits)
    with Engine.open(ledger, config and Path(config), choice) as engine, ExitStack() as stack:
        app = create_app(engine, policy)
        running = Running(stack.enter_context(hosting(app, engine.ledger, policy)), ledger, stack)
        running.app, running.engine = app, engine
        yield running


@contextmanager
def serving_process(*arguments, ledger="ledger.db"):
    command = [*COMMAND, "serve", "--port", "0", "--json", "--ledger", *map(str, (ledger, *arguments))]
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as process, ExitStack() as stack:
        stack.callback(process.kill)
        yield Process(process, ledger, stack)


@pytest.fixture
def serve():
    """Starts servers as `serving` does, and stops them after the test."""
    with ExitStack() as stack:
        yield lambda *arguments, **options: stack.enter_context(serving(*arguments, **options))


@pytest.fixture
def serve_process():
    """Starts servers as `serving_process` does, and kills them after the test."""
    with ExitStack() as stack:
        yield lambda *arguments, **options: stack.enter_context(serving_process(*arguments, **options))
