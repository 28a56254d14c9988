"""How large a request may be, and how many may come."""

import math
import time
from collections import OrderedDict, deque
from collections.abc import Callable

from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.types import Message, Receive

from orchestrator.text import count
from orchestrator.web.access.policy import MEGABYTE, Policy

_UPLOADS = ("/upload", "/library", "/v1/library/files")
_MINUTE = 60
_MOST_CALLERS = 10_000


class RateLimiter:
    """A leaky bucket for each caller: a minute's requests may come at once. Only for the event loop's thread."""

    def __init__(self, per_minute: int, clock: Callable[[], float] = time.monotonic) -> None:
        self._per_minute, self._clock = per_minute, clock
        self._buckets: OrderedDict[str, tuple[float, float]] = OrderedDict()  # level and when, longest unseen first

    def charge(self, caller: str) -> None:
        now, leak = self._clock(), self._per_minute / _MINUTE
        level, then = self._buckets.pop(caller, (0, now))
        level = max(0, level - (now - then) * leak)
        excess = level + 1 - self._per_minute
        self._buckets[caller] = (level if excess > 0 else level + 1, now)
        if len(self._buckets) > _MOST_CALLERS:
            self._buckets.popitem(last=False)
        if excess > 0:
            wait = math.ceil(excess / leak)
            detail = f"Over the limit of {count(self._per_minute, 'request')} a minute (--rate). Try again in {wait} s."
            raise HTTPException(429, detail, {"Retry-After": str(wait)})


async def bounded_body(request: Request, policy: Policy) -> Receive:
    """The body, which is refused at once if it says that it is too large, or else as soon as it proves to be."""
    is_upload = request.method == "POST" and request.scope["path"] in _UPLOADS
    megabytes, flag = (policy.max_upload, "--max-upload") if is_upload else (policy.max_body, "--max-body")
    received = 0

    def check(size: int) -> None:
        if size > megabytes * MEGABYTE:
            raise HTTPException(413, f"The request is over the limit of {megabytes:g} MB ({flag}). Send it in parts.")

    async def receive() -> Message:
        nonlocal received
        message = await request.receive()
        received += len(message.get("body", b""))
        check(received)
        return message

    check(int(request.headers.get("content-length", 0)))
    if "transfer-encoding" in request.headers and not is_upload:
        # Read here, since a wrapped application might take the refusal for a failure of its own.
        return (await peek(receive))[1]
    return receive


async def peek(receive: Receive, enough: float = math.inf) -> tuple[bytes, Receive]:
    """The beginning of a body, and a way to receive all of it still."""
    start, more = bytearray(), True
    while more and len(start) < enough:
        message = await receive()
        if message["type"] == "http.disconnect":
            raise ClientDisconnect
        start += message.get("body", b"")
        more = message.get("more_body", False)
    body = bytes(start)
    unread = deque([{"type": "http.request", "body": body, "more_body": more}])

    async def again() -> Message:
        return unread.pop() if unread else await receive()

    return body, again
