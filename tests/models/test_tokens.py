"""Room to reason, prompt caches, prices, and what providers are asked to keep."""

import json
import re

import httpx
import pytest

from orchestrator.ledger.ledger import Ledger
from orchestrator.ledger.tallies import spending
from orchestrator.settings.load import load_settings
from orchestrator.settings.prompts import render_prompts
from orchestrator.text import digest
from tests.support.backends import query
from tests.support.wire import error_reply


def thinker(needs):
    """Its hidden reasoning counts against the limit, and is paid for whether or not an answer follows."""

    def answer(request):
        used = min(needs, request.limit)
        usage = {"prompt_tokens": 1000, "completion_tokens": used, "total_tokens": 1000 + used}
        return request.reply(*(("", "cut_off") if used < needs else ()), usage=usage)

    return answer


def limits(host):
    return [request.limit for request in host.requests]


@pytest.mark.parametrize("name", ["openai:o3", "openai:qwen3:8b"])
def test_a_model_that_is_known_to_reason_has_room_from_the_start(host, name):
    host.answer = thinker(9000)
    assert (host.run(name).status, limits(host)) == (0, [25_000] * 4)


def test_any_other_is_given_more_once_it_has_run_out(host):
    host.answer = thinker(9000)
    assert (host.run(debates=2).status, limits(host)) == (0, [4096, *[25_000] * 8])


def test_a_model_that_thinks_past_the_most_allowed_is_not_asked_the_same_again(host):
    host.answer = thinker(10**6)
    stuck = host.run("openai:o3", calls="concurrency = 1\nmost_reply_tokens = 20_000")
    assert (stuck.status, limits(host), "most_reply_tokens" in stuck.err) == (3, [20_000] * 2, True)


def test_a_limit_of_the_users_own_is_never_raised(host):
    host.answer = thinker(9000)
    assert (host.run(model="options.max_tokens = 500").status, limits(host)) == (3, [500] * 2)


def test_the_room_shrinks_to_what_the_cap_leaves(host):
    host.answer = thinker(6000)
    capped = host.run("openai:o3", "--max-tokens", 24_000, calls="")
    assert 14_000 <= capped.json["input_tokens"] + capped.json["output_tokens"] <= 24_000
    assert (capped.status, max(limits(host)) < 24_000) == (3, True)


@pytest.mark.parametrize(
    ("status", "words"),
    [(400, "max_tokens is too large: at most 8192"), (429, "Request too large for m on tokens per min (TPM)")],
)
def test_a_server_that_allows_less_is_asked_for_less(host, status, words):
    refusal = error_reply("openai", status, words)
    host.answer = lambda request: request.limit > 8192 and refusal
    assert (host.run(model='effort = "low"').status, limits(host)) == (0, [25_000, 12_500, *[6250] * 4])


@pytest.mark.parametrize(
    ("name", "sent"),
    [
        ("openai:m", '"reasoning_effort": "low"'),
        ("azure:m", '"reasoning_effort": "low"'),
        ("anthropic:m", '"output_config": {"effort": "low"}'),
        ("bedrock:anthropic.claude-opus-4-7", '"effort": "low"'),
        ("gemini:m", 'level": "low"'),
        ("mistral:m", '"reasoning_effort": "low"'),
        ("ollama:m", '"think": "low"'),
        ("openrouter:m", '"reasoning": {"effort": "low"}'),
    ],
)
def test_the_effort_is_passed_on(host, name, sent):
    assert (host.run(name, model='effort = "low"').status, limits(host)) == (0, [25_000] * 4)
    assert all(sent in json.dumps(request.body).lower() for request in host.requests)


@pytest.mark.parametrize(
    ("provider", "model", "key", "value"),
    [
        ("openai", "", "store", False),
        ("openai", "options.use_responses_api = true", "store", False),
        ("openai", "options.store = true", "store", True),
        ("azure", "", "store", False),
        ("gemini", "", "store", False),
        ("openrouter", "", "provider", {"data_collection": "deny"}),
    ],
)
def test_a_provider_is_asked_not_to_store_requests(host, provider, model, key, value):
    assert host.run(f"{provider}:m", model=model).status == 0
    assert [request.body[key] for request in host.requests] == [value] * 4


def test_what_speakers_share_comes_first_and_the_journal_knows_the_same_questions(host):
    host.run()
    speakers = [request.prompt for request in host.requests if request.prompt.role == "advocate"]
    written = {prompt.text for prompt in render_prompts(load_settings()).values()}
    shared, own = re.split("\n\n(?=You are an advocate)", speakers[0].instructions)
    assert all(prompt.instructions.startswith(shared) for prompt in speakers)
    assert len(shared) > 4 * len(own)
    assert (as_written := f"{own}\n\n{shared}") in written
    assert (digest(["openai:m", [as_written, speakers[0].text]]),) in query("ledger.db", "SELECT turn FROM replies")


def test_openai_gets_a_debates_own_schema_only_on_a_second_try(host):
    host.first = [lambda request: request.reply("No.")]
    host.run("azure:m", debates=2)
    shapes = [request.body["response_format"]["type"] for request in host.requests]
    assert sorted(shapes) == [*["json_object"] * 8, "json_schema"]


@pytest.mark.parametrize(
    ("name", "mark"),
    [("anthropic:m", "cache_control"), ("openrouter:anthropic/m", "cache_control"), ("bedrock:a.claude", "cachePoint")],
)
def test_claude_is_asked_to_cache_the_instructions_and_not_the_case(host, name, mark):
    assert host.run(name).status == 0
    assert [json.dumps(request.body).count(mark) for request in host.requests] == [2, 2, 1, 1]
    assert not any(mark in json.dumps(request.body["messages"][-1]) for request in host.requests)


OPENAIS = {"prompt_tokens": 1000, "completion_tokens": 50, "total_tokens": 1050}
OPENAIS |= {"prompt_tokens_details": {"cached_tokens": 600}, "completion_tokens_details": {"reasoning_tokens": 30}}
ANTHROPICS = {"input_tokens": 100, "cache_read_input_tokens": 600, "cache_creation_input_tokens": 300}
ANTHROPICS |= {"output_tokens": 50, "cache_creation": {"ephemeral_5m_input_tokens": 300}}


@pytest.mark.on_both
@pytest.mark.parametrize(
    ("provider", "usage", "kinds", "each"),
    [
        ("openai", OPENAIS, (2400, 0, 120), 400 * 10 + 600 * 1 + 20 * 100 + 30 * 200),
        ("anthropic", ANTHROPICS, (2400, 1200, 0), 100 * 10 + 600 * 1 + 300 * 20 + 50 * 100),
    ],
)
def test_each_kind_of_token_has_its_own_price(host, debate, provider, usage, kinds, each):
    host.answer = lambda request: httpx.Response(200, json=request.reply().json() | {"usage": usage})
    prices = f'[prices."{provider}:m"]\ninput = 10\noutput = 100\ncached = 1\ncache_write = 20\nreasoning = 200'
    summary = host.run(f"{provider}:m", toml=prices).json
    assert (summary["input_tokens"], summary["cost"]) == (4000, 4 * each / 1_000_000)
    assert (summary["cached_tokens"], summary["reasoning_tokens"]) == (kinds[0], kinds[2])
    with Ledger("ledger.db") as ledger:
        [spent] = spending(ledger).values()
    assert (spent.cached_tokens, spent.cache_write_tokens, spent.reasoning_tokens) == kinds
    assert debate("replay", "--all").status == debate("verify").status == 0
