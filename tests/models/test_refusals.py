"""Servers that refuse an option, a request or a rate, or that cut a prompt short."""

import httpx
import pytest

from tests.support.hosts import PROVIDERS
from tests.support.wire import error_reply


@pytest.mark.parametrize("provider", PROVIDERS)
def test_an_option_that_is_refused_is_dropped_once_and_the_user_is_told(host, provider):
    refusal = error_reply(provider, 400, "Unsupported value: 'temperature' does not support 0 with this model.")
    host.answer = lambda request: request.settings.get("temperature") == 0 and refusal
    finished = host.run(f"{provider}:m", debates=2, model="options.temperature = 0", calls="concurrency=1\nattempts=1")
    assert (finished.status, len(host.requests)) == (0, 9)
    assert f"{provider}:m refuses the option temperature" in finished.err


def test_several_refusals_are_met_in_turn_by_calls_that_run_side_by_side(host):
    def choosy(request):
        if "store" in request.body:  # as Gemini's compatible endpoint puts it
            return httpx.Response(400, json=[{"error": {"code": 400, "message": 'Unknown name "store": Cannot find'}}])
        if "seed" in request.body:  # and Mistral's
            detail = [{"type": "extra_forbidden", "loc": ["body", "seed"], "msg": "Extra inputs are not permitted"}]
            return httpx.Response(422, json={"object": "error", "message": {"detail": detail}})
        return "top_p" in request.body and error_reply("openai", 400, "top_p is not supported with reasoning_effort")

    host.answer = choosy
    finished = host.run(debates=6, model='effort = "low"\noptions = { seed = 1, top_p = 0.5 }', calls="")
    assert (finished.status, len(host.requests) <= 24 + 3 * 8) == (0, True)
    assert {"reasoning_effort", "response_format"} <= host.requests[-1].body.keys()


@pytest.mark.parametrize(("hated", "kept"), [("response_format", "store"), ("store", "max_tokens")])
def test_a_refusal_that_names_nothing_is_tried_without_what_we_add(host, hated, kept):
    host.answer = lambda request: hated in request.body and error_reply("openai", 400, "Bad request")
    assert host.run(debates=2).status == 0
    assert [(hated in request.body, kept in request.body) for request in host.requests[2:]][-7:] == [(False, True)] * 7


def test_one_request_that_is_refused_costs_the_others_nothing(host):
    host.answer = lambda request: request.prompt.text == host.requests[0].prompt.text and error_reply("openai", 400)
    assert host.run(debates=3).json["debates"] == 2
    assert {"store", "response_format"} <= host.requests[-1].body.keys()


@pytest.mark.parametrize(("concurrency", "most"), [(1, 7), (8, 20)])
def test_the_same_refusal_again_and_again_stops_the_run(host, concurrency, most):
    host.answer = lambda request: error_reply("openai", 400, f"Your workspace is paused (request r{request.at})")
    stopped = host.run(debates=60, calls=f"concurrency = {concurrency}")
    assert (stopped.status, stopped.json["pending"], "Your workspace is paused" in stopped.err) == (3, 60, True)
    assert len(host.requests) <= most


def test_a_filter_that_refuses_many_debates_does_not_stop_the_rest(host):
    host.answer = error_reply("azure", 400, "The prompt triggered the content management policy")
    assert (host.run("azure:m", debates=14).json["pending"], len(host.requests)) == (14, 28)


def gemini_limit(quota, delay, as_list):
    details = [
        {"@type": "type.googleapis.com/google.rpc.QuotaFailure", "violations": [{"quotaId": quota}]},
        {"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": delay},
    ]
    message = "You exceeded your current quota, please check your plan and billing details."
    body = {"error": {"code": 429, "message": message, "status": "RESOURCE_EXHAUSTED", "details": details}}
    return httpx.Response(429, json=[body] if as_list else body)


@pytest.mark.parametrize(
    ("provider", "limited"),
    [
        ("gemini", gemini_limit("GenerateRequestsPerMinutePerProjectPerModel", "0.4s", as_list=False)),
        ("openai", gemini_limit("GenerateRequestsPerMinutePerProjectPerModel", "0.4s", as_list=True)),
        ("openai", error_reply("openai", 429, "Limit on requests per day (RPD) reached. Please try again in 400ms.")),
    ],
)
def test_a_delay_in_the_body_holds_back_every_call(host, provider, limited):
    host.first = [limited]
    assert host.run(f"{provider}:m", debates=2).status == 0
    assert host.requests[1].at - host.requests[0].at >= 0.4


def test_a_quota_for_the_minute_is_waited_for_longer(host):
    host.first = [error_reply("openai", 429, "Too many tokens per minute")] * 2
    assert host.run().status == 0
    assert host.requests[2].at - host.requests[0].at >= 0.15


@pytest.mark.parametrize(
    ("provider", "limited", "told"),
    [
        ("gemini", gemini_limit("GenerateRequestsPerDayPerProjectPerModel", "36s", as_list=False), "no quota left"),
        ("openai", gemini_limit("GenerateRequestsPerDayPerProjectPerModel", "0s", as_list=True), "no quota left"),
        ("bedrock", error_reply("bedrock", 429, "Too many tokens per day, please wait."), "no quota left"),
        ("openai", error_reply("openai", 429, "Please try again in 1h2m3.5s."), "a wait of 3,724 s"),
    ],
)
def test_a_quota_that_is_used_up_stops_the_run(host, provider, limited, told):
    host.answer = limited
    stopped = host.run(f"{provider}:m", debates=5)
    assert (stopped.status, len(host.requests), told in stopped.err) == (3, 1, True)


def counting(count):
    """Ollama's OpenAI endpoint, which reports `count` of the prompt's real tokens."""

    def answer(request):
        read = count(len(request.prompt.instructions + request.prompt.text) // 4)
        usage = {"prompt_tokens": read, "completion_tokens": 50, "total_tokens": read + 50}
        return request.reply(usage=usage, system_fingerprint="fp_ollama")

    return answer


@pytest.mark.parametrize("cut_to", [1024, 1026, 700], ids=["its window", "half of it", "an odd size"])
def test_a_reply_to_a_prompt_that_was_cut_short_is_never_used(host, debate, cut_to):
    host.answer = counting(lambda tokens: min(tokens, cut_to))
    stopped = host.run()
    assert (stopped.status, stopped.json["debates"], len(host.requests)) == (3, 0, 3)
    assert f"cut the prompt to {cut_to:,} tokens" in stopped.err
    assert "OLLAMA_CONTEXT_LENGTH" in stopped.err
    host.answer = counting(lambda tokens: tokens)
    assert (host.run().json["model_calls"], debate("verify").status) == (4, 0)


def test_a_count_that_only_looks_cut_costs_one_short_call(host):
    host.first = [counting(lambda _: 1024), counting(lambda _: 1060)]
    assert host.run().status == 0
    assert [request.limit for request in host.requests] == [4096, 16, 4096, 4096, 4096]
