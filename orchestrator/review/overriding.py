"""The events of a person's word on a marker."""

from collections.abc import Sequence

from orchestrator.deciding.recall import claim_markers
from orchestrator.errors import CannotBeDone
from orchestrator.ledger import act_history, overrides
from orchestrator.ledger.events import MarkerOverridden
from orchestrator.ledger.ledger import Ledger
from orchestrator.review.meanwhile import ActScope, require_seen
from orchestrator.review.signing import sign
from orchestrator.schema.acts import Signature
from orchestrator.schema.marks import Override
from orchestrator.schema.topic import Marker


def overriding(ledger: Ledger, claims: Sequence[str], marker: Marker, signature: Signature) -> list[MarkerOverridden]:
    return [
        MarkerOverridden(
            override=Override(target=claim, marker=marker, original=now.original, **dict(signature)), numbered=True
        )
        for claim, now in claim_markers(ledger, claims).items()
    ]


def taking_back(ledger: Ledger, number: int, signature: Signature) -> list[MarkerOverridden]:
    """Undoes those overrides of an act that are not undone yet, even beneath later ones."""
    made = act_history.overrides_made(ledger, number)
    return [_undoing(override, signature, place) for place, override, undone in made if not undone]


def undo_last_override(
    ledger: Ledger, claims: Sequence[str], who: str, why: str, *, seen: str | None = None
) -> set[str]:
    """Of each of these claims, whichever act made it. Returns the topics to be resolved again."""
    signature = sign(ledger, who, why)
    with ledger.db.transaction(write=True):
        if seen:
            require_seen(ledger, seen, ActScope(set(ledger.topics_of(claims).values())))
        if not (standing := overrides.in_force(ledger, claims)):
            raise CannotBeDone(f"{claims[0]}: there is no override to undo")
        ledger.append([_undoing(override, signature, None) for override in standing.values()])
    return set(ledger.topics_of(claims).values())


def _undoing(override: Override, signature: Signature, place: int | None) -> MarkerOverridden:
    return MarkerOverridden(override=override.model_copy(update={"marker": None, "undoes": place, **dict(signature)}))
