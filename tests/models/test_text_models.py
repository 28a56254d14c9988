"""Where the text models come from, and what happens without them."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from orchestrator import Orchestrator
from tests.support.helpers import COMMAND, cited, death, write_claims

SENTENCES = [
    {"text": text, "tier": "tertiary"}
    for text in ("Caesar died in 44 BCE", "Julius Caesar was killed in 45 BC", "Nero played", "Nero did not play")
]


def run_without_a_hub(dead_end, *arguments, command=COMMAND, status=0):
    environment = os.environ | {"HF_ENDPOINT": dead_end, "HF_HUB_CACHE": "empty", "DEBATE_WORDS_ONLY": "0"}
    finished = subprocess.run([*command, *arguments], env=environment, capture_output=True, text=True)
    assert finished.returncode == status, finished.stderr
    return finished


def test_offline_sentences_and_passages_wait_unless_the_user_chose_words(dead_end, debate):
    quoted = death("17 CE", cited("Jerome", "tertiary", passage="Ovid died in AD 17."), subject="Ovid")
    triples = [death("9 CE", subject="Varus"), quoted]
    finished = run_without_a_hub(dead_end, "run", write_claims([*SENTENCES, *triples]), status=3)
    assert finished.stderr.count("pending until a run has them") == 1
    assert [position["object"] for position in debate("export", "--all").rows] == ["9 CE"]
    Path("debate.toml").write_text("sentences.words_only = true")
    run_without_a_hub(dead_end, "run")
    assert sorted(position["status"] for position in debate("export").rows) == ["contested"] * 2 + ["provisional"] * 4


def test_offline_what_was_found_stays_in_force_under_other_settings(dead_end, debate, text_models):
    debate("run", write_claims([SENTENCES[0] | {"tier": "primary"}, SENTENCES[1]]))
    before = debate("export", "--all").rows
    assert [position["status"] for position in before] == ["accepted", "rejected"]
    for change in ('predicates.height.values = "one"', 'formats.dates = "day-first"'):
        Path("debate.toml").write_text(change)
        assert "0 verdicts changed" in run_without_a_hub(dead_end, "run").stderr
        assert debate("export", "--all").rows == before


def test_a_run_of_triples_with_nothing_quoted_loads_no_model(dead_end):
    claims = write_claims([death("44 BCE", cited("Dio")), death("45 BCE", tier="tertiary")])
    command = [sys.executable, "-X", "importtime", *COMMAND[1:]]
    finished = run_without_a_hub(dead_end, "run", claims, "--json", command=command)
    assert json.loads(finished.stdout)["warnings"] == []
    assert "orchestrator.models.text" not in finished.stderr


def test_models_come_from_folders_beside_the_configuration(downloaded, dead_end):
    for role, files in downloaded.items():
        Path("project", role).mkdir(parents=True)
        for file in files:
            Path("project", role, file.name).symlink_to(file)
    Path("project/debate.toml").write_text('[sentences]\nembedder = "embedder"\nnli = "nli"')
    pair = [claim["text"] for claim in SENTENCES[:2]]
    finished = run_without_a_hub(dead_end, "compare", *pair, "--config", "project/debate.toml", "--json")
    assert (json.loads(finished.stdout)["relation"], finished.stderr) == ("conflict", "")


def test_a_folder_that_is_not_there_is_refused(debate, monkeypatch):
    monkeypatch.delenv("DEBATE_WORDS_ONLY")
    Path("debate.toml").write_text('sentences.nli = "./models/nli"')
    refused = debate("run", write_claims(SENTENCES))
    assert (refused.status, "sentences.nli" in refused.err) == (2, True)


def test_python_warns_once_of_a_damaged_model(monkeypatch):
    monkeypatch.delenv("DEBATE_WORDS_ONLY")
    Path("broken").mkdir()
    Path("broken/tokenizer.json").write_text("{")
    config = {"sentences": {"embedder": "broken", "nli": "broken"}}
    with (
        Orchestrator(config=config) as orchestrator,
        pytest.warns(RuntimeWarning, match="could not be loaded") as caught,
    ):
        decisions = [orchestrator.submit(claim).decision for claim in SENTENCES]
    assert (len(caught), decisions) == (1, ["pending"] * 4)
