"""For whatever watches the server."""

from typing import Literal

from fastapi import APIRouter
from pydantic import BaseModel

from orchestrator.web.api.openapi import refusals

router = APIRouter(tags=["health"], responses=refusals({429: "Too many requests."}))


class Health(BaseModel):
    status: Literal["ok"]


@router.head("/healthz", include_in_schema=False)
@router.get("/healthz", operation_id="check_health", response_description="The server is up.")
async def check_health() -> Health:
    """Needs no token, and says nothing of the ledger."""
    return Health(status="ok")
