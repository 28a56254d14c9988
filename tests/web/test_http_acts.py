"""The review queue and a reviewer's acts, over HTTP."""

import getpass
import threading
import time

from orchestrator.testing import ScriptedModel
from tests.support.backends import on_both
from tests.support.helpers import cited, close_calls, death
from tests.support.serving import PATIENCE
from tests.web.test_http_debates import transcript_when_done
from tests.web.test_http_positions import listed, pages

STRONG = death("44 BCE", cited("Suetonius"), id="strong")
WEAK = death("40 BCE", cited("Primer", "tertiary"), id="weak")


def status_of(client, claim):
    return client.get(f"/v1/claims/{claim}").json()["status"]


def act(client, action, **fields):
    return client.post("/v1/interventions", json={"action": action, "why": "I checked."} | fields)


def test_the_queue_is_that_of_the_command(serve, debate):
    client = serve().client
    client.post("/v1/claims", json=[*close_calls(7), death("1 CE", subject="Guess", tier="speculation")])
    queue = debate("review", "--json").json
    assert len(queue["items"]) == 8
    assert listed(client, "/v1/review", limit=3) == queue["items"]
    assert client.get("/v1/review").json() == queue | {"next": None, "total": 8}
    [group] = queue["groups"]
    assert len(listed(client, "/v1/review", group=group["id"], limit=2)) == group["count"]


def test_dealing_with_one_page_of_the_queue_skips_nothing_on_the_next(serve):
    client = serve().client
    client.post("/v1/claims", json=close_calls(7))
    for page in pages(client, "/v1/review", limit=3):
        act(client, "keep", topics=[item["topic"] for item in page]).raise_for_status()
    assert listed(client, "/v1/review") == []


@on_both
def test_an_override_is_answered_as_by_the_command_and_can_be_undone(serve, debate):
    client = serve().client
    before = client.post("/v1/claims", json=STRONG).json()["marker"]
    marked = client.post("/v1/overrides", json={"id": "strong", "to": "[V]", "why": "I checked."}).json()
    assert marked == debate("override", "strong", "--history", "--json").json
    assert (marked["position_marker"], marked["history"][0]["who"]) == ("[V*]", getpass.getuser())
    undo = {"id": "strong", "undo": True}
    assert client.post("/v1/overrides", json=undo).json()["position_marker"] == before
    assert client.post("/v1/overrides", json=undo).status_code == 409
    assert listed(client, "/v1/interventions")[0]["undone"]
    assert debate("verify").status == 0


def test_an_override_of_a_position_marks_all_its_claims(serve):
    client = serve().client
    position = client.post("/v1/claims", json=[STRONG, STRONG | {"id": "again"}]).json()[0]["position"]
    marked = client.post("/v1/overrides", json={"id": position, "to": "S", "why": "I checked."}).json()["claims"]
    assert {(entry["claim"], entry["marker"]) for entry in marked} == {("strong", "[S*]"), ("again", "[S*]")}


def test_a_ruling_takes_effect_at_once_and_so_does_its_undoing(serve):
    client = serve().client
    weak = client.post("/v1/claims", json=[STRONG, WEAK]).json()[1]
    ruling = act(client, "rule", position=weak["position"], who="Ada").json()
    assert (ruling["number"], ruling["who"], ruling["undone"]) == (1, "Ada", None)
    assert [row["id"] for row in listed(client)] == [weak["position"]]
    undone = client.post("/v1/interventions/1/undo", json={"why": "A slip.", "who": "Bea"}).json()["undone"]
    assert (undone["who"], undone["why"], status_of(client, "strong")) == ("Bea", "A slip.", "accepted")
    assert client.post("/v1/interventions/1/undo").status_code == 409


@on_both
def test_a_debate_that_an_act_calls_for_goes_to_the_model(serve):
    client = serve(model=ScriptedModel()).client
    client.post("/v1/claims", json=[STRONG, WEAK, death("44 BCE", cited("Almanac", "tertiary"))])
    assert status_of(client, "weak") == "rejected"
    act(client, "withdraw_claim", claim="strong").raise_for_status()
    assert client.get("/v1/claims/strong").json()["decision"] == "withdrawn"
    held = client.get("/v1/claims/weak").json()["debate"]
    assert transcript_when_done(client, held).json()["panel"]["name"] != "builtin"


def test_only_a_reviewer_acts_and_only_under_the_name_of_the_token(serve):
    running = serve()
    agent, ada = running.as_("agent"), running.as_("reviewer", "Ada")
    agent.post("/v1/claims", json=STRONG)
    requests = {
        "/v1/overrides": {"id": "strong", "to": "V"},
        "/v1/interventions": {"action": "withdraw_claim", "claim": "strong"},
        "/v1/interventions/2/undo": {},
    }
    for path, body in requests.items():
        forged = body | {"why": "I checked.", "who": "Bea"}
        assert [client.post(path, json=forged).status_code for client in (agent, ada)] == [403, 200]
    newest, oldest = listed(agent, "/v1/interventions")
    assert {newest["who"], newest["undone"]["who"], oldest["who"]} == {"Ada"}


def test_the_history_is_paged_while_it_grows(serve):
    client = serve().client
    results = client.post("/v1/claims", json=[STRONG, death("1 CE", subject="Other", id="other")]).json()
    for claim, marker in [("strong", "V"), ("other", "V"), ("strong", "S"), ("other", "S"), ("strong", "V")]:
        act(client, "override", target=claim, marker=marker)
    topic = client.get(f"/v1/positions/{results[0]['position']}").json()["topic"]
    assert [item["number"] for item in listed(client, "/v1/interventions", topic=topic, limit=2)] == [5, 3, 1]
    seen = []
    for page, marker in zip(pages(client, "/v1/interventions", limit=2), "SVS", strict=True):
        seen += [item["number"] for item in page]
        act(client, "override", target="strong", marker=marker).raise_for_status()
    assert seen == [5, 4, 3, 2, 1]


def test_a_bad_act_is_refused_with_its_cause_and_leaves_no_trace(serve):
    client = serve().client
    client.post("/v1/claims", json=STRONG)
    for path, body, status, cause in [
        ("overrides", {"id": "strong", "to": "V"}, 422, "why: is missing"),
        ("overrides", {"id": "strong", "to": "V", "why": " "}, 422, "why: should not be blank"),
        ("overrides", {"id": "strong", "to": "X", "why": "x"}, 422, "to: should be 'V', 'S' or '~'"),
        ("overrides", {"id": "strong", "why": "x"}, 422, "one of"),
        ("overrides", {"id": "none", "to": "V", "why": "x"}, 404, '"none"'),
        ("interventions", [], 422, "JSON object"),
        ("interventions", {"action": "burn", "why": "x"}, 422, "withdraw_claim"),
        ("interventions", {"action": "rule", "why": "x"}, 422, "position: is missing"),
        ("interventions", {"action": "rule", "position": "none", "why": "x"}, 404, "none"),
        ("interventions", {"action": "withdraw_claim", "claim": "strong", "why": "x", "who": 7}, 422, "who"),
        (f"interventions/{10**30}/undo", {}, 404, "no act"),
    ]:
        response = client.post(f"/v1/{path}", json=body)
        assert (response.status_code, cause in response.json()["detail"]) == (status, True), response.text
    assert listed(client, "/v1/interventions") == []


@on_both
def test_an_act_that_takes_long_is_answered_before_it_is_resolved(serve, monkeypatch):
    running, answered = serve(), threading.Event()
    running.client.post("/v1/claims", json=[STRONG, WEAK])
    run = running.engine.run
    monkeypatch.setattr(running.engine, "run", lambda *a, **k: answered.wait(PATIENCE) and run(*a, **k))
    monkeypatch.setattr("orchestrator.web.api.acts.PATIENCE_SECONDS", 0)
    reply = act(running.client, "withdraw_source", source="Suetonius")
    answered.set()
    assert (reply.status_code, reply.json()["number"]) == (202, 1)
    assert any(status_of(running.client, "weak") == "provisional" or time.sleep(0.05) for _ in range(20 * PATIENCE))
