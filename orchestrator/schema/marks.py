"""Markers that do not come from a claim's own sources."""

from collections.abc import Iterable, Sequence
from typing import Annotated

from orchestrator.schema.base import SPARSE, Frozen
from orchestrator.schema.topic import Marker


class Mark(Frozen):
    """The marker that a claim's premises leave it."""

    marker: Marker
    reason: str
    faulty: bool = False  # a premise is unknown, or leads back to it


class Override(Frozen):
    """A person's choice of marker for a claim or a step. With no `marker`, it undoes one: by default the last."""

    target: str
    marker: Marker | None
    original: Marker
    who: str
    why: str
    when: str
    undoes: Annotated[int | None, SPARSE] = None  # by its place in the target's history, counted from 1


def taken_back(history: Sequence[Override]) -> dict[int, Override]:
    """For the history of one target: the place of each override that was undone, and what undid it."""
    standing, undone = [], {}
    for place, override in enumerate(history, 1):
        if override.marker:
            standing.append(place)
        elif standing:
            undone[standing.pop(standing.index(override.undoes) if override.undoes else -1)] = override
    return undone


def standing_overrides(history: Iterable[Override]) -> dict[str, Override]:
    """The one in force for each target."""
    pasts: dict[str, list[Override]] = {}
    for override in history:
        pasts.setdefault(override.target, []).append(override)
    standing: dict[str, Override] = {}
    for past in pasts.values():
        undone = taken_back(past)
        standing |= {o.target: o for place, o in enumerate(past, 1) if o.marker and place not in undone}
    return standing


def tag(marker: Marker, *, overridden: bool = False, translated: bool = False) -> str:
    """A marker as it is printed, such as `[V*][NC]`."""
    return f"[{marker}{'*' * overridden}]{'[NC]' * translated}"


def override_note(original: Marker) -> str:
    return f"Tier manually set by user (original: [{original}])"
