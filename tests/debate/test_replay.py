import json
from hashlib import sha256
from pathlib import Path

import pytest

from tests.support.helpers import ROOT, cited, death


@pytest.fixture
def transcript(argued):
    hedged = death("44 BCE", cited("Dio", passage="He perhaps died in 44 BCE."), id="hedged", agent="reader")
    _, document = argued(hedged, death("40 BCE", cited("Appian")))
    Path("ledger.db").unlink()
    return document


def save(document):
    Path("debate.json").write_text(json.dumps(document), encoding="utf-8-sig")
    return "debate.json"


def test_a_transcript_stands_alone(debate, transcript):
    assert (transcript["format"], transcript["version"]) == ("debate-transcript", 3)
    assert {"hedged": "reader"} in [position["claims"] for position in transcript["case_file"]["positions"]]
    assert debate("replay", save(transcript)).status == 0
    assert "Upheld: add primary_ambiguous to Dio" in debate("show", "debate.json").out
    assert not Path("ledger.db").exists()


def test_whoever_is_sent_one_is_told_what_it_holds_and_how_to_read_it(debate, transcript):
    Path(save(transcript)).rename("sent (1).txt")
    replayed = debate("replay", "sent (1).txt").out
    assert "44 BCE  0.925 -> 0.825 contested" in replayed
    assert "debate show 'sent (1).txt'" in replayed
    shown = debate("show", "sent (1).txt")
    assert ("from Dio (claimed in hedged by reader)" in shown.out, shown.err) == (True, "")
    assert "lost.json: No such file" in debate("show", "lost.json").err
    Path("plain.json").write_text(json.dumps(transcript))
    assert "this is a transcript" in debate("run", "plain.json").err


def test_show_warns_of_a_file_that_was_edited(debate, transcript):
    transcript["synthesis"][0]["text"] = "Dio is beyond doubt."
    assert "was edited after it was written" in debate("show", save(transcript)).err


@pytest.mark.parametrize(
    ("old", "new", "place"),
    [
        ('"stopped": "nothing_new"', '"stopped": "budget"', "stopped"),
        ('"upheld": true', '"upheld": false', "rounds[0].scores"),
        ('"score": 0.825', '"score": 0.9', "scores_after"),
        ('"cites": [{"ref": "F', '"cites": [{"ref": "G', "check.steps"),
        ('"base": 0.925, "range"', '"base": 0.9, "range"', "scores_before"),
        ('"status": "contested"', '"status": "accepted"', "outcome"),
        ('"reader"', '"someone else"', "digest"),
        ('"seated": ["p-', '"seated": ["q-', "does not hold together"),
    ],
)
def test_replay_stops_at_the_first_difference(debate, transcript, old, new, place):
    text = json.dumps(transcript)
    assert old in text
    replayed = debate("replay", save(json.loads(text.replace(old, new))))
    assert replayed.status == 1
    assert place in replayed.out


@pytest.mark.parametrize(
    ("rubric", "change"),
    [
        ("modifiers.primary_ambiguous.value = -0.3", "44 BCE: 0.825 contested -> 0.625 rejected"),
        ("resolve.debate_from = 0.95", "no debate would be needed"),
        ("tiers.inference.base = 0.45", "would change 0 of 1 debate"),
    ],
)
def test_another_rubric_shows_what_would_change(debate, transcript, rubric, change):
    Path("other.toml").write_text(rubric)
    replayed = debate("replay", save(transcript), "--rubric", "other.toml")
    assert (replayed.status, change in replayed.out, replayed.err) == (0, True, "")


def test_a_rubric_that_replay_cannot_follow_all_the_way_gets_a_warning(debate, transcript):
    Path("other.toml").write_text("match.approximate_years = 10")
    assert "match.approximate_years" in debate("replay", save(transcript), "--rubric", "other.toml").err


@pytest.mark.parametrize(
    ("change", "message"),
    [({"version": 99}, "upgrade"), ({"format": "x"}, "not a transcript"), ({"rounds": 3}, "rounds")],
)
def test_a_file_that_cannot_be_read_is_refused(debate, transcript, change, message):
    refused = debate("replay", save(transcript | change))
    assert (refused.status, message in refused.err) == (2, True)


def test_the_shipped_transcripts_replay(debate):
    replayed = debate("replay", ROOT / "transcripts", "--json").json
    assert replayed == {"ok": True, "replayed": len(list(ROOT.glob("transcripts/*.json"))), "difference": None}


@pytest.mark.parametrize(
    "odd", ["plain", "Æsop’s 𝔘", "a\x7fb\x1f\t", 1e-5, 1.5e-7, 1e16, -2.5e22, 10**30, {"é": 1, "z": 2}]
)
def test_the_digest_is_that_of_the_json_whatever_a_source_holds(argued, odd):
    _, document = argued(death("44 BCE", cited("Dio", meta={"odd": odd})), death("40 BCE", cited("Appian")))
    sources = [cited["source"] for position in document["case_file"]["positions"] for cited in position["citations"]]
    assert {"odd": odd} in [source.get("meta") for source in sources]
    recorded = document.pop("digest")
    assert recorded == sha256(json.dumps(document, sort_keys=True, separators=(",", ":")).encode()).hexdigest()
