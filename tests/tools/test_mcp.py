"""`debate mcp`, through the SDK's own client."""

import asyncio
import json
import os
import shlex
import signal
import subprocess
import sys
import threading
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path

import httpx
import httpx2
import pytest
from mcp import Client, MCPError, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

from orchestrator import Orchestrator
from orchestrator.cli.mcp_serving import guarded_app
from orchestrator.services.engine import Engine
from orchestrator.services.setup import ModelChoice
from orchestrator.testing import ScriptedModel
from orchestrator.web.access.policy import Policy
from tests.support.docs import blocks
from tests.support.helpers import COMMAND, EXAMPLE, ROOT, close_calls, decide
from tests.support.serving import PATIENCE, bearer, hosting, make_token
from tests.tools.test_tools import BAD_CALLS, LOOSE, ROME

PAGE = [ROOT / "docs/mcp.md"]
CLAIM = {"text": "Rome burned"}
ENVIRONMENT = {"PYTHONPATH": str(ROOT), "DEBATE_WORDS_ONLY": "1"}


def over_stdio(*arguments):
    command, *rest = map(str, [*COMMAND, "mcp", *arguments])
    return Client(StdioServerParameters(command=command, args=rest, env=ENVIRONMENT | {"no_proxy": "127.0.0.1"}))


@asynccontextmanager
async def over_http(url, headers=None, mode="auto"):
    async with (
        httpx2.AsyncClient(headers=headers, trust_env=False, timeout=PATIENCE) as http,
        Client(streamable_http_client(url, http_client=http), mode=mode) as client,
    ):
        yield client


@contextmanager
def hosted(agent=None, model=None, **limits):
    policy = Policy(**limits)
    with (
        Engine.open("ledger.db", None, ModelChoice(model)) as engine,
        hosting(guarded_app(engine, agent, policy), engine.ledger, policy) as url,
    ):
        yield f"{url}/mcp"


def talk(connection, *calls):
    """The tools that are listed, by name, and then the reply to each call."""

    async def converse():
        async with connection as client:
            listed = {tool.name: tool for tool in (await client.list_tools()).tools}
            return [listed, *[await client.call_tool(*call) for call in calls]]

    return asyncio.run(converse())


def id_under(agent):
    return decide(CLAIM | {"agent": agent})[0].claim


def test_over_stdio_claims_get_the_results_that_python_gives():
    claims = ROME + LOOSE
    _, *replies = talk(over_stdio(*EXAMPLE[1:]), *(("submit_claim", claim) for claim in claims))
    with Orchestrator("python.db", config=EXAMPLE[2]) as python:
        for claim, reply in zip(claims, replies, strict=True):
            expected = python.submit(claim).model_dump(mode="json")
            assert reply.structured_content == json.loads(reply.content[0].text) == expected


def test_the_settings_for_stdio_in_the_docs_work_from_any_folder(tmp_path):
    text = blocks("json", PAGE)[0].replace("/path/to/bin", str(Path(sys.executable).parent))
    settings = json.loads(text.replace("/path/to", str(tmp_path)))["mcpServers"]["debate"]
    (elsewhere := tmp_path / "elsewhere").mkdir()
    server = StdioServerParameters(**settings, cwd=elsewhere, env=ENVIRONMENT)
    tools, reply = talk(Client(server, mode="legacy"), ("submit_claim", CLAIM))
    hints = {name: tool.annotations.read_only_hint for name, tool in tools.items()}
    assert hints == {"submit_claim": False, "look_up": True, "explain": True, "search_library": True}
    with Orchestrator() as orchestrator:
        assert orchestrator.result(id_under("assistant")).model_dump(mode="json") == reply.structured_content
    assert not list(elsewhere.iterdir())


def test_the_lines_for_http_in_the_docs_work(debate):
    create, start = (shlex.split(line)[1:] for line in blocks("sh", PAGE)[0].replace("8001", "0").splitlines())
    token = debate(*create, "--json").json["token"]
    with subprocess.Popen(
        [*COMMAND, *start], stdout=subprocess.PIPE, text=True, env=os.environ | ENVIRONMENT
    ) as server:
        try:
            port = str(httpx.URL(server.stdout.readline().split()[-1]).port)
            text = blocks("json", PAGE)[1].replace("8001", port).replace("TOKEN", token)
            settings = json.loads(text)["mcpServers"]["debate"]
            _, reply = talk(over_http(settings["url"], settings["headers"]), ("submit_claim", CLAIM))
        finally:
            server.terminate()
    assert (reply.structured_content["claim"], server.returncode) == (id_under("scribe"), 0)


@pytest.mark.parametrize("ending", [None, signal.SIGINT])
def test_standard_output_holds_only_the_protocol_and_the_server_ends_when_told(ending):
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    with subprocess.Popen([*COMMAND, "mcp", "--json"], text=True, env=os.environ | ENVIRONMENT, **pipes) as server:
        request = {"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello}
        print(json.dumps(request), file=server.stdin, flush=True)
        assert "look_up" in json.loads(server.stdout.readline())["result"]["instructions"]
        server.send_signal(ending) if ending else server.stdin.close()
        assert server.wait(20) == (-ending if ending else 0)
        assert server.stdout.read() == ""
        assert server.stderr.read().splitlines() == [
            f"note: serving {Path('ledger.db').resolve()} to an MCP client on standard input and output"
        ]


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_bad_calls_are_errors_for_the_model_and_good_ones_fit_their_schemas(mode):
    good = [("submit_claim", CLAIM | {"id": "fire"}), ("look_up", {"query": "Rome"}), ("explain", {"id": "fire"})]
    good.append(("search_library", {"query": "Rome"}))
    with hosted() as url:
        tools, *replies = talk(over_http(url, mode=mode), *(call[:2] for call in BAD_CALLS), *good)
        with pytest.RaisesGroup(pytest.RaisesExc(MCPError, match="the tools are"), flatten_subgroups=True):
            talk(over_http(url, mode=mode), ("override", {"id": "fire"}))
    *refused, submitted, found, explained, searched = replies
    for reply, (_, _, advice) in zip(refused, BAD_CALLS, strict=True):
        assert reply.is_error
        assert advice in reply.content[0].text
    assert all(tool.output_schema for tool in tools.values())  # to which the client has held each reply
    assert found.structured_content["total"] == 1
    assert searched.structured_content == {"passages": [], "note": "The library is empty."}
    assert explained.structured_content["result"] == submitted.structured_content


def test_a_token_decides_the_tools_and_the_agent():
    submit = ("submit_claim", CLAIM | {"agent": "someone else"})
    reader, scribe, reviewer = make_token("reader"), make_token("agent", "scribe"), make_token("reviewer")
    with hosted(agent="house") as url:
        tools, refused, found = talk(over_http(url, bearer(reader)), submit, ("look_up", {"query": "Rome"}))
        assert list(tools) == ["look_up", "explain", "search_library"]
        assert refused.is_error
        assert "needs the role agent" in refused.content[0].text
        assert found.structured_content["total"] == 0
        for token, agent in ((scribe, "scribe"), (reviewer, "house")):
            assert talk(over_http(url, bearer(token)), submit)[1].structured_content["claim"] == id_under(agent)


def test_http_has_the_guards_of_the_api(debate):
    with hosted(max_body=0.01, rate=5) as url, httpx.Client(trust_env=False) as client:

        def status(padding="", **headers):
            request = {"jsonrpc": "2.0", "id": 1, "method": "ping", "params": {"padding": padding}}
            return client.post(url, json=request, headers=headers).status_code

        assert status() == 200
        assert status(Origin="http://elsewhere.example") == status(Host="elsewhere.example") == 403
        assert status("x" * 20_000) == 413
        token = make_token("agent", "scribe")
        assert (status(), status(**bearer(token))) == (401, 200)
        assert debate("token", "revoke", "scribe").status == 0
        assert status(**bearer(token)) == 401
        assert 429 in [status() for _ in range(10)]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--http", "--port", "0", "--allow-host", "claims.example"], "has no live token"),
        (["--port", "0"], "go with --http"),
        (["--config", "missing.toml"], "missing.toml"),
    ],
)
def test_a_wrong_start_is_refused_on_standard_error(debate, arguments, message):
    finished = debate("mcp", *arguments)
    assert (finished.status, finished.out) == (2, "")
    assert message in finished.err


def test_a_models_debate_is_pending_and_goes_on_in_the_background():
    may_speak = threading.Event()
    model = ScriptedModel(advocate=lambda prompt: may_speak.wait(PATIENCE) and prompt.argument())

    async def converse(url):
        async with over_http(url) as client, asyncio.timeout(PATIENCE):
            _, reply = [await client.call_tool("submit_claim", claim) for claim in close_calls(1)]
            result = reply.structured_content
            assert result["decision"] == "pending"
            assert "call explain" in reply.content[1].text
            waiting = await client.call_tool("explain", {"id": result["debate"]})
            assert waiting.structured_content["topic"]["pending"]
            may_speak.set()
            while result["decision"] == "pending":
                result = (await client.call_tool("explain", {"id": result["claim"]})).structured_content["result"]
            return result

    with hosted(model=model) as url:
        try:
            assert asyncio.run(converse(url))["decision"] == "additive"
        finally:
            may_speak.set()


def test_the_tools_follow_the_ledgers_rubric():
    Path("mine.toml").write_text("[tiers.lab_report]\nbase = 0.9\nrange = [0.8, 1]")
    with hosted() as url:
        with Orchestrator(config={"rubric": "mine.toml"}) as orchestrator:
            orchestrator.submit(CLAIM)
        tools, reply = talk(over_http(url), ("submit_claim", {"text": "The coin is silver", "tier": "lab_report"}))
    assert "lab_report" in tools["submit_claim"].input_schema["properties"]["tier"]["enum"]
    assert reply.structured_content["score"] == 0.9
