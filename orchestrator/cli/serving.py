"""Starts the server, and says how to get in."""

import sys
from collections.abc import Iterator

from orchestrator.cli.console import complain, say, say_json
from orchestrator.graph.engine import Engine
from orchestrator.record.tokens import ever_had_tokens
from orchestrator.web.access.policy import Policy, is_loopback
from orchestrator.web.app import create_app
from orchestrator.web.server import Server, listen, url_of


def serve_site(engine: Engine, policy: Policy, port: int, *, as_json: bool) -> None:
    with listen(engine.ledger, policy, port) as listener:
        app, url = create_app(engine, policy), url_of(listener)
        needs_token = ever_had_tokens(engine.ledger)
        link = f"{url}/sign-in?key={app.state.site.sessions.invite()}" if needs_token and policy.is_private else None

        def announce() -> None:
            if as_json:
                say_json({"url": url, "ledger": engine.ledger.db.name, "needs_token": needs_token, "sign_in": link})
            else:
                say(_welcome(engine.ledger.db.name, url, needs_token, link))
            sys.stdout.flush()

        if not is_loopback(policy.host):
            complain("warning", f"listening on {policy.host} in plain HTTP: beyond a trusted network, add a TLS proxy")
        Server(app, listener, policy, announce).run()


def _welcome(ledger: str, url: str, needs_token: bool, link: str | None) -> Iterator[str]:
    yield f"Serving {ledger}. Open {url}"
    yield f"The API is under /v1, and is described at {url}/openapi.json"
    if link:
        yield "This ledger has tokens, so callers need one. This link signs you in to the pages, once:"
        yield f"  {link}"
    elif needs_token:
        yield "Every caller needs a token. To sign in, paste one from `debate token create NAME --role reviewer`."
    else:
        yield "Only this machine can connect, and it needs no token."
    yield "Ctrl-C stops it."
