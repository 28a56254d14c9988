"""The graph as a node in a user's own."""

import asyncio
import json
import operator
import runpy
from typing import Annotated, TypedDict

import pytest
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.checkpoint.serde.jsonplus import JsonPlusSerializer
from langgraph.graph import START, StateGraph
from langgraph.types import Command, interrupt
from pydantic import BaseModel

from orchestrator import Claim, ClaimError, Orchestrator, Result
from orchestrator.testing import ScriptedModel
from tests.support.helpers import ROOT, cited, close_calls, death, decide

THREAD = {"configurable": {"thread_id": "1"}}
CLAIMS = [Claim(**close_calls(1)[0]), close_calls(1)[1]]


class Plain(TypedDict):
    claims: list
    results: list


class Typed(BaseModel):
    claims: list[Claim]
    results: list[Result] = []


class KeepsClaims(Plain):
    claims: Annotated[list, operator.add]


class KeepsResults(Plain):
    results: Annotated[list, operator.add]


def around(orchestrator, state=Plain, after=lambda _: None):
    graph = StateGraph(state).add_sequence([("decide", orchestrator.graph), ("after", after)]).add_edge(START, "decide")
    return graph.compile(checkpointer=InMemorySaver(serde=JsonPlusSerializer(allowed_msgpack_modules=[Claim, Result])))


@pytest.mark.parametrize("state", [Plain, Typed])
@pytest.mark.parametrize("is_async", [False, True])
def test_results_come_back_whole_from_a_checkpoint(orchestrator, caplog, state, is_async):
    graph = around(orchestrator, state, after=lambda _: interrupt("Go on?") and None)
    invoke = (lambda *given: asyncio.run(graph.ainvoke(*given))) if is_async else graph.invoke
    assert invoke({"claims": CLAIMS}, THREAD)["__interrupt__"]
    assert invoke(Command(resume=True), THREAD)["results"] == decide(*CLAIMS)
    assert set(graph.checkpointer.storage["1"]) == {""}  # nothing from inside the node
    assert not caplog.records


@pytest.mark.parametrize(
    ("state", "statuses"),
    [(Plain, ["accepted"]), (KeepsResults, ["provisional", "accepted"]), (KeepsClaims, ["superseded", "accepted"])],
)
def test_a_thread_takes_several_turns(orchestrator, state, statuses):
    graph = around(orchestrator, state)
    graph.invoke({"claims": [Claim(**death("45 BCE", cited("Notes", "tertiary")))]}, THREAD)
    ended = graph.invoke({"claims": [death("44 BCE", cited("Fasti"))]}, THREAD)
    assert [result.status for result in ended["results"]] == statuses
    assert [len(position.claims) for position in orchestrator.positions(all=True)] == [1, 1]


def test_a_debate_is_streamed_and_going_back_in_time_does_not_hold_it_again():
    async def follow(graph):
        stream = graph.astream({"claims": CLAIMS}, THREAD, stream_mode="custom", subgraphs=True)
        return [event.type async for _, event in stream]

    with Orchestrator(model=(model := ScriptedModel())) as orchestrator:
        graph = around(orchestrator)
        assert asyncio.run(follow(graph)) == ["convened", "argued", "argued", "ruled", "closed"]
        results, asked = graph.get_state(THREAD).values["results"], len(model.prompts)
        [before] = (past for past in graph.get_state_history(THREAD) if past.next == ("decide",))
        assert graph.invoke(None, before.config)["results"] == results
        assert len(model.prompts) == asked


@pytest.mark.parametrize(
    ("claims", "decisions"),
    [(None, []), (CLAIMS[0], ["accept"]), (CLAIMS[1], ["accept"]), ([{}, CLAIMS[0]], ["invalid", "accept"])],
)
def test_the_state_may_hold_no_claim_or_one_or_a_bad_one(orchestrator, claims, decisions):
    ended = around(orchestrator).invoke({"claims": claims}, THREAD)
    assert [result.decision for result in ended["results"]] == decisions


@pytest.mark.parametrize("given", [CLAIMS, CLAIMS[0]])
def test_claims_that_are_not_under_their_key_are_refused(orchestrator, given):
    with pytest.raises(ClaimError, match="the graph takes"):
        orchestrator.graph.invoke(given)


def test_the_users_other_keys_are_left_alone(orchestrator):
    own = {"controls": ["SOC 2"], "reopened": True, "finish": "stop", "warnings": "mine", "queue": 3}
    state = TypedDict("State", dict.fromkeys(["claims", "results", *own], object))
    ended = around(orchestrator, state).invoke({"claims": CLAIMS} | own, THREAD)
    assert ended == {"claims": CLAIMS, "results": decide(*CLAIMS)} | own


@pytest.mark.parametrize("is_async", [False, True])
def test_the_users_step_limit_and_durability_are_not_turned_on_the_node_or_a_tool(orchestrator, is_async):
    submit = orchestrator.as_tools()[0]
    graph = around(orchestrator, after=lambda _: {"results": [submit.invoke({"text": "Rome burned"})]})
    given, options = ({"claims": CLAIMS}, THREAD | {"recursion_limit": 4}), {"durability": "sync"}
    ended = asyncio.run(graph.ainvoke(*given, **options)) if is_async else graph.invoke(*given, **options)
    assert Result.model_validate_json(ended["results"][0]).decision == "accept"
    assert [position.status for position in orchestrator.positions("Person 0")] == ["contested"] * 2


def test_the_drawing_shows_the_steps_of_a_debate_also_inside_a_users_graph(orchestrator):
    for graph in (orchestrator.graph, around(orchestrator)):
        drawn = {name.rpartition(":")[2] for name in graph.get_graph(xray=True).nodes}
        assert drawn >= {"read", "research", "convene", "chronologist", "source_critic", "check", "judge", "merge"}


def test_the_state_is_data_that_a_checkpointer_could_store(orchestrator):
    claims = [*CLAIMS, death("14 CE", cited("Tacitus"), subject="Augustus")]
    nodes = set()
    for _, update in orchestrator.graph.stream({"claims": claims}, stream_mode="updates", subgraphs=True):
        nodes |= update.keys()
        assert JsonPlusSerializer().dumps_typed(update)[0] == "msgpack"
    assert nodes >= {"read", "poll", "learn", "seat", "judge", "resolve", "report"}


def test_a_users_own_context_is_not_taken_for_ours(orchestrator):
    builder = StateGraph(Plain, TypedDict("Context", {"ledger": str}))
    graph = builder.add_node("decide", orchestrator.graph).add_edge(START, "decide").compile()
    assert graph.invoke({"claims": CLAIMS}, context={"ledger": "mine"})["results"] == decide(*CLAIMS)


def test_the_graph_that_langgraph_json_names_decides_a_claim():
    [target] = json.loads((ROOT / "langgraph.json").read_text())["graphs"].values()
    path, _, name = target.partition(":")
    graph = runpy.run_path(str(ROOT / path))[name]
    assert [result.decision for result in graph.invoke({"claims": CLAIMS})["results"]] == ["accept", "additive"]
    described = {name: inner.get_context_jsonschema() for name, inner in graph.get_subgraphs(recurse=True)}
    assert [(name, schema["properties"]) for name, schema in described.items()] == [
        ("decide", {}),
        ("decide|debate", {}),
    ]
