"""A person's word on a marker. Only `debate override` leads here: no claim, agent or model does."""

from collections.abc import Sequence
from datetime import UTC, datetime

from orchestrator.errors import InputError
from orchestrator.graph.recall import claim_markers
from orchestrator.graph.upkeep import is_matched_as_today, resolve_again
from orchestrator.record import interventions
from orchestrator.record.events import MarkerOverridden
from orchestrator.record.ledger import Ledger
from orchestrator.record.queries import has_model_debates
from orchestrator.schema.interventions import Undoing
from orchestrator.schema.marks import Override
from orchestrator.schema.topic import Marker


def set_marker(ledger: Ledger, claims: Sequence[str], marker: Marker | None, who: str, why: str) -> None:
    """With no `marker`, undoes the last override of each. What rests on them is marked again."""
    if not is_matched_as_today(ledger) and has_model_debates(ledger):
        raise InputError(
            f"{ledger.db.name}: an earlier release matched these claims, and matching them again may reopen debates "
            "that a model held; bring it up to date first, with `debate run --model PROVIDER:NAME`"
        )
    when = datetime.now(UTC).isoformat(timespec="seconds")
    with ledger.db.transaction(write=True):
        overrides = [
            Override(target=claim, marker=marker, original=now.original, who=who, why=why, when=when)
            for claim, now in claim_markers(ledger, claims).items()
            if marker or now.override
        ]
        if not overrides:
            raise InputError(f"{claims[0]}: there is no override to undo")
        ledger.append([MarkerOverridden(override=override) for override in overrides])
    resolve_again(ledger, set(ledger.topics_of(claims).values()))


def overriding(ledger: Ledger, claims: Sequence[str], marker: Marker, signed: Undoing) -> list[MarkerOverridden]:
    return [
        MarkerOverridden(
            override=Override(target=claim, marker=marker, original=now.original, **dict(signed)), numbered=True
        )
        for claim, now in claim_markers(ledger, claims).items()
    ]


def taking_back(ledger: Ledger, number: int, signed: Undoing) -> list[MarkerOverridden]:
    """Undoes those overrides of an intervention that are not undone yet, even beneath later ones."""
    return [
        MarkerOverridden(override=made.model_copy(update={"marker": None, "undoes": place, **dict(signed)}))
        for place, made, undone in interventions.overrides_made(ledger, number)
        if not undone
    ]
