"""What the check leaves of each step, and what the judge's rulings and grades then do."""

import pytest

from orchestrator import Orchestrator
from orchestrator.testing import ScriptedModel
from tests.support.helpers import cited, close_calls, death, decide, rulings

FACT = {"marker": "V", "text": "So it is.", "cites": [{"ref": "F1"}]}
GUESS = {"marker": "~", "text": "Who knows?"}


@pytest.mark.parametrize(
    ("step", "marker", "why"),
    [
        ({"marker": "S", "premises": [1]}, "S", None),
        ({"marker": "S", "premises": [2]}, "~", "it rests on a speculative step"),
        ({"marker": "V", "premises": [1]}, "S", "it cites no fact and quotes no passage of the case file"),
        ({"marker": "V"}, "~", "it cites no fact and quotes no passage of the case file"),
        ({"marker": "S"}, "~", "it names no premise"),
        (FACT | {"text": 'It says "three made words".'}, "~", 'the words "three made words" are not in the case file'),
        (FACT | {"text": 'It is a "term of".'}, "V", None),
    ],
)
def test_a_step_keeps_the_marker_that_it_has_earned(argued, step, marker, why):
    model = ScriptedModel(advocate=lambda prompt: prompt.argument([FACT, GUESS, {"text": "Hence."} | step]))
    checked = argued(*close_calls(1), model=model)[1]["rounds"][0]["turns"][0]["check"]["steps"][2]
    assert (checked["marker"], checked.get("reason")) == (marker, why)


def moves(phrase, **motion):
    """An advocate who makes this motion in the first round, on the first fact that has the phrase."""

    def argue(prompt):
        found = [(p, fact) for p in prompt.positions for fact in p.get("facts", ()) if phrase in fact["text"]]
        if prompt.section("last_round") or not found:
            return prompt.argument()
        target, fact = found[0]
        source = next(source["id"] for source in target["sources"] if source["name"] in fact["text"])
        steps = [GUESS, {"marker": "V", "text": "The file says so.", "cites": [{"ref": fact["id"]}]}]
        return prompt.argument(steps, [{"position": target["id"], "source": source, "steps": [2]} | motion])

    return argue


RETIER = moves("is filed as", action="retier", tier="secondary_populist")
MISFILED = [death("44 BCE", cited("Wikipedia")), death("40 BCE", cited("Appian"))]


def test_a_motion_that_is_upheld_in_one_order_only_fails_and_says_so(argued):
    def fickle(prompt):
        return prompt.verdict(prompt.positions[0]["id"] < prompt.positions[1]["id"])

    (result, _), transcript = argued(*MISFILED, model=ScriptedModel(advocate=RETIER, judge=fickle))
    assert (result.score, rulings(transcript)) == (0.925, [(1, "retier", None, False)])
    assert transcript["rounds"][0]["rulings"][0]["reason"].startswith("Upheld in one order")


def test_a_motion_that_is_denied_in_both_orders_has_the_judge_s_reason(argued):
    _, transcript = argued(*MISFILED, model=ScriptedModel(advocate=RETIER))
    assert transcript["rounds"][0]["rulings"][0]["reason"] == "As scripted."


def test_a_new_tier_holds_for_the_coarser_value_that_the_source_supports():
    *_, coarse = decide(death("15 March 44 BCE", cited("Wikipedia")), MISFILED[1], death("44 BCE", "Hearsay"))
    assert coarse.score == 0.7


def test_doubt_on_the_day_is_no_doubt_on_the_year():
    hedged = cited("Dio", passage="He perhaps died on 15 March 44 BCE.")
    fine, _, coarse = decide(
        death("15 March 44 BCE", hedged), death("16 March 44 BCE", cited("Appian")), death("44 BCE")
    )
    assert (fine.score, coarse.score) == (0.825, 0.925)


def test_a_discounted_source_no_longer_gives_the_base(argued):
    claims = [death("44 BCE", cited("Dio"), cited("Primer", "tertiary")), death("40 BCE", cited("Dio"))]
    advocate = moves('Dio gives both "44 BCE"', action="discount")
    model = ScriptedModel(advocate=advocate, judge=lambda prompt: prompt.verdict(True))
    (result, _), transcript = argued(*claims, model=model)
    assert (result.score, rulings(transcript)) == (0.6, [(1, "discount", None, True)])


def test_a_grade_that_is_withheld_in_one_order_is_withheld(argued):
    def judge(prompt):
        verdict = prompt.verdict()
        first = prompt.positions[0]["id"]
        verdict["grades"][first]["quality"] = {"score": 4, "confidence": "high", "evidence_refs": ["F1"]}
        return verdict

    _, transcript = argued(*close_calls(1), model=ScriptedModel(judge=judge))
    assert [grades["quality"]["score"] for grades in transcript["rounds"][0]["grades"].values()] == [None, None]


@pytest.mark.parametrize(("tier", "anchor"), [("secondary_academic", 90), ("tertiary", 50), ("llm_conflicting", 0)])
def test_the_built_in_grade_counts_sources_by_their_tier(argued, tier, anchor):
    claims = (death(year, cited(f"{year} A", tier), cited(f"{year} B", tier)) for year in ("44 BCE", "40 BCE"))
    for grades in argued(*claims)[1]["rounds"][0]["grades"].values():
        assert (grades["confidence"]["score"], bool(grades["confidence"]["evidence_refs"])) == (anchor, True)


def test_a_transcript_also_has_the_rivals_that_were_not_seated(argued):
    _, transcript = argued(*close_calls(1), death("30 BCE", cited("Hunch", "inference"), subject="Person 0"))
    shown = [*transcript["case_file"]["positions"], *transcript["other_positions"]]
    assert {position["label"] for position in shown} == {"44 BCE", "40 BCE", "30 BCE"}


def test_another_spelling_of_the_subject_holds_no_debate_again():
    claims = close_calls(1)
    with Orchestrator(":memory:") as orchestrator:
        held = orchestrator.submit_many(claims)[0].debate
        assert orchestrator.submit(claims[0] | {"subject": "PERSON 0", "agent": "other"}).debate == held
