"""`debate mcp`: its options. The work is in `mcp_serving`."""

from typing import Annotated

import typer

from orchestrator.cli.console import DEFAULT_LEDGER, ConfigOption, JsonOption, LedgerOption
from orchestrator.cli.model_options import (
    BaseUrlOption,
    ConcurrencyOption,
    MaxCallsOption,
    MaxTokensOption,
    ModelOption,
)
from orchestrator.cli.server_options import AllowHostOption, HostOption, MaxBodyOption, PortOption, RateOption
from orchestrator.errors import InputError
from orchestrator.web.access.policy import Policy

_PORT = 8001  # beside that of `debate serve`


def mcp(
    ledger: LedgerOption = DEFAULT_LEDGER,
    config: ConfigOption = None,
    agent: Annotated[
        str | None, typer.Option(metavar="NAME", help="Put this agent on every claim. An agent's token goes before it.")
    ] = None,
    model: ModelOption = None,
    base_url: BaseUrlOption = None,
    concurrency: ConcurrencyOption = None,
    max_calls: MaxCallsOption = None,
    max_tokens: MaxTokensOption = None,
    http: Annotated[bool, typer.Option("--http", help="Serve streamable HTTP at /mcp, and not stdio.")] = False,
    host: HostOption = Policy.host,
    port: PortOption = _PORT,
    allow_host: AllowHostOption = None,
    max_body: MaxBodyOption = Policy.max_body,
    rate: RateOption = Policy.rate,
    as_json: JsonOption = False,
) -> None:
    """Offer agents the tools for claims and the library, as an MCP server."""
    policy = Policy(host, tuple(allow_host or ()), max_body, rate=rate)
    if not http and (policy, port) != (Policy(), _PORT):
        raise InputError("--host, --port, --allow-host, --max-body and --rate go with --http")

    from orchestrator.cli.mcp_serving import over_http, over_stdio
    from orchestrator.services.engine import Engine
    from orchestrator.services.setup import ModelChoice

    with Engine.open(ledger, config, ModelChoice(model, base_url, concurrency, max_calls, max_tokens)) as engine:
        if http:
            over_http(engine, agent, policy, port, as_json=as_json)
        else:
            over_stdio(engine, agent)
