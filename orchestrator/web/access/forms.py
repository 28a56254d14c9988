"""CSRF protection. A page puts `csrf_token(request)` in a hidden field named `csrf`, and the guard does the rest.

In a form with a file, that field has to come before the file. A script may send the header `X-CSRF-Token` instead.
"""

import hmac
import re

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.types import Receive

from orchestrator.web.access.limits import peek

# Found without parsing the form, so that an upload is judged before it is read. A token has nothing to escape.
_IN_URLENCODED = re.compile(rb"(?:^|&)csrf=(\w+)")
_IN_MULTIPART = re.compile(rb'; name="csrf"\r\n(?:[^\r\n]+\r\n){0,4}\r\n(\w+)\r\n')
_BEFORE_THE_FILE = 65_536


def csrf_token(request: Request) -> str:
    return str(getattr(request.state, "csrf", ""))


async def checked_form(request: Request, receive: Receive) -> Receive:
    """The body, once the request has shown that it comes from one of our pages."""
    given = request.headers.get("x-csrf-token", "").encode()
    kind = request.headers.get("content-type", "").lower()
    if not given and kind.startswith("multipart/form-data"):
        start, receive = await peek(receive, _BEFORE_THE_FILE)
        given = found[1] if (found := _IN_MULTIPART.search(start)) else b""
    elif not given and kind.startswith("application/x-www-form-urlencoded"):
        start, receive = await peek(receive)
        given = found[1] if (found := _IN_URLENCODED.search(start)) else b""
    if not given or not hmac.compare_digest(given, csrf_token(request).encode()):
        raise HTTPException(
            403, "Nothing was changed: the form's CSRF token is missing or out of date. Reload its page and try again."
        )
    return receive
