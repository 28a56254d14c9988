"""Debates that a model holds behind a server: polled, followed, interrupted and resumed."""

import json
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest

from orchestrator import Orchestrator
from orchestrator.debate.live import events_of
from orchestrator.graph.controls import Controls
from orchestrator.ledger.ledger import Ledger
from orchestrator.ledger.queries import debate_ids
from orchestrator.services.backlog import Backlog
from orchestrator.services.engine import Engine
from orchestrator.services.setup import ModelChoice
from orchestrator.testing import ScriptedModel
from tests.support.helpers import cited, close_calls, death
from tests.support.serving import PATIENCE

FIRST, SECOND = close_calls(1)


class Gate:
    """Keeps the judge waiting, and so the debate running."""

    def __init__(self):
        self.reached, self.opened = threading.Event(), threading.Event()

    def __call__(self, prompt):
        if prompt.role == "judge":
            self.reached.set()
            self.opened.wait(PATIENCE)
        return prompt.plain_reply()


@pytest.fixture
def gate(serve):
    """Opened before the servers stop."""
    yield (made := Gate())
    made.opened.set()


@contextmanager
def following(client, debate, after=None):
    """Gives the events as (id, data)."""

    def events(lines):
        fields = {}
        for line in lines:
            if line:
                fields.update([line.split(": ", 1)])
            elif "data" in fields:
                data = json.loads(fields["data"])
                assert fields["event"] == data["type"]
                yield fields.get("id"), data
                fields = {}

    with client.stream(
        "GET", f"/v1/debates/{debate}/events", headers={"Last-Event-ID": after} if after else {}
    ) as sent:
        assert sent.headers["content-type"].startswith("text/event-stream")
        yield events(sent.iter_lines())


def stored_events(debate):
    with Ledger("ledger.db") as ledger:
        events = events_of(ledger.transcript(debate))
        return [(str(number), event.model_dump(mode="json")) for number, event in enumerate(events, 1)]


def transcript_when_done(client, debate):
    deadline = time.monotonic() + PATIENCE
    while (response := client.get(f"/v1/debates/{debate}")).status_code == 202 and time.monotonic() < deadline:
        time.sleep(0.05)
    assert response.status_code == 200
    return response


def start(client):
    return client.post("/v1/claims", json=[FIRST, SECOND]).json()[0]["debate"]


def test_a_model_debate_is_accepted_at_once_and_can_be_polled(serve, gate, debate):
    client = serve(model=ScriptedModel(judge=gate)).client
    assert client.post("/v1/claims", json=FIRST).status_code == 200
    accepted = client.post("/v1/claims", json=SECOND | {"id": "a/b é"})
    result = accepted.json()
    assert (accepted.status_code, result["decision"]) == (202, "pending")
    assert client.post("/v1/claims", json=[FIRST, SECOND | {"id": "a/b é"}]).status_code == 202
    waiting = client.get(f"/v1/debates/{result['debate']}")
    assert (waiting.status_code, waiting.json()["status"]) == (202, "pending")
    assert "background" in waiting.json()["reason"]
    assert client.get(accepted.headers["Location"]).json()["decision"] == "pending"

    gate.opened.set()
    Path("saved.json").write_bytes(transcript_when_done(client, result["debate"]).content)
    assert debate("replay", "saved.json").status == 0
    assert client.get(accepted.headers["Location"]).json()["decision"] == "additive"
    assert client.post("/v1/claims", json=SECOND | {"id": "a/b é"}).status_code == 200


def test_events_come_live_from_the_start_and_resume_where_they_stopped(serve, gate):
    client = serve(model=ScriptedModel(judge=gate)).client
    held = start(client)
    assert gate.reached.wait(PATIENCE)
    with following(client, held) as events, following(client, held, "2") as resumed:
        live = [next(events) for _ in range(3)]
        assert [data["type"] for _, data in live] == ["convened", "argued", "argued"]
        gate.opened.set()
        whole = [*live, *events]
        assert whole == stored_events(held)
        assert list(resumed) == whole[2:]
    with following(client, held) as late:
        assert list(late) == whole
    assert client.get(f"/v1/debates/{held}/events", headers={"Last-Event-ID": whole[-1][0]}).status_code == 204


def test_more_followers_than_there_are_threads_hold_up_nothing(serve, gate):
    running = serve(model=ScriptedModel(judge=gate))
    held = start(running.client)
    with ExitStack() as stack:
        streams = [stack.enter_context(following(running.client, held)) for _ in range(45)]
        assert running.client.post("/v1/claims", json=death("1 CE", subject="Another")).status_code == 200
        gate.opened.set()
        assert {list(events)[-1][1]["type"] for events in streams} == {"closed"}


def test_a_follower_is_told_of_an_adjournment_and_sees_another_writer_finish(serve):
    client = serve(model=ModelChoice(ScriptedModel(), max_calls=2)).client
    held = start(client)
    with following(client, held) as events:
        heard = []
        while not heard or heard[-1][1]["type"] != "adjourned":
            heard.append(next(events))
        _, adjourned = heard.pop()
        assert "call" in adjourned["reason"]
        assert client.get(f"/v1/debates/{held}").json()["reason"] == adjourned["reason"]
        with Orchestrator(model=ScriptedModel()) as other:
            other.submit(SECOND)
        assert [*heard, *events] == stored_events(held)


@pytest.mark.parametrize(("tier", "has_successor"), [("tertiary", True), ("primary", False)])
def test_new_evidence_makes_a_pending_debate_lapse(serve, gate, tier, has_successor):
    client = serve(model=ScriptedModel(judge=gate)).client
    held = start(client)
    with following(client, held) as events:
        result = client.post("/v1/claims", json=FIRST | {"sources": [cited("Annals", tier)]}).json()
        last, lapsed = list(events)[-1]
    assert (lapsed["type"], lapsed["successor"]) == ("lapsed", result["debate"])
    assert bool(result["debate"]) == has_successor
    polled = client.get(f"/v1/debates/{held}")
    assert (polled.status_code, polled.json() | {"type": "lapsed"}) == (410, lapsed)
    assert client.get(f"/v1/debates/{held}/events", headers={"Last-Event-ID": last}).status_code == 204
    assert client.get(f"/v1/debates/d-{'0' * 20}/events").status_code == 404
    gate.opened.set()
    if has_successor:
        assert transcript_when_done(client, lapsed["successor"]).json()["id"] == lapsed["successor"]


def test_four_identical_posts_at_once_make_one_claim_and_one_debate(serve):
    alone, model = ScriptedModel(), ScriptedModel()
    with Orchestrator(":memory:", model=alone) as reference:
        reference.submit_many([FIRST, SECOND])
    client, together = serve(model=model).client, threading.Barrier(4)
    client.post("/v1/claims", json=FIRST)

    def post(_):
        together.wait(PATIENCE)
        return client.post("/v1/claims", json=SECOND).json()

    with ThreadPoolExecutor(4) as pool:
        [(_, held)] = {(result["claim"], result["debate"]) for result in pool.map(post, range(4))}
    transcript_when_done(client, held)
    with Ledger("ledger.db") as ledger:
        assert (len(list(ledger.every_claim())), debate_ids(ledger)) == (2, [held])
    assert len(model.prompts) == len(alone.prompts)


def test_a_debate_survives_a_kill_and_no_answered_call_is_made_again(serve_process, server, gate, debate, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "test")
    server.answer = gate
    killed = serve_process(*server.options)
    held = start(killed.client)
    assert gate.reached.wait(PATIENCE)
    killed.kill()
    gate.opened.set()

    with following(serve_process(*server.options).client, held, "3") as events:
        assert list(events) == stored_events(held)[3:]
    assert [prompt.role for prompt in server.prompts].count("advocate") == 2
    assert debate("verify").status == 0


def test_a_server_that_stops_leaves_the_rest_of_its_backlog_for_the_next_start(monkeypatch):
    monkeypatch.setattr("orchestrator.graph.nodes.match.TOPICS_PER_PAGE", 1)
    with Engine.open("ledger.db", None, ModelChoice()) as engine:
        with pytest.raises(ZeroDivisionError):  # stored, and not resolved
            engine.run([death("44 BCE", subject=name) for name in "ABC"], controls=Controls(lambda *_: 1 / 0))
        run, begun = engine.run, threading.Event()

        def once_stopped(**options):
            begun.set()
            options["controls"].stop.wait(PATIENCE)
            return run(**options)

        monkeypatch.setattr(engine, "run", once_stopped)
        with Backlog(engine):
            begun.wait(PATIENCE)
        assert len(engine.ledger.unfinished_topics()) == 3
