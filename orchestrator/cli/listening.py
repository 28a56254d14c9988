"""What `debate serve` and `debate mcp --http` do alike."""

import sys
from collections.abc import Callable

from starlette.types import ASGIApp

from orchestrator.cli.console import complain
from orchestrator.ledger.ledger import Ledger
from orchestrator.web.access.policy import Policy, is_loopback
from orchestrator.web.server import Server, listen, url_of


def serve_until_stopped(
    app: ASGIApp, ledger: Ledger, policy: Policy, port: int, announce: Callable[[str], None]
) -> None:
    """`announce` is given the address, once requests are being answered."""
    with listen(ledger, policy, port) as listener:

        def ready() -> None:
            announce(url_of(listener))
            sys.stdout.flush()

        if not is_loopback(policy.host):
            complain("warning", f"listening on {policy.host} in plain HTTP: beyond a trusted network, add a TLS proxy")
        Server(app, listener, policy, ready).run()
