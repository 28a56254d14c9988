"""`debate serve` as a process: starting, refusing to start, and stopping."""

import re
import signal
import socket

import pytest

from orchestrator.ledger.ledger import Ledger
from orchestrator.ledger.tokens import revoke_tokens
from orchestrator.web.access.policy import Policy
from tests.support.helpers import ROOT, close_calls
from tests.support.serving import bearer, make_token


@pytest.fixture
def silent_model():
    """The options for a model that takes a call and never answers."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        yield "--model", "openai:silent", "--base-url", f"http://127.0.0.1:{listener.getsockname()[1]}/v1"


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM], ids=lambda how: how.name)
def test_streams_end_when_their_token_is_revoked_or_the_server_stops(serve_process, silent_model, capfd, how):
    running = serve_process(*silent_model)
    kept, revoked = running.token("agent", "kept"), running.token("reader", "revoked")
    results = running.client.post("/v1/claims", json=close_calls(1), headers=bearer(kept)).json()
    events = f"/v1/debates/{results[0]['debate']}/events"
    with running.client.stream("GET", events, headers=bearer(kept)) as stream:
        with running.client.stream("GET", events, headers=bearer(revoked)) as other:
            with Ledger(running.ledger) as ledger:
                revoke_tokens(ledger, "revoked")
            assert (other.status_code, b"closed" in other.read()) == (200, False)
        assert running.stop(how) == 0
        assert b"convened" in stream.read()  # which raises if it was cut off
    assert capfd.readouterr().err == ""


def test_a_request_that_will_not_finish_does_not_hold_up_a_stop(serve_process, capfd):
    running = serve_process()
    with socket.create_connection(("127.0.0.1", running.client.base_url.port), timeout=60) as connection:
        connection.sendall(
            b"POST /v1/claims HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
            b"Content-Length: 9\r\nExpect: 100-continue\r\n\r\n"
        )
        assert connection.recv(100).startswith(b"HTTP/1.1 100")  # it is waiting for the body
        assert running.stop() == 0
        assert connection.recv(12) == b"HTTP/1.1 503"
    assert "Traceback" not in capfd.readouterr().err


def test_the_printed_link_signs_the_owner_in_once(serve_process):
    make_token("agent")
    running = serve_process()
    link, owner, latecomer = running.announced["sign_in"], running.connect(), running.connect()
    assert owner.get(link + "x").status_code == 401
    assert owner.get(link).status_code == owner.get(link).status_code == 303
    assert owner.get("/v1/positions").status_code == 200
    assert latecomer.get(link).status_code == latecomer.get("/v1/positions").status_code == 401


def test_behind_a_proxy_there_is_no_such_link_and_each_caller_has_an_address(serve_process):
    make_token("agent")
    running = serve_process("--allow-host", "claims.example", "--rate", 1)
    assert (running.announced["needs_token"], running.announced["sign_in"]) == (True, None)
    callers = [{"Host": "claims.example", "X-Forwarded-For": f"192.0.2.{number}"} for number in (1, 2, 1)]
    assert [running.client.get("/healthz", headers=headers).status_code for headers in callers] == [200, 200, 429]


@pytest.mark.parametrize(
    "exposure", ["--host=0.0.0.0", "--host=::", "--host=", "--host=localhost.example", "--allow-host=claims.example"]
)
def test_other_machines_are_not_let_near_a_ledger_with_no_live_token(debate, monkeypatch, exposure):
    monkeypatch.setattr(socket, "create_server", lambda *_, **__: pytest.fail("it opened a socket"))
    assert "debate token create" in debate("serve", exposure).err
    debate("token", "revoke", make_token("reviewer"))
    done = debate("serve", exposure)
    assert (done.status, done.out) == (2, "")
    assert "has no live token" in done.err


def test_a_port_in_use_is_named(debate, silent_model):
    port = re.search(r":(\d+)/", silent_model[-1])[1]
    done = debate("serve", "--port", port)
    assert (done.status, done.out) == (2, "")
    assert f"port {port} is in use" in done.err


@pytest.mark.parametrize(
    "option", ["--allow-host=https://claims.example", "--allow-host=*", "--max-body=nan", "--rate=0"]
)
def test_a_bad_option_is_named(debate, option):
    done = debate("serve", option)
    assert done.status == 2
    assert option.partition("=")[0] in done.err


def test_the_docs_state_the_real_limits():
    stated = dict(re.findall(r"^\| `--([\w-]+)` \| (\d+) \|", (ROOT / "docs/access.md").read_text("utf-8"), re.M))
    for flag in ("max-body", "max-upload", "rate"):
        assert int(stated[flag]) == getattr(Policy, flag.replace("-", "_"))
