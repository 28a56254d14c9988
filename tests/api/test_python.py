"""What an agent learns from a result, and the ways of getting one."""

import asyncio
import sqlite3
import threading
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from orchestrator import ClaimError, Orchestrator, OrchestratorError
from orchestrator.testing import ScriptedModel
from tests.support.helpers import EXAMPLE, cited, close_calls, death, decide

TIERS = ["primary", "secondary_academic", "secondary_populist", "tertiary", "inference", "speculation"]


def advice(result):
    return [entry.text for entry in result.would_strengthen]


def dump(name="ledger.db"):
    with closing(sqlite3.connect(name)) as ledger:
        return list(ledger.iterdump())


def test_a_result_names_its_rivals_and_what_would_change_the_outcome():
    *_, loser = decide(
        death("44 BCE", cited("Suetonius")),
        death("15 March 44 BCE", cited("Plutarch")),
        death("45 BCE", cited("Almanac", "tertiary"), cited("Primer", "tertiary")),
    )
    assert {(rival.text[-6:], rival.relation, rival.status) for rival in loser.rivals} == {
        ("44 BCE", "conflict", "accepted")
    }
    assert "one more independent source: +0.05" in advice(loser)
    assert "a source of tier primary: +0.375, which would bring it back, as contested" in advice(loser)


def test_what_does_not_overlap_is_no_rival():
    offices = [{"subject": "Marius", "predicate": "office", "object": name} for name in ("consul", "praetor")]
    reigns = [
        {"subject": "Rome", "predicate": "ruler", "object": name, "exclusive": True, "valid_from": a, "valid_to": b}
        for name, a, b in (("Nero", "54", "68"), ("Titus", "79", "81"))
    ]
    results = decide(*offices, *reigns, death("44 BCE"), death("15 March 44 BCE"))
    assert [result.rivals for result in results] == [[]] * 6


def test_only_the_strongest_rivals_are_listed():
    results = decide(*(death(f"{year} BCE", tier="inference") for year in range(1, 30)), death("44 BCE", cited("Dio")))
    assert [rival.score for rival in results[0].rivals] == [0.925] + [0.4] * 9


def test_a_claim_that_lacks_nothing_gets_no_advice():
    source = {"author": "Cicero", "title": "Letters", "year": -43, "passage": "Caesar died in 44 BCE."}
    [result] = decide(death("44 BCE", source, tier="primary", modifiers=["archaeological_support"]))
    assert (result.score, result.marker, advice(result)) == (1, "[V]", [])


@settings(max_examples=25)
@given(
    # With a source of 0.60 it stays above the scores that are debated, so the gain is all that can move it.
    st.lists(st.sampled_from(TIERS), max_size=2).map(lambda others: ["tertiary", *others]),
    st.sets(st.sampled_from(["later_interpretation", "weak_consensus", "archaeological_support"])),
)
def test_a_promised_gain_is_what_the_evidence_then_adds(tiers, modifiers):
    rules = {"sources": [cited(f"Work {n}", tier) for n, tier in enumerate(tiers)], "modifiers": sorted(modifiers)}
    with Orchestrator(":memory:") as orchestrator:
        before = orchestrator.submit(death("44 BCE") | rules)
        for entry in before.would_strengthen:
            evidence = entry.text.partition(":")[0]
            if evidence.startswith("a source of tier"):
                more = death("44 BCE", cited("Find", evidence.split()[-1]))
            elif "independent" in evidence:
                more = death("44 BCE", *(cited(f"Guess {n}", "speculation") for n in range(3 - len(tiers))))
            else:
                continue
            after = orchestrator.preview(more)
            assert (before.debate, after.debate, after.score) == (None, None, pytest.approx(before.score + entry.gain))


def test_a_modifier_of_a_source_is_advised_for_the_source_on_which_it_would_count():
    _, weaker = decide(death("44 BCE", cited("Dio")), death("44 BC", cited("Primer", "tertiary")))
    assert any(text.startswith('the modifier contemporary_source on "Dio"') for text in advice(weaker))


def test_a_declared_confidence_is_not_promised_a_win_over_a_sourced_rival():
    _, declared = decide(death("44 BCE", cited("Atlas", "secondary_populist")), death("40 BCE", confidence=0.88))
    assert [text for text in advice(declared) if "push out" in text] == [
        "a source of tier primary: +0.045, which would push out its rival"
    ]


def test_a_low_tier_that_a_declared_confidence_cannot_push_out_is_advised():
    _, loser = decide(death("40 BCE", confidence=0.95), death("44 BCE", cited("Hunch", "inference")))
    assert "a source of tier tertiary: +0.20, which would bring it back, as contested" in advice(loser)


def test_advice_allows_for_the_rulings_that_new_evidence_makes_lapse(debate):
    debate("run", *EXAMPLE)
    with Orchestrator(config=EXAMPLE[2]) as orchestrator:
        [guess] = [position for position in orchestrator.positions() if position.object == "Nijmegen"]
        assert ("debate",) in [row.by for row in guess.breakdown.modifiers]
        said = {"subject": guess.subject, "predicate": guess.predicate, "object": guess.object}
        tiers = [e for e in orchestrator.result(guess.claims[0]).would_strengthen if e.text.startswith("a source of")]
        assert tiers
        for entry in tiers:
            after = orchestrator.preview(said | {"sources": [cited("Find", entry.text.partition(":")[0].split()[-1])]})
            assert after.score == pytest.approx(guess.score + entry.gain)
            assert (after.status == "accepted") == ("accepted" in entry.text)


def test_no_score_is_promised_a_win_over_a_ruling(orchestrator, debate):
    ruled = orchestrator.submit(death("44 BCE", cited("Primer", "tertiary")))
    other = orchestrator.submit(death("43 BCE", cited("Almanac", "tertiary")))
    assert debate("rule", ruled.position, other.position, "--both-stand", "--why", "Unsure.").status == 0
    newcomer = orchestrator.submit(death("40 BCE", cited("Atlas", "secondary_populist")))
    assert advice(newcomer)
    assert not any("push out" in text for text in advice(newcomer))


def test_a_preview_of_a_small_ledger_neither_waits_for_a_writer_nor_holds_one_up(orchestrator):
    with closing(sqlite3.connect("ledger.db")) as writer:
        writer.execute("BEGIN IMMEDIATE")
        assert orchestrator.preview(death("44 BCE")).decision == "accept"


def test_a_claim_in_a_wrapper_is_told_so(orchestrator):
    with pytest.raises(ClaimError, match='what is under "claim"'):
        orchestrator.submit({"claim": death("44 BCE")})


@pytest.mark.parametrize(("ledger", "quick_to_copy"), [("ledger.db", 10**7), ("ledger.db", 0), (":memory:", 0)])
def test_a_preview_is_the_result_to_come(ledger, quick_to_copy, monkeypatch):
    monkeypatch.setattr("orchestrator.services.engine._QUICK_TO_COPY", quick_to_copy)
    with Orchestrator(ledger) as orchestrator:
        for claim in [*close_calls(1), death("41 BCE", cited("Dio"), subject="Person 0")]:
            standing = orchestrator.positions("Person 0")
            foretold = orchestrator.preview(claim)
            assert (orchestrator.positions("Person 0"), orchestrator.result(foretold.claim)) == (standing, None)
            assert orchestrator.submit(claim) == foretold == orchestrator.result(foretold.claim)
        with pytest.raises(ClaimError, match="needs text"):
            orchestrator.preview({"subject": "Caesar"})


def test_a_preview_stores_nothing_and_calls_no_model():
    Path("NOTATION.md").write_text("| Source | Mine |\n|---|---|\n| BC | BCE |\n")
    model = ScriptedModel()
    with Orchestrator(model=model) as orchestrator:
        orchestrator.submit(death("44 BCE", cited("Almanac", "tertiary")))
        before = dump(), Path("NOTATION.md").read_text()
        result = orchestrator.preview(death("40 BC", cited("Primer", "tertiary")))
        assert (result.decision, [rival.score for rival in result.rivals]) == ("pending", [0.6])
        assert ((dump(), Path("NOTATION.md").read_text()), model.prompts) == (before, [])
        orchestrator.submit(death("40 BC", cited("Primer", "tertiary")))
        assert Path("NOTATION.md").read_text() != before[1]


def test_events_come_while_the_debate_runs():
    heard = threading.Event()
    model = ScriptedModel(judge=lambda prompt: prompt.verdict() if heard.wait(60) else ValueError("never told"))
    events = []
    with Orchestrator(model=model) as orchestrator:
        for event in orchestrator.stream(close_calls(1)):
            events.append(event)
            if event.type == "argued":
                heard.set()
    assert [event.type for event in events] == ["convened", "argued", "argued", "ruled", "closed", "decided", "decided"]
    assert {event.result.debate for event in events[-2:]} == {events[0].debate}


def test_a_stream_tells_of_a_debate_that_cannot_go_on():
    with Orchestrator(model=ScriptedModel(), max_calls=0) as orchestrator:
        events = list(orchestrator.stream(close_calls(1)))
    assert [event.type for event in events] == ["convened", "adjourned", "decided", "decided"]
    assert "cap of 0 calls" in events[1].reason


def test_every_call_works_inside_a_running_event_loop():
    first, second = close_calls(1)

    async def notebook():
        async with Orchestrator() as orchestrator:
            assert orchestrator.submit(first).decision == "accept"
            foretold = await orchestrator.apreview(second)
            events = [event async for event in orchestrator.astream(second)]
            assert (events[0].type, events[-1].result) == ("convened", foretold)
            assert await orchestrator.asubmit(second) == next(orchestrator.stream(second)).result == foretold
        with pytest.raises(OrchestratorError, match="closed"):
            await orchestrator.asubmit(first)

    asyncio.run(notebook())


def test_many_async_calls_wait_for_their_models_side_by_side():
    together = threading.Barrier(40, timeout=60)
    model = ScriptedModel(advocate=lambda prompt: (together.wait(), prompt.argument())[1])

    async def agents():
        async with Orchestrator(model=model, concurrency=40) as orchestrator:
            claims = close_calls(20)
            return await asyncio.gather(*(orchestrator.asubmit_many(claims[n : n + 2]) for n in range(0, 40, 2)))

    assert {second.decision for _, second in asyncio.run(agents())} == {"additive"}


def test_a_cancelled_call_spends_no_more_and_loses_nothing():
    asked, cancelled = threading.Event(), threading.Event()
    model = ScriptedModel(advocate=lambda prompt: (asked.set(), cancelled.wait(60), prompt.argument())[2])

    async def impatient(orchestrator):
        call = asyncio.create_task(orchestrator.asubmit_many(close_calls(10)))
        await asyncio.to_thread(asked.wait)
        call.cancel()
        await asyncio.wait([call])
        cancelled.set()

    with Orchestrator(model=model, concurrency=1) as orchestrator:
        asyncio.run(impatient(orchestrator))
    assert len(model.prompts) <= 2
    with Orchestrator(model=model) as orchestrator:
        assert len(orchestrator.positions()) == 20
        assert {result.decision for result in orchestrator.submit_many(close_calls(10))} == {"accept", "additive"}
