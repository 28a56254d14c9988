import json
import re
from functools import cache

import pytest
from rdflib import OWL, PROV, RDF, RDFS, Graph, Literal, Namespace, URIRef
from rdflib.compare import isomorphic

from orchestrator.testing import ScriptedModel
from tests.support.exporting import HOSTILE, hostile_claims, needs, quarrel, reasoned, submit
from tests.support.helpers import EXAMPLE, ROOT, cited, death

CRM = Namespace("http://www.cidoc-crm.org/cidoc-crm/")
XSD = Namespace("http://www.w3.org/2001/XMLSchema#")
INF = Namespace("http://www.cidoc-crm.org/extensions/crminf/")
pytestmark = pytest.mark.filterwarnings("ignore:ConjunctiveGraph")  # within rdflib

OURS = "urn:debate-orchestrator:"
DBT, POSITION = Namespace(f"{OURS}term:"), Namespace(f"{OURS}position:")
[WHO_BELIEVES] = re.findall(r"^```sparql\n(.*?)^```", (ROOT / "docs/exports.md").read_text("utf-8"), re.M | re.S)


@pytest.fixture
def exported(debate):
    """The graph, which must be the same in both syntaxes."""

    def parse(*options):
        turtle = Graph().parse(data=debate("export", "--format", "turtle", *options).out, format="turtle")
        jsonld = Graph().parse(data=debate("export", "--format", "jsonld", *options).out, format="json-ld")
        assert isomorphic(turtle, jsonld)
        return turtle

    return parse


@cache
def read_ontologies(folder):
    graph = Graph()
    for path in sorted(folder.iterdir()):
        graph.parse(path)
    return graph


def facts(graph):
    return {(s, p, o) for s, p, o in graph if p.startswith(f"{OURS}property:")}


def test_every_term_domain_and_range_is_that_of_its_ontology(debate, exported, data):
    folder = data.parent / "ontologies"
    needs(folder.is_dir(), f"CIDOC CRM, CRMinf and PROV-O in {folder}")
    debate("run", *EXAMPLE)
    inferred = {
        "text": "Rome had a calendar",
        "premises": ["caesar-death", "colosseum-72", "absent"],
        "reasoning": "So.",
    }
    submit(inferred, *hostile_claims(), config=EXAMPLE[2])
    for options in (["--all"], ["--leading"]):
        graph = exported(*options)
        schema = read_ontologies(folder) + graph

        @cache
        def classes(thing, graph=graph, schema=schema):
            return {
                c for own in graph.objects(thing, RDF.type) for c in schema.transitive_objects(own, RDFS.subClassOf)
            }

        def fits(thing, kind, schema=schema, classes=classes):
            union = schema.value(kind, OWL.unionOf)
            return kind == OWL.Thing or classes(thing) & set(schema.items(union) if union else [kind])

        for term in {*graph.predicates(), *graph.objects(None, RDF.type)}:
            assert term in RDF or term in RDFS or (term, RDF.type, None) in schema, term
        for thing, term, value in graph:
            for broader in schema.transitive_objects(term, RDFS.subPropertyOf):
                for domain in schema.objects(broader, RDFS.domain):
                    assert fits(thing, domain), (thing, broader, domain)
                for range_ in schema.objects(broader, RDFS.range):
                    if range_ == RDFS.Literal or range_.startswith(XSD):
                        assert range_ in (RDFS.Literal, value.datatype or XSD["string"]), (term, value)
                    else:
                        assert fits(value, range_), (value, broader, range_)
        for one, other in schema.subject_objects(OWL.disjointWith):
            assert not any({one, other} <= classes(thing) for thing in set(graph.subjects()))
        assert {value for value in graph.objects() if isinstance(value, URIRef) and OURS in value} <= {
            *graph.subjects()
        }


def test_sparql_tells_who_believes_what_on_what_evidence_and_against_whom(exported):
    submit(*({**claim, "subject": "Julius Caesar"} for claim in quarrel()))
    answers = {
        (str(r.who), str(r.what)[-6:], str(r.evidence), str(r.against)) for r in exported("--all").query(WHO_BELIEVES)
    }
    beliefs = {"Ann": ("44 BCE", "Suetonius"), "Bob": ("43 BCE", "Mommsen"), "Cy": ("50 BCE", "Primer")}
    assert answers == {(who, *beliefs[who], rival) for who in beliefs for rival in beliefs if rival != who}


@pytest.mark.parametrize("options", [[], ["--all"], ["--leading"]])
def test_only_what_stands_unopposed_is_a_plain_fact(debate, exported, options):
    debate("run", *EXAMPLE)
    graph, rows = exported(*options), debate("export", *options).rows
    assert set(graph.subjects(RDF.type, DBT.Position)) == {POSITION[row["id"]] for row in rows}
    simple = set()
    for row in rows:
        position = POSITION[row["id"]]
        state = [graph.value(position, DBT[key]).toPython() for key in ("leading", "marker", "status")]
        assert state == [row["leading"], row["marker"], row["status"]]
        assert ((None, INF.J4_that, position) in graph) == (row["approach"] == "crminf")
        assert ((None, CRM.P3_has_note, Literal(row["text"])) in graph) == (
            row["approach"] == "chrystallum" and not row["predicate"]
        )
        if row["approach"] == "chrystallum" and row["predicate"]:
            simple.add(tuple(graph.value(position, part) for part in (RDF.subject, RDF.predicate, RDF.object)))
    assert facts(graph) == simple != set()


def test_premises_are_beliefs_and_each_claim_keeps_its_own_evidence(exported):
    submit(
        death("44 BCE", cited("Suetonius"), id="one", agent="Ann", explicit_reasoning=True),
        death("44 BC", cited("Plutarch"), id="two", agent="Ann"),
        {
            "id": "so",
            "agent": "Bob",
            "text": "Caesar missed Actium",
            "premises": ["one"],
            "reasoning": "It came later.",
        },
    )
    graph = exported()
    evidence = graph.query("""SELECT ?claim ?work { ?adoption crminf:J7_is_based_on_evidence_from/rdfs:label ?work ;
        crminf:J2_concluded_that/crminf:J27_that_the_formal_meaning_of ?claim }""")
    assert {(claim[-3:], str(work)) for claim, work in evidence} == {("one", "Suetonius"), ("two", "Plutarch")}
    [inference] = graph.query("""SELECT ?premise ?logic { ?step crm:P14_carried_out_by agent:Bob ;
        crminf:J1_used_as_premise/crminf:J4_that/dbt:value ?premise ; crminf:J3_applied/rdfs:label ?logic }""")
    assert (inference.premise[:5], str(inference.logic)) == ("44 BC", "It came later.")


def test_prov_names_the_debate_and_the_model_behind_a_conclusion(debate, exported):
    [result, *_] = submit(*quarrel(), model=ScriptedModel())
    panel = debate("show", result.debate, "--json").json["panel"]
    graph = exported()
    found = graph.query("""SELECT ?debate ?role ?model {
        ?conclusion crminf:J4_that/dbt:value "44 BCE" ; prov:wasGeneratedBy/prov:wasInformedBy ?debate .
        ?debate prov:qualifiedAssociation [ prov:hadRole/rdfs:label ?role ; dbt:model/rdfs:label ?model ] }""")
    assert {tuple(map(str, row)) for row in found} == {
        (f"{OURS}debate:{result.debate}", role, panel["judge"]["model"]) for role in ("advocate", "judge")
    }
    assert (None, PROV.wasGeneratedBy, URIRef(f"{OURS}debate:{result.debate}")) in graph


@pytest.mark.parametrize(
    ("written", "literals"),
    [
        ("44 BCE", ['property:date_of_death "-0043"^^xsd:gYear']),
        ("March 44 BC", ['property:date_of_death "-0043-03"^^xsd:gYearMonth']),
        ("15 March 44 BCE", ['property:date_of_death "-0043-03-15"^^xsd:date']),
        ("31 December 1 BCE", ['property:date_of_death "0000-12-31"^^xsd:date']),
        ("c. 44 BCE", ['begin "-0048"^^xsd:gYear', 'end "-0038"^^xsd:gYear']),
        ("15 March to April 44 BCE", ['begin "-0043-03-15"^^xsd:date', 'end "-0043-04-30"^^xsd:date']),
        ("29 February 44 BCE", ['property:date_of_death "-0043-02-29" ']),
        ("the Ides", ['property:date_of_death "the Ides" ']),
    ],
)
def test_a_date_is_iso_8601_as_far_as_it_is_known(debate, written, literals):
    submit(death(written, cited("Suetonius")))
    turtle = debate("export", "--format", "turtle").out
    assert [literal for literal in literals if literal not in turtle] == []


def test_periods_sentences_and_numbers_are_typed_too(debate, exported):
    sound = {"subject": "Caesar", "sources": [cited("Fasti")]}
    submit(
        sound | {"predicate": "office", "object": "dictator", "valid_from": "49 BCE", "valid_to": "15 March 44 BCE"},
        sound | {"text": "Caesar was born in 100 BCE"},
        *(sound | {"predicate": "figure", "object": value} for value in ("12,000", "1.5", "183 cm", "007")),
    )
    graph = exported()
    assert [*map(str, graph.objects(None, DBT.validFrom | DBT.validTo))] == ["-0048", "-0043-03-15"]
    assert [*map(str, graph.objects(None, CRM.P67_refers_to / CRM.P82a_begin_of_the_begin))] == ["-0099"]
    assert {value.toPython() for _, _, value in facts(graph)} == {"dictator", 12000, 1.5, "183 cm", "007"}


def test_hostile_text_comes_back_exactly(exported):
    submit(*hostile_claims())
    graph = exported("--all")
    for path in (
        DBT.value,
        CRM.P190_has_symbolic_content,
        CRM.P14_carried_out_by / RDFS.label,
        INF.J4_that / RDFS.label,
    ):
        assert set(HOSTILE) <= set(map(str, graph.objects(None, path)))
    assert {tuple(str(graph.value(term, RDFS.label) or term) for term in fact) for fact in facts(graph)} == {
        (text, text, text) for text in HOSTILE
    }


def test_rivals_stay_few_however_many_positions_overlap(debate):
    submit(*(death(f"AD {year}", cited(f"Guess {year}", "inference")) for year in range(1, 61)))
    nodes = json.loads(debate("export", "--format", "jsonld").out)["@graph"]
    assert [len(node["dbt:conflictsWith"]) for node in nodes if "dbt:score" in node] == [20] * 60


def test_each_claim_has_its_own_marker_its_override_and_its_premises(debate, exported):
    claim = Namespace(f"{OURS}claim:")
    submit(*reasoned())
    graph = exported()
    assert [str(graph.value(claim[key], DBT.marker)) for key in ("seen", "heard", "so")] == ["[V]", "[~]", "[S]"]
    assert (claim.so, PROV.wasDerivedFrom, claim.seen) in graph

    debate("override", "seen", "--to", "~", "--why", "a forgery")
    graph = exported()
    assert [str(graph.value(claim[key], DBT.marker)) for key in ("seen", "so")] == ["[~*]", "[~]"]
    assert (claim.seen, CRM.P3_has_note, Literal("Tier manually set by user (original: [V])")) in graph


def test_a_position_is_pushed_out_by_the_strongest_that_can(exported):
    declared, sourced, loser = submit(
        death("42 BCE", confidence=0.99),
        death("44 BCE", cited("Fasti")),
        death("50 BCE", cited("Primer", "tertiary")),
    )
    assert declared.status == "contested"
    assert exported("--all").value(POSITION[loser.position], DBT.pushedOutBy) == POSITION[sourced.position]
