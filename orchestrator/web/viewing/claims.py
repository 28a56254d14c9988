"""A claim: as it was submitted, and what became of it."""

from orchestrator.deciding.recall import claim_markers, recall_topics
from orchestrator.deciding.results import recall_results
from orchestrator.explain.positions import statement
from orchestrator.ledger import act_history, queries, timeline
from orchestrator.ledger.ledger import Ledger
from orchestrator.review.overruling import with_overrulings
from orchestrator.schema.acts import WithdrawClaim
from orchestrator.web.html.views import ClaimView, Premise
from orchestrator.web.viewing.topics import view_positions


def view_claim(ledger: Ledger, key: str) -> ClaimView:
    claim, result = ledger.claims([key])[key], recall_results(ledger, [key])[key]
    known = ledger.claims(claim.premises)
    markers, results = claim_markers(ledger, [key, *known]), queries.results(ledger, known)
    [(stored, matched)] = recall_topics(ledger, [queries.topic_of(ledger, "claims", key)])
    # A withdrawal is tied to every claim that its topic had, and not only to the one that it took out.
    acts = [
        done
        for done in with_overrulings(ledger, act_history.read(ledger, timeline.acts_on(ledger, key)))
        if not isinstance(done.act, WithdrawClaim) or done.act.claim == key
    ]
    return ClaimView(
        claim=claim,
        statement=statement(claim),
        result=result,
        marker=markers[key],
        premises=[
            Premise(name, statement(known[name]), markers[name].tag, results[name]) if name in known else Premise(name)
            for name in claim.premises
        ],
        acts=acts[::-1],
        whole=view_positions(ledger, stored, matched, only=[result.position or ""]),
    )
