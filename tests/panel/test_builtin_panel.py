import pytest

from tests.support.helpers import cited, death, rulings

RIVAL = death("40 BCE", cited("Appian"))
STATES = "Caesar was stabbed in the Senate in 44 BCE."


def test_a_debate_changes_a_score(argued):
    (witness, rival), transcript = argued(death("44 BCE", cited("Cicero", year=-43)), RIVAL)
    assert (witness.score, witness.status, rival.score) == (0.975, "contested", 0.925)
    assert rulings(transcript) == [(1, "add_modifier", "contemporary_source", True)]
    assert transcript["scores_before"][witness.position]["score"] == 0.925


def test_a_debate_changes_an_outcome(argued):
    hedged = death("40 BCE", cited("Late chronicle", year=600, passage="He perhaps died in 40 BCE."))
    (loser, winner), transcript = argued(hedged, death("44 BCE", cited("Cicero", year=-43)))
    assert (loser.score, loser.status, winner.decision) == (0.775, "superseded", "replace")
    assert transcript["stopped"] == "concession"


def test_a_position_that_a_debate_pushed_out_is_queued(argued, debate):
    hedged = death("40 BCE", cited("Late chronicle", year=600, passage="He perhaps died in 40 BCE."))
    argued(hedged, death("44 BCE", cited("Cicero", year=-43)))
    [item] = debate("review", "--json").json["items"]
    assert {"kind": "doubt", "text": 'A debate pushed out "40 BCE", which would otherwise stand.'} in item["concerns"]


@pytest.mark.parametrize(("staters", "score"), [("A", 0.725), ("AB", 0.925), ("ABC", 0.975)])
def test_sources_conflict_only_if_as_many_deny_it_as_state_it(argued, staters, score):
    sources = [*(cited(name, passage=STATES) for name in staters), cited("D", passage="He died in 40 BCE.")]
    (result, _), _ = argued(death("44 BCE", *sources), RIVAL)
    assert result.score == score


def test_a_rebuttal_overturns_a_ruling_in_the_second_round(argued):
    passages = ["He probably died in 44 BCE.", STATES]
    (result, _), transcript = argued(death("44 BCE", *(cited("Dio", passage=p) for p in passages)), RIVAL)
    assert rulings(transcript) == [
        (1, "add_modifier", "primary_ambiguous", True),
        (2, "remove_modifier", "primary_ambiguous", True),
    ]
    assert [held["scores"][result.position] for held in transcript["rounds"]] == [0.825, 0.925, 0.925]


def test_a_bonus_falls_in_the_round_after_its_source(argued):
    sources = [{"author": "Cicero", "title": title} for title in ("Letters", "Philippics", "On Duties")]
    claim = death("44 BCE", *sources, tier="primary", modifiers=["multiple_sources_agree"])
    (result, _), transcript = argued(claim, RIVAL)
    assert rulings(transcript)[-1] == (2, "remove_modifier", "multiple_sources_agree", True)
    assert result.score == 0.925


COPIED = "On the Ides of March in 44 BCE the dictator was struck down by a band of senators."


@pytest.mark.parametrize(
    ("sources", "ruled", "score"),
    [
        ([cited("A", passage=COPIED), cited("B", passage=COPIED), cited("C")], ("discount", None, True), 0.925),
        ([cited("A", passage="He died in 40 BCE.")], ("add_modifier", "conflicting_sources", True), 0.725),
        ([cited("A", passage="A coin dates it to 44 BCE.")], ("add_modifier", "archaeological_support", True), 1),
        ([cited("A", passage=f"{STATES} The day is disputed.")], ("add_modifier", "weak_consensus", True), 0.775),
        ([cited("A", year=1917)], ("add_modifier", "later_interpretation", False), 0.925),
        ([cited("Encyclopedia", url="https://en.wikipedia.org/wiki/Caesar")], ("retier", None, True), 0.7),
    ],
    ids=["copied", "contrary", "coin", "disputed", "edition", "misfiled"],
)
def test_the_judge_rules_on_the_evidence(argued, sources, ruled, score):
    (result, _), transcript = argued(death("44 BCE", *sources), RIVAL)
    assert rulings(transcript) == [(1, *ruled)]
    assert result.score == score


@pytest.mark.parametrize(
    "sentence", ["No coin dates it to 44 BCE.", "That has never been disputed.", "It was probably wet."]
)
def test_a_cue_that_is_denied_or_beside_the_point_is_no_ground(argued, sentence):
    (result, _), transcript = argued(death("44 BCE", cited("A", passage=f"{STATES} {sentence}")), RIVAL)
    assert (result.score, rulings(transcript)) == (0.925, [])


def test_a_passage_that_leaves_the_question_open_is_doubted(argued):
    source = cited("Tacitus", passage="It is uncertain whether Nero started the fire.")
    denial = {"text": "Nero did not start the fire", "tier": "secondary_academic"}
    (result, _), transcript = argued({"text": "Nero started the fire", "sources": [source]}, denial)
    assert (result.passages, result.status) == (["supports"], "contested")
    assert rulings(transcript) == [(1, "add_modifier", "primary_ambiguous", True)]


def test_a_source_on_both_sides_is_discounted_or_else_doubted(argued, orchestrator):
    results, _ = argued(death("44 BCE", cited("Dio"), cited("Appian")), death("40 BCE", cited("Dio")))
    assert [result.score for result in results] == [0.925, 0.825]
    discounted = {p.object: [work.name for work in p.sources if work.discounted] for p in orchestrator.positions()}
    assert discounted == {"44 BCE": ["Dio"], "40 BCE": []}


@pytest.mark.parametrize("passage", [None, "Cicero was dead by 40 BCE."])
def test_a_weak_source_that_agrees_costs_nothing_in_debate(argued, passage):
    latin = cited("Suetonius", passage="Idibus Martiis occisus est.")
    (result, _), _ = argued(death("44 BCE", latin, cited("Blog", "inference", passage=passage)), RIVAL)
    assert (result.score, result.status) == (0.925, "contested")


def test_where_the_evidence_decides_nothing_it_says_what_would(argued, debate):
    _, transcript = argued(death("44 BCE", cited("Almanac", "tertiary")), death("40 BCE", cited("Primer", "tertiary")))
    synthesis = " ".join(step["text"] for step in transcript["synthesis"])
    assert "The evidence decides nothing: no source is quoted or dated" in synthesis
    assert 'a secondary_academic source for "44 BCE"' in synthesis
    assert (len(transcript["rounds"]), transcript["stopped"]) == (1, "nothing_to_argue")
    assert [turn["argument"] for turn in transcript["rounds"][0]["turns"]] == [{}, {}]
    shown = debate("show", transcript["id"]).out
    assert ("Closed at once: the case file left nothing to argue." in shown, "Round 1" in shown) == (True, False)


@pytest.mark.parametrize(
    ("one", "other", "shape"),
    [
        ("AD 14", "14 BC", "opposite eras"),
        ("-0044", "44 BC", "year zero"),
        ("1765", "1756", "swapped"),
        ("238", "338", "century"),
    ],
)
def test_a_likely_slip_is_flagged_as_speculation(argued, debate, one, other, shape):
    (result, _), transcript = argued(death(one, cited("A", "secondary_populist")), death(other, cited("B", "tertiary")))
    assert shape in transcript["concerns"][0]["text"]
    shown = debate("show", result.debate).out.splitlines()
    assert shown[0] == "WARNING: This analysis contains 1 speculative step(s) that need verification."
    assert shown[2] == "Speculative steps:"
    assert shown[5].endswith("1 speculative")


def synthesis_of(transcript):
    return " ".join(step["text"] for step in transcript["synthesis"])


@pytest.mark.parametrize(
    ("kind", "leader", "rival", "said"),
    [
        ("date", "44 BCE", "40 BCE", "It is 4 years later than"),
        ("date", "1 BCE", "AD 1", "It is 1 year later than"),
        ("date", "1 March 1904", "20 February 1904", "It is 10 days earlier than"),
        ("date", "21 December 800", "AD 801", "It is as little as 11 days later than"),
        ("date", "3 May 1500", "1501", "It is at least 7 months later than"),
        ("date", "AD 560", "c. 540", "It is at least 15 years earlier than"),
        ("names", "Ann Lee; Bo J. McRay", "LEE, Ann", "Against the leader, it leaves out Bo J. McRay."),
        ("names", "Ann Lee; Cy Fox", "Ann Lee; Di Webb", "it leaves out Cy Fox and adds Di Webb."),
        ("names", "Ann Leighton", "Ann Leigton", "it has Ann Leigton for Ann Leighton."),
        ("name", "Gordian II", "Gordian III", "it has Gordian III for Gordian II."),
        ("number", "183 cm", "170 cm", "one is 7.6% more than the other"),
    ],
)
def test_the_synthesis_names_the_difference(argued, kind, leader, rival, said):
    claims = death(leader, cited("A", "secondary_populist")), death(rival, cited("B", "tertiary"))
    _, transcript = argued(*claims, config={"predicates": {"date of death": {"values": "one", "kind": kind}}})
    assert said in synthesis_of(transcript)


def test_the_synthesis_says_what_bore_on_each_score(argued):
    unsure = death("40 BCE", cited("Appian"), modifiers=["primary_ambiguous"])
    _, transcript = argued(death("44 BCE", cited("Cicero", year=-43)), unsure)
    assert "the source dates from the time of the event (+0.05)" in synthesis_of(transcript)
    assert "the source does not commit itself (-0.10, as claimed)" in synthesis_of(transcript)


def test_the_synthesis_says_when_the_leader_is_outnumbered(argued):
    rival = death("40 BCE", cited("Almanac", "tertiary"), cited("Primer", "tertiary"))
    _, transcript = argued(death("44 BCE", cited("Guide", "secondary_populist")), rival)
    assert '"40 BCE" (2 against 1), so the lead rests on the higher tier of Guide.' in synthesis_of(transcript)


@pytest.mark.parametrize(
    ("one", "other", "guess"),
    [
        ("13 February 1541", "13 February 1542", "began on 25 March"),
        ("29 December 1170", "29 December 1171", "began at Christmas"),
        ("25 October 1917", "7 November 1917", "13 days behind"),
        ("1 January 1066", "AD 1065", "databases put 1 January"),
        ("13 June 1541", "13 June 1542", None),
        ("13 February 1941", "13 February 1942", None),
        ("25 October 1917", "4 November 1917", None),
        ("1 January 1066", "5 May 1066", None),
    ],
)
def test_a_difference_of_reckoning_is_offered_once_as_a_guess(argued, one, other, guess):
    results, transcript = argued(death(one, cited("A")), death(other, cited("B")))
    steps = [step for turn in transcript["rounds"][0]["turns"] for step in turn["argument"].get("steps", ())]
    assert [guess in step["text"] for step in steps if step["marker"] == "~"] == [True] * bool(guess)
    assert [result.score for result in results] == [0.925, 0.925]


def test_a_spent_budget_is_flagged(argued, tmp_path):
    (tmp_path / "short.toml").write_text("debate.rounds = 1")
    _, transcript = argued(death("44 BCE", cited("Cicero", year=-43)), RIVAL, config={"rubric": "short.toml"})
    assert transcript["stopped"] == "budget"
    assert [concern["kind"] for concern in transcript["concerns"]] == ["budget"]


def test_speculation_can_argue_its_way_in(argued):
    source = cited("Find report", "speculation", year="43 BCE", passage="An inscription gives 44 BCE.")
    [result], transcript = argued(death("44 BCE", source))
    assert (result.score, result.decision, result.marker) == (0.35, "accept", "[~]")
    assert [seat["role"] for seat in transcript["panel"]["speakers"]] == ["advocate", "challenger"]


@pytest.mark.parametrize(
    ("claim", "expert"),
    [
        ({"text": "The wall was a tax barrier", "facet": "Military"}, "chronologist"),
        ({"text": "The wall was a tax barrier"}, "statistician"),
        ({"subject": "Dee", "predicate": "mouth", "object": "the sea"}, "geographer"),
        ({"text": "Livia was unkind"}, "source_critic"),
    ],
)
def test_the_expert_fits_the_field(argued, claim, expert):
    _, transcript = argued(claim | {"tier": "speculation"})
    assert transcript["panel"]["speakers"][0]["expert"] == expert


def test_grades_sit_on_an_anchor_or_are_null(argued):
    source = {"author": "Dio", "title": "Roman History", "year": 100, "passage": STATES, "tier": "primary"}
    (sourced, bare), transcript = argued(death("44 BCE", source), death("40 BCE", tier="primary"))
    grades = transcript["rounds"][-1]["grades"]
    quality, confidence = grades[sourced.position]["quality"], grades[sourced.position]["confidence"]
    assert (quality["score"], quality["confidence"], len(quality["evidence_refs"])) == (4, "high", 1)
    assert (confidence["score"], confidence["anchor_applied"]["key"], confidence["confidence"]) == (
        50,
        "50-69",
        "medium",
    )
    assert confidence["extraction_notes"][0].startswith("Not 70-89")
    assert grades[bare.position]["quality"]["nulls_with_reasons"] == {"score": "not_found_in_evidence"}


def test_one_debate_seats_all_the_close_positions(argued):
    claims = [death(f"{year} BCE", cited(f"Book {year}", "tertiary")) for year in (40, 42, 44)]
    results, transcript = argued(*claims, death("50 BCE", tier="inference"))
    assert [result.debate for result in results] == [transcript["id"]] * 3 + [None]


def test_rulings_lapse_with_their_case_file(orchestrator, debate):
    first, _ = orchestrator.submit_many([death("44 BCE", cited("Dio", year=229)), RIVAL])
    assert first.score == 0.875
    debate("withdraw", "--source", "Appian", "--why", "misread")  # no longer a close call
    [position] = orchestrator.positions()
    assert (position.score, position.debates) == (0.925, (first.debate,))


def test_a_repeat_or_a_distant_rival_needs_no_new_debate(orchestrator):
    first, _ = orchestrator.submit_many([death("44 BCE", cited("Dio")), RIVAL])
    orchestrator.submit_many([RIVAL | {"agent": "another"}, death("60 BCE", tier="inference")])
    assert {position.debates for position in orchestrator.positions()} == {(first.debate,)}
