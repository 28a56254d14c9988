"""`debate extract`, against a model server on loopback."""

import io
import json
import re
import shlex
import shutil
import signal
import subprocess
import sys
import threading
import time
from collections import Counter
from pathlib import Path

import pytest

from orchestrator.ledger.ledger import Ledger
from tests.support.extracting import CITED, died, finds_deaths, obituaries, proposes, write_text
from tests.support.helpers import COMMAND, EXAMPLE, ROOT, cited, death, write_claims
from tests.support.wire import error_reply, openai_reply

SMALL_PIECES = "[calls]\nprompt_chars = 8000\nbackoff = 0.001\n"  # of 2,000 characters


@pytest.fixture
def extract(debate, server):
    server.answer = finds_deaths
    return lambda text, *options: debate("extract", write_text(text), *server.options, *options)


def sources(finished):
    return [entry["claim"]["sources"][0] for entry in finished.json["extraction"]["submitted"]]


def runs():
    with Ledger("ledger.db") as ledger:
        bodies = (json.loads(body) for (body,) in ledger.db.unpacked(ledger.db.rows("SELECT body FROM events")))
        return [body["run"] for body in bodies if "run" in body]


def test_the_page_shows_a_real_run(debate, server):
    server.answer = proposes(
        died("Titus", "AD 81"),
        died("Vespasian", "23 June AD 79", "Vespasian died on 23 June AD 79."),
        died("Julius Caesar", "43 BCE", "Julius Caesar was killed in 43 BCE", tier="primary"),
    )
    shutil.copytree(ROOT / "examples", "examples")
    debate("run", *EXAMPLE)
    page = (ROOT / "docs/extract.md").read_text(encoding="utf-8")
    command, *shown = re.search(r"^```console\n(.*?)^```", page, re.M | re.S)[1].splitlines()

    finished = debate(*shlex.split(command)[2:], *server.options)
    assert (finished.status, finished.err) == (0, "")
    assert finished.out.splitlines()[: len(shown)] == shown
    assert "- reign end (date)" in server.prompts[0].instructions  # the ledger's own predicates
    for line in re.search(r"^```sh\n(.*?)^```", page, re.M | re.S)[1].splitlines():
        write_text("Titus died in 81 BCE.", "chapter.txt")
        if line.startswith("debate "):
            assert debate(*shlex.split(line, comments=True)[1:], *server.options).status == 0


def test_a_claim_is_stored_with_the_users_citation_and_its_place(extract, debate):
    text = "Preface\n\n# Early *days*\n\nFirst words. Sulla died in 78 BCE. Last words.\n"
    finished = extract(text, *CITED, "--locator", "ch. 3", "--agent", "reader", "--results", "out.jsonl", "--json")

    [entry] = finished.json["extraction"]["submitted"]
    assert (finished.status, finished.err, entry["claim"]["agent"]) == (0, "", "reader")
    assert sources(finished) == [
        {
            "author": "A. Writer",
            "title": "Lives",
            "year": 1990,
            "tier": "secondary_academic",
            "locator": "ch. 3, Early *days*, line 5",
            "passage": "Sulla died in 78 BCE.",
        }
    ]
    assert json.loads(Path("out.jsonl").read_text()) == entry["result"]
    assert [entry["result"][key] for key in ("decision", "marker", "score")] == ["accept", "[V]", 0.825]
    assert [position["object"] for position in debate("export").rows] == ["78 BCE"]
    assert debate("verify").status == 0


def test_the_run_is_listed_with_the_cost_of_reading_and_is_never_paid_twice(extract, server):
    write_text('[prices."openai:mock"]\ninput = 2\noutput = 8\n', "debate.toml")
    first, again = (extract(obituaries(3), *CITED, "--json").json for _ in range(2))

    assert [(run["model_calls"], run["new_claims"], run["claims"]) for run in (first, again)] == [(1, 3, 3), (0, 0, 3)]
    assert [(run["name"], run["cost"]) for run in runs()] == [("text.md", 0.0024)]
    assert len(server.prompts) == 1


@pytest.mark.parametrize("between", ["\n\n", "\n", " "], ids=["paragraphs", "lines", "one line"])
def test_a_long_text_gives_each_claim_once(extract, server, between):
    write_text(SMALL_PIECES, "debate.toml")
    finished = extract(obituaries(300, between), *CITED, "--json").json

    found = finished["extraction"]
    assert [entry["claim"]["subject"] for entry in found["submitted"]] == [f"Person {n}" for n in range(300)]
    assert found["pieces"] == len(server.prompts) > 3
    assert (found["proposed"] - found["repeats"], found["dropped"]) == (300, [])
    assert found["repeats"] > 0
    assert len(extract(obituaries(300, between), *CITED).out.splitlines()) < 45


def test_pieces_are_read_side_by_side(extract, server):
    write_text(SMALL_PIECES, "debate.toml")
    together = threading.Barrier(3, timeout=30)
    server.answer = lambda prompt: (together.wait(), finds_deaths(prompt))[1]
    assert extract(obituaries(170), "--concurrency", "3", "--json").json["model_calls"] == 3


def test_a_piece_whose_reply_is_cut_off_is_halved(extract, server):
    def short_of_breath(prompt):
        reply = finds_deaths(prompt)
        return reply if len(reply["claims"]) <= 40 else openai_reply(json.dumps(reply)[:500], "cut_off")

    server.answer = short_of_breath
    first, again = (extract(obituaries(100), *CITED, "--json") for _ in range(2))
    assert (first.status, first.json["claims"], first.json["extraction"]["pieces"]) == (0, 100, 1)
    assert max(Counter(server.prompts).values()) == 1
    assert (again.json["claims"], again.json["model_calls"]) == (100, 0)


def test_a_model_that_is_always_cut_off_is_given_up(extract, server):
    write_text(SMALL_PIECES, "debate.toml")
    server.answer = lambda _: openai_reply("{", "cut_off")
    finished = extract(obituaries(2000), "--concurrency", "1")
    assert (finished.status, len(server.prompts) < 80) == (3, True)
    assert "lines 1-3999: not read" in finished.err
    assert "reply_tokens" in finished.err


def test_a_failed_piece_is_named_and_stops_no_other(extract, server):
    write_text(SMALL_PIECES, "debate.toml")
    server.answer = lambda prompt: openai_reply("No.") if "Person 100 " in prompt.piece else finds_deaths(prompt)
    finished = extract(obituaries(200), *CITED, "--json")

    [unread] = finished.json["extraction"]["unread"]
    first, last = unread["lines"]
    assert (finished.status, 1 < first < 201 < last < 399) == (3, True)
    assert f"text.md, lines {first}-{last}: not read: openai:mock gave no usable reply" in finished.err
    assert 120 < finished.json["claims"] < 200

    server.answer = finds_deaths
    again = extract(obituaries(200), *CITED, "--json")
    assert (again.status, again.json["model_calls"], again.json["new_claims"]) == (0, 1, 200 - finished.json["claims"])


def test_a_cap_stops_it_and_the_next_run_goes_on(extract, server):
    write_text(SMALL_PIECES, "debate.toml")
    capped = extract(obituaries(300), *CITED, "--max-calls", "2")
    assert (capped.status, len(server.prompts)) == (3, 2)
    assert "the cap of 2 calls" in capped.err

    forecast = extract(obituaries(300), *CITED, "--dry-run", "--json").json["dry_run"]
    rest = extract(obituaries(300), *CITED, "--json")
    assert (rest.status, rest.json["claims"]) == (0, 300)
    assert forecast["calls"] == rest.json["model_calls"] == rest.json["extraction"]["pieces"] - 2


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT], ids=["kill", "interrupt"])
def test_after_a_crash_only_the_call_in_flight_is_repeated(extract, server, how):
    write_text(SMALL_PIECES, "debate.toml")
    release = threading.Event()
    server.answer = lambda prompt: (len(server.prompts) == 3 and release.wait(60), finds_deaths(prompt))[1]
    command = [*COMMAND, "extract", write_text(obituaries(300)), *server.options, *CITED, "--concurrency", "1"]
    default_interrupt = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, preexec_fn=default_interrupt) as process:
        while len(server.prompts) < 3 and process.poll() is None:
            time.sleep(0.01)
        process.send_signal(how)
        assert "Traceback" not in process.communicate(timeout=30)[1]
    release.set()

    rest = extract(obituaries(300), *CITED, "--json").json
    assert (rest["claims"], rest["model_calls"]) == (300, rest["extraction"]["pieces"] - 2)


def test_a_refused_key_stops_the_reading_and_the_debates(extract, server, debate):
    write_text(SMALL_PIECES, "debate.toml")
    rivals = [death("90 BCE", cited("Primer", "secondary_academic"), subject=f"Person {n}") for n in (1, 100)]
    debate("run", write_claims(rivals))  # one for each of the two pieces that may be read first
    server.answer = lambda prompt: finds_deaths(prompt) if len(server.prompts) == 1 else error_reply("openai", 401)
    finished = extract(obituaries(300), *CITED, "--concurrency", "1", "--json")
    assert (finished.status, finished.json["pending"], len(server.prompts)) == (3, 1, 2)
    assert "not read: openai:mock refused the key" in finished.err


@pytest.mark.parametrize(
    ("config", "roles"),
    [("", {"advocate", "judge"}), ('[models]\nadvocate = "builtin"\nchallenger = "builtin"\njudge = "builtin"', set())],
    ids=["model", "builtin"],
)
def test_a_close_call_is_debated_as_in_a_run(extract, server, debate, config, roles):
    write_text(config, "debate.toml")
    debate("run", write_claims([death("77 BCE", cited("Primer", "secondary_academic"), subject="Sulla")]))
    finished = extract("Sulla died in 78 BCE.", *CITED)

    assert {prompt.role for prompt in server.prompts} == {"extractor", *roles}
    assert "conflicts with Sulla, date of death: 77 BCE  [contested 0.825, Primer]" in finished.out
    assert "Held 1 debate" in finished.out


def test_a_dry_run_needs_no_key_and_leaves_nothing(debate):
    name = write_text(obituaries(600))
    finished = debate("extract", name, "--model", "openai:x", "--dry-run", "--results", "out.jsonl")
    assert re.search(r"text.md: (\d) pieces.*\nExpect about \1 model calls \([\d,]+ tokens in", finished.out)
    assert (finished.status, [path.name for path in Path().iterdir()]) == (0, [name])


@pytest.mark.parametrize("options", [[], ["--model", "builtin"]])
def test_without_a_model_it_says_what_to_pass(debate, options):
    finished = debate("extract", write_text("Some text."), *options)
    assert (finished.status, "--model PROVIDER:NAME" in finished.err, Path("ledger.db").exists()) == (2, True, False)


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (b"%PDF-1.7\n1 0 obj", [], "is a PDF, not a text file; save it as plain text"),
        (b"PK\x03\x04word/document.xml", [], "is a Word"),
        (b"{\\rtf1 Sulla died}", [], "is an RTF"),
        (bytes(range(1, 256)) * 4, [], "not UTF-8 text"),
        (b"", [], "there is no text"),
        ("---\ntitle: Lives\n---\n \n", [], "there is no text"),
        (b"word " * 1_000_001, [], "over the limit of 5,000,000 bytes"),
        ("---\nyear: 1\ntitle: Rome: a history\n---\nText.", [], "line 3: the front matter is not YAML"),
        ("---\ntitle: [a, b]\n---\nText.", [], "front matter: title should be text"),
        ("---\ntier: best\n---\nText.", [], 'front matter: no tier "best"'),
        ("Text.", ["--tier", "best"], '--tier: no tier "best"; there are primary,'),
        ("Text.", ["--source", "Livy"], 'has no [sources."Livy"]'),
        ("Text.", ["--results", "text.md"], "would overwrite"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_what_cannot_be_read_is_refused_before_any_work(extract, server, text, options, message):
    finished = extract(text, *options)
    assert (finished.status, server.prompts, Path("ledger.db").exists()) == (2, [], False)
    assert message in finished.err


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("cp1252", "\r")])
def test_encoding_and_line_endings_change_nothing(extract, encoding, newline):
    text = "---\nauthor: Zoë\n---\n# Früh\n\nBrennus died in 279 BCE.\n"
    plain = extract(text, "--json")
    other = extract(text.replace("\n", newline).encode(encoding), "--json", "--encoding", encoding)
    assert plain.json["extraction"] == other.json["extraction"]
    assert (sources(other)[0]["locator"], other.json["model_calls"]) == ("Früh, line 6", 0)


def test_with_no_citation_it_warns_once_and_cites_the_file(debate, server, extract, monkeypatch):
    finished = extract("Sulla died in 78 BCE.", "--json")
    assert finished.err.count("will be marked [~]; pass --author, --title and --year") == 1
    assert (sources(finished)[0]["name"], debate("export").rows[0]["marker"]) == ("text.md", "[~]")

    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"Marius died in 86 BCE.")))
    assert sources(debate("extract", "-", *server.options, "--json"))[0]["name"] == "standard input"


def test_options_go_before_the_configuration_and_that_before_front_matter(extract):
    write_text('[sources.Lives]\nauthor = "Plutarch"\nyear = 110\ntier = "tertiary"', "debate.toml")
    text = "---\nauthors:\n  - Ann\n  - name: Bo\ntitle: 'On: death'\ndate: 2001-05-06\n---\nSulla died in 78 BCE."

    def citation(*options):
        [source] = sources(extract(text, *options, "--json"))
        return [source.get(key) for key in ("author", "title", "year", "tier")]

    assert citation() == ["Ann; Bo", "On: death", 2001, None]
    assert citation("--source", "lives", "--year", "120") == ["Plutarch", "On: death", 120, "tertiary"]


def test_the_prompt_follows_the_settings_and_can_be_replaced(extract, server):
    write_text('folder = "mine"\n[predicates.mint]\nkind = "name"', "debate.toml")
    Path("mine/rubrics").mkdir(parents=True)
    write_text(
        '[tiers.gossip]\nbase = 0.25\nrange = [0.2, 0.3]\ntypical = "heard at the baths"', "mine/rubrics/scoring.toml"
    )
    extract("Some text.", "--tier", "Tertiary")
    Path("mine/prompts").mkdir()
    write_text("Only coins, up to {{ given_tier }}.", "mine/prompts/extractor.md")
    extract("Some text.", "--tier", "tertiary")

    shipped, own = (prompt.instructions for prompt in server.prompts)
    assert {"- `gossip`: heard at the baths", "- mint (name)"} <= set(shipped.splitlines())
    assert "`primary`" not in shipped
    assert own == "Only coins, up to tertiary."


def test_a_corrected_text_replaces_what_it_claimed(extract, debate):
    extract("Sulla died in 87 BCE.")
    assert extract("Sulla died in 78 BCE.", "--replace").status == 0
    assert [position["object"] for position in debate("export", "--all").rows] == ["78 BCE"]
