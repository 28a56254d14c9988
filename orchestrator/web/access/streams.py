"""Ends event streams, which would otherwise outlive a revoked token and hold up a server that is stopping."""

import asyncio
from collections.abc import Callable

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_LOOK_EVERY_SECONDS = 0.2


async def stream_until(is_over: Callable[[], bool], app: ASGIApp, scope: Scope, receive: Receive, send: Send) -> None:
    """Call the application. Any reply but an event stream is left to finish."""
    loop, deadline = asyncio.get_running_loop(), asyncio.timeout(None)
    next_look: asyncio.Handle | None = None

    def look() -> None:
        nonlocal next_look
        if is_over():
            deadline.reschedule(loop.time())
        else:
            next_look = loop.call_later(_LOOK_EVERY_SECONDS, look)

    async def watched(message: Message) -> None:
        if message["type"] == "http.response.start":
            if Headers(raw=message["headers"]).get("content-type", "").startswith("text/event-stream"):
                look()
        elif next_look and not message.get("more_body"):
            next_look.cancel()
        await send(message)

    try:
        async with deadline:
            await app(scope, receive, watched)
    except TimeoutError:
        if not deadline.expired():
            raise
        await send({"type": "http.response.body", "body": b""})
    finally:
        if next_look:
            next_look.cancel()
