"""The graph of premises, as far as a change reaches into it."""

from collections.abc import Collection, Iterable

from orchestrator.ledger.ledger import Ledger
from orchestrator.ledger.placements import PLACEMENT, placement_in
from orchestrator.schema.marks import Mark
from orchestrator.schema.outcome import Placement, Status


def any_given(ledger: Ledger) -> bool:
    return bool(ledger.db.rows("SELECT 1 FROM premises LIMIT 1"))


def resting_on(ledger: Ledger, topics: Collection[str] | None) -> set[str]:
    """The claims with premises that are in these topics or rest, however indirectly, on one that is."""
    if topics is None:
        return {claim for (claim,) in ledger.db.rows("SELECT claim FROM premises")}
    sql = "SELECT claim FROM claims JOIN premises ON premises.{} = claims.id WHERE topic IN (?)"
    found = {claim for side in ("claim", "premise") for (claim,) in ledger.db.rows_for(sql.format(side), topics)}
    fresh = set(found)
    while fresh:
        fresh = {claim for (claim,) in ledger.db.rows_for("SELECT claim FROM premises WHERE premise IN (?)", fresh)}
        fresh -= found
        found |= fresh
    return found


def marks(ledger: Ledger, claims: Iterable[str]) -> dict[str, Mark]:
    rows = ledger.db.rows_for("SELECT id, document FROM marks WHERE id IN (?)", claims)
    return {claim: Mark.model_validate_json(document) for claim, document in rows}


def placed(ledger: Ledger, claims: Iterable[str]) -> dict[str, tuple[Placement, Status]]:
    """Where each resolved claim went, and how that position stands."""
    rows = ledger.db.rows_for(
        f"SELECT claims.id, status, {PLACEMENT} FROM claims JOIN positions ON positions.id = claims.position "
        "WHERE claims.id IN (?)",
        claims,
    )
    return {claim: (found, status) for claim, status, *columns in rows if (found := placement_in(*columns))}
