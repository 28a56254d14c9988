"""A placement as the view of claims holds it. Most have nothing to remark, and take only three short columns."""

from functools import lru_cache

import msgspec

from orchestrator.schema.outcome import Placement

PLACEMENT = "position, decision, claims.debate, remarks"  # the columns

Columns = tuple[str | None, str | None, str | None, str | None]


@lru_cache(maxsize=256)  # the claims of a position mostly share theirs
def as_columns(placed: Placement) -> Columns:
    """A withdrawn claim is in no position, and its remarks have the one that it left."""
    own = {"decision", "debate"} if placed.withdrawn else {"position", "decision", "debate"}
    remarks = placed.model_dump_json(exclude_defaults=True, exclude=own)
    return (
        None if placed.withdrawn else placed.position,
        placed.decision,
        placed.debate,
        None if remarks == "{}" else remarks,
    )


@lru_cache(maxsize=256)
def placement_in(
    position: str | None, decision: str | None, debate: str | None, remarks: str | None
) -> Placement | None:
    """None for a claim that is unresolved."""
    if decision is None:
        return None
    fields = {"position": position, "decision": decision, "debate": debate}
    return Placement.model_validate(fields | msgspec.json.decode(remarks, type=dict) if remarks else fields)
