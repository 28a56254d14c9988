"""Graphs that a program holds go in, and come back cleaner."""

from copy import deepcopy

import networkx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from langchain_community.graphs.graph_document import GraphDocument, Node, Relationship
from langchain_core.documents import Document

from orchestrator import ClaimError, Orchestrator, OrchestratorError


def test_a_networkx_graph_keeps_its_nodes_keys_and_attributes(orchestrator):
    graph = networkx.DiGraph(title="Emperors")
    graph.add_nodes_from([(1, {"name": "Nero"}), (2, {"name": "NERO", "colour": "red"}), ("alone", {})])
    graph.add_edge(1, "68", predicate="date of death", tier="primary", weight=3)
    graph.add_edge(1, "Rome", predicate="ruled")
    graph.add_edge(1, "69", predicate="date of death", tier="tertiary")
    graph.add_edge(2, "Rome", description="Nero rebuilt Rome.")
    before = deepcopy(graph)

    cleaned, patch = orchestrator.clean(graph)

    assert networkx.utils.graphs_equal(graph, before)
    assert sorted(cleaned.edges()) == [(1, "68"), (1, "Rome"), (1, "Rome")]
    assert (cleaned.nodes[1], cleaned.graph, "alone" in cleaned) == (
        {"name": "Nero", "colour": "red"},
        graph.graph,
        True,
    )
    kept = cleaned.edges[1, "68", 0]
    assert (kept["weight"], kept["debate_action"], kept["debate_status"]) == (3, "keep", "accepted")
    assert [(edge.source, edge.target) for edge in patch.edges if edge.action == "drop"] == [("1", "69")]
    assert orchestrator.patch() == patch


def test_graph_documents_come_back_as_they_went_in(orchestrator):
    def document(name, year, text, file):
        person, date = Node(id=name, type="Person"), Node(id=year, type="Date")
        links = [Relationship(source=person, target=date, type="BORN_IN", properties={"note": file})]
        source = Document(text, metadata={"source": file})
        return GraphDocument(nodes=[person, date], relationships=links, source=source)

    documents = [
        document("Émile Varda", "1867", "Émile Varda was born in 1867.", "a.txt"),
        document("Emile Varda", "1876", "Emile Varda was born in 1867.", "b.txt"),
    ]
    cleaned, patch = orchestrator.clean(documents, agent="extractor")

    assert [type(each) for each in cleaned] == [GraphDocument] * 2
    assert [each.source for each in cleaned] == [each.source for each in documents]
    first, second = (each.relationships[0] for each in cleaned)
    assert first.source == second.source == cleaned[1].nodes[0] == cleaned[0].nodes[0]
    assert [(link.properties["note"], link.properties["debate_action"]) for link in (first, second)] == [
        ("a.txt", "keep"),
        ("b.txt", "review"),
    ]
    assert (len(patch.nodes), documents[1].relationships[0].properties) == (1, {"note": "b.txt"})


def test_an_edge_that_two_chunks_give_stays_once(orchestrator):
    link = Relationship(source=Node(id="Ann"), target=Node(id="Bo"), type="KNOWS")
    documents = [GraphDocument(nodes=[], relationships=[link], source=Document(f"Ann knows Bo{end}")) for end in ".!"]
    assert sum(len(each.relationships) for each in orchestrator.clean(documents).graph) == 1


def test_a_bad_graph_is_refused_before_anything_is_stored(orchestrator):
    graph = networkx.Graph([("Ann", "Bo"), ("Bo", "Cy", {"confidence": 7})])
    with pytest.raises(ClaimError, match='the edge from "Bo" to "Cy": confidence'):
        orchestrator.clean(graph)
    with pytest.raises(OrchestratorError, match="not str"):
        orchestrator.clean("graph.graphml")
    assert orchestrator.patch().edges == ()


NAMES = st.sampled_from(["Ann", "ANN", "Bo", "The Bo", "Cy"])


@settings(max_examples=20)
@given(st.lists(st.tuples(NAMES, NAMES, st.sampled_from(["knows", "pays"])), max_size=8))
def test_cleaning_loses_no_fact_and_leaves_none_twice(edges):
    def facts(graph):
        return [(a.lower()[-2:], b.lower()[-2:], predicate) for a, b, predicate in graph.edges(data="predicate")]

    graph = networkx.MultiDiGraph((a, b, {"predicate": predicate}) for a, b, predicate in edges)
    with Orchestrator(":memory:") as orchestrator:
        cleaned, patch = orchestrator.clean(graph)
    assert len(patch.edges) == len(edges)
    assert sorted(facts(cleaned)) == sorted(set(facts(graph)))
