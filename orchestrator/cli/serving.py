"""Starts the server, and says how to get in."""

from collections.abc import Iterator

from orchestrator.cli.console import say, say_json
from orchestrator.cli.listening import serve_until_stopped
from orchestrator.ledger.tokens import ever_had_tokens
from orchestrator.services.engine import Engine
from orchestrator.web.access.policy import Policy
from orchestrator.web.app import create_app


def serve_site(engine: Engine, policy: Policy, port: int, *, as_json: bool) -> None:
    app, ledger, needs_token = create_app(engine, policy), engine.ledger.db.name, ever_had_tokens(engine.ledger)

    def announce(url: str) -> None:
        link = f"{url}/sign-in?key={app.state.site.sessions.invite()}" if needs_token and policy.is_private else None
        if as_json:
            say_json({"url": url, "ledger": ledger, "needs_token": needs_token, "sign_in": link})
        else:
            say(_welcome(ledger, url, needs_token, link))

    serve_until_stopped(app, engine.ledger, policy, port, announce)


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
