"""What the experts find in the library, and what comes of it."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from orchestrator import Orchestrator
from orchestrator.testing import ScriptedModel
from tests.support.backends import on_both
from tests.support.helpers import cited, death, outcome, rulings

DISPUTE = [
    death(value, cited(name, "tertiary"), subject="Anders Holm", id=name)
    for value, name in (("3 May 1801", "almanac"), ("9 June 1805", "primer"))
]


def book(text, key="log", tier="secondary_populist", **fields):
    return {"id": key, "title": f"The {key}", "author": key.title(), "year": 1810, "tier": tier, "text": text, **fields}


LOG = book("The winter was long. Anders Holm died on 3 May 1801.", locator="p. 7")


def found(orchestrator):
    sources = ((p, work) for p in orchestrator.positions(all=True) for work in (*p.sources, *p.against))
    return [(p.object, not work.discounted) for p, work in sources if "library" in work.citations[0].meta]


@on_both
def test_the_library_settles_a_dispute_in_a_transcript_that_can_be_cited(orchestrator, argued, debate):
    orchestrator.library.add(LOG)
    (right, wrong), transcript = argued(*DISPUTE)
    assert (right.marker, right.status, wrong.status, wrong.score) == ("[V]", "provisional", "rejected", 0.4)
    assert (1, "add_modifier", "conflicting_sources", True) in rulings(transcript)
    shown = debate("show", transcript["id"]).out
    assert 'For "9 June 1805": sought "Anders Holm" with "1805". No passage has that.' in shown
    assert 'Log, The log (1810), p. 7: "Anders Holm died on 3 May 1801."' in shown
    assert 'The evidence decides for "3 May 1801": it has the better source, which is Log, The log' in shown
    assert "Log, The log (1810), p. 7" in debate("show", transcript["id"], "--format", "html").out
    assert debate("sources", "--json").status == debate("verify").status == 0


def test_a_debate_is_recorded_though_research_alone_would_settle_it(orchestrator, argued):
    orchestrator.library.add(LOG | {"tier": "primary"})
    (right, _), transcript = argued(*DISPUTE)
    assert transcript["scores_before"][right.position]["score"] == 0.925


@pytest.mark.parametrize(
    "text",
    [
        "Berit Holm died on 3 May 1801. Anders Lund did not.",
        "Anders Holm married on 3 May 1801.",
        "Anders Holm was a pilot. His father died on 3 May 1801.",
    ],
)
def test_finding_nothing_changes_nothing(orchestrator, text):
    orchestrator.submit_many(DISPUTE)
    before = orchestrator.positions(all=True)
    assert orchestrator.library.add(book(text)).found == 0
    assert orchestrator.positions(all=True) == before


@pytest.mark.parametrize(("span", "score"), [("1760–1801", 0.7), ("r. 1760–1801", 0.6)])
def test_the_dates_after_a_name_are_those_of_a_life(orchestrator, span, score):
    orchestrator.library.add(book(f"The pilot was Anders Holm ({span}).", year=None))
    dispute = [claim | {"object": claim["object"][-4:]} for claim in DISPUTE]
    assert orchestrator.submit_many(dispute)[0].score == score


def test_it_is_sought_under_all_its_names_and_under_a_heading():
    with Orchestrator(config={"aliases": {"Anders Holm": ["Old Salt"]}}) as orchestrator:
        orchestrator.library.add(book("He died on 3 May 1801.", heading="Old Salt"))
        assert orchestrator.submit_many(DISPUTE)[1].status == "rejected"


def test_a_heading_that_two_people_share_tells_nothing(orchestrator, tmp_path):
    lives = "# Anders Holm the Elder\n\nHe died on 3 May 1801.\n\n# Anders Holm the Pilot\n\nHe kept bees.\n"
    (tmp_path / "lives.md").write_text(lives)
    orchestrator.library.add("lives.md", title="Lives", tier="primary")
    assert [result.status for result in orchestrator.submit_many(DISPUTE)] == ["contested", "contested"]


def test_two_editions_of_one_text_are_no_two_witnesses(orchestrator, argued):
    told = "After a long and a hard winter at the light, Anders Holm died on 3 May 1801."
    orchestrator.library.add(book(f"{told} He had a boat."), book(f"{told} He had a skiff.", "reprint"))
    _, transcript = argued(*DISPUTE)
    assert (1, "discount", None, True) in rulings(transcript)


def test_a_quarrel_elsewhere_in_a_found_passage_costs_nothing(orchestrator):
    orchestrator.library.add(book("Anders Holm died on 3 May 1801. The site of the new pier is disputed."))
    assert orchestrator.submit_many(DISPUTE)[0].score >= 0.7


def test_a_passage_on_another_year_does_not_bear_out_a_period(orchestrator):
    orchestrator.library.add(book("Anders Holm served as pilot in 1790."))
    office = {"subject": "Anders Holm", "predicate": "served as", "object": "pilot", "source": "A", "tier": "tertiary"}
    claims = [orchestrator.submit(office | {"valid_from": year}).claim for year in ("1790", "1795")]
    orchestrator.library.research(claims)
    assert [orchestrator.result(claim).score for claim in claims] == [0.7, 0.6]


def test_research_releases_a_held_claim_only_by_bearing_it_out(orchestrator):
    misread = [
        death(value, cited("Notes", "tertiary", passage="He was a pilot."), subject="Anders Holm", agent="reader")
        for value in ("3 May 1801", "9 June 1805")
    ]
    held = orchestrator.submit_many(misread)
    assert [result.status for result in held] == ["held", "held"]
    orchestrator.library.add(LOG | {"tier": "primary"})
    orchestrator.library.research([result.claim for result in held])
    now = [orchestrator.result(result.claim) for result in held]
    assert [(result.status, result.score) for result in now] == [("accepted", 0.925), ("held", 0.6)]


def test_a_denial_goes_with_the_claim_that_it_denied_and_a_withdrawn_finding_stays_out(orchestrator, debate):
    orchestrator.library.add(LOG)
    right, _ = orchestrator.submit_many(DISPUTE)
    assert sorted(found(orchestrator)) == [("3 May 1801", True), ("9 June 1805", False)]
    [finding] = set(orchestrator.positions()[0].claims) - {right.claim}
    for claim in (finding, "primer"):
        assert debate("withdraw", claim, "--why", "Wrong").status == 0
    orchestrator.library.research("almanac")
    assert [(p.object, p.score) for p in orchestrator.positions(all=True)] == [("3 May 1801", 0.6)]


@pytest.mark.parametrize(
    ("passage", "marker"),
    [
        ("anders holm  died on 3 May 1801", "[V]"),
        ("The winter was long. […] Holm died on 3 May 1801.", "[V]"),
        ("Our good Anders Holm died on 3 May 1801.", "[~]"),
    ],
)
def test_a_quotation_has_to_be_in_the_document_that_it_is_credited_to(orchestrator, debate, passage, marker):
    source = {"author": "J. Log", "title": "The Log", "year": 1810, "tier": "primary", "passage": passage}
    claim = orchestrator.submit(death("3 May 1801", source, subject="Anders Holm")).claim
    orchestrator.library.add(LOG)
    result = orchestrator.result(claim)
    assert (result.marker, bool(result.warnings)) == (marker, marker == "[~]")
    assert len(debate("review", "--json").json["items"]) == (marker == "[~]")
    orchestrator.library.remove("log")
    assert orchestrator.result(claim).marker == "[V]"


def test_an_agent_of_the_users_may_be_called_researcher(orchestrator):
    claim = death("1805", cited("Notes", passage="He was a pilot."), subject="Anders Holm", agent="researcher")
    assert orchestrator.submit(claim).status == "held"


BOOKS = [LOG, book("Anders Holm died on 9 June 1805.", "diary", "tertiary"), book("Berit kept bees.", "letter")]


@settings(max_examples=8)
@given(st.permutations([*DISPUTE, *BOOKS, death("1801", cited("guide", "tertiary"), subject="Anders Holm")]))
def test_the_outcome_does_not_depend_on_when_the_documents_came(steps):
    def after(steps):
        with Orchestrator(":memory:") as orchestrator:
            for step in steps:
                (orchestrator.library.add if "title" in step else orchestrator.submit)(step)
            return outcome(position.model_dump() for position in orchestrator.positions(all=True))

    assert after(steps) == after(sorted(steps, key=str))


@pytest.mark.parametrize(("wanted", "debates"), [("voyage", 2), ("fever", 1)])
def test_a_models_own_search_begins_the_debate_again_only_if_it_finds_something(orchestrator, debate, wanted, debates):
    decoys = [book(f"Anders Holm sold {n} death masks in 1801. Anders Holm sold no more.", f"n{n}") for n in "abcde"]
    telling = book("After a long, wet and cold voyage to the north, Anders Holm died on 3 May 1801.")
    orchestrator.library.add(*decoys, telling)
    model = ScriptedModel(advocate=lambda prompt: prompt.argument() | {"searches": [wanted, "x", "y", "z"]})
    with Orchestrator(model=model) as with_a_model:
        right, wrong = with_a_model.submit_many(DISPUTE)
    assert (right.score > wrong.score) == (debates == 2)
    assert [prompt.section("task").get("searches_allowed") for prompt in model.prompts[::4]] == [3, None][:debates]
    assert debate("replay", "--all", "--json").json == {"ok": True, "replayed": debates, "difference": None}
    searches = debate("research", "almanac", "--json").json["searches"]
    assert sum(search["aim"] == "asked" for search in searches) == 3 * len(DISPUTE)


def test_the_text_models_read_a_passage_that_words_alone_cannot(text_models):
    dispute = [
        {"subject": "Winter Light", "predicate": "author", "object": name, "source": name, "tier": "tertiary"}
        | {"exclusive": True}
        for name in ("Berit Holm", "Anders Lund")
    ]
    with Orchestrator() as orchestrator:
        orchestrator.library.add(book("Winter Light is a novel by Berit Holm. Anders Lund sold it in his shop."))
        right, wrong = orchestrator.submit_many(dispute)
    assert right.score > wrong.score
