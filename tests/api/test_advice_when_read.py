"""A result's advice is worked out when it is read, and no program can tell."""

import copy
import pickle
from concurrent.futures import ThreadPoolExecutor

import pytest
from langgraph.checkpoint.serde.jsonplus import JsonPlusSerializer
from pydantic import TypeAdapter

from orchestrator import Orchestrator, Result
from orchestrator.deciding import results as advising
from orchestrator.graph.nodes import report
from orchestrator.schema.live import Decided
from tests.support.backends import on_both
from tests.support.helpers import cited, close_calls, death, decide, write_claims

CLAIMS = [death("44 BCE", cited("Suetonius")), death("45 BCE", cited("Primer", "tertiary")), *close_calls(1)]
READINGS = {
    "attribute": lambda result: (type(result.rivals), result.rivals, result.would_strengthen),
    "equality": lambda result: result,
    "dump": lambda result: result.model_dump(exclude_unset=True),
    "json": lambda result: result.model_dump_json(),
    "in a list": lambda result: TypeAdapter(list[Result]).dump_json([result]),
    "in a model": lambda result: Decided(result=result).model_dump(serialize_as_any=True),
    "pickle": lambda result: vars(pickle.loads(pickle.dumps(result))),
    "copy": lambda result: (vars(copy.copy(result)), vars(copy.deepcopy(result))),
    "changed copy": lambda result: result.model_copy(update={"rivals": []}),
    "checkpoint": lambda result: JsonPlusSerializer().dumps_typed(result),
    "repr": repr,
    "dict": dict,
    "vars": vars,
}


@pytest.fixture
def advised(monkeypatch):
    """The topics on which advice has been worked out."""
    topics, advise = [], advising._advise
    monkeypatch.setattr(advising, "_advise", lambda stored, *rest: topics.append(stored.id) or advise(stored, *rest))
    return topics


@pytest.mark.parametrize("read", READINGS.values(), ids=READINGS)
def test_advice_is_of_its_own_moment_however_and_whenever_it_is_read(read):
    expected = [Result.model_validate_json(result.model_dump_json()) for result in decide(*CLAIMS)]
    assert all(result.rivals and result.would_strengthen for result in expected)
    with Orchestrator(":memory:") as orchestrator:
        results = orchestrator.submit_many(CLAIMS)
        orchestrator.submit_many([death("45 BCE", cited("Dio")), death("46 BCE", cited("Appian"))])
    assert list(map(read, results)) == list(map(read, expected))


def test_advice_is_worked_out_only_for_the_topic_that_is_read_and_once(advised):
    results = decide(*CLAIMS)
    assert [result.decision for result in results] == ["accept", "reject", "accept", "additive"]
    assert not hasattr(results[0], "advice")
    assert advised == []
    assert [result.rivals[0].sources for result in results[:2]] == [["Primer"], ["Suetonius"]]
    assert len(advised) == 1


def test_threads_may_read_one_result():
    [result, *_] = decide(*CLAIMS)
    with ThreadPoolExecutor(8) as pool:
        dumps = set(pool.map(Result.model_dump_json, [result] * 8))
    assert dumps == {decide(*CLAIMS)[0].model_dump_json()}


def test_one_result_does_not_keep_a_whole_topic_in_memory(orchestrator, advised):
    orchestrator.submit_many(death("44 BCE", cited(f"Work {n}")) for n in range(10))
    orchestrator.submit(death("45 BCE"))
    assert len(advised) == 1


@on_both
def test_a_run_that_only_counts_its_results_counts_the_same(debate, monkeypatch):
    monkeypatch.setattr(report, "MOST_TRACED", 1)
    odd = [death("?"), {"text": 7, "confidence": 9}, death("9 BCE", cited("Find", "primery"), subject="Drusus")]
    file = write_claims([*CLAIMS, *odd, death("40 BCE", agent="bot"), CLAIMS[0]])
    debate("run", file)
    debate("withdraw", "--agent", "bot", "--why", "It guesses.", "--who", "Ada")
    counted, read = (debate("run", file, "--json", *more).json for more in ([], ["--results", "results.jsonl"]))
    assert counted == read
    assert (counted["decisions"]["withdrawn"], counted["skipped"], counted["invalid"]) == (1, 1, 1)
    assert any("primery" in warning for warning in counted["warnings"])
