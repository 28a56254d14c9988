"""Starts the MCP server, and says how to reach it."""

import math
import signal
import sys
from pathlib import Path

from mcp.server.transport_security import TransportSecuritySettings
from starlette.types import ASGIApp

from orchestrator.cli.console import complain, say, say_json
from orchestrator.graph.engine import Engine
from orchestrator.record.tokens import ever_had_tokens
from orchestrator.tools.mcp import mcp_server, serve_stdio
from orchestrator.web.access.guard import Guard
from orchestrator.web.access.policy import MEGABYTE, Policy, is_loopback
from orchestrator.web.server import Server, listen, url_of


def over_stdio(engine: Engine, agent: str | None) -> None:
    # In full, since a client may have started this in any folder.
    ledger = Path(path).resolve() if (path := engine.ledger.db.path) else engine.ledger.db.name
    complain("note", f"serving {ledger} to an MCP client on standard input and output")
    # Python would wait for the thread that reads standard input. The ledger is safe whenever this ends.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    serve_stdio(mcp_server(engine, agent))


def over_http(engine: Engine, agent: str | None, policy: Policy, port: int, *, as_json: bool) -> None:
    with listen(engine.ledger, policy, port) as listener:
        url, ledger, needs_token = f"{url_of(listener)}/mcp", engine.ledger.db.name, ever_had_tokens(engine.ledger)

        def announce() -> None:
            if as_json:
                say_json({"url": url, "ledger": ledger, "needs_token": needs_token})
            else:
                access = "Every client needs a token" if needs_token else "Only this machine can connect"
                say([f"Serving {ledger} over MCP at {url}", f"{access}. Ctrl-C stops it."])
            sys.stdout.flush()

        if not is_loopback(policy.host):
            complain("warning", f"listening on {policy.host} in plain HTTP: beyond a trusted network, add a TLS proxy")
        Server(guarded_app(engine, agent, policy), listener, policy, announce).run()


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
