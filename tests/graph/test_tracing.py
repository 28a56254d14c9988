"""What reaches LangSmith, for which a mock stands in, and what a caller's callbacks are shown."""

import asyncio
import os
import subprocess
import sys
from pathlib import Path
from typing import TypedDict

import pytest
from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.runnables import RunnableLambda
from langgraph.graph import START, StateGraph

from orchestrator import Orchestrator
from orchestrator.testing import ScriptedModel
from tests.support.helpers import ROOT, close_calls, write_claims
from tests.support.loopback import QuietHandler, mock_server

CLAIMS = close_calls(1)
PROGRAM = """
import asyncio, sys, langsmith
from langchain_core.tracers.langchain import wait_for_all_tracers
from orchestrator import Orchestrator
from orchestrator.cli.app import app
from orchestrator.testing import ScriptedModel
from tests.support.helpers import death

def rivals(subject):
    return [death(value, tier="tertiary", subject=subject) for value in ("44 BCE", "40 BCE")]

with Orchestrator(":memory:", ScriptedModel()) as o:
    results = o.submit_many(rivals("Unasked")) + asyncio.run(o.asubmit_many(rivals("Unasked too")))
    results += asyncio.run(o.graph.ainvoke({"claims": rivals("Unasked again")}))["results"]
    assert {result.status for result in results} == {"contested"}, results
    o.grade(text="Unasked, it was graded.")
    for command in sys.argv[1:]:
        assert not app(command.split(), standalone_mode=False)
    langsmith.traceable(lambda: o.submit_many(rivals("Inside")) and None)()
wait_for_all_tracers()
"""


class LangSmith(QuietHandler):
    def answer(self):
        self.server.received.append(self.rfile.read(int(self.headers.get("content-length", 0))))
        self.send_response(200)
        self.send_header("content-length", "2")
        self.end_headers()
        self.wfile.write(b"{}")

    do_GET = do_POST = do_PATCH = answer


@pytest.fixture
def langsmith():
    with mock_server(LangSmith) as mock:
        mock.received = []
        yield mock


@pytest.mark.parametrize("variable", ["LANGSMITH_TRACING", "LANGCHAIN_TRACING"])
def test_only_what_is_asked_for_is_sent_and_never_the_state(langsmith, server, variable):
    for name in ("Unasked", "Configured"):
        write_claims([claim | {"subject": name} for claim in CLAIMS], f"{name}.jsonl")
    Path("traced.toml").write_text("tracing = true")
    model = " ".join(server.options)
    commands = [
        f"run Unasked.jsonl {model}",
        "replay --all",
        f"run Configured.jsonl {model} --config traced.toml --ledger b.db",
    ]
    environment = os.environ | {
        variable: "true",
        "LANGSMITH_ENDPOINT": f"http://127.0.0.1:{langsmith.server_port}",
        "LANGSMITH_API_KEY": "made-up",
        "LANGSMITH_DISABLE_RUN_COMPRESSION": "true",
        "PYTHONPATH": str(ROOT),
    }
    subprocess.run([sys.executable, "-c", PROGRAM, *commands], env=environment, check=True)
    sent = b"".join(langsmith.received).decode()
    for shown in (
        '"subject":"Configured"',
        '"subject":"Inside"',
        '"decision":"additive"',
        "ChatOpenAI",
        "ScriptedModel",
    ):
        assert shown in sent
    assert [word for word in ("Unasked", "receipts", "controls", '"rescore"') if word in sent] == []


class Seen(BaseCallbackHandler):
    def __init__(self):
        self.runs, self.outputs, self.model_parents = {}, {}, []

    def on_chain_start(self, _, inputs, *, run_id, name=None, **__):
        self.runs[run_id] = name, inputs

    def on_chain_end(self, outputs, *, run_id, **_):
        self.outputs[run_id] = outputs

    def on_chat_model_start(self, *_, parent_run_id, **__):
        self.model_parents.append(parent_run_id)


def around(orchestrator):
    graph = StateGraph(TypedDict("State", {"claims": list, "results": list}))
    return graph.add_node("mine", orchestrator.graph).add_edge(START, "mine").compile()


def calling(function):
    return RunnableLambda(function, name="mine")


def awaiting(orchestrator, config):
    async def mine(claims):
        return await orchestrator.asubmit_many(claims)

    return asyncio.run(calling(mine).ainvoke(CLAIMS, config))


@pytest.mark.parametrize(
    "use",
    [
        lambda o, config: o.graph.invoke({"claims": iter(CLAIMS)}, config),
        lambda o, config: o.graph.with_config(config).invoke({"claims": CLAIMS}),
        lambda o, config: around(o).invoke({"claims": CLAIMS}, config),
        lambda o, config: asyncio.run(around(o).ainvoke({"claims": CLAIMS}, config)),
        lambda o, config: calling(o.submit_many).invoke(CLAIMS, config),
        lambda o, config: calling(lambda claims: list(o.stream(claims))).invoke(CLAIMS, config),
        lambda o, config: o.submit(CLAIMS[0]) and o.as_tools()[0].invoke(CLAIMS[1], config),
        awaiting,
    ],
)
def test_a_callers_callbacks_see_one_run_and_its_model_calls(use):
    seen = Seen()
    with Orchestrator(":memory:", model := ScriptedModel()) as orchestrator:
        use(orchestrator, {"callbacks": [seen]})
    [(run, (name, inputs))] = [item for item in seen.runs.items() if item[1][0] not in ("mine", "LangGraph")]
    assert (name, list(inputs), list(seen.outputs[run])) == ("orchestrator", ["claims"], ["results"])
    assert (len(inputs["claims"]), seen.outputs[run]["results"][-1].decision) == (
        len(seen.outputs[run]["results"]),
        "additive",
    )
    assert seen.model_parents == [run] * len(model.prompts) != []


def test_events_show_the_run_and_a_stream_of_messages_leaves_out_the_panel():
    async def started(graph):
        events = graph.astream_events({"claims": CLAIMS})
        return {event["name"] async for event in events if event["event"].endswith("_start")}

    with Orchestrator(":memory:", ScriptedModel()) as orchestrator:
        assert asyncio.run(started(orchestrator.graph)) == {"orchestrator", "ScriptedModel"}
        assert (
            list(around(orchestrator).stream({"claims": close_calls(2)}, stream_mode="messages", subgraphs=True)) == []
        )
