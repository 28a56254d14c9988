"""A person rules for a position, lets several stand, or keeps a topic as it is."""

import pytest

from orchestrator.testing import ScriptedModel
from tests.support.acting import SIGNED, concerns, position, standing, submit
from tests.support.helpers import cited, close_calls, death

STRONG = death("44 BCE", cited("Suetonius"), id="strong")
WEAK = death("43 BCE", cited("Primer", "tertiary"), cited("Almanac", "tertiary"), id="weak")
TIED = [death("44 BCE", cited("Almanac", "tertiary"), id="a"), death("40 BCE", cited("Primer", "tertiary"), id="b")]


def test_a_ruling_goes_before_the_scores_and_changes_none(debate):
    submit(STRONG, WEAK, death("15 March 43 BCE", cited("Coin", "tertiary"), id="fine"))
    scores = {p["id"]: p["score"] for p in debate("export", "--all").rows}
    done = debate("rule", position(debate, "weak")["id"][:10], *SIGNED)
    assert "debate undo 1" in done.out
    assert standing(debate) == {"44 BCE": "rejected", "43 BCE": "provisional*", "15 March 43 BCE": "provisional"}
    assert {p["id"]: p["score"] for p in debate("export", "--all").rows} == scores
    assert position(debate, "strong")["reason"] == 'Pushed out because Ada ruled for "43 BCE": I have seen the stone.'
    assert position(debate, "weak")["ruled_by"] == "Ada"
    assert [act["number"] for act in debate("show", "Caesar", "--json").json["in_force"]] == [1]
    debate("undo", 1)
    assert standing(debate)["44 BCE"] == "accepted*"
    assert "In force" not in debate("show", "Caesar").out


def test_a_ruling_brings_a_guess_into_the_graph(debate):
    submit({"id": "guess", "text": "Caesar liked figs", "tier": "speculation"})
    debate("rule", "guess", *SIGNED)
    assert standing(debate) == {"Caesar liked figs": "provisional*"}
    assert concerns(debate, "guess") == []


def test_both_stand_and_the_later_ruling_holds(debate):
    submit(STRONG, WEAK, death("50 BCE", cited("Hunch", "inference"), id="third"))
    debate("rule", "strong", "weak", "--both-stand", *SIGNED)
    assert standing(debate) == {"44 BCE": "contested*", "43 BCE": "contested", "50 BCE": "rejected"}
    debate("rule", "third", *SIGNED)
    assert standing(debate) == {"44 BCE": "rejected", "43 BCE": "rejected", "50 BCE": "provisional*"}
    debate("rule", position(debate, "weak")["topic"], "--both-stand", *SIGNED)
    assert standing(debate) == {"44 BCE": "contested*", "43 BCE": "contested", "50 BCE": "contested"}
    debate("undo", 3), debate("undo", 1)
    assert standing(debate)["50 BCE"] == "provisional*"


@pytest.mark.parametrize(
    ("claim", "told"),
    [
        (death("44 BCE", cited("Plutarch")), '"44 BCE" has gained the support of Plutarch'),
        (STRONG | {"id": "dig", "modifiers": ["archaeological_support"]}, "has risen from 0.925 to 1.00"),
        (death("41 BCE", cited("Dio")), '"41 BCE" has been claimed, from Dio'),
        (WEAK | {"id": "doubt", "modifiers": ["weak_consensus"]}, None),
        (STRONG, None),
        (death("44 BCE", cited("Suetonius, p. 82"), agent="another"), None),
        (death("43 BCE", cited("Livy")), None),
    ],
)
def test_only_evidence_against_a_ruling_returns_it_to_the_queue(debate, claim, told):
    submit(STRONG, WEAK)
    debate("rule", "weak", *SIGNED)
    submit(claim)
    assert [value for value, state in standing(debate).items() if state != "rejected"] == ["43 BCE"]
    found = concerns(debate, "weak")
    assert [(kind, told in text) for kind, text in found] == ([("ruling", True)] if told else [])
    debate("rule", "weak", "--keep", *SIGNED)
    assert concerns(debate, "weak") == []


def test_a_ruling_whose_support_is_withdrawn_returns_to_the_queue(debate):
    submit(STRONG, WEAK)
    debate("rule", "weak", *SIGNED)
    debate("withdraw", "--source", "Primer", *SIGNED)
    assert concerns(debate, "strong") == [
        ("ruling", 'Since Ada ruled for "43 BCE", "43 BCE" has lost the support of Primer.')
    ]
    debate("withdraw", "weak", *SIGNED)
    assert standing(debate) == {"44 BCE": "accepted*"}
    assert "has been withdrawn" in concerns(debate, "strong")[0][1]
    submit(death("43 BC", cited("Gazette", "tertiary")))
    assert standing(debate) == {"44 BCE": "rejected", "43 BC": "provisional*"}


def test_kept_topics_leave_the_queue_until_their_evidence_changes(debate):
    results = submit(*close_calls(3))
    claims, before = [result.claim for result in results[::2]], debate("export", "--all").out
    assert debate("rule", *claims, "--keep", *SIGNED, "--json").json["topic_count"] == 3
    assert debate("export", "--all").out == before
    submit(close_calls(1)[0] | {"agent": "another"}, death("30 BCE", cited("Gazette", "tertiary"), subject="Person 1"))
    assert [bool(concerns(debate, claim)) for claim in claims] == [False, True, False]
    debate("undo", 1)
    assert all(concerns(debate, claim) for claim in claims)


def test_a_ruling_outlives_a_change_of_aliases(debate):
    submit(STRONG, WEAK, death("41 BCE", cited("Dio"), subject="Gaius Julius"))
    debate("rule", "weak", *SIGNED)
    before = position(debate, "weak")["id"]
    submit(config={"aliases": {"Gaius Julius": ["Caesar"]}})
    assert position(debate, "weak")["id"] != before
    assert standing(debate) == {"44 BCE": "rejected", "43 BCE": "provisional*", "41 BCE": "rejected"}
    assert '"41 BCE" has been claimed' in concerns(debate, "weak")[0][1]
    assert debate("history", "weak", "--json").json["total"] == 1


def test_a_model_debates_a_ruled_topic_only_on_evidence_against_the_ruling(debate):
    model = ScriptedModel()
    first = submit(*TIED, model=model)[0].debate
    debate("rule", "b", *SIGNED)
    paid = len(model.prompts)
    [more] = submit(death("40 BCE", cited("Gazette", "tertiary")), model=model)
    assert (len(model.prompts), more.status, more.debate) == (paid, "provisional", None)
    [against] = submit(death("44 BCE", cited("Digest", "secondary_populist")), model=model)
    assert len(model.prompts) > paid
    assert standing(debate) == {"44 BCE": "rejected", "40 BCE": "provisional*"}
    assert [debate("replay", held).status for held in (first, against.debate)] == [0, 0]


def test_a_ruling_spares_a_pending_debate_until_it_is_undone(debate):
    model = ScriptedModel(advocate=RuntimeError("no credit"))
    assert submit(*TIED, model=model)[0].decision == "pending"
    debate("rule", "b", *SIGNED)
    assert (debate("show", "b", "--json").json["decision"], debate("export").err) == ("replace", "")
    debate("undo", 1)
    assert "pending" in debate("export").err
    assert standing(debate).keys() == {"44 BCE", "40 BCE"}


def test_an_undo_brings_back_the_debate_that_a_model_held(debate):
    held = submit(*TIED, death("30 BCE", cited("Gazette", "tertiary"), id="c"), model=ScriptedModel())[0].debate
    debate("withdraw", "c", *SIGNED)
    assert debate("show", "a", "--json").json["debate"] != held
    debate("undo", 1)
    assert debate("show", "a", "--json").json["debate"] == held


def test_what_rests_on_an_overruled_claim_falls(debate):
    source = {"author": "Dio", "title": "Roman History", "year": 229, "tier": "primary", "paraphrase": True}
    heir = {"id": "so", "text": "Octavian inherited", "tier": "primary", "premises": ["seen"], "reasoning": "The will"}
    submit(death("44 BCE", source, id="seen"), WEAK, heir)
    markers = [position(debate, "so")["marker"]]
    for command in (["rule", "weak"], ["undo", 1], ["withdraw", "seen"]):
        debate(*command, *SIGNED)
        markers.append(position(debate, "so")["marker"])
    assert markers == ["[S]", "[~]", "[S]", "[~]"]
    assert position(debate, "so")["marker_reason"] == 'it rests on "seen", which was withdrawn'


@pytest.mark.parametrize("format", ["jsonl", "csv", "turtle", "jsonld", "cypher", "markdown", "latex"])
def test_every_export_says_who_ruled_and_leaves_out_what_is_withdrawn(debate, format):
    submit(STRONG, WEAK, death("43 BCE", cited("Forgery"), id="forged", agent="Mallory"))
    debate("withdraw", "forged", *SIGNED), debate("rule", "weak", *SIGNED)
    text = debate("export", "--format", format).out
    assert "because Ada ruled for it: I have seen the stone" in text
    assert not any(word in text for word in ("Forgery", "Mallory", "Suetonius"))


def test_a_ruling_passes_only_to_what_is_still_the_same(debate):
    submit(STRONG, WEAK, death("40 BCE", cited("Fasti"), id="other"))
    debate("relate", "strong", "weak", "--same", *SIGNED), debate("rule", "strong", *SIGNED)
    debate("withdraw", "strong", *SIGNED)
    assert standing(debate) == {"43 BCE": "provisional*", "40 BCE": "rejected"}
    debate("undo", 1)
    assert [p["text"] for p in debate("export", "--all").rows if p.get("ruled_by")] == []


def test_a_ruling_stays_with_its_position_when_topics_are_parted(debate):
    submit(*TIED, death("44 BCE", cited("Dio"), subject="Gaius", id="other"))
    before = concerns(debate, "a")
    debate("relate", "other", "a", "--same", *SIGNED), debate("rule", "other", *SIGNED), debate("undo", 1)
    assert concerns(debate, "a") == before != []
    assert ("In force" in debate("show", "a").out, "In force" in debate("show", "other").out) == (False, True)


def test_a_ruling_on_one_period_leaves_another_in_the_queue(debate):
    submit(
        *(claim | {"id": claim["id"] + year, "valid_from": year, "valid_to": year} for claim in TIED for year in "19")
    )
    debate("rule", "a1", *SIGNED)
    [(kind, text)] = concerns(debate, "a1")
    assert (kind, "(9)" in text) == ("tie", True)
    debate("rule", "a9", "--keep", *SIGNED), debate("rule", "b1", *SIGNED)
    assert concerns(debate, "a1") == []
