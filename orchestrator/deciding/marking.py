"""Follows premises across topics, after their topics are resolved."""

from collections.abc import Collection

from orchestrator.ledger import premises, queries
from orchestrator.ledger.acts import acts_in_force
from orchestrator.ledger.events import ClaimsMarked
from orchestrator.ledger.ledger import Ledger
from orchestrator.ledger.overrides import in_force
from orchestrator.match.matcher import Matcher
from orchestrator.match.withdrawals import source_names, without_sources
from orchestrator.resolve.marking import footing
from orchestrator.schema.outcome import PUSHED_OUT
from orchestrator.score.premises import Footing, follow_premises

_MARKING = "\x01marking"  # a key that is no likely id of a claim


def mark_again(ledger: Ledger, matcher: Matcher, topics: Collection[str] | None) -> set[str]:
    """Mark all that rests on a claim of these topics, or of any. Returns the topics that have yet to take it in."""
    if not premises.any_given(ledger) or not (topics is None or premises.resting_on(ledger, topics)):
        return set()
    with ledger.db.transaction(write=True, shared=True):
        # One at a time. Whoever changes a premise meanwhile marks after this, and so is not overwritten.
        ledger.db.lock([_MARKING])
        affected = premises.resting_on(ledger, topics)
        claims = ledger.claims(affected)
        claims |= ledger.claims({premise for claim in claims.values() for premise in claim.premises} - affected)
        overrides, stored, placed = (
            in_force(ledger, claims),
            premises.marks(ledger, claims),
            premises.placed(ledger, claims),
        )
        withdrawn = queries.withdrawn_claims(ledger, claims)
        sources_out = source_names(acts_in_force(ledger.db, "withdraw_source"))
        nodes = {}
        for key, claim in claims.items():
            placement, status = placed.get(key, (None, None))
            entry = matcher.understand(claim)
            entry = without_sources(entry, sources_out) or entry
            node = footing(entry, placement, overrides.get(key))
            if node.marker != "~" and (gone := withdrawn.intersection(node.premises)):
                node = node._replace(marker="~", reason=f'it rests on "{min(gone)}", which was withdrawn')
            if key not in affected and key in stored and not node.overridden:  # nothing that it rests on has changed
                node = Footing(stored[key].marker, stored[key].reason)
            # A guess is held for want of evidence, which is what an override vouches for.
            nodes[key] = node._replace(pushed_out=status in PUSHED_OUT or (status == "held" and not node.overridden))
        found = follow_premises(nodes, lambda key: f'"{key}"')
        marks = {key: found[key] for key in sorted(affected) if not nodes[key].overridden}
        changed = {key: mark for key, mark in marks.items() if mark != stored.get(key)}
        reopened = set(ledger.topics_of(changed).values())
        ledger.db.lock(reopened)
        ledger.append([ClaimsMarked(marks=changed)] if changed else [])
        # A run that was cut short may have stored marks, and left their topics open.
        return reopened | ledger.open_among(set(ledger.topics_of(affected).values()))
