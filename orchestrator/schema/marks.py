"""Markers that do not come from a claim's own sources."""

from orchestrator.schema.base import Frozen
from orchestrator.schema.topic import Marker


class Override(Frozen):
    """A person's choice of marker for a claim or a step. With no `marker`, it undoes the last one."""

    target: str
    marker: Marker | None
    original: Marker
    who: str
    why: str
    when: str


def tag(marker: Marker, *, overridden: bool = False, translated: bool = False) -> str:
    """A marker as it is printed, such as `[V*][NC]`."""
    return f"[{marker}{'*' * overridden}]{'[NC]' * translated}"


def override_note(original: Marker) -> str:
    return f"Tier manually set by user (original: [{original}])"
