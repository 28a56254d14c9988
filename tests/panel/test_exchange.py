"""Who speaks, and what a rebuttal has to be."""

import pytest

from orchestrator.settings.load import load_settings
from orchestrator.testing import ScriptedModel
from tests.support.helpers import cited, death

RIVAL = death("40 BCE", cited("Appian"))


def test_rivals_get_different_advocates_though_they_ask_for_one(argued):
    rivals = [death(f"{40 + n} BCE", cited(f"Book {n}"), facet="military") for n in range(6)]
    _, transcript = argued(*rivals)
    seats = transcript["panel"]["speakers"]
    advocate = {seat["position"]: seat["expert"] for seat in seats}
    assert all(advocate[target] != seat["expert"] for seat in seats for target in seat.get("opposes", ()))
    assert len(set(advocate.values())) == 4


def test_every_facet_has_an_expert_with_a_check():
    facets = load_settings({}).facets
    assert len(facets) == 19
    assert all(expert.checks for expert in facets.values())


@pytest.mark.parametrize("has_a_witness", [True, False])
def test_a_rebuttal_answers_a_step_with_evidence_or_is_not_made(argued, debate, has_a_witness):
    sources = [cited("Dio", passage="He probably died in 44 BCE.")]
    sources += [cited("Livy", "secondary_academic", passage="Caesar was stabbed in 44 BCE.")] * has_a_witness
    _, transcript = argued(death("44 BCE", *sources), RIVAL)
    opening, second = transcript["rounds"]
    steps = [step for turn in second["turns"] for step in turn["argument"].get("steps", ())]
    assert len(steps) == has_a_witness
    for step in steps:
        attack = opening["turns"][step["answers"]["speaker"]]["argument"]["steps"][step["answers"]["step"] - 1]
        assert "Dio gives only as hearsay" in attack["text"]
        assert 'Whatever is made of Dio, Livy states "44 BCE" outright.' in debate("show", transcript["id"]).out
        assert "In answer to <a" in debate("show", transcript["id"], "--format", "html").out


@pytest.mark.parametrize(
    ("answers", "reason"),
    [
        ("theirs", None),
        ("own", "it answers no step that another speaker made"),
        ("A9.9", "it answers no step that another speaker made"),
        (None, "a rebuttal has to answer a particular step, and it answers none"),
    ],
)
def test_a_models_rebuttal_has_to_name_the_step_that_it_answers(argued, answers, reason):
    def advocate(prompt):
        if last := prompt.section("last_round"):
            own = prompt.section("task")["speak_for"]
            ids = {"own" if said["for"] == own else "theirs": said["steps"][0]["id"] for said in last["arguments"]}
            return prompt.argument([prompt.argument()["steps"][0] | {"answers": ids.get(answers, answers)}])
        position, fact = next((p, f) for p in prompt.positions for f in p["facts"] if "dated" in f["text"])
        motion = {"action": "add_modifier", "modifier": "contemporary_source", "source": fact["source"], "steps": [1]}
        step = {"marker": "V", "text": fact["text"], "cites": [fact["id"]]}
        return prompt.argument([step], [motion | {"position": position["id"]}])

    model = ScriptedModel(advocate=advocate, judge=lambda prompt: prompt.verdict(uphold=True))
    _, transcript = argued(death("44 BCE", cited("Cicero", year=-43)), RIVAL, model=model)
    assert [turn["check"]["steps"][0].get("reason") for turn in transcript["rounds"][1]["turns"]] == [reason] * 2
