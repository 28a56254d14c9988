"""The tools. None can override, rule or withdraw: that is for people."""

from orchestrator.services.engine import Engine
from orchestrator.tools.explaining import explain
from orchestrator.tools.finding import look_up
from orchestrator.tools.searching import search_library
from orchestrator.tools.submitting import Submit, submit_claim
from orchestrator.tools.tool import Tool


def toolkit(engine: Engine, submit: Submit, agent: str | None) -> list[Tool]:
    """Described by the settings now in force. `agent` is put on every claim."""
    return [submit_claim(engine, submit, agent), look_up(engine), explain(engine), search_library(engine)]
