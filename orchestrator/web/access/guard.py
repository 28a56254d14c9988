"""What every request passes before it reaches an application, as ASGI middleware."""

import asyncio
import logging
from collections.abc import Callable
from dataclasses import dataclass

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from orchestrator.errors import LedgerError
from orchestrator.ledger.ledger import Ledger
from orchestrator.ledger.tokens import ever_had_tokens, hash_of, live_token
from orchestrator.schema.access import Visitor
from orchestrator.web.access.forms import checked_form
from orchestrator.web.access.limits import RateLimiter, bounded_body
from orchestrator.web.access.origins import check_host, check_origin
from orchestrator.web.access.policy import Policy
from orchestrator.web.access.sessions import OWNER, Sessions
from orchestrator.web.access.streams import stream_until

_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
    "Referrer-Policy": "same-origin",  # under no-referrer, a browser posts our own forms with "Origin: null"
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "private, no-cache",
}
_ENCODED = Headers(_HEADERS).raw
_PUBLIC = ("/healthz", "/openapi.json", "/sign-in", "/sign-out")
_SOON = {"Retry-After": "10"}
_THE_OWNER = Visitor(name=None, role="reviewer")

_log = logging.getLogger(__name__)


def json_refusal(_: Request, error: HTTPException) -> Response:
    return JSONResponse({"detail": error.detail}, error.status_code, error.headers)


def is_api(request: Request) -> bool:
    return request.scope["path"].removeprefix("/").partition("/")[0] in ("v1", "healthz", "openapi.json")


def bearer_token(request: Request) -> str | None:
    """Any other scheme is left to the proxy that asked for it."""
    scheme, _, secret = request.headers.get("authorization", "").partition(" ")
    return secret.strip() if scheme.lower() == "bearer" else None


@dataclass(frozen=True)
class _Credential:
    holder: str | None  # the hash of a token, or OWNER
    is_cookie: bool = False


class Guard:
    """Checks Host and Origin, the token, the rate and the body's size, and adds the security headers.

    The wrapped application finds who is calling in `scope["state"]["visitor"]`, which in Starlette is
    `request.state.visitor`: a `schema.access.Visitor`, or None on the few public paths. Roles are for it to enforce.
    With `sessions`, it has pages: a cookie may stand for a token, and forms need their CSRF token.
    """

    def __init__(
        self,
        app: ASGIApp,
        ledger: Ledger,
        policy: Policy,
        sessions: Sessions | None = None,
        refusal: Callable[[Request, HTTPException], Response] = json_refusal,
    ) -> None:
        self._app, self._ledger, self._policy, self._sessions, self._refusal = app, ledger, policy, sessions, refusal
        self._rates = RateLimiter(policy.rate)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http":
            await self._answer(Request(scope, receive), send)
        elif scope["type"] == "lifespan":
            shared = self._ledger
            # A connection of its own never waits for a writer, so a token can be looked up on the event loop.
            self._ledger = shared.twin(1)
            try:
                await self._app(scope, receive, send)
            finally:
                if self._ledger is not shared:
                    self._ledger.db.close()
                self._ledger = shared

    async def _answer(self, request: Request, send: Send) -> None:
        has_begun = False

        async def with_headers(message: Message) -> None:
            nonlocal has_begun
            if message["type"] == "http.response.start":
                has_begun = True
                own = list(message.get("headers", ()))
                named = {name for name, _ in own}
                message["headers"] = own + [header for header in _ENCODED if header[0] not in named]
            await send(message)

        async def refuse(error: HTTPException) -> None:
            await self._refusal(request, error)(request.scope, request.receive, with_headers)

        try:
            receive = await self._admit(request)
            await stream_until(lambda: self._must_leave(request), self._app, request.scope, receive, with_headers)
        except ClientDisconnect:
            pass
        except asyncio.CancelledError:
            if not is_stopping(request):
                raise
            if not has_begun:
                await refuse(HTTPException(503, "The server stopped before it had finished. Send this again.", _SOON))
        except Exception as error:
            if has_begun:
                raise
            await refuse(_as_refusal(error))

    async def _admit(self, request: Request) -> Receive:
        request.state.visitor = None
        # Before anything is counted, or another site could use up this machine's share.
        check_host(request, self._policy)
        check_origin(request, self._policy)
        credential = self._credential(request)
        visitor = request.state.visitor = self._visitor(credential)
        request.state.csrf = self._sessions.csrf_token(request) if self._sessions else ""
        address = request.client.host if request.client else ""
        self._rates.charge((visitor and credential.holder) or address)
        if visitor is None:
            _require_public(request, credential)
        receive = await bounded_body(request, self._policy)
        is_write = request.method not in ("GET", "HEAD", "OPTIONS")
        if self._sessions and is_write and (credential.is_cookie or not is_api(request)):
            return await checked_form(request, receive)
        return receive

    def _credential(self, request: Request) -> _Credential:
        if (secret := bearer_token(request)) is not None:
            return _Credential(hash_of(secret))
        holder = self._sessions.holder(request) if self._sessions else None
        return _Credential(holder, is_cookie=holder is not None)

    def _visitor(self, credential: _Credential) -> Visitor | None:
        if credential.holder == OWNER:
            return Visitor(name=None, role="reviewer", is_signed_in=True)
        if credential.holder:
            token = live_token(self._ledger, credential.holder)
            return Visitor(name=token.name, role=token.role, is_signed_in=credential.is_cookie) if token else None
        # Revoked tokens count, or an agent whose token was the last would come back as the owner.
        return _THE_OWNER if self._policy.is_private and not ever_had_tokens(self._ledger) else None

    def _must_leave(self, request: Request) -> bool:
        try:
            return is_stopping(request) or self._visitor(self._credential(request)) is None
        except LedgerError:
            return True


def unauthorized(detail: str = "This needs a token, sent as `Authorization: Bearer TOKEN`.") -> HTTPException:
    return HTTPException(401, detail, {"WWW-Authenticate": "Bearer"})


def is_stopping(request: Request) -> bool:
    stopping = getattr(request.state, "stopping", None)  # an event of `web.server.Server`
    return stopping is not None and stopping.is_set()


def _require_public(request: Request, credential: _Credential) -> None:
    if credential.holder and not credential.is_cookie:
        raise unauthorized("The token is unknown, or has been revoked.")
    if request.scope["path"] not in _PUBLIC and not request.scope["path"].startswith("/static/"):
        raise unauthorized()


def _as_refusal(error: Exception) -> HTTPException:
    if isinstance(error, HTTPException):
        return error
    if isinstance(error, LedgerError):
        _log.error("%s", error)
        return HTTPException(503, f"The ledger cannot be used just now: {error}", _SOON)
    _log.error("a request failed", exc_info=error)
    return HTTPException(500, "The server failed. Its log says why.")
