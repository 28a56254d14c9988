"""A member of the panel, as described by a file in `agents/`."""

from collections.abc import Mapping
from typing import Literal

from orchestrator.schema.base import Frozen
from orchestrator.text import slug

Role = Literal["advocate", "challenger", "judge"]


class Expert(Frozen):
    title: str
    role: Role = "advocate"
    field: str
    looks_for: str
    checks: tuple[str, ...] = ()
    facets: tuple[str, ...] = ()  # with none, its own name is its facet
    keywords: tuple[str, ...] = ()
    prompt: str


def by_facet(experts: Mapping[str, Expert]) -> dict[str, str]:
    """The name of the advocate for each facet. An expert's own name goes before another's list."""
    advocates = {name: expert for name, expert in experts.items() if expert.role == "advocate"}
    listed = {slug(facet): name for name, expert in advocates.items() for facet in expert.facets}
    return listed | {name: name for name, expert in advocates.items() if not expert.facets or name in listed}
