"""The tools, for LangChain and LangGraph."""

from typing import Any

from langchain_core.tools import BaseTool, ToolException
from pydantic import PrivateAttr

from orchestrator.ledger.library import has_documents
from orchestrator.services.engine import Engine
from orchestrator.services.grouping.submissions import Submitted
from orchestrator.tools.tool import Tool, has_failed
from orchestrator.tools.toolkit import toolkit


def as_tools(engine: Engine, agent: str | None = None) -> list[BaseTool]:
    """Each gives JSON text, and a submission waits for its debate. An empty library has no tool to search it."""
    with engine.reading() as ledger:
        has_library = has_documents(ledger)
    tools = toolkit(engine, lambda claim: Submitted.of(engine.run([claim])), agent)
    return [LedgerTool(tool) for tool in tools if has_library or tool.name != "search_library"]


class LedgerTool(BaseTool):
    """Given a JSON schema, LangChain leaves the arguments as they came, so a claim is read as it is everywhere else."""

    _tool: Tool = PrivateAttr()

    def __init__(self, tool: Tool) -> None:
        super().__init__(
            name=tool.name, description=tool.description, args_schema=tool.parameters, handle_tool_error=True
        )
        self._tool = tool

    def _parse_input(self, tool_input: str | dict[str, Any], tool_call_id: str | None) -> dict[str, Any]:
        """Kept in one piece, since a model may name an argument `self`. Bare text is the tool's main argument."""
        main, *_ = self._tool.parameters["required"] or ["text"]
        return {"arguments": tool_input if isinstance(tool_input, dict) else {main: tool_input}}

    def _run(self, arguments: dict[str, Any]) -> str:
        reply = self._tool.call(arguments)
        if has_failed(reply):
            raise ToolException(reply.model_dump_json())
        return reply.model_dump_json()
