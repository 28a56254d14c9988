"""The role that a route asks for, as the type of one of its parameters."""

from typing import Annotated

from fastapi import Depends

from orchestrator.schema.access import Visitor


async def _owner() -> Visitor:
    return Visitor(name=None, role="reviewer")


Reader = Annotated[Visitor, Depends(_owner)]
Agent = Annotated[Visitor, Depends(_owner)]
Reviewer = Annotated[Visitor, Depends(_owner)]
