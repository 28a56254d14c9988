"""Whole runs against a model server on loopback."""

import signal
import subprocess
import threading
import time
from collections import Counter
from pathlib import Path

import pytest

from tests.support.helpers import COMMAND, EXAMPLE, close_calls, write_claims
from tests.support.wire import error_reply


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT], ids=["kill", "interrupt"])
def test_a_run_cut_short_repeats_only_the_calls_in_flight(debate, server, how):
    lock, release, answered, stuck = threading.Lock(), threading.Event(), [], []

    def answer_some(prompt):
        with lock:
            hangs = len(answered) >= 15 and not release.is_set()
            (stuck if hangs else answered).append(prompt)
        if hangs:
            release.wait(60)
        return prompt.plain_reply()

    server.answer = answer_some
    run = ["run", write_claims(close_calls(6)), *server.options, "--concurrency", "3"]
    default_interrupt = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731
    with subprocess.Popen([*COMMAND, *run], stderr=subprocess.PIPE, text=True, preexec_fn=default_interrupt) as process:
        while len(stuck) < 3 and process.poll() is None:
            time.sleep(0.01)
        process.send_signal(how)
        assert "Traceback" not in process.communicate(timeout=30)[1]
    release.set()

    assert debate(*run, "--json").json["model_calls"] == 24 - 15
    assert {prompt for prompt, times in Counter(server.prompts).items() if times > 1} == set(stuck)
    assert debate("replay", "--all", "--json").json["replayed"] == 6
    assert debate("verify").status == 0


def folds(prompt):
    """Concedes at once, after moving whatever would hurt its own side. As judge, it upholds anything."""
    if prompt.role == "judge":
        return prompt.verdict(True)
    own = prompt.section("task")["speak_for"] or prompt.positions[0]["id"]
    harm = {"action": "add_modifier", "position": own, "modifier": "weak_consensus", "steps": [1]}
    return prompt.argument(motions=[harm, {"action": "concede", "position": own}])


def picks_the_first_side(prompt):
    """Moves, with the real facts, to mark every source as late. As judge, it favours whoever it reads first."""
    if prompt.role == "judge":
        return prompt.verdict(lambda motion: motion["position"] != prompt.positions[0]["id"])
    dated = [(p["id"], fact) for p in prompt.positions for fact in p["facts"] if " is dated " in fact["text"]]
    steps = [{"marker": "V", "text": "It is late.", "cites": [{"ref": fact["id"]}]} for _, fact in dated]
    motions = [
        {
            "action": "add_modifier",
            "modifier": "later_interpretation",
            "position": p,
            "source": f["source"],
            "steps": [n],
        }
        for n, (p, f) in enumerate(dated, 1)
    ]
    return prompt.argument(steps, motions)


def invents_quotations(prompt):
    if prompt.role == "judge":
        return prompt.verdict(True)
    position = prompt.positions[0]
    cite = {"ref": position["sources"][0]["id"], "quote": "An excavated inscription proves it."}
    gain = {"action": "add_modifier", "position": position["id"], "modifier": "archaeological_support", "steps": [1]}
    return prompt.argument([{"marker": "V", "text": "The finds agree.", "cites": [cite]}], [gain])


@pytest.mark.parametrize(
    ("model", "sign"),
    [(folds, "Void: it needs"), (picks_the_first_side, "in one order"), (invents_quotations, "Demoted from [V]")],
)
def test_a_bad_model_moves_no_score(debate, server, model, sign):
    server.answer = model
    assert debate("run", *EXAMPLE, *server.options, "--transcripts", "out").status == 0
    files = list(Path("out").iterdir())
    for transcript in (debate("show", file, "--json").json for file in files):
        assert transcript["scores_after"] == transcript["scores_before"]
    assert sign in "".join(debate("show", file).out for file in files)
    assert debate("replay", *files).status == 0


def test_the_cap_on_calls_holds_through_retries_and_concurrency(debate, server):
    failures = iter(range(10**6))
    server.answer = lambda prompt: error_reply("openai", 500) if next(failures) % 5 == 4 else prompt.plain_reply()
    Path("debate.toml").write_text("calls.backoff = 0.01")
    run = ["run", write_claims(close_calls(12)), *server.options, "--concurrency", "16", "--json"]

    capped = debate(*run, "--max-calls", "21")
    assert (capped.status, capped.json["model_calls"], len(server.prompts)) == (3, 21, 21)
    assert capped.json["debates"] >= 3  # the calls went on finishing some debates, not on opening all
    assert "cap of 21 calls" in capped.err

    server.answer = lambda prompt: prompt.plain_reply()
    rest = debate(*run)
    assert (rest.status, rest.json["model_calls"]) == (0, 48 - 17)


def test_the_cap_on_tokens_holds(debate, server):
    capped = debate("run", write_claims(close_calls(12)), *server.options, "--max-tokens", "20000", "--json")
    assert (capped.status, capped.json["debates"] > 0) == (3, True)
    assert 10_000 < 1050 * len(server.prompts) <= 20_000


def test_no_more_calls_run_at_once_than_allowed(debate, server):
    together, running, most = threading.Barrier(4), set(), []

    def in_fours(prompt):
        running.add(prompt)
        most.append(len(running))
        together.wait(30)
        running.remove(prompt)
        return prompt.plain_reply()

    server.answer = in_fours
    assert debate("run", write_claims(close_calls(8)), *server.options, "--concurrency", "4").status == 0
    assert max(most) == 4


def test_a_dry_run_foretells_the_run_and_leaves_no_trace(debate, server):
    run = ["run", write_claims(close_calls(5)), *server.options, "--json"]
    foretold = debate(*run, "--dry-run", "--transcripts", "out").json
    assert (server.prompts, [path.name for path in Path().iterdir()]) == ([], ["claims.jsonl"])
    assert (foretold["debates"], foretold["dry_run"]["calls"], foretold["dry_run"]["most_calls"]) == (5, 20, 60)
    assert foretold["dry_run"]["input_tokens"] > 0

    debate(*run, "--max-calls", "7")
    assert debate(*run, "--dry-run").json["dry_run"]["calls"] == 13 == debate(*run).json["model_calls"]


def test_pending_debates_wait_for_their_model(debate, server):
    run = ["run", write_claims(close_calls(2)), "--json"]
    debate(*run, *server.options, "--max-calls", "0")
    unasked = debate(*run)
    assert (unasked.status, unasked.json["pending"], "--model builtin" in unasked.err) == (3, 2, True)
    asked = debate(*run, "--model", "builtin")
    assert (asked.status, asked.json["debates"]) == (0, 2)


def test_a_named_model_takes_over_from_the_built_in_panel_and_not_the_reverse(debate, server):
    run = ["run", write_claims(close_calls(2)), "--json"]
    held = [debate(*run, *options).json["debates"] for options in ([], server.options, [], server.options)]
    assert (held, len(server.prompts)) == ([2, 2, 0, 0], 8)


def test_a_server_that_is_not_there_stops_the_run(debate, dead_end):
    Path("debate.toml").write_text("calls = { backoff = 0.01, attempts = 2, concurrency = 1 }")
    stopped = debate("run", write_claims(close_calls(20)), "--model", "openai:m", "--base-url", dead_end, "--json")
    assert (stopped.status, stopped.json["pending"], "cannot be reached" in stopped.err) == (3, 20, True)
    assert stopped.json["model_calls"] <= 4


def test_the_emperors_cost_under_half_a_call_a_claim(debate, server, data):
    folder = data / "emperors"
    summary = debate("run", folder / "claims.csv", "--config", folder / "debate.toml", *server.options, "--json").json
    assert summary["pending"] == 0
    assert 0 < summary["model_calls"] == len(server.prompts) <= 0.5 * summary["claims"]
