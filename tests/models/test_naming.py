"""Each provider by name, and models that come wrapped."""

import json
import sys
from pathlib import Path

import pytest
from langchain.chat_models import base
from langchain_core.callbacks import UsageMetadataCallbackHandler
from langchain_core.output_parsers import StrOutputParser
from langchain_openai import ChatOpenAI

from orchestrator import Orchestrator
from orchestrator.errors import SettingsError
from tests.support.helpers import close_calls, write_claims
from tests.support.hosts import KEY, PROVIDERS
from tests.support.wire import error_reply


@pytest.mark.parametrize("provider", PROVIDERS)
def test_a_provider_debates_through_failures_and_is_given_its_key(host, debate, provider):
    unusable = [lambda request: request.reply("I cannot.", "refused"), lambda request: request.reply("{", "cut_off")]
    host.first = [error_reply(provider, 500), error_reply(provider, 429), *unusable]
    summary = host.run(f"{provider}:m").json
    assert [summary[key] for key in ("debates", "model_calls", "input_tokens", "output_tokens")] == [1, 8, 6000, 300]
    assert sorted({request.limit for request in host.requests}) == [4096, 16_384]
    assert provider == "ollama" or all(KEY in str(request.headers) for request in host.requests)
    assert debate("replay", "--all").status == debate("verify").status == 0


@pytest.mark.parametrize("provider", PROVIDERS)
def test_a_bad_key_stops_the_run_unseen(host, provider):
    status, words = {"gemini": (400, "API key not valid."), "bedrock": (403, "Bad token")}.get(provider, (401, "No"))
    host.answer = error_reply(provider, status, words if provider == "ollama" else f"{words} {KEY}")
    stopped = host.run(f"{provider}:m", debates=3)
    assert (len(host.requests), "refused the key" in stopped.err, KEY in stopped.err) == (1, True, False)


@pytest.mark.parametrize(
    ("name", "module", "told"),
    [
        ("gemini:m", "langchain_google_genai", 'needs the gemini extra: pip install "langchain-google-genai>='),
        ("bedrock:m", "langchain_aws", 'pip install "langchain-aws>='),
        ("openrouter:a/m", "langchain_openrouter", 'pip install "langchain-openrouter>='),
        ("groq:m", "langchain_groq", "pip install langchain-groq"),
    ],
)
def test_a_missing_package_is_named(debate, monkeypatch, dead_end, name, module, told):
    monkeypatch.setitem(sys.modules, module, None)
    base._get_chat_model_creator.cache_clear()
    options = [write_claims(close_calls(1)), "--model", name, "--base-url", dead_end]
    refused = debate("run", *options)
    assert (refused.status, told in refused.err, Path("ledger.db").exists()) == (2, True, False)
    assert debate("run", *options, "--dry-run", "--json").json["dry_run"]["calls"] > 0


@pytest.mark.parametrize(
    ("name", "given", "asked"),
    [
        ("openai:m", "/v1?api-version=7&x=a%20b", "/v1/chat/completions?api-version=7&x=a+b"),
        ("azure:m", "/?api-version=7", "/openai/deployments/m/chat/completions?api-version=7"),
        ("azure_openai:m", "", "/openai/deployments/m/chat/completions?api-version=2025-04-01-preview"),
        ("azure:m", *["/openai/deployments/ours/chat/completions?api-version=7"] * 2),
        ("azure:m", "/openai/v1/", "/openai/v1/chat/completions"),
    ],
)
def test_an_address_keeps_its_query(host, name, given, asked):
    assert host.run(name, path=given).status == 0
    assert {request.path for request in host.requests} == {asked}


def test_a_query_that_would_be_mangled_is_refused(debate, host):
    refused = debate("run", write_claims(close_calls(1)), *host.options("anthropic:m", "/?tenant=7"))
    assert (refused.status, "can send a query" in refused.err, host.requests) == (2, True, [])


@pytest.mark.parametrize(
    ("provider", "status", "words"),
    [
        ("openai", 404, "This model is only supported in v1/responses and not in v1/chat/completions."),
        ("azure", 400, "The chatCompletion operation does not work with the specified model, m."),
    ],
)
def test_a_model_that_speaks_only_the_responses_api_is_asked_there(host, provider, status, words):
    host.answer = lambda request: "/chat/" in request.path and error_reply(provider, status, words)
    assert host.run(f"{provider}:m", model='effort = "low"').status == 0
    assert ["/responses" in request.path for request in host.requests] == [False, True, True, True, True]
    body = host.requests[-1].body
    assert (body["store"], body["reasoning"], body["max_output_tokens"]) == (False, {"effort": "low"}, 25_000)


def chat(host, name):
    return ChatOpenAI(model=name, base_url=host.url, api_key=KEY)


def test_what_is_bound_to_a_model_is_sent_and_its_retries_are_not(host):
    seen = UsageMetadataCallbackHandler()
    model = chat(host, "m").bind(seed=7, max_tokens=900, temperature=0).with_config(callbacks=[seen]).with_retry()
    host.answer = lambda request: "temperature" in request.body and error_reply("openai", 400, "Unknown temperature")
    with Orchestrator(model=model, concurrency=1) as orchestrator:
        assert orchestrator.submit_many(close_calls(1))[0].decision == "accept"
        assert orchestrator.usage.calls == len(host.requests) == 5
    assert {(request.body["seed"], request.limit) for request in host.requests} == {(7, 900)}
    assert seen.usage_metadata["m"]["input_tokens"] == 4000


@pytest.mark.parametrize(("status", "first_is_asked"), [(500, 4), (401, 1)])
def test_a_fallback_answers_and_is_counted_under_its_own_name(host, debate, status, first_is_asked):
    host.answer = lambda request: request.body["model"] == "first" and error_reply("openai", status)
    with Orchestrator(model=chat(host, "first").with_fallbacks([chat(host, "second")]), concurrency=1) as orchestrator:
        held = orchestrator.submit_many(close_calls(1))[0].debate
        assert orchestrator.usage.calls == len(host.requests) == first_is_asked + 4
    assert json.dumps(debate("show", held, "--json").json["rounds"]).count('"model": "openai:second"') == 4
    assert debate("replay", held).status == 0


def test_a_fallback_is_only_for_the_errors_that_it_names(host):
    host.answer = error_reply("openai", 401)
    model = chat(host, "first").with_fallbacks([chat(host, "second")], exceptions_to_handle=(TimeoutError,))
    with Orchestrator(model=model, concurrency=1) as orchestrator:
        assert "refused the key" in orchestrator.submit_many(close_calls(1))[0].reason
    assert [request.body["model"] for request in host.requests] == ["first"]


def test_a_chain_is_not_a_model(host):
    with pytest.raises(SettingsError, match="not RunnableSequence"):
        Orchestrator(model=chat(host, "m") | StrOutputParser())
