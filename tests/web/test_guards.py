"""What a server refuses, whoever asks: other sites, forged forms, and too much."""

import socket
from contextlib import contextmanager

import httpx
import pytest
from hypothesis import given
from hypothesis import strategies as st
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse

from orchestrator.ledger.ledger import Ledger
from orchestrator.web.access.guard import Guard
from orchestrator.web.access.limits import RateLimiter
from orchestrator.web.access.policy import Policy
from orchestrator.web.access.sessions import Sessions
from tests.support.helpers import cited, death
from tests.support.serving import bearer, csrf, hosting, make_token, serving

CLAIM = death("44 BCE", "Suetonius")
BROWSER = {"Accept": "text/html,*/*"}


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    """For tests that change nothing."""
    with serving(tmp_path_factory.mktemp("guards") / "ledger.db", max_body=0.1, max_upload=1) as running:
        yield running
        assert running.engine.ledger.head()[0] == 0


async def echo(scope, receive, send):
    if scope["type"] == "lifespan":
        for step in ("startup", "shutdown"):
            await receive()
            await send({"type": f"lifespan.{step}.complete"})
        return
    request = Request(scope, receive)
    assert request.url.path != "/broken", "a secret of the server's"
    answer = {"visitor": request.state.visitor and request.state.visitor.name, "csrf": request.state.csrf}
    await JSONResponse(answer | {"body": (await request.body()).decode()})(scope, receive, send)


@contextmanager
def guarded(sessions=None, **policy):
    """The guard alone, under any policy. The socket is on loopback all the same."""
    with (
        Ledger("ledger.db", create=True) as ledger,
        hosting(Guard(echo, ledger, Policy(**policy), sessions), ledger, Policy()) as url,
        httpx.Client(base_url=url, verify=False) as client,
    ):
        yield client


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("localhost:9", 200),
        ("LOCALHOST", 200),
        ("[::1]:8000", 200),
        ("rebound.example:8000", 403),
        ("localhost.rebound.example", 403),
        ("127.0.0.1.rebound.example", 403),
        ("0.0.0.0:8000", 403),
        ("localhost:80@rebound.example", 400),
        ("localhost/healthz?", 400),
        ("", 400),
    ],
)
def test_only_its_own_names_are_answered(shared, host, status):
    assert shared.client.get("/v1/positions", headers={"Host": host}).status_code == status


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://other.example"},
        {"Origin": "http://127.0.0.1:9"},
        {"Origin": "http://127.0.0.1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site", "Sec-Fetch-Dest": "iframe"},
    ],
    ids=str,
)
def test_another_site_can_neither_write_nor_read(shared, headers):
    for method, path in (("POST", "/v1/claims"), ("GET", "/v1/positions"), ("OPTIONS", "/v1/claims")):
        answer = shared.client.request(method, path, json=CLAIM, headers=headers)
        assert answer.status_code == 403
        assert not any(name.startswith("access-control") for name in answer.headers)


def test_another_site_may_link_to_a_page_but_not_post_to_one(shared):
    navigation = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}
    assert shared.client.get("/sign-in", headers=navigation).status_code == 200
    assert shared.post_form("/sign-out", headers=navigation).status_code == 403
    own = {"Origin": shared.url, "Sec-Fetch-Site": "same-origin"}
    assert shared.post_form("/sign-out", headers=own).status_code == 303


@pytest.mark.parametrize("policy", [{"host": "0.0.0.0"}, {"allowed_hosts": ("claims.example",)}], ids=str)
def test_a_server_that_others_can_reach_is_never_open(policy):
    with guarded(**policy) as client:
        assert client.get("/").status_code == 401
        assert client.get("/", headers=bearer(make_token("agent", "scribe"))).json()["visitor"] == "scribe"


def test_an_exposed_server_answers_to_addresses_and_allowed_names():
    with guarded(host="0.0.0.0", allowed_hosts=("Claims.example",)) as client:

        def status(**headers):
            return client.get("/healthz", headers=headers).status_code

        assert status(Host="192.0.2.7:8000", Origin="http://192.0.2.7:8000") == 200
        assert status(Host="claims.example", Origin="https://claims.example") == 200
        assert status(Origin="https://claims.example") == 200  # a proxy that rewrites Host
        assert status(Host="claims.example", Origin="https://claims.example:8443") == 403
        assert status(Host="other.example") == 403


def test_any_form_needs_its_csrf_token_and_arrives_whole():
    with guarded(Sessions()) as client:
        token, file = client.get("/").json()["csrf"], {"file": ("claims.csv", "x" * 300_000)}
        for wrong in ({}, {"csrf": ""}, {"csrf": "0" * 64}, {"csrf": "é"}, {"not_csrf": token}):
            assert client.post("/act/new", data=wrong).status_code == 403
            assert client.post("/upload", data=wrong, files=file).status_code == 403
        assert client.delete("/act/new", headers={b"X-CSRF-Token": b"\xff"}).status_code == 403
        assert client.post("/act/new", data={"why": "so", "csrf": token}).json()["body"] == f"why=so&csrf={token}"
        assert "x" * 300_000 in client.post("/upload", data={"csrf": token}, files=file).json()["body"]
        assert client.post("/upload", content="raw", headers={"X-CSRF-Token": token}).json()["body"] == "raw"


@pytest.mark.parametrize(("path", "flag"), [("/v1/claims", "0.1 MB (--max-body)"), ("/upload", "1 MB (--max-upload)")])
def test_a_body_that_says_it_is_too_large_is_refused_before_it_is_sent(shared, path, flag):
    with socket.create_connection(("127.0.0.1", httpx.URL(shared.url).port), timeout=30) as connection:
        connection.sendall(f"POST {path} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {10**12}\r\n\r\n".encode())
        assert connection.recv(12) == b"HTTP/1.1 413"
    assert flag in shared.client.post(path, content=b" " * 1_000_001).json()["detail"]


def test_a_chunked_body_is_held_to_the_same_limits():
    with guarded(max_body=0.01, max_upload=0.1) as client:
        for path, limit in (("/v1/claims", 10_000), ("/upload", 100_000)):
            assert len(client.post(path, content=iter([b"x" * 1000] * (limit // 1000))).json()["body"]) == limit
            assert client.post(path, content=iter([b"x" * limit, b"x"])).status_code == 413


def test_each_token_has_its_own_rate_and_strangers_share_their_address(serve):
    running = serve(rate=3)
    busy, calm = running.as_("agent"), running.as_("agent")
    answers = [busy.get("/v1/positions") for _ in range(4)]
    assert [answer.status_code for answer in answers] == [200, 200, 200, 429]
    assert 1 <= int(answers[-1].headers["retry-after"]) <= 20
    guess = {"csrf": csrf(running.client), "token": "dbt_guess"}
    statuses = [
        running.client.post("/sign-in", data=guess, headers={"X-Forwarded-For": f"192.0.2.{n}"}).status_code
        for n in range(3)
    ]
    assert statuses == [401, 401, 429]
    assert running.client.get("/v1/positions", headers=bearer("dbt_another")).status_code == 429
    assert calm.get("/v1/positions").status_code == 200


@given(st.integers(1, 20), st.lists(st.floats(0, 10), max_size=100))
def test_a_rate_is_never_exceeded_and_waiting_as_told_is_enough(per_minute, pauses):
    now = 0.0
    rates = RateLimiter(per_minute, lambda: now)
    for admitted, pause in enumerate(pauses, 1):
        now += pause
        try:
            rates.charge("caller")
        except HTTPException as refusal:
            now += int(refusal.headers["Retry-After"]) + 1e-6
            rates.charge("caller")
        assert admitted <= per_minute * (1 + now / 60) + 1e-6


def test_callers_long_unseen_are_forgotten():
    rates = RateLimiter(1, lambda: 0)
    for caller in range(10_001):
        rates.charge(str(caller))
    rates.charge("0")
    with pytest.raises(HTTPException):
        rates.charge("10000")


@pytest.mark.parametrize("path", ["/sign-in", "/static/site.css", "/v1/positions", "/nowhere"])
@pytest.mark.parametrize("headers", [BROWSER, {"Host": "other.example"}], ids=["let in", "refused"])
def test_every_reply_has_the_security_headers(shared, path, headers):
    sent = shared.client.get(path, headers=headers).headers
    policy = dict(rule.split(" ", 1) for rule in sent["content-security-policy"].split("; "))
    assert set(policy.values()) == {"'none'", "'self'"}
    assert policy["default-src"] == policy["frame-ancestors"] == policy["base-uri"] == "'none'"
    assert (sent["x-content-type-options"], sent["referrer-policy"]) == ("nosniff", "same-origin")


def test_a_refusal_is_a_page_only_for_a_browser_outside_the_api(shared):
    def kind(path, **headers):
        return shared.client.get(path, headers=headers).headers["content-type"].partition(";")[0]

    assert kind("/nowhere", **BROWSER) == kind("/", Host="other.example", **BROWSER) == "text/html"
    assert kind("/nowhere") == kind("/v1/nowhere", **BROWSER) == "application/json"
    assert "POST" in shared.client.get("/act/undo", headers=BROWSER).headers["allow"]


def test_a_failure_gives_nothing_away(caplog):
    with guarded() as client:
        answer = client.get("/broken")
    assert (answer.status_code, answer.headers["x-content-type-options"]) == (500, "nosniff")
    assert "secret" not in answer.json()["detail"]
    assert "a secret of the server's" in caplog.text


@pytest.mark.parametrize("table", ["tokens", "positions"])
def test_a_broken_ledger_is_a_503_and_no_traceback(serve, caplog, table):
    running = serve()
    running.engine.ledger.db.rows(f"DROP TABLE {table}")
    answer = running.client.get("/v1/positions")
    assert answer.status_code == 503
    assert f"no such table: {table}" in answer.json()["detail"]
    assert "Traceback" not in caplog.text


def test_a_url_in_a_claim_is_never_fetched(serve):
    running = serve()
    with socket.create_server(("127.0.0.1", 0)) as bait:
        url = f"http://127.0.0.1:{bait.getsockname()[1]}/page"
        claims = [death(year, cited(url + year, url=url, passage=f"See {url}"), meta={"$ref": url}) for year in "12"]
        results = running.client.post("/v1/claims", json=[*claims, {"text": url, "source": url}]).json()
        claim, debate = results[0]["claim"], results[0]["debate"]
        for path in (f"/claims/{claim}", f"/debates/{debate}", f"/v1/claims/{claim}", f"/v1/debates/{debate}"):
            assert url in running.client.get(path, follow_redirects=True).text
        bait.setblocking(False)
        with pytest.raises(BlockingIOError):
            bait.accept()
