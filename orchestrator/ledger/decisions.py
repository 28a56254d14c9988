"""As much of a claim's result as a count needs, which is far quicker to read than all of it."""

from collections.abc import Iterable
from functools import cache

from orchestrator.ledger.ledger import Ledger
from orchestrator.ledger.placements import PLACEMENT, placement_in
from orchestrator.schema.outcome import Decision

_PLACED = f"""
    SELECT claims.id, positions.id IS NOT NULL, topics.document IS NOT NULL, {PLACEMENT}
    FROM claims LEFT JOIN positions ON positions.id = claims.position LEFT JOIN topics ON topics.id = claims.topic
    WHERE claims.id IN (?)
"""


def decisions(ledger: Ledger, claims: Iterable[str]) -> dict[str, tuple[Decision, tuple[str, ...]]]:
    """The decision and the warnings that `queries.results` would give each."""

    @cache  # the claims of a position mostly fare alike
    def read(has_position: bool, is_resolved: bool, *placement: str | None) -> tuple[Decision, tuple[str, ...]]:
        placed = placement_in(*placement)
        if placed and has_position and is_resolved:
            return placed.decision, placed.warnings
        return "withdrawn" if placed and placed.withdrawn and not has_position else "pending", ()

    return {claim: read(*rest) for claim, *rest in ledger.db.rows_for(_PLACED, claims)}
