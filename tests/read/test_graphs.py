"""Other tools' graphs go in with no configuration."""

import json
import sys
from datetime import date, datetime
from pathlib import Path

import networkx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from orchestrator.errors import InputError
from orchestrator.ledger.ledger import Ledger
from orchestrator.read.rows import open_rows
from orchestrator.schema.config import Config
from tests.support.graphs import CHUNKS, EDGES, write_graphrag, write_lightrag, write_parquet
from tests.support.helpers import EXAMPLE

NEO4J = """<?xml version="1.0" encoding="UTF-8"?>
<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
<key id="name" for="node" attr.name="name"/>
<key id="t" for="edge" attr.name="tier"><default>primary</default></key>
<graph id="G" edgedefault="directed">
<node id="n0" labels=":Person"><data key="name">Émile &amp; Co</data></node>
<edge id="e0" source="n0" target="n1" label="BORN_IN"><data key="source">Register</data></edge>
<node id="n1" labels=":Town"><data key="name">Lyon</data></node>
</graph>
</graphml>
"""
TURTLE = """# ships
@prefix ex: <http://example.org/> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
ex:q7 rdfs:label "Néron"@fr, "Nero"@en ;
    ex:deathDate "0068-06-09T00:00:00Z"^^<http://www.w3.org/2001/XMLSchema#dateTime> ;
    ex:birthPlace ex:Porto_d%27Anzio ; ex:owned [ ex:colour "gold" ] .
"""


def stored():
    with Ledger("ledger.db") as ledger:
        return [claim for claim, _ in ledger.every_claim()]


def triples():
    return [(claim.subject, claim.predicate, claim.object) for claim in stored()]


@pytest.mark.parametrize(
    ("version", "folder", "named"),
    [(0, "p/output/0712/artifacts", "p"), (1, "p/output", "p"), (2, "o", "o"), (3, "o", "o/")],
)
def test_a_graphrag_edge_keeps_its_id_document_chunk_and_extractor(debate, version, folder, named):
    write_graphrag(folder, version=version)
    assert debate("run", named, "--json").json["claims"] == 3
    last = stored()[2]
    assert (last.id, last.subject, last.object, last.text, last.agent) == ("r2", *EDGES[2][:3], "GraphRAG")
    assert [(source.name, source.passage) for source in last.sources] == [("parish.txt", CHUNKS[1])]
    assert last.meta["edge"] == {"id": "r2", "source": "n-FROST", "target": "n-GARRISON"}
    assert debate("run", named, "--json").json["new_claims"] == 0


@pytest.mark.parametrize(
    ("is_early", "document", "node"), [(True, "doc-7f", '"FROST"'), (False, "parish.txt", "FROST")]
)
def test_a_lightrag_edge_is_known_by_its_nodes(debate, is_early, document, node):
    assert debate("run", write_lightrag(is_early=is_early)).status == 0
    last = stored()[2]
    assert (last.subject, last.text, last.agent, last.meta["edge"]["source"]) == (
        "FROST",
        EDGES[2][2],
        "LightRAG",
        node,
    )
    assert [(source.name, source.locator, source.passage) for source in last.sources] == [
        (document, "chunk 1", CHUNKS[1])
    ]


def test_a_lightrag_edge_from_several_chunks_is_one_claim(debate):
    debate("run", write_lightrag(edges=[("FROST", "WEBB", "Frost hired Webb.<SEP>Webb left.", "0<SEP>chunk-1")]))
    [claim] = stored()
    assert (claim.text, [source.passage for source in claim.sources]) == ("Frost hired Webb. Webb left.", CHUNKS)


def test_a_graph_without_its_chunks_is_read_with_a_warning(debate):
    write_graphrag(), write_lightrag()
    for file in ("output/relationships.parquet", "rag/graph_chunk_entity_relation.graphml"):
        assert "name its folder instead" in debate("run", file).err
    Path("rag/kv_store_text_chunks.json").unlink()
    assert "kv_store_text_chunks.json is missing" in debate("run", "rag").err


def test_graphml_from_neo4j(debate):
    Path("dump.xml").write_text(NEO4J, encoding="utf-8-sig", newline="\r\n")
    Path("debate.toml").write_text('[columns]\nsubject = "meta"')  # which is about tables
    assert debate("run", "dump.xml").status == 0
    [claim] = stored()
    assert triples() == [("Émile & Co", "BORN_IN", "Lyon")]
    assert (claim.id, claim.tier, claim.sources[0].name) == ("e0", "primary", "Register")


def test_parallel_edges_and_those_with_no_label_or_value_are_all_in_the_patch(debate):
    graph = networkx.MultiDiGraph([("Ann", "Bo"), ("Ann", "Bo"), ("Bo", "Cy")])
    graph.add_edge("Ann", "unknown", relation="born in")
    networkx.write_graphml(graph, "g.graphml")
    debate("run", "g.graphml")
    found = {(e["source"], e["target"], e["key"]): e["action"] for e in debate("patch").json["edges"]}
    assert sorted([found.pop(("Ann", "Bo", "0")), found.pop(("Ann", "Bo", "1"))]) == ["drop", "keep"]
    assert found == {("Bo", "Cy", "0"): "keep", ("Ann", "unknown", "0"): "drop"}


def test_our_own_graphml_goes_back_in_whole(debate):
    debate("run", *EXAMPLE, write_graphrag())
    debate("export", "--all", "--output", "first.graphml")
    networkx.write_graphml(first := networkx.read_graphml("first.graphml"), "resaved.graphml")
    for name in ("first", "resaved"):
        assert debate("run", f"{name}.graphml", *EXAMPLE[1:], "--ledger", name).status == 0
        again = networkx.parse_graphml(debate("export", "--all", "--format", "graphml", "--ledger", name).out)
        assert sorted(again.edges(data="position")) == sorted(first.edges(data="position"))
        assert len(debate("patch", "--ledger", name).json["edges"]) == len(stored())


@pytest.mark.parametrize(
    ("name", "agent"),
    [
        ("openie_results_ner_gpt-4o.json", "gpt-4o"),
        ("openie_wiki_results_ner_llama_20.json", "llama"),
        ("x", "HippoRAG"),
    ],
)
def test_hipporag(debate, name, agent):
    found = [["Fram", "launched in", 1892], ["Fram", "ship"]]
    passage = {"idx": "chunk-1", "passage": "Fram (ship)\nFram was launched in 1892.", "extracted_triples": found}
    Path(name).write_text(json.dumps({"docs": [passage], "avg_ent_chars": 4}))
    finished = debate("run", name)
    assert finished.status == 3
    assert "row 1: ['Fram', 'ship'] is not a subject, a predicate and an object" in finished.err
    [claim] = stored()
    assert (claim.id, claim.object, claim.agent, claim.sources[0].name) == ("chunk-1/0", "1892", agent, "Fram (ship)")


def test_parquet_is_a_table_of_claims_or_of_edges(debate):
    claim = {"Entity": "Fram", "Property": "launched", "Value": datetime(1892, 10, 26), "confidence": float("nan")}
    link = {"source": "Fram", "target": "Oslo", "relation": "kept in", "valid_from": date(1935, 5, 1)}
    assert debate("run", write_parquet("a", [claim]), write_parquet("b.parquet", [link])).status == 0
    assert triples() == [("Fram", "launched", "1892-10-26"), ("Fram", "kept in", "Oslo")]
    assert stored()[1].valid_from == "1935-05-01"


def test_rdf_takes_names_from_labels_and_identity_from_addresses(debate):
    Path("ships").write_text(TURTLE, encoding="utf-8")
    Path("more.nt").write_text('<http://example.org/q7> <http://example.org/deathDate> "0069-01-01" .\n')
    assert debate("run", "ships", "more.nt").status == 0
    assert set(triples()) == {
        ("Nero", "deathDate", "0068-06-09"),
        ("Nero", "birthPlace", "Porto d'Anzio"),
        ("Nero", "owned", "unnamed node 1"),
        ("unnamed node 1", "colour", "gold"),
        ("q7", "deathDate", "0069-01-01"),
    }
    assert [row["status"] for row in debate("export").rows if row["predicate"] == "deathDate"] == ["contested"] * 2
    assert debate("run", "ships", "--json").json["new_claims"] == 0


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("g.graphml", NEO4J[:-30], "g.graphml: line 8: not valid XML"),
        ("g.graphml", "", "not valid XML: no element found"),
        ("g.graphml", "a,b\n1,2", "line 1: not valid XML"),
        ("g.gexf", '<?xml version="1.0"?>\n<gexf/>', "line 2: is XML but not GraphML: it starts with <gexf>"),
        ("g.graphml", '<!DOCTYPE graphml [<!ENTITY a "b">]><graphml>&a;</graphml>', "declares XML entities"),
        ("g.graphml", '<graphml><edge source="a"/></graphml>', "line 1: this edge has no target"),
        ("g.ttl", "<a:b> <a:c> <a:d> .\n<a:b> ex:c 1 .", "line 2"),
        ("g.parquet", "PAR1 and no more", "its end is missing"),
        ("output/text_units.parquet", "hello", "text_units.parquet: is damaged, or is not Parquet"),
        ("rag/kv_store_text_chunks.json", '{"a": ', "chunks.json: line 1, column 7: not valid JSON"),
        ("rag/kv_store_text_chunks.json", "[]", "should hold an object of chunks"),
        ("other/notes.txt", "", "neither GraphRAG's relationships.parquet nor LightRAG's"),
    ],
)
def test_a_damaged_or_unknown_file_is_refused_with_its_cause(debate, name, content, cause):
    write_graphrag(), write_lightrag(), Path("other").mkdir()
    Path(name).write_text(content)
    finished = debate("run", name.partition("/")[0])
    assert (finished.status, Path("ledger.db").exists()) == (2, False)
    assert cause in finished.err


def test_a_folder_with_two_graphs_is_refused(debate):
    write_graphrag("runs/a"), write_graphrag("runs/b")
    assert "name one of runs/a and runs/b" in debate("run", "runs").err


@pytest.mark.parametrize(
    ("module", "name", "extra"), [("pyarrow", "output", "parquet"), ("pyoxigraph", "g.ttl", "rdf")]
)
def test_a_missing_extra_is_named(debate, monkeypatch, module, name, extra):
    write_graphrag(), Path("g.ttl").write_text(TURTLE, encoding="utf-8")
    monkeypatch.setitem(sys.modules, module, None)
    assert f"needs the {extra} extra: pip install" in debate("run", name).err


@settings(max_examples=60)
@given(st.sampled_from(["g.graphml", "g.ttl", "g.parquet"]), st.floats(0, 1), st.integers(0, 30), st.binary(max_size=3))
def test_no_damage_to_a_graph_crashes_its_reader(name, place, cut, put):
    write_parquet("g.parquet", [{"source": "Ann", "target": "Bo", "relation": "knows"}])
    whole = {"g.graphml": NEO4J.encode(), "g.ttl": TURTLE.encode()}.get(name) or Path(name).read_bytes()
    at = int(place * len(whole))
    Path(name).write_bytes(whole[:at] + put + whole[at + cut :])
    try:
        told = [str(row.place) for row in open_rows(name, Config(), print)]
    except InputError as error:
        told = [str(error)]
    assert all(line.startswith(name) for line in told)


def test_a_literal_in_two_languages_is_no_duplicate(debate):
    Path("g.ttl").write_text('<urn:x:1> <http://example.org/motto> "Roma"@it, "Roma"@la .')
    debate("run", "g.ttl")
    assert [edge["action"] for edge in debate("patch").json["edges"]] == ["keep", "keep"]
