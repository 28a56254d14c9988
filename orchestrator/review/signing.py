"""What every act and undo needs first."""

from datetime import UTC, datetime

from pydantic import ValidationError

from orchestrator.errors import CannotBeDone, InvalidAct
from orchestrator.ledger import queries
from orchestrator.ledger.kept_settings import is_matched_as_today
from orchestrator.ledger.ledger import Ledger
from orchestrator.schema.acts import Said, Signature
from orchestrator.schema.base import Frozen, explain


class _Given(Frozen):
    why: Said
    who: Said


def sign(ledger: Ledger, who: str, why: str) -> Signature:
    """Who, why and when, if the ledger can take a person's word."""
    try:
        given = _Given(who=who, why=why)
    except ValidationError as error:
        raise InvalidAct(explain(error)) from None
    if not is_matched_as_today(ledger) and queries.has_model_debates(ledger):
        raise CannotBeDone(
            f"{ledger.db.name}: an earlier release matched these claims, and matching them again may reopen debates "
            "that a model held; bring it up to date first, with `debate run --model PROVIDER:NAME`"
        )
    return Signature(who=given.who, why=given.why, when=datetime.now(UTC).isoformat(timespec="seconds"))
