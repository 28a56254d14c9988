"""The GraphML export, as NetworkX reads it."""

import json

import networkx
import pytest

from orchestrator import Claim
from tests.support.exporting import HOSTILE, hostile_claims, quarrel, submit
from tests.support.helpers import EXAMPLE


@pytest.fixture
def exported(debate):
    def read(*options):
        return networkx.parse_graphml(debate("export", "--format", "graphml", *options).out, force_multigraph=True)

    return read


def drawn(graph):
    label = dict(graph.nodes(data="label"))
    return sorted((label[start], data.get("predicate", ""), label[end]) for start, end, data in graph.edges(data=True))


@pytest.mark.parametrize("options", [[], ["--all"], ["--leading"]])
def test_each_position_is_one_edge(debate, exported, options):
    debate("run", *EXAMPLE)
    fields = ("text", "predicate", "status", "score", "probability", "leading", "marker", "valid_from", "valid_to")
    edges = exported(*options).edges(keys=True, data=True)
    assert {key: [*map(data.get, fields), json.loads(data["claims"])] for *_, key, data in edges} == {
        row["id"]: [*map(row.get, fields), row["claims"]] for row in debate("export", *options).rows
    }


def test_an_entity_is_one_node_under_all_its_names_and_in_both_places(exported):
    submit(
        {"subject": "Galba", "predicate": "adopted", "object": "Piso"},
        {"subject": "Otho", "predicate": "overthrew", "object": "GALBA"},
        {"subject": "Galba", "predicate": "date of death", "object": "AD 69"},
        {"subject": "Licinianus", "object": "Otho", "text": "He was killed by the soldiers of Otho."},
        config={"aliases": {"Piso": ["Licinianus"]}},
    )
    graph = exported()
    assert drawn(graph) == [
        ("Galba", "adopted", "Piso"), ("Galba", "date of death", "AD 69"), ("Otho", "overthrew", "Galba"),
        ("Piso", "", "Otho"),
    ]  # fmt: skip
    assert sorted(kind for _, kind in graph.nodes(data="kind")) == ["entity", "entity", "entity", "value"]


def test_namesakes_with_identifiers_are_two_nodes(exported):
    submit(
        {
            "subject": "Cato",
            "subject_id": "Q180081",
            "predicate": "ancestor of",
            "object": "Cato",
            "object_id": "Q193506",
        },
        {"subject": "Cato", "subject_id": "Q193506", "predicate": "opposed", "object": "Caesar"},
    )
    graph = exported()
    assert (len(graph), networkx.dag_longest_path_length(graph)) == (3, 2)


def test_a_sentence_said_of_two_pairs_joins_both_and_one_with_no_ends_is_kept(exported):
    met = {"subject": "Caesar", "text": "The three men met at Luca."}
    submit(met | {"object": "Pompey"}, met | {"object": "Crassus"}, {"text": "Bread was dear."})
    assert drawn(exported()) == [
        ("Bread was dear.", "", "Bread was dear."), ("Caesar", "", "Crassus"), ("Caesar", "", "Pompey"),
    ]  # fmt: skip


def test_the_claims_and_hostile_text_come_back_exactly(exported):
    claims = [*quarrel(), *hostile_claims(), {"text": "bell\x07 \uffff ]]> 😀", "tier": "primary"}]
    submit(*claims)
    edges = [data for *_, data in exported("--all").edges(data=True)]
    back = [Claim(**claim).content() for data in edges for claim in json.loads(data["submitted"])]
    assert sorted(map(json.dumps, back)) == sorted(json.dumps(Claim(**claim).content()) for claim in claims)
    assert set(HOSTILE) <= {data.get("predicate") for data in edges}
