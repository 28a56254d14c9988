"""Single submissions that arrive together share a run, and each caller still gets what is its own."""

import asyncio
import random
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from langchain_core.runnables import RunnableLambda

from orchestrator import ClaimError, Orchestrator
from orchestrator.deciding import identifying, learning
from orchestrator.errors import ModelsUnavailable, SettingsError
from orchestrator.graph.bound import Graph
from orchestrator.ledger.ledger import Ledger
from orchestrator.research.examiner import Examiner
from orchestrator.services.grouping import lane, one_commit, sorting
from tests.support.backends import on_both
from tests.support.helpers import cited, close_calls, death, outcome
from tests.support.serving import PATIENCE


def people(number):
    return [death("44 BCE", cited("Dio"), subject=f"Person {n}", id=f"c{n}") for n in range(number)]


@pytest.fixture
def runs(monkeypatch):
    """The claims of each run of the graph."""
    seen, run = [], Graph.run
    monkeypatch.setattr(
        Graph, "run", lambda self, rows=(), **how: seen.append(rows := [*rows]) or run(self, rows, **how)
    )
    return seen


@pytest.fixture
def together(monkeypatch):
    """Submits each claim from a thread of its own, and gives the futures. The first waits for the rest to arrive."""
    await_turn = lane.Lane._await_turn

    def submit_all(submit, claims):
        def await_all(self):
            monkeypatch.setattr(lane.Lane, "_await_turn", await_turn)
            while len(self._next.items) < len(claims):
                self._changed.wait(0.005)

        monkeypatch.setattr(lane.Lane, "_await_turn", await_all)
        return [pool.submit(submit, claim) for claim in claims]

    with ThreadPoolExecutor(32) as pool:
        yield submit_all


@on_both
def test_each_caller_of_a_group_gets_its_own_reply_once_it_is_stored(serve, together, runs):
    site = serve()
    site.client.post("/v1/claims", json=death("14 CE", subject="Augustus", id="taken"))
    twins = [death(value, subject="Nero", id="twin") for value in ("68", "69")]
    odd = [death("37", id="taken"), {"text": "Rome burned", "confidence": 7}, death("?"), [death("9 BCE", id="listed")]]

    def submit(body):
        reply = site.client.post("/v1/claims", json=body)
        with Ledger("ledger.db") as ledger:
            return reply.status_code, reply.json(), ledger.topics_of(claim["id"] for claim in people(4))

    replies = [future.result() for future in together(submit, [*people(4), *odd, *twins])]
    assert [len(claims) for claims in runs] == [1, 10]
    for number, (status, result, stored) in enumerate(replies[:4]):
        assert (status, result["claim"], result["decision"]) == (200, f"c{number}", "accept")
        assert result["claim"] in stored
    assert [status for status, *_ in replies[4:8]] == [409, 422, 200, 200]
    assert (replies[6][1]["decision"], replies[7][1][0]["claim"]) == ("skipped", "listed")
    assert sorted(status for status, *_ in replies[8:]) == [200, 409]


def test_a_group_is_no_batch_but_a_list_or_a_document_is(serve, together, runs):
    site = serve()
    for future in together(lambda claim: site.client.post("/v1/claims", json=claim), close_calls(3)):
        assert future.result().json()["status"] == "contested"
    assert (learning.is_due(site.engine.ledger), identifying.is_due(site.engine.ledger)) == (True, True)
    site.client.post("/v1/claims", json=people(2))
    assert (learning.is_due(site.engine.ledger), identifying.is_due(site.engine.ledger)) == (False, False)

    site.client.post("/v1/claims?document=notes", json=death("44 BCE", id="old"))
    site.client.post("/v1/claims?document=notes&replace=true", json=death("45 BCE"))
    assert site.client.get("/v1/claims/old").json()["decision"] == "withdrawn"


@pytest.mark.parametrize("seed", range(3))
def test_groups_end_as_the_same_claims_do_one_by_one(together, seed):
    pick = random.Random(seed).choice
    names = [{"subject": "Caesar"}, {"subject": "the CAESAR"}, {"subject": "Nero"}]
    names += [{"subject": name, "subject_id": "Q1048"} for name in ("Caesar", "Divus Iulius")]
    claims = [
        death(pick(["44 BCE", "15 March 44 BCE", "45 BCE"]), cited(f"Work {n % 5}", pick(["primary", "tertiary"])))
        | pick(names)
        for n in range(16)
    ]
    with Orchestrator("grouped.db") as grouped, Orchestrator(":memory:") as single:
        for some in (claims[:8], claims[8:]):
            assert all(future.result().position for future in together(grouped.submit, some))
        for claim in claims:
            single.submit(claim)
        ends = [outcome(position.model_dump() for position in each.positions(all=True)) for each in (grouped, single)]
    assert ends[0] == ends[1]


def test_a_claim_on_which_the_run_fails_fails_alone(orchestrator, together, monkeypatch):
    examine = Examiner.examine

    def fail_on_one(self, page):
        if any(entry.id == "c1" for working in page for entry in working.claims):
            raise SettingsError("a check failed")
        examine(self, page)

    monkeypatch.setattr(Examiner, "examine", fail_on_one)
    first, failed, third, invalid = together(orchestrator.submit, [*people(3), {"subject": "Rome"}])
    assert (first.result().decision, third.result().decision) == ("accept", "accept")
    assert (type(failed.exception()), type(invalid.exception())) == (SettingsError, ClaimError)


@pytest.mark.parametrize(("most_reopened", "is_one_commit"), [(100, True), (1, False)])
def test_a_group_is_committed_once_unless_much_rests_on_it(
    orchestrator, together, monkeypatch, most_reopened, is_one_commit
):
    monkeypatch.setattr(one_commit, "_MOST_REOPENED", most_reopened)
    inferred = {"premises": ["c0"], "reasoning": "They fell together."}
    orchestrator.submit_many(death("44 BCE", subject=f"Heir {n}", id=f"h{n}", **inferred) for n in range(3))
    cited_fully = {"author": "Dio", "title": "History", "year": 229, "passage": "Person 0 died in 44 BCE."}
    first, second = people(2)
    examine, seen = Examiner.examine, []

    def look(self, page):
        with Ledger("ledger.db") as other:
            seen.append(other.topics_of(["c0", "c1"]))
        examine(self, page)

    monkeypatch.setattr(Examiner, "examine", look)
    futures = together(orchestrator.submit, [first | {"sources": [cited_fully]}, second])
    assert [future.result().decision for future in futures] == ["accept"] * 2
    assert (any(seen), orchestrator.result("h0").marker) == (not is_one_commit, "[S]")


def test_ctrl_c_in_the_leader_leaves_no_other_caller_waiting(orchestrator, together, monkeypatch):
    run = Graph.run

    def interrupted(*_, **__):
        monkeypatch.setattr(Graph, "run", run)
        raise KeyboardInterrupt

    monkeypatch.setattr(Graph, "run", interrupted)
    errors = [future.exception(PATIENCE) for future in together(orchestrator.submit, people(3))]
    assert sorted(type(error).__name__ for error in errors) == ["KeyboardInterrupt", "NoneType", "NoneType"]
    assert orchestrator.submit(death("44 BCE")).decision == "accept"


@pytest.mark.parametrize(
    "slow",
    [
        {"text": "Rome burned"},
        death("44 BCE", cited("Dio", passage="He died in 44 BCE."), subject="Brutus"),
        death("45 BCE"),  # on a crowded topic
    ],
)
def test_a_slow_claim_holds_up_no_quick_one(together, monkeypatch, slow):
    monkeypatch.delenv("DEBATE_WORDS_ONLY")
    monkeypatch.setattr(sorting, "_CROWDED", 2)
    run, others_are_done = Graph.run, threading.Event()

    def held_up(self, rows, **how):
        if slow in rows:
            others_are_done.wait(PATIENCE)
            raise ModelsUnavailable("it took too long")
        return run(self, rows, **how)

    with Orchestrator() as orchestrator:
        orchestrator.submit_many([death("44 BCE", cited(name)) for name in ("Dio", "Appian")])
        monkeypatch.setattr(Graph, "run", held_up)
        waiting, *quick = together(orchestrator.submit, [slow, *people(3)])
        assert [future.result().decision for future in quick] == ["accept"] * 3
        assert not waiting.done()
        others_are_done.set()
        assert isinstance(waiting.exception(), ModelsUnavailable)


def test_with_a_library_only_what_cannot_be_in_dispute_is_quick(monkeypatch):
    with Orchestrator() as orchestrator:
        orchestrator.submit(death("44 BCE", cited("Dio")))
        orchestrator.library.add({"id": "log", "title": "Log", "text": "Nothing happened."})
    monkeypatch.delenv("DEBATE_WORDS_ONLY")
    claims = [*people(1), death("45 BCE"), death("68", subject="Nero", tier="speculation"), *close_calls(2)[2:]]
    with Orchestrator() as orchestrator:
        context = orchestrator.graph.bound_context
        assert list(sorting.find_slow(context.ledger, context.matcher, context.settings, claims)) == [1, 2, 3, 4]


def test_a_group_that_proves_slow_is_not_waited_for(monkeypatch):
    monkeypatch.setattr(lane, "_LEAST_PATIENCE", 0.01)
    shared, has_begun, may_end = lane.Lane(), threading.Event(), threading.Event()
    with ThreadPoolExecutor(1) as pool:
        slow = pool.submit(shared.join, "slow", lambda items: has_begun.set() or (may_end.wait(PATIENCE) and items))
        has_begun.wait(PATIENCE)
        assert (shared.join("quick", list).result(), slow.done()) == ("quick", False)
        may_end.set()
    assert slow.result().result() == "slow"


def test_a_lone_caller_never_waits(monkeypatch):
    alone = lane.Lane()
    monkeypatch.setattr(alone._changed, "wait", pytest.fail)
    assert [alone.join(number, list).result() for number in range(3)] == [0, 1, 2]


def test_tasks_share_runs(orchestrator, runs):
    async def submit_all():
        return await asyncio.gather(*map(orchestrator.asubmit, people(20)))

    assert [result.claim for result in asyncio.run(submit_all())] == [claim["id"] for claim in people(20)]
    assert len(runs) < 20


def test_a_traced_caller_is_shown_no_claims_of_others(orchestrator, runs):
    RunnableLambda(orchestrator.submit).batch(people(6))
    assert [len(claims) for claims in runs] == [1] * 6
