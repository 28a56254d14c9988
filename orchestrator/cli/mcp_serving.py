"""Starts the MCP server, and says how to reach it."""

import math
import signal

from mcp.server.transport_security import TransportSecuritySettings
from starlette.types import ASGIApp

from orchestrator.cli.console import complain, say, say_json
from orchestrator.cli.listening import serve_until_stopped
from orchestrator.ledger.tokens import ever_had_tokens
from orchestrator.services.engine import Engine
from orchestrator.tools.mcp import mcp_server, serve_stdio
from orchestrator.web.access.guard import Guard
from orchestrator.web.access.policy import MEGABYTE, Policy


def over_stdio(engine: Engine, agent: str | None) -> None:
    # In full, since a client may have started this in any folder.
    ledger = engine.ledger.db.path or engine.ledger.db.name
    complain("note", f"serving {ledger} to an MCP client on standard input and output")
    # Python would wait for the thread that reads standard input. The ledger is safe whenever this ends.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    serve_stdio(mcp_server(engine, agent))


def over_http(engine: Engine, agent: str | None, policy: Policy, port: int, *, as_json: bool) -> None:
    ledger, needs_token = engine.ledger.db.name, ever_had_tokens(engine.ledger)

    def announce(url: str) -> None:
        if as_json:
            say_json({"url": f"{url}/mcp", "ledger": ledger, "needs_token": needs_token})
        else:
            access = "Every client needs a token" if needs_token else "Only this machine can connect"
            say([f"Serving {ledger} over MCP at {url}/mcp", f"{access}. Ctrl-C stops it."])

    serve_until_stopped(guarded_app(engine, agent, policy), engine.ledger, policy, port, announce)


def guarded_app(engine: Engine, agent: str | None, policy: Policy) -> ASGIApp:
    """It keeps no sessions, so each request stands on its own token, and clients do not notice a restart."""
    app = mcp_server(engine, agent).streamable_http_app(
        stateless_http=True,
        json_response=True,
        # The guard checks the size, Host and Origin, by the rules of the HTTP API.
        max_request_body_size=math.ceil(policy.max_body * MEGABYTE),
        transport_security=TransportSecuritySettings(enable_dns_rebinding_protection=False),
    )
    return Guard(app, engine.ledger, policy)
