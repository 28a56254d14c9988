"""What `debate patch` and `debate report` say of a graph."""

import shlex
from pathlib import Path

import networkx
import pytest

from tests.support.browsing import MARKUP, assert_accessible, assert_fits_a_phone, assert_no_markup
from tests.support.docs import blocks
from tests.support.graphs import EDGES, write_graphrag
from tests.support.helpers import ROOT, cited, death, write_claims

SAID = "Nero died in Rome on 9 June 68."
NODES = {"a": "Nero", "b": "NERO", "c": "9 June 68", "d": "AD 69", "e": "Rome", "f": "Lyon", "g": "Vienna", "h": "Otho"}


def write_graph(name="emperors.graphml", **names):
    graph = networkx.MultiDiGraph()
    graph.add_nodes_from((key, {"name": label}) for key, label in (NODES | names).items())
    for key, source, target, predicate, fields in [
        ("right", "a", "c", "date of death", {"tier": "primary", "source": "Suetonius", "passage": SAID}),
        ("twin", "b", "c", "deathDate", {"source": "Dio"}),
        ("wrong", "a", "d", "date of death", {"tier": "tertiary", "source": "Quiz"}),
        ("misread", "a", "f", "visited", {"source": "Suetonius", "passage": SAID, "agent": "small model"}),
        ("read", "a", "e", "died in", {"source": "Suetonius", "passage": SAID, "agent": "large model"}),
        ("open 1", "h", "f", "born in", {"source": "Primer"}),
        ("open 2", "h", "g", "born in", {"source": "Almanac"}),
        ("loop", "a", "b", "resembles", {}),
    ]:
        graph.add_edge(source, target, key, predicate=predicate, **fields)
    networkx.write_graphml(graph, name)
    return name


def actions(debate):
    return {edge["id"]: edge["action"] for edge in debate("patch").json["edges"]}


def test_every_edge_gets_an_action_and_a_reason_under_its_own_id(debate):
    debate("run", write_graph())
    patch = debate("patch").json
    assert actions(debate) == {
        **dict.fromkeys(("right", "read"), "keep"),
        **dict.fromkeys(("twin", "wrong"), "drop"),
        **dict.fromkeys(("misread", "open 1", "open 2", "loop"), "review"),
    }
    edges = {edge["id"]: edge for edge in patch["edges"]}
    assert (edges["twin"]["duplicate_of"], edges["twin"]["source"], edges["twin"]["target"]) == ("right", "b", "c")
    assert 'it does not hold "Lyon"' in edges["misread"]["reason"]
    assert [(n["action"], n["id"], n["into"], n["guess"]) for n in patch["nodes"]] == [("merge", "b", "a", False)]


def test_a_persons_acts_change_the_patch(debate):
    debate("run", write_graph())
    debate("release", "misread", "--why", "He did")
    debate("rule", "open 1", "--why", "The register says so")
    debate("withdraw", "right", "--why", "Sent by mistake")
    found = actions(debate)
    assert [found[key] for key in ("misread", "open 1", "open 2", "right")] == ["keep", "keep", "drop", "drop"]
    assert found["twin"] != "drop"


def test_each_file_is_a_graph_of_its_own(debate):
    claim = death("44 BCE", cited("Dio"), id="1")
    debate("run", write_claims([claim], "a.jsonl"), write_claims([{**claim, "subject": "CAESAR"}], "b.jsonl"))
    patch = debate("patch").json
    assert [(e["file"], e["id"], e["action"]) for e in patch["edges"]] == [
        ("a.jsonl", "1", "keep"),
        ("b.jsonl", "1", "keep"),
    ]
    assert patch["nodes"] == []


def test_an_edge_that_its_graph_no_longer_has_is_not_in_the_patch(debate):
    debate("run", write_graphrag())
    debate("run", write_graphrag(edges=EDGES[:2]), "--replace")
    assert sorted(actions(debate)) == ["r0", "r1"]


def test_a_guess_is_marked_and_a_common_noun_is_left_to_review(debate):
    debate("run", write_graphrag(edges=[*EDGES, ("WEBB", "THE MILL", "Webb left the mill.", 1)]))
    nodes = {frozenset((n["id"], n["into"])): (n["action"], n["guess"]) for n in debate("patch").json["nodes"]}
    assert nodes[frozenset(("n-FROST", "n-ADA FROST"))] == ("merge", True)
    assert nodes[frozenset(("n-MILL", "n-THE MILL"))] == ("review", False)


def test_nodes_of_two_types_are_left_to_review(debate):
    graph = networkx.DiGraph()
    graph.add_nodes_from([(1, {"name": "Washington", "type": "Person"}), (2, {"name": "Washington", "type": "State"})])
    graph.add_edges_from([(1, "USA"), (2, "USA")], relation="belongs to")
    networkx.write_graphml(graph, "g.graphml")
    debate("run", "g.graphml")
    assert [node["action"] for node in debate("patch").json["nodes"]] == ["review"]
    assert list(actions(debate).values()) == ["keep", "keep"]


def test_the_report_names_what_is_wrong_and_its_commands_work(debate):
    debate("run", write_graph(), write_graphrag())
    found = debate("report", "--json").json
    assert [[side["status"] for side in each["sides"]] for each in found["conflicts"]] == [
        ["accepted", "rejected"],
        ["contested", "contested"],
    ]
    assert [each["claim"] for each in found["unsupported"]] == ["misread"]
    assert (found["extractors"][0]["name"], found["documents"][0]["name"]) == ("small model", "Quiz")
    assert [each["kind"] for each in found["first"]] == ["conflict", "guess", "unsupported"]
    assert [debate(*shlex.split(each["command"])[1:]).status for each in found["first"]] == [0, 0, 0]


@pytest.mark.parametrize("command", ["patch", "report"])
def test_the_ledger_is_never_overwritten(debate, command):
    debate("run", write_graphrag())
    assert "would overwrite the ledger" in debate(command, "--output", "ledger.db").err
    assert debate("verify").status == 0


def test_the_report_is_one_file_that_keeps_text_as_text(debate, page):
    debate("run", write_graph(h=MARKUP))
    debate("report", "--output", "report.html")
    page.goto(Path("report.html").resolve().as_uri())
    assert "keep 2, drop 2 and review 4" in page.locator(".lede").inner_text()
    assert_no_markup(page)
    assert_fits_a_phone(page)
    assert_accessible(page)


def test_the_commands_of_the_docs_lead_from_a_folder_to_the_report(debate):
    write_graphrag("ragtest/output")
    lines = "".join(blocks("sh", [ROOT / "docs/graphs.md"])).splitlines()
    for line in (line for line in lines if line.startswith("debate ")):
        assert debate(*shlex.split(line, comments=True)[1:]).status == 0
    assert "Of 3 edges" in Path("report.html").read_text(encoding="utf-8")
    assert networkx.read_graphml("clean.graphml").number_of_edges() == 3


def test_what_research_finds_is_no_edge_of_the_graph(debate):
    Path("life.txt").write_text("Caesar died in 44 BCE.")
    debate("library", "add", "life.txt")
    debate("run", write_claims(death(f"{year} BCE", cited(f"Book {year}"), id=year) for year in ("44", "45")))
    assert any(len(position["claims"]) > 1 for position in debate("export", "--all").rows)
    assert sorted(actions(debate)) == ["44", "45"]
