"""A member of the panel, as described by a file in `agents/`."""

from typing import Literal

from orchestrator.schema.base import Frozen

Role = Literal["advocate", "challenger", "judge"]


class Expert(Frozen):
    title: str
    role: Role = "advocate"
    field: str
    looks_for: str
    keywords: tuple[str, ...] = ()
    prompt: str
