"""The CRMinf chain of a position: each agent's belief and its grounds, then the conclusion drawn from them all."""

from collections.abc import Iterator

from orchestrator.explain.topics import score_rows
from orchestrator.export.exported_topic import ExportedPosition, Testimony
from orchestrator.export.rdf.provenance import agent_node, citation_name
from orchestrator.export.rdf.terms import IRI, Node, Properties, decimal, name, node
from orchestrator.schema.claim import Claim
from orchestrator.schema.outcome import TopicRecord
from orchestrator.text import content_id

_BELIEF = "crminf:I2_Belief prov:Entity"
_INFERENCE = "crminf:I5_Inference_Making"
_ORCHESTRATOR = node(
    name("expert", "debate-orchestrator"),
    "crm:E39_Actor prov:Agent prov:SoftwareAgent",
    {"rdfs:label": "debate-orchestrator"},
)
_RULES = "Score each position from its sources, then weigh it against the positions that overlap it."


def chain_nodes(entry: ExportedPosition, topic: TopicRecord) -> Iterator[Node]:
    record, position = entry.record, name("position", entry.record.id)
    for testimony in entry.testimony:
        yield node(name("belief", testimony.claim.id), "", {"crminf:J4_that": position})
        yield _belief(testimony.claim)
        yield from _grounds(testimony)
    conclusion, assessment = name("conclusion", record.id), name("assessment", record.id)
    yield _ORCHESTRATOR
    yield (rules := _logic(_RULES))
    weighed: Properties = {
        "crminf:J1_used_as_premise": [name("belief", claim) for claim in record.claims],
        "crminf:J3_applied": rules.name,
        "crm:P3_has_note": [*score_rows(record), *record.approach_reasons],
        "prov:wasInformedBy": [name("debate", debate) for debate in record.debates if debate == topic.debate],
    }
    yield from _argument(assessment, _INFERENCE, _ORCHESTRATOR.name, conclusion, weighed)
    held = {"crminf:J4_that": position, "crminf:J5_holds_to_be": decimal(record.score)}
    yield node(conclusion, _BELIEF, {**held, "prov:wasAttributedTo": _ORCHESTRATOR.name})


def _belief(claim: Claim) -> Node:
    about = {
        "crminf:J27_that_the_formal_meaning_of": name("claim", claim.id),
        "crminf:J5_holds_to_be": "claimed" if claim.confidence is None else decimal(claim.confidence),
        "prov:wasAttributedTo": agent_node(claim).name,
    }
    return node(name("belief", claim.id), _BELIEF, about)


def _grounds(testimony: Testimony) -> Iterator[Node]:
    """A document is evidence for an adoption. Only a belief can be the premise of an inference."""
    claim, evidence, premises = testimony.claim, testimony.evidence, [said.claim for said in testimony.premises]
    agent, belief = agent_node(claim).name, name("belief", claim.id)
    if evidence:
        works = [name("source", work.id) for _, work in evidence]
        adopted: Properties = {
            "crminf:J7_is_based_on_evidence_from": works,
            "crminf:J13_adopted_interpretation": belief,
            "prov:used": [citation_name(source) for source, _ in evidence],
        }
        yield node(belief, "crminf:I12_Adopted_Belief", {"crminf:J14_adopted_interpretation_of": works})
        yield from _argument(name("adoption", claim.id), "crminf:I7_Belief_Adoption", agent, belief, adopted)
    if premises or claim.reasoning:
        yield from map(_belief, premises)
        yield from (logic := [_logic(claim.reasoning)] if claim.reasoning else [])
        inferred: Properties = {
            "crminf:J1_used_as_premise": [name("belief", premise.id) for premise in premises],
            "crminf:J3_applied": [applied.name for applied in logic],
        }
        yield from _argument(name("argument", claim.id), _INFERENCE, agent, belief, inferred)
    elif not evidence:
        yield from _argument(name("argument", claim.id), "crminf:I1_Argumentation", agent, belief, {})


def _argument(act: IRI, kind: str, agent: IRI, belief: IRI, grounds: Properties) -> Iterator[Node]:
    by = {"crm:P14_carried_out_by": agent, "prov:wasAssociatedWith": agent, "crminf:J2_concluded_that": belief}
    yield node(act, f"{kind} prov:Activity", {**by, **grounds})
    yield node(belief, "", {"prov:wasGeneratedBy": act})


def _logic(text: str) -> Node:
    return node(name("logic", content_id("l", text)), "crminf:I3_Inference_Logic", {"rdfs:label": text})
