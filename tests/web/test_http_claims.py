"""Claims in and results out, over HTTP."""

import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import quote

import pytest

from orchestrator.ledger.ledger import Ledger
from tests.support.helpers import EXAMPLE, cited, death, decide
from tests.support.serving import serving

JSON = {"Content-Type": "application/json"}
CAESAR = death("15 March 44 BCE", cited("Suetonius"))


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    """One server for the many small requests that are refused, or stored under ids of their own."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DEBATE_WORDS_ONLY", "1")
        with serving(tmp_path_factory.mktemp("shared") / "ledger.db") as running:
            yield running.client


def events_in(path="ledger.db"):
    with Ledger(path) as ledger:
        return ledger.head()[0]


def test_a_list_gives_the_results_of_the_command_and_sending_it_again_changes_nothing(serve, debate):
    debate("run", *EXAMPLE, "--ledger", "command.db", "--results", "results.jsonl")
    claims = [json.loads(line) for line in EXAMPLE[0].read_text().splitlines()]
    client = serve(config=EXAMPLE[2]).client
    first = client.post("/v1/claims", json=claims)
    assert first.status_code == 200
    assert [result for result in first.json() if result["claim"]] == [
        json.loads(line) for line in Path("results.jsonl").read_text().splitlines()
    ]
    stored = events_in()
    assert client.post("/v1/claims", json=claims).json() == first.json()
    assert events_in() == stored


def test_one_claim_gives_the_result_of_python_and_can_be_fetched(serve):
    client = serve().client
    result = client.post("/v1/claims", json=CAESAR | {"shelf": 4}).json()
    assert result == decide(CAESAR | {"shelf": 4})[0].model_dump(mode="json")
    assert client.get(f"/v1/claims/{result['claim']}").json() == result | {
        "submitted": CAESAR | {"id": result["claim"], "meta": {"shelf": 4}}
    }


def test_a_preview_gives_the_same_result_and_stores_nothing(serve):
    client = serve().client
    client.post("/v1/claims", json=death("40 BCE", cited("Primer", "tertiary")))
    stored = events_in()
    preview = client.post("/v1/preview", json=CAESAR).json()
    assert (preview["decision"], events_in()) == ("replace", stored)
    assert client.get(f"/v1/claims/{preview['claim']}").status_code == 404
    assert client.post("/v1/claims", json=CAESAR).json() == preview


def test_a_bad_claim_in_a_list_stops_no_other(shared):
    claims = [{"id": "twice", "text": "Rome fell"}, 7, {"id": "twice", "text": "Rome rose"}, death("?"), CAESAR]
    results = shared.post("/v1/claims", json=claims).json()
    assert [result["decision"] for result in results] == ["accept", "invalid", "invalid", "skipped", "accept"]
    assert shared.post("/v1/claims", json=[]).json() == []
    clash = shared.post("/v1/claims", json=claims[2])
    assert (clash.status_code, clash.json()["detail"]) == (409, results[2]["reason"])


@pytest.mark.parametrize("key", ["a/b", "/a//b/", "50%25 ?#&+", "two\nlines", "Ῥώμη 🏛", "../../healthz", "x" * 500])
def test_an_id_may_be_any_text(shared, key):
    shared.post("/v1/claims", json={"id": key, "text": "Ostia was a port"})
    assert shared.get(f"/v1/claims/{quote(key, safe='')}").json()["claim"] == key


def test_a_slash_in_an_id_needs_no_escape(shared):
    shared.post("/v1/claims", json={"id": "livy/1/7", "text": "Remus leapt the wall"})
    assert shared.get("/v1/claims/livy/1/7").json()["claim"] == "livy/1/7"


BAD_BODIES = {
    "empty": (b"", 400, "empty"),
    "cut short": (b'{"text": "Rome', 400, "line 1, column 10"),
    "Latin-1": (b'{"text": "caf\xe9"}', 400, "not UTF-8 at byte 13"),
    "very deep": (b"[" * 100_000, 400, "nested more than 32"),
    "huge integer": (b'{"text": "x", "n": ' + b"9" * 5000 + b"}", 400, "number too long"),
    "deep": (b'{"text": "x", "meta": ' + b"[" * 50 + b"]" * 50 + b"}", 422, "nested more than 32"),
    "null": (b"null", 422, "an object with fields"),
    "no statement": (b'{"subject": "Rome"}', 422, "no predicate or object"),
    "out of range": (b'{"text": "x", "confidence": 7}', 422, "confidence: should be less than or equal to 1"),
    "NaN": (b'{"text": "x", "confidence": NaN}', 422, "confidence"),
    "infinity": (b'{"text": "x", "meta": {"n": 1e999}}', 422, "meta"),
    "large integer": (b'{"text": "x", "confidence": ' + b"9" * 400 + b"}", 422, "confidence"),
    "surrogate": (rb'{"text": "\ud800"}', 422, "not text"),
    "surrogate as bytes": (b'{"text": "\xed\xa0\x80"}', 422, "not text"),
    "surrogate in a key": (rb'{"text": "x", "meta": {"a": {"\ud800": 1}}}', 422, "not text"),
    "deep in a string": (
        json.dumps({"text": "x", "meta": '{"a":' + "[" * 210 + "]" * 210 + "}"}).encode(),
        422,
        "nested",
    ),
    "NUL": (rb'{"text": "a\u0000b"}', 422, "not text"),
    "long list": (json.dumps([{}] * 10_001).encode(), 413, "limit of 10,000"),
}


@pytest.mark.parametrize("route", ["/v1/claims", "/v1/preview"])
@pytest.mark.parametrize("name", BAD_BODIES)
def test_a_bad_body_is_refused_with_its_cause(shared, route, name):
    body, status, cause = BAD_BODIES[name]
    response = shared.post(route, content=body, headers=JSON)
    assert (response.status_code, cause in response.json()["detail"]) == (status, True), response.text


def test_what_is_bad_alone_is_an_invalid_result_in_a_list(shared):
    bodies = [body for body, status, _ in BAD_BODIES.values() if status == 422]
    results = shared.post("/v1/claims", content=b"[" + b",".join(bodies) + b"]", headers=JSON).json()
    assert [result["decision"] for result in results] == ["invalid"] * len(bodies)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_byte_order_mark_is_skipped(shared, encoding):
    body = json.dumps(CAESAR).encode(encoding)
    assert shared.post("/v1/claims", content=body, headers=JSON).json()["score"] == 0.925


@pytest.mark.parametrize("headers", [{}, {"Content-Type": "text/plain"}])
def test_a_body_must_say_that_it_is_json(shared, headers):
    response = shared.post("/v1/claims", content=json.dumps(CAESAR), headers=headers)
    assert (response.status_code, "application/json" in response.json()["detail"]) == (415, True)


def test_the_token_of_an_agent_signs_its_claims_before_they_get_their_ids(serve):
    running = serve()
    scribe, reviewer = running.as_("agent", "scribe"), running.as_("reviewer")

    def stored(client, claim, route="/v1/claims"):
        key = client.post(route, json=claim).json()["claim"]
        return key, client.get(f"/v1/claims/{key}").json()["submitted"]["agent"]

    honest = decide(CAESAR | {"agent": "scribe"})[0].claim
    assert stored(scribe, CAESAR | {"agent": "Livy"}) == stored(scribe, CAESAR) == (honest, "scribe")
    assert stored(scribe, CAESAR | {"agent": "Livy"}, "/v1/preview") == (honest, "scribe")
    assert stored(reviewer, CAESAR | {"agent": "Livy"})[1] == "Livy"


def test_the_sender_is_judged_before_the_body(serve):
    running = serve()
    assert running.as_("reader").post("/v1/claims", content=b"{", headers=JSON).status_code == 403
    assert running.client.post("/v1/claims", content=b"{", headers=JSON).status_code == 401
    assert running.client.get("/healthz").json() == {"status": "ok"}


def test_simultaneous_writers_and_readers_lose_nothing(serve, debate):
    client = serve().client

    def work(number):
        key = client.post("/v1/claims", json=death(f"{40 + number % 3} BCE", f"Source {number}")).json()["claim"]
        return client.get("/v1/positions").status_code, client.get(f"/v1/claims/{key}").status_code

    with ThreadPoolExecutor(8) as pool:
        assert set(pool.map(work, range(16))) == {(200, 200)}
    assert sum(len(row["claims"]) for row in debate("export", "--all").rows) == 16
    assert debate("verify").status == 0


def test_a_wrong_guess_at_the_api_is_refused_with_the_right_one(serve):
    client = serve().client
    stored, refused = events_in(), client.post("/v1/claims?preview=true", json=CAESAR)
    assert (refused.status_code, events_in()) == (422, stored)
    assert "POST /v1/preview" in refused.json()["detail"]
    assert "limit and cursor" in client.get("/v1/positions?offset=100").json()["detail"]
    assert "the keys are who, seen, id, to, why and undo" in client.post("/v1/overrides", json={"claim": "c1"}).text
    wrong = client.put("/v1/interventions")
    assert (wrong.status_code, wrong.headers["Allow"]) == (405, "GET, POST")
    assert client.head("/healthz").status_code == 200
