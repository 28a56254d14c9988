"""Scores claims from their sources, debates the close calls, and keeps a record that anyone can replay."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from orchestrator.api import Orchestrator, get_approach_recommendation, should_use_crminf
    from orchestrator.errors import ClaimError, OrchestratorError
    from orchestrator.schema.claim import Claim, Source
    from orchestrator.schema.live import Event
    from orchestrator.schema.result import Result

__all__ = [
    "Claim",
    "ClaimError",
    "Event",
    "Orchestrator",
    "OrchestratorError",
    "Result",
    "Source",
    "get_approach_recommendation",
    "should_use_crminf",
]


def __getattr__(name: str) -> object:
    """Import on first use: LangGraph takes most of a second, and most commands never need it."""
    if name in __all__:
        for home in ("errors", "schema.claim", "schema.result", "schema.live", "api"):
            if hasattr(module := import_module(f"orchestrator.{home}"), name):
                return getattr(module, name)
    raise AttributeError(f"module 'orchestrator' has no attribute {name!r}")
