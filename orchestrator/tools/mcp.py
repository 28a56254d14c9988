"""The tools, as an MCP server."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import lru_cache
from importlib.metadata import version

from mcp import MCPError, types
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server
from pydantic import BaseModel
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request

from orchestrator.errors import OrchestratorError
from orchestrator.read.authorship import agent_of
from orchestrator.schema.access import Visitor
from orchestrator.schema.result import Result
from orchestrator.services.backlog import Backlog
from orchestrator.services.engine import Engine
from orchestrator.services.setup import Setup
from orchestrator.text import clip, listing, mend
from orchestrator.tools.submitting import wants_preview
from orchestrator.tools.tool import ONLY_DATA, Arguments, Mistake, Tool, has_failed
from orchestrator.tools.toolkit import toolkit

_INSTRUCTIONS = f"""\
A ledger of sourced claims. It scores each claim from its sources, weighs it against its rivals, and debates the \
close calls. Use look_up to see what is known and how it is worded; submit_claim for each fact that you find in a \
source, one at a time; explain for the reasons behind an outcome; and search_library for passages of the user's own \
documents. A claim that is `pending` is stored, and its debate goes on by itself: carry on, and later call explain \
with the claim's id. {ONLY_DATA}"""

_CHECK_LATER = "Its debate goes on in the background. Carry on, and later call explain with this claim's id."

Context = ServerRequestContext[None, Request]


def mcp_server(engine: Engine, agent: str | None = None) -> Server[None]:
    """Over HTTP, it has to be behind a guard that sets `request.state.visitor`."""
    backlog = Backlog(engine)

    @asynccontextmanager
    async def lifespan(_: Server[None]) -> AsyncIterator[None]:
        with backlog:
            yield

    @lru_cache(maxsize=256)
    def tools_under(_: Setup, signer: str | None) -> list[Tool]:
        return toolkit(engine, backlog.singles.submit, signer)

    def tools_for(visitor: Visitor) -> list[Tool]:
        """They describe the ledger's rubric, so they are made again when its settings change."""
        return tools_under(engine.current_setup(), agent_of(visitor) or agent)

    def call(visitor: Visitor, name: str, arguments: Arguments) -> BaseModel:
        tools = {tool.name: tool for tool in tools_for(visitor)}
        if name not in tools:
            raise MCPError(types.INVALID_PARAMS, f'no tool "{clip(name, 60)}"; the tools are {listing(tools)}')
        if not _may_use(visitor, tools[name]):
            return Mistake(error=f"{name} needs the role agent, and the token of {visitor.name} has {visitor.role}")
        return tools[name].call(arguments)

    async def list_tools(context: Context, _: types.PaginatedRequestParams | None) -> types.ListToolsResult:
        visitor = _visitor(context)
        tools = await run_in_threadpool(tools_for, visitor)
        return types.ListToolsResult(tools=[_describe(tool) for tool in tools if _may_use(visitor, tool)])

    async def call_tool(context: Context, request: types.CallToolRequestParams) -> types.CallToolResult:
        arguments = request.arguments or {}
        try:
            reply = await run_in_threadpool(call, _visitor(context), request.name, arguments)
        except OrchestratorError as error:
            reply = Mistake(error=mend(str(error)))
        return _answer(reply, arguments)

    return Server(
        "debate-orchestrator",
        version=version("debate-orchestrator"),
        instructions=_INSTRUCTIONS,
        lifespan=lifespan,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )


def serve_stdio(server: Server[None]) -> None:
    """Until the client closes standard input. Meanwhile the SDK turns any stray output to standard error."""

    async def serve() -> None:
        async with stdio_server() as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())

    asyncio.run(serve())


def _visitor(context: Context) -> Visitor:
    """Whoever could start the process could also open the ledger, so stdio needs no token."""
    visitor: Visitor = Visitor(name=None, role="agent") if context.request is None else context.request.state.visitor
    return visitor


def _may_use(visitor: Visitor, tool: Tool) -> bool:
    return tool.read_only or visitor.may_act_as("agent")


def _describe(tool: Tool) -> types.Tool:
    return types.Tool(
        name=tool.name,
        title=tool.title,
        description=tool.description,
        input_schema=tool.parameters,
        output_schema=tool.returns.model_json_schema(),
        annotations=types.ToolAnnotations(
            read_only_hint=tool.read_only, destructive_hint=False, idempotent_hint=True, open_world_hint=False
        ),
    )


def _answer(reply: BaseModel, arguments: Arguments) -> types.CallToolResult:
    texts = [reply.model_dump_json()]
    if isinstance(reply, Result) and reply.decision == "pending" and not wants_preview(arguments):
        texts.append(_CHECK_LATER)
    return types.CallToolResult(
        content=[types.TextContent(text=text) for text in texts],
        # Some clients hold even an error to the output schema, which a Mistake does not fit.
        structured_content=None if isinstance(reply, Mistake) else reply.model_dump(mode="json"),
        is_error=has_failed(reply),
    )
