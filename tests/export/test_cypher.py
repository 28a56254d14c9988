"""The Cypher export, loaded into ArcadeDB: an openCypher engine that runs within the process."""

from importlib import import_module
from importlib.util import find_spec

import pytest

from orchestrator.export.network import cypher
from tests.support.exporting import HOSTILE, hostile_claims, needs, quarrel, reasoned, submit
from tests.support.helpers import EXAMPLE, cited, death


class Engine:
    def __init__(self, database, debate):
        self.database, self.debate = database, debate

    def run(self, statement):
        with self.database.transaction():
            self.database.command("opencypher", statement)

    def load(self, *options):
        *statements, rest = self.debate("export", "--format", "cypher", *options).out.split(";\n")
        assert rest == ""
        for statement in statements:
            self.run(statement)

    def ask(self, query):
        """The column `x`."""
        return [row.to_dict()["x"] for row in self.database.query("opencypher", f"{query} AS x")]

    def claims(self, key="claim_id"):
        return {claim[key]: claim for claim in self.ask("MATCH (c:Claim) RETURN properties(c)")}

    def edges(self, kind, start="object"):
        return sorted(map(tuple, self.ask(f"MATCH (a)-[:{kind}]->(c:Claim) RETURN [a.{start}, c.object]")))

    def typed(self):
        found = self.ask("MATCH (a:Entity)-[e]->(b) WHERE NOT b:Claim RETURN [a.label, type(e), b.label]")
        return sorted(map(tuple, found))

    def contents(self):
        nodes = self.ask("MATCH (n) RETURN [labels(n), properties(n)]")
        edges = self.ask("MATCH (a)-[e]->(b) RETURN [[labels(a), type(e), b.claim_id], properties(e)]")
        return sorted(str((kind, sorted(values.items()))) for kind, values in nodes + edges)


@pytest.fixture
def engine(debate, tmp_path):
    needs(find_spec("arcadedb"), "the arcadedb package")
    with import_module("arcadedb").create_database(str(tmp_path / "graph")) as database:
        yield Engine(database, debate)


def test_a_second_load_changes_nothing_and_the_edges_are_those_of_the_last(debate, engine):
    debate("run", *EXAMPLE)
    engine.load("--all")
    engine.run("MATCH ()-[e]->() SET e.mine = true")  # which an edge that was made again would lack
    once = engine.contents()
    engine.load("--all")
    assert engine.contents() == once
    assert {key: (c["text"], c["confidence"], c["leading"], c["marker"]) for key, c in engine.claims().items()} == {
        p["id"]: (p["text"], p["score"], p["leading"], p["marker"]) for p in debate("export", "--all").rows
    }
    fields = ("status", "score", "probability", "leading", "valid_from", "valid_to", "claims")
    for options in (["--leading"], [], ["--all"]):
        engine.load(*options)
        edges = engine.ask("MATCH (:Entity)-[e]->(b) WHERE NOT b:Claim RETURN properties(e)")
        assert sorted([e["position"], *map(e.get, fields)] for e in edges) == sorted(
            [row["id"], *map(row.get, fields)] for row in debate("export", *options).rows if row["predicate"]
        )


def test_typed_edges_join_entities_whose_keys_are_unique(engine):
    submit(
        {
            "subject": "Galba",
            "predicate": "adopted",
            "object": "Piso",
            "source": {"author": "Tacitus", "locator": "1.15"},
        },
        {"subject": "Otho", "predicate": "rose against", "object": "GALBA"},
        {"subject": "Galba", "predicate": "date of death", "object": "AD 69"},
        {"subject": "Piso", "object": "Otho", "text": "He was killed by the soldiers of Otho."},
    )
    engine.load()
    assert engine.typed() == [
        ("Galba", "ADOPTED", "Piso"), ("Galba", "DATE_OF_DEATH", "AD 69"), ("Otho", "ROSE_AGAINST", "Galba"),
        ("Piso", "RELATED_TO", "Otho"),
    ]  # fmt: skip
    assert engine.ask("MATCH ()-[:ROSE_AGAINST]->()-[e:ADOPTED]->()-[:RELATED_TO]->() RETURN e.sources") == [
        ["Tacitus, 1.15"]
    ]
    with pytest.raises(Exception, match=r"(?i)duplicate"):
        engine.run("MATCH (e:Entity {label: 'Otho'}) CREATE (:Entity {qid: e.qid})")


def test_what_is_withdrawn_goes_with_its_edge_and_its_value(debate, engine):
    submit(death("44 BCE", cited("Fasti"), id="wrong"), death("AD 69", cited("Dio"), subject="Galba"))
    engine.load()
    debate("withdraw", "wrong", "--why", "misread")
    engine.load()
    assert engine.typed() == [("Galba", "DATE_OF_DEATH", "AD 69")]
    assert "44 BCE" not in str(engine.contents())


def test_the_schema_is_chrystallums(engine):
    [result, *_] = submit(*quarrel(), config={"aliases": {"Caesar": ["Q1048"], "Suetonius": ["Q10133"]}})
    engine.load("--all")
    claims = engine.claims("object")
    assert [claims[year]["status"] for year in ("44 BCE", "43 BCE", "50 BCE")] == ["disputed", "disputed", "rejected"]
    expected = {
        "claim_id": result.position,
        "source_agent": "Ann",
        "subject_entity_qid": "Q1048",
        "relationship_type": "DATE_OF_DEATH",
        "source_work_qid": "Q10133",
        "passage_text": "He died in 44 BCE.",
        "earliest_date": "-0044",
    }
    assert expected.items() <= claims["44 BCE"].items()
    assert engine.edges("MADE_CLAIM", "agent_id") == [("Ann", "44 BCE"), ("Bob", "43 BCE"), ("Cy", "50 BCE")]
    assert engine.edges("SUBJECT_OF", "qid") == [("Q1048", year) for year in sorted(claims)]
    assert engine.edges("SUPERSEDES") == [("44 BCE", "50 BCE")]
    for label, key in (("Review", "debate_id"), ("Synthesis", "synthesis_id")):
        reviewed = engine.ask(f"MATCH (r:{label})-[:REVIEWS]->(c:Claim) RETURN [r.{key}, c.object]")
        assert sorted(reviewed) == [[result.debate, "43 BCE"], [result.debate, "44 BCE"]]


def test_a_later_export_brings_an_earlier_one_up_to_date(engine):
    def statuses():
        return {value: (claim["status"], claim["leading"]) for value, claim in engine.claims("object").items()}

    submit(death("44 BCE", cited("Primer", "tertiary")), death("50 BCE", cited("Hunch", "inference")))
    engine.load("--all")
    assert engine.edges("SUPERSEDES") == [("44 BCE", "50 BCE")]
    engine.run("MATCH (c:Claim {object: '44 BCE'}) CREATE (:Agent {agent_id: 'mine'})-[:MADE_CLAIM]->(c)")
    engine.run("MATCH (e:Entity) CREATE (e)-[:DATE_OF_DEATH]->(:Value {value_id: 'mine', label: 'the Ides'})")
    submit(death("50 BCE", cited("Fasti")))
    engine.load()  # which no longer holds 44 BCE
    assert statuses() == {"44 BCE": ("rejected", False), "50 BCE": ("validated", True)}
    assert engine.edges("SUPERSEDES") == [("50 BCE", "44 BCE")]
    assert [value for *_, value in engine.typed()] == ["50 BCE", "the Ides"]
    engine.load("--all")
    assert ("mine", "44 BCE") in engine.edges("MADE_CLAIM", "agent_id")


def test_a_position_that_new_settings_dissolve_no_longer_stands(debate, engine):
    submit(death("44 BCE", cited("Fasti"), subject="Gaius"))
    engine.load()
    submit(death("44 BCE", cited("Dio")), config={"aliases": {"Caesar": ["Gaius"]}})
    engine.load()
    assert {c["subject"]: c["ledger_status"] for c in engine.claims().values()} == {
        "Gaius": "former",
        "Caesar": "accepted",
    }
    assert engine.typed() == [("Caesar", "DATE_OF_DEATH", "44 BCE")]


def test_hostile_text_comes_back_exactly(debate, engine):
    control = "bell\x07 \x85 \u2028 😀"
    submit(*hostile_claims(), {"text": control, "tier": "primary"})
    engine.load("--all")
    claims = engine.claims().values()
    assert len(claims) == len(debate("export", "--all").rows)
    for key in ("text", "subject", "predicate", "object", "source_agent", "passage_text"):
        assert set(HOSTILE) <= {claim.get(key) for claim in claims}
    assert set(HOSTILE) <= set(engine.ask("MATCH (:Entity)-[e]->() RETURN e.predicate"))
    assert control in {claim["text"] for claim in claims}
    assert "\\\\u" not in debate("export", "--all", "--format", "cypher").out


def test_more_rows_than_are_held_back_or_fit_in_one_statement(engine, monkeypatch):
    monkeypatch.setattr(cypher, "_ROWS_PER_STATEMENT", 4)
    monkeypatch.setattr(cypher, "_ROWS_WAITING", 10)
    submit(*({"subject": f"Town {n % 3}", "predicate": "had", "object": f"well {n}"} for n in range(21)))
    engine.load()
    assert engine.ask("MATCH (:Agent)-[:MADE_CLAIM]->(c)<-[:SUBJECT_OF]-(:Entity) RETURN count(c)") == [21]
    assert len(engine.typed()) == 21


def test_premises_rivals_and_overrides_are_loaded(debate, engine):
    seen, _, inferred, rival = submit(*reasoned(), death("43 BCE", cited("Mommsen", "secondary_academic")))
    debate("override", "so", "--to", "V", "--why", "I read the will")
    engine.load()
    claims = engine.claims()
    assert [claims[inferred.position][key] for key in ("marker", "premises", "reasoning", "notes")] == [
        "[V*]", ["seen"], ["He was the heir"], ["Tier manually set by user (original: [S])"],
    ]  # fmt: skip
    assert claims[rival.position]["conflicts_with"] == [seen.position]
