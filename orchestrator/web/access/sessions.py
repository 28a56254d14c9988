"""Who is signed in to the pages. Kept in memory, so that a cookie holds no token and signing out really ends it."""

import hmac
import secrets

from starlette.requests import Request
from starlette.responses import Response

from orchestrator.ledger.tokens import hash_of

OWNER = "owner"  # in place of a token's hash, for the person who opened the link that `debate serve` printed

_MOST_FOR_A_TOKEN = 100


class Sessions:
    """Only for the event loop's thread."""

    def __init__(self) -> None:
        self._key = secrets.token_bytes(32)
        self._holders: dict[str, str] = {}  # session: the hash of its token
        self._invitation: str | None = None

    def holder(self, request: Request) -> str | None:
        return self._holders.get(_session(request))

    def csrf_token(self, request: Request) -> str:
        session = _session(request) if self.holder(request) else ""
        return hmac.new(self._key, session.encode(), "sha256").hexdigest()

    def begin(self, holder: str, request: Request, response: Response) -> None:
        self._holders.pop(_session(request), None)
        others = [session for session, held in self._holders.items() if held == holder]
        if len(others) >= _MOST_FOR_A_TOKEN:
            del self._holders[others[0]]
        session = secrets.token_urlsafe(32)
        self._holders[session] = holder
        is_https = request.scope["scheme"] == "https" or request.headers.get("origin", "").startswith("https:")
        # Lax, so that a link in a mail opens its page without another sign-in.
        response.set_cookie(_cookie_name(request), session, httponly=True, samesite="lax", secure=is_https)

    def end(self, request: Request, response: Response) -> None:
        self._holders.pop(_session(request), None)
        response.delete_cookie(_cookie_name(request), httponly=True)

    def invite(self) -> str:
        """A key that signs its bearer in as the owner, once."""
        key = secrets.token_urlsafe(16)
        self._invitation = hash_of(key)
        return key

    def redeem(self, key: str) -> bool:
        if hash_of(key) != self._invitation:
            return False
        self._invitation = None
        return True


def _session(request: Request) -> str:
    return request.cookies.get(_cookie_name(request), "")


def _cookie_name(request: Request) -> str:
    """Browsers share cookies among the ports of a host, and two servers must not sign each other's users out."""
    _, port = request.scope.get("server") or (None, None)
    return f"debate_session_{port}"
