"""Runs a guarded application under uvicorn: `with listen(...) as listener: Server(app, listener, policy).run()`."""

import errno
import os
import signal
import socket
import threading
from collections.abc import Callable
from types import FrameType

import uvicorn
from starlette.types import ASGIApp

from orchestrator.errors import SettingsError
from orchestrator.ledger.ledger import Ledger
from orchestrator.ledger.tokens import all_tokens
from orchestrator.web.access.policy import Policy, is_loopback

_GRACE_SECONDS = 3


def listen(ledger: Ledger, policy: Policy, port: int) -> socket.socket:
    """Opens the port; 0 is any free one. Other machines are let near only a ledger that has a token."""
    if not policy.is_private and all(token.revoked for token in all_tokens(ledger)):
        flag = "--allow-host" if is_loopback(policy.host) else f"--host {policy.host}"
        raise SettingsError(
            f"{flag} lets other machines in, and {ledger.db.name} has no live token; "
            "make one with `debate token create NAME --role reviewer`"
        )
    family = socket.AF_INET6 if ":" in policy.host else socket.AF_INET
    try:
        listener = socket.create_server((policy.host, port), family=family)
    except (OSError, TypeError) as error:  # a TypeError is for a name that cannot be encoded
        number = getattr(error, "errno", None) or 0
        if number == errno.EADDRINUSE:
            raise SettingsError(f"port {port} is in use; choose another with --port, or 0 for any free one") from None
        cause = os.strerror(number) if number > 0 else "no such host"
        raise SettingsError(f"cannot listen on {policy.host}, port {port}: {cause}") from None
    # Connections inherit this. Without it, each reply waits 40 ms between its headers and its body.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def url_of(listener: socket.socket) -> str:
    """The address to open on this machine."""
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


class Server(uvicorn.Server):
    """`run` returns after Ctrl-C, SIGTERM or `stop`. `on_ready` is called once requests are being answered."""

    def __init__(
        self, app: ASGIApp, listener: socket.socket, policy: Policy, on_ready: Callable[[], object] = lambda: None
    ) -> None:
        config = uvicorn.Config(
            app,
            lifespan="on",
            ws="none",
            log_config=None,  # warnings and errors still reach standard error
            access_log=False,
            server_header=False,
            proxy_headers=bool(policy.allowed_hosts),  # with no proxy, a caller could name any address as its own
            timeout_keep_alive=75,  # longer than clients keep a connection, so that none is closed as it is reused
            timeout_graceful_shutdown=_GRACE_SECONDS,
        )
        super().__init__(config)
        self._listener, self._on_ready = listener, on_ready
        self._stopping = threading.Event()

    def stop(self) -> None:
        self._stopping.set()
        self.should_exit = True

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        self.lifespan.state["stopping"] = self._stopping  # each request gets it, and the guard ends its streams
        await super().startup([self._listener])
        self._on_ready()

    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        """Unlike uvicorn's, this does not raise the signal again, so the ledger is closed and the status is 0."""
        signal.signal(sig, signal.SIG_DFL)  # a second one kills, which a ledger survives
        self.stop()
