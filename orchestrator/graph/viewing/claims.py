"""A claim: as it was submitted, and what became of it."""

from orchestrator.graph.recall import claim_markers
from orchestrator.graph.results import recall_results
from orchestrator.graph.viewing.topics import view_positions
from orchestrator.record import interventions, queries, timeline
from orchestrator.record.ledger import Ledger
from orchestrator.render.html.views import ClaimView, Premise
from orchestrator.render.positions import statement


def view_claim(ledger: Ledger, key: str) -> ClaimView:
    claim, result = ledger.claims([key])[key], recall_results(ledger, [key])[key]
    known = ledger.claims(claim.premises)
    markers, results = claim_markers(ledger, [key, *known]), queries.results(ledger, known)
    _, whole = view_positions(ledger, queries.topic_of(ledger, "claims", key), only=[result.position or ""])
    return ClaimView(
        claim=claim,
        statement=statement(claim),
        result=result,
        marker=markers[key],
        premises=[
            Premise(name, statement(known[name]), markers[name].tag, results[name]) if name in known else Premise(name)
            for name in claim.premises
        ],
        interventions=interventions.read(ledger, timeline.interventions_on(ledger, key))[::-1],
        whole=whole,
    )
