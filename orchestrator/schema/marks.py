"""Markers that do not come from a claim's own sources."""

from collections.abc import Iterable

from orchestrator.schema.base import Frozen
from orchestrator.schema.topic import Marker


class Mark(Frozen):
    """The marker that a claim's premises leave it."""

    marker: Marker
    reason: str
    faulty: bool = False  # a premise is unknown, or leads back to it


class Override(Frozen):
    """A person's choice of marker for a claim or a step. With no `marker`, it undoes the last one."""

    target: str
    marker: Marker | None
    original: Marker
    who: str
    why: str
    when: str


def standing_overrides(history: Iterable[Override]) -> dict[str, Override]:
    """The one in force for each target."""
    stacks: dict[str, list[Override]] = {}
    for override in history:
        earlier = stacks.get(override.target, [])
        stacks[override.target] = [*earlier, override] if override.marker else earlier[:-1]
    return {target: stack[-1] for target, stack in stacks.items() if stack}


def tag(marker: Marker, *, overridden: bool = False, translated: bool = False) -> str:
    """A marker as it is printed, such as `[V*][NC]`."""
    return f"[{marker}{'*' * overridden}]{'[NC]' * translated}"


def override_note(original: Marker) -> str:
    return f"Tier manually set by user (original: [{original}])"
