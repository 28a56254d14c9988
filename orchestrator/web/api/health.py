"""For whatever watches the server."""

from typing import Literal

from pydantic import BaseModel

from orchestrator.web.api.openapi import resource

router = resource("health", prefix="")


class Health(BaseModel):
    status: Literal["ok"]


@router.get("/healthz", response_description="The server is up.")
async def check_health() -> Health:
    """Needs no token, and says nothing of the ledger."""
    return Health(status="ok")
