"""What every act and undo needs first."""

from datetime import UTC, datetime

from pydantic import ValidationError

from orchestrator.errors import CannotBeDone, InvalidAct
from orchestrator.graph.upkeep import is_matched_as_today
from orchestrator.record import queries
from orchestrator.record.ledger import Ledger
from orchestrator.schema.base import explain
from orchestrator.schema.interventions import Signature, Undoing


def sign(ledger: Ledger, who: str, why: str) -> Undoing:
    """Who, why and when, if the ledger can take a person's word."""
    try:
        given = Signature(who=who, why=why)
    except ValidationError as error:
        raise InvalidAct(explain(error)) from None
    if not is_matched_as_today(ledger) and queries.has_model_debates(ledger):
        raise CannotBeDone(
            f"{ledger.db.name}: an earlier release matched these claims, and matching them again may reopen debates "
            "that a model held; bring it up to date first, with `debate run --model PROVIDER:NAME`"
        )
    return Undoing(who=given.who, why=given.why, when=datetime.now(UTC).isoformat(timespec="seconds"))
