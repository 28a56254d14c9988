"""The real SDKs against each provider's wire format. A request that no route matches fails the test."""

import json
import time
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from pathlib import Path

import httpx
import pytest
import respx
from langchain_anthropic import ChatAnthropic
from langchain_core.caches import InMemoryCache
from langchain_ollama import ChatOllama
from langchain_openai import ChatOpenAI

from orchestrator import Orchestrator
from tests.support.backends import all_that_is_written
from tests.support.helpers import close_calls, write_claims
from tests.support.wire import (
    BothHttpCores,
    anthropic_reply,
    error_reply,
    ollama_reply,
    openai_reply,
    prompt_in,
    responses_reply,
)

KEY = "sk-test-0123456789abcdef"
PROVIDERS = {
    "openai": ("/v1/chat/completions", openai_reply),
    "anthropic": ("/v1/messages", anthropic_reply),
    "ollama": ("/api/chat", ollama_reply),
    "responses": ("/v1/responses", responses_reply),
}
FAST = "[calls]\nbackoff = 0.01\nattempts = 3\nconcurrency = 1\n"


@dataclass
class Endpoint:
    """Gives the responses in `first`, or what functions there make of the right answer; after that, that answer."""

    name: str
    first: list = field(default_factory=list)
    bodies: list = field(default_factory=list)
    times: list = field(default_factory=list)

    def reply(self, text, stop="complete"):
        return PROVIDERS[self.name][1](text, stop)

    def __call__(self, request):
        self.times.append(time.monotonic())
        self.bodies.append(json.loads(request.content))
        answer = json.dumps(prompt_in(self.bodies[-1]).plain_reply())
        scripted = self.first.pop(0) if self.first else self.reply
        return scripted(answer) if callable(scripted) else scripted


@pytest.fixture
def endpoints(monkeypatch, dead_end):
    for name, path in (("OPENAI_BASE_URL", "/v1"), ("ANTHROPIC_BASE_URL", ""), ("OLLAMA_HOST", "")):
        monkeypatch.setenv(name, dead_end + path)
    for name in ("OPENAI_API_KEY", "ANTHROPIC_API_KEY"):
        monkeypatch.setenv(name, KEY)
    Path("debate.toml").write_text(FAST)
    with respx.mock(using=BothHttpCores.name, assert_all_called=False) as router:
        found = {name: Endpoint(name) for name in PROVIDERS}
        for name, (path, _) in PROVIDERS.items():
            router.post(dead_end + path).mock(side_effect=found[name])
        yield found


@pytest.fixture(params=["openai", "anthropic", "ollama"])
def endpoint(request, endpoints):
    return endpoints[request.param]


@pytest.fixture
def run(debate):
    def on(endpoint, debates=1, *options):
        finished = debate(
            "run", write_claims(close_calls(debates)), "--model", f"{endpoint.name}:m", "--json", *options
        )
        assert finished.json["model_calls"] == len(endpoint.bodies)  # the mock took every call, and no SDK added one
        return finished

    return on


def test_a_debate_is_held_counted_and_priced(run, endpoint, debate):
    Path("debate.toml").write_text(f'{FAST}[prices."{endpoint.name}:m"]\ninput = 2\noutput = 10')
    summary = run(endpoint).json
    spent = [summary[key] for key in ("debates", "model_calls", "input_tokens", "output_tokens", "cost")]
    assert spent == [1, 4, 4000, 200, 0.01]
    body = endpoint.bodies[0]
    assert (body.get("max_tokens") or body.get("max_completion_tokens") or body["options"]["num_predict"]) == 4096
    assert debate("replay", "--all").status == debate("verify").status == 0
    assert len(endpoint.bodies) == 4


@pytest.mark.parametrize(
    "wrapping",
    [
        "```json\n%s\n```",
        'I weighed {both} sides, and {"the": "file"} too. Here: %s Hope that helps {}',
        '<think>Perhaps {"steps": [{"marker": "~", "text": "draft"}]}?</think>\n%s',
        'Perhaps {"steps": [{"marker": "~", "text": "draft"}]}?</think>%s',
        'I skip the <think> block. The shape is {"steps": [], "grades": {}}. Here: %s',
    ],
    ids=["fence", "prose", "think", "unopened think", "shape first"],
)
def test_a_wrapped_reply_is_read(run, endpoint, wrapping):
    endpoint.first = [lambda answer: endpoint.reply(wrapping % answer)] * 4
    summary = run(endpoint).json
    assert (summary["debates"], summary["model_calls"]) == (1, 4)


@pytest.mark.parametrize(
    ("text", "stop", "reason"),
    [
        ("", "complete", "empty"),
        (None, "cut_off", "cut off"),  # even though the JSON is whole
        (None, "refused", "could not be used"),
        ("I do not agree.", "complete", "no complete JSON"),
        ('{"steps": [{"marker": "V*", "text": "Trust me"}]}', "complete", "steps.0.marker"),
    ],
)
def test_an_unusable_reply_is_asked_for_again_with_the_reason(run, endpoint, text, stop, reason):
    endpoint.first = [lambda answer: endpoint.reply(answer if text is None else text, stop)]
    summary = run(endpoint).json
    assert (summary["debates"], summary["model_calls"]) == (1, 5)
    assert sum(reason in prompt_in(body).text for body in endpoint.bodies) == 1


def test_replies_that_stay_unusable_leave_the_debate_pending_for_the_next_run(run, endpoint):
    endpoint.first = [endpoint.reply("No.")] * 6
    stuck = run(endpoint)
    assert (stuck.status, stuck.json["pending"], stuck.json["model_calls"]) == (3, 1, 6)
    assert "no usable reply" in stuck.err
    endpoint.bodies.clear()
    assert run(endpoint).status == 0


@pytest.mark.parametrize("status", [429, 500, 503, 529])
def test_a_passing_failure_is_retried(run, endpoint, status):
    endpoint.first = [error_reply(endpoint.name, status)] * 2
    finished = run(endpoint)
    assert (finished.status, finished.json["model_calls"]) == (0, 6)


def test_retries_are_bounded(run, endpoint):
    endpoint.first = [error_reply(endpoint.name, 500)] * 99
    finished = run(endpoint)
    assert (finished.status, finished.json["model_calls"], finished.json["debates"]) == (3, 6, 0)
    assert "HTTP 500" in finished.err


@pytest.mark.parametrize("as_date", [False, True])
def test_a_rate_limit_holds_back_every_call_for_as_long_as_it_says(run, endpoint, as_date):
    def limited(_):
        wait = format_datetime(datetime.now(UTC) + timedelta(seconds=1.5), usegmt=True) if as_date else "0.5"
        return error_reply(endpoint.name, 429, retry_after=wait)

    endpoint.first = [limited]
    assert run(endpoint, 3).status == 0
    assert endpoint.times[1] - endpoint.times[0] >= 0.5


@pytest.mark.parametrize(
    ("status", "code", "message", "told"),
    [
        (401, "invalid_api_key", "Incorrect API key", "refused the key"),
        (404, "model_not_found", "model 'm' not found", "is not known"),
        (429, "insufficient_quota", "insufficient_quota: check your plan", "no quota left"),
        (429, "project_spend_limit_exceeded", "See project_spend_limit_exceeded", "no quota left"),
        (400, "invalid_request_error", "Your credit balance is too low", "no quota left"),
    ],
)
def test_a_failure_that_no_call_can_escape_stops_the_run_at_once(run, endpoint, status, code, message, told):
    endpoint.first = [error_reply(endpoint.name, status, message, code)]
    stopped = run(endpoint, 10)
    assert (stopped.status, stopped.json["model_calls"], stopped.json["pending"]) == (3, 1, 10)
    assert told in stopped.err


@pytest.mark.parametrize(
    ("status", "message"),
    [(400, "The prompt is too long"), (400, "Bad input: your credit balance"), (403, "Flagged by moderation")],
)
def test_a_rejected_request_costs_only_its_own_debate(run, endpoint, status, message):
    endpoint.first = [endpoint.reply, error_reply(endpoint.name, status, message)]
    finished = run(endpoint, 3)
    assert (finished.status, finished.json["pending"], finished.json["debates"]) == (3, 1, 2)
    assert message in finished.err


def test_an_error_in_the_body_of_a_success_is_retried(run, endpoints):
    endpoint = endpoints["openai"]
    endpoint.first = [httpx.Response(200, json={"error": {"code": 429}}), httpx.Response(200, html="<p>Wait</p>")]
    assert run(endpoint).status == 0


def test_a_spending_cap_is_not_taken_for_a_rate_limit(run, endpoints):
    error = {"type": "rate_limit_error", "message": "Paused", "details": {"error_code": "enforced_spend_limit_reached"}}
    endpoints["anthropic"].first = [httpx.Response(429, json={"type": "error", "error": error})]
    stopped = run(endpoints["anthropic"])
    assert (stopped.status, stopped.json["model_calls"], "no quota left" in stopped.err) == (3, 1, True)


def test_a_page_from_a_proxy_is_retried(run, endpoint):
    endpoint.first = [httpx.Response(200, html="<p>Wait</p>")]
    assert run(endpoint).status == 0


def test_a_compatible_server_is_given_the_limit_under_the_name_that_it_takes(run, endpoints):
    endpoint = endpoints["openai"]
    endpoint.first = [error_reply("openai", 400, "'max_tokens' is not supported here: use 'max_completion_tokens'")]
    assert run(endpoint).status == 0
    limits = [(body.get("max_tokens"), body.get("max_completion_tokens")) for body in endpoint.bodies]
    assert limits == [(4096, None), *[(None, 4096)] * 4]


def test_the_responses_api_is_spoken_in_its_own_terms(debate, endpoints):
    Path("debate.toml").write_text(f'{FAST}[models.default]\nname = "openai:m"\noptions.reasoning.effort = "low"')
    endpoint = endpoints["responses"]
    failed = httpx.Response(200, json={"status": "failed", "error": {"code": "server_error", "message": "Sorry"}})
    endpoint.first = [failed, lambda answer: endpoint.reply(answer, "cut_off"), endpoint.reply("", "refused")]
    summary = debate("run", write_claims(close_calls(1)), "--json").json
    assert (summary["debates"], summary["model_calls"], summary["input_tokens"]) == (1, 7, 6000)
    body = endpoint.bodies[0]
    assert (body["text"]["format"]["type"], body["max_output_tokens"]) == ("json_schema", 25_000)
    assert not {"response_format", "max_tokens"} & body.keys()


def test_a_key_with_a_line_break_is_refused_unseen(debate, endpoints, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", f"{KEY}\n# production")
    refused = debate("run", write_claims(close_calls(1)), "--model", "openai:m")
    assert (refused.status, "line break" in refused.err, KEY in refused.err) == (2, True, False)


def test_a_call_that_hangs_times_out_and_is_retried(run, endpoint):
    Path("debate.toml").write_text(f"{FAST}timeout = 2")
    endpoint.first = [lambda _: time.sleep(3) or endpoint.reply("Too late")]
    finished = run(endpoint)
    assert (finished.status, finished.json["model_calls"]) == (0, 5)
    assert "timed out" in all_that_is_written()


def test_a_broken_connection_is_retried(run, endpoint):
    def drop(_):
        raise httpx.ReadError("connection reset")

    endpoint.first = [drop]
    assert run(endpoint).json["debates"] == 1


def test_the_schema_offers_only_ids_that_the_prompt_shows(run, endpoints):
    run(endpoints["openai"])
    body = endpoints["openai"].bodies[0]
    step = body["response_format"]["json_schema"]["schema"]["properties"]["steps"]["items"]
    shown = {entry["id"] for position in prompt_in(body).positions for entry in position["sources"] + position["facts"]}
    assert set(step["properties"]["cites"]["items"]["properties"]["ref"]["enum"]) == shown


def test_a_server_that_takes_no_schema_is_asked_without_one(run, endpoints):
    endpoint = endpoints["openai"]
    endpoint.first = [error_reply("openai", 400, "response_format json_schema is unavailable")]
    assert run(endpoint).status == 0
    assert ["response_format" in body for body in endpoint.bodies] == [True, False, False, False, False]


@pytest.mark.parametrize("provider", ["openai", "anthropic", "ollama"])
def test_a_key_is_never_stored_or_shown(run, endpoints, provider, monkeypatch):
    monkeypatch.setenv("OLLAMA_API_KEY", KEY * (provider == "ollama"))
    endpoint = endpoints[provider]
    endpoint.first = [error_reply(provider, 500, f"Bearer {KEY}"), endpoint.reply(KEY), error_reply(provider, 400, KEY)]
    finished = run(endpoint, 2, "--transcripts", "out")
    written = all_that_is_written()
    assert "[key]" in written
    assert KEY not in written + finished.out + finished.err


def test_each_role_can_have_its_own_model(debate, endpoints):
    Path("debate.toml").write_text(
        '[models]\ndefault = "openai:m"\njudge = { name = "anthropic:j", options = { max_tokens = 99 } }'
    )
    assert debate("run", write_claims(close_calls(1))).status == 0
    assert {prompt_in(body).role for body in endpoints["openai"].bodies} == {"advocate"}
    assert {(prompt_in(body).role, body["max_tokens"]) for body in endpoints["anthropic"].bodies} == {("judge", 99)}


@pytest.mark.parametrize(("provider", "chat"), [("openai", ChatOpenAI), ("anthropic", ChatAnthropic)])
def test_a_model_object_does_not_retry_on_its_own(endpoints, provider, chat):
    model = chat(model="m", max_retries=2)
    endpoints[provider].first = [error_reply(provider, 500)] * 99
    with Orchestrator(model=model, max_calls=2) as orchestrator:
        assert orchestrator.submit_many(close_calls(1))[0].decision == "pending"
        assert orchestrator.usage.calls == len(endpoints[provider].bodies) == 2
    assert model.max_retries == 2


def test_a_cache_does_not_serve_an_unusable_reply_again(endpoints):
    endpoint = endpoints["openai"]
    endpoint.first = [endpoint.reply("No.")] * 6
    with Orchestrator(model=ChatOpenAI(model="m", cache=InMemoryCache())) as orchestrator:
        assert [orchestrator.submit_many(close_calls(1))[0].decision for _ in "12"] == ["pending", "accept"]
        assert orchestrator.usage.calls == len(endpoint.bodies)


@pytest.mark.parametrize(("own", "sent"), [(None, 18_144), (9000, 9000)])
def test_an_ollama_object_gets_room_for_the_prompt(endpoints, own, sent):
    with Orchestrator(model=ChatOllama(model="m", num_ctx=own)) as orchestrator:
        orchestrator.submit_many(close_calls(1))
    assert {body["options"]["num_ctx"] for body in endpoints["ollama"].bodies} == {sent}


def test_an_anthropic_object_with_no_limit_of_its_own_fits_under_a_cap(endpoints):
    model = ChatAnthropic(model="m", profile={"max_output_tokens": 64_000}, max_tokens=64_000)  # as a real name sets
    with Orchestrator(model=model, max_tokens=50_000) as orchestrator:
        assert orchestrator.submit_many(close_calls(1))[0].decision == "accept"
    assert endpoints["anthropic"].bodies[0]["max_tokens"] == 4096


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--model", "openai:m"], "set OPENAI_API_KEY"),
        (["--model", "anthropic:m"], "set ANTHROPIC_API_KEY"),
        (["--model", "m"], "write PROVIDER:NAME"),
        (["--model", "openai:m", "--base-url", "nowhere"], "http://"),
        (["--model", "ollama:m", "--base-url", "http://127.0.0.1:80a", "--dry-run"], "http://"),
        (["--base-url", "http://127.0.0.1"], "needs a model"),
    ],
)
def test_what_is_missing_is_said_before_any_work(debate, options, message):
    refused = debate("run", write_claims(close_calls(1)), *options)
    assert (refused.status, refused.err.count("\n"), message in refused.err) == (2, 1, True)
    assert not Path("ledger.db").exists()
