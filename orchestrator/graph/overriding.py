"""The events of a person's word on a marker."""

from collections.abc import Sequence

from orchestrator.graph.recall import claim_markers
from orchestrator.record import interventions, overrides
from orchestrator.record.events import MarkerOverridden
from orchestrator.record.ledger import Ledger
from orchestrator.schema.interventions import Undoing
from orchestrator.schema.marks import Override
from orchestrator.schema.topic import Marker


def overriding(ledger: Ledger, claims: Sequence[str], marker: Marker, signed: Undoing) -> list[MarkerOverridden]:
    return [
        MarkerOverridden(
            override=Override(target=claim, marker=marker, original=now.original, **dict(signed)), numbered=True
        )
        for claim, now in claim_markers(ledger, claims).items()
    ]


def taking_back(ledger: Ledger, number: int, signed: Undoing) -> list[MarkerOverridden]:
    """Undoes those overrides of an intervention that are not undone yet, even beneath later ones."""
    made = interventions.overrides_made(ledger, number)
    return [_undoing(override, signed, place) for place, override, undone in made if not undone]


def taking_back_last(ledger: Ledger, claims: Sequence[str], signed: Undoing) -> list[MarkerOverridden]:
    return [_undoing(override, signed, None) for override in overrides.in_force(ledger, claims).values()]


def _undoing(override: Override, signed: Undoing, place: int | None) -> MarkerOverridden:
    return MarkerOverridden(override=override.model_copy(update={"marker": None, "undoes": place, **dict(signed)}))
