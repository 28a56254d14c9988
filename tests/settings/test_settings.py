from pathlib import Path

import pytest

from tests.support.helpers import EXAMPLE, ROOT, death, decide


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text)


@pytest.mark.parametrize(
    ("name", "text", "fault"),
    [
        ("debate.toml", '[predicates."reign end"]\nvalues = "single"', 'predicates."reign end".values'),
        ("debate.toml", "[predicate.x]", "predicate: no such key"),
        ("debate.toml", "[aliases]\nA = ['x']\nB = ['X']", 'aliases."B"'),
        ("debate.toml", "[sources.Dio]\nauther = 'Dio'", 'sources."Dio".auther'),
        ("debate.toml", "[sources.Dio]\ntier = 'primery'", 'sources."Dio".tier'),
        ("debate.toml", "[calls]\nconcurrency = 0", "calls.concurrency"),
        ("debate.toml", "[models]\njudge = 'openai:x'", "models.default"),
        ("debate.toml", "\n\nvalues one", "line 3"),
        ("debate.toml", "rubric = 'absent.toml'", "absent.toml"),
        ("mine/rubrics/scoring.toml", "tiers.primary.base = 1.5", "tiers.primary.base"),
        ("mine/rubrics/scoring.toml", "tiers.tertiary.base = 0.9", "tiers.tertiary: base 0.9 is outside"),
        ("mine/rubrics/scoring.toml", "resolve.gapp = 0.1", "resolve.gapp: no such key"),
        ("mine/rubrics/scoring.toml", "resolve.gap = nan", "resolve.gap"),
        ("mine/rubrics/scoring.toml", "debate.graded_on = ['style']", "debate.graded_on"),
        ("mine/rubrics/confidence.toml", (ROOT / "rubrics/confidence.toml").read_text().replace("= 89", "= 85"), "gap"),
        (
            "mine/rubrics/confidence.toml",
            (ROOT / "rubrics/confidence.toml").read_text().replace("= 89", "= 90"),
            "overlap",
        ),
        ("mine/agents/numismatist.toml", "title = 'Numismatist'", "field: is missing"),
    ],
    ids=lambda value: value[:30],
)
def test_a_mistake_is_refused_with_the_key_at_fault(debate, name, text, fault):
    write("debate.toml", "folder = 'mine'")
    write(name, text)
    refused = debate("run", EXAMPLE[0])
    assert refused.status == 2
    assert fault in refused.err
    assert not Path("ledger.db").exists()


def test_a_rubric_can_change_numbers_and_add_names():
    write(
        "mine.toml",
        "resolve.accepted_from = 0.6\n[tiers.oral]\nbase = 0.55\nrange = [0.5, 0.6]\n"
        "[modifiers.recorded]\nvalue = 0.07\nscope = 'source'\nmeaning = 'it was taped'",
    )
    [result] = decide(death("1950", tier="oral", modifiers=["recorded"]), config={"rubric": "mine.toml"})
    assert (result.score, result.status, result.warnings) == (0.62, "accepted", [])


def test_a_new_expert_is_a_new_file(argued):
    write(
        "project/mine/agents/numismatic.toml",
        "title = 'Numismatist'\nfield = 'coins'\nlooks_for = 'a die study'\nkeywords = ['denari*']\n"
        "prompt = 'advocate'",
    )
    write("project/debate.toml", "folder = 'mine'")
    _, transcript = argued({"text": "The denarius came first", "tier": "speculation"}, config="project/debate.toml")
    assert transcript["panel"]["speakers"][0]["title"] == "Numismatist"
    assert "a die study" in transcript["synthesis"][-1]["text"]


def test_the_configuration_completes_a_source():
    known = {"Dio": {"author": "Cassius Dio", "title": "Roman History", "year": 229, "tier": "primary"}}
    [result] = decide(death("44 BCE", {"name": "dio 44.19", "paraphrase": True}), config={"sources": known})
    assert (result.score, result.marker) == (0.925, "[V]")
