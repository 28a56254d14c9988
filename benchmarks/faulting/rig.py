"""The servers that stay up between rounds. Each is started when a round first needs it."""

import time
from contextlib import ExitStack
from functools import cached_property
from typing import Any

from orchestrator.testing import Prompt
from tests.support.postgres import PostgresServer
from tests.support.temporal import TemporalServer
from tests.support.wire import ModelServer

_MODEL_SECONDS = 0.02  # so that a fault finds calls in flight


class Rig(ExitStack):
    @cached_property
    def postgres(self) -> PostgresServer:
        # Its crash loses nothing that the kernel was given, so to wait for the disk would show no more.
        return self.enter_context(PostgresServer(durable=False, shared_buffers="32MB"))

    @cached_property
    def temporal(self) -> TemporalServer:
        return self.enter_context(TemporalServer())

    @cached_property
    def model(self) -> ModelServer:
        server = self.enter_context(_ModelServer())
        server.answer = _answer
        self.callback(server.shutdown)
        return server


class _ModelServer(ModelServer):
    request_queue_size = 64

    def handle_error(self, *_: object) -> None:
        """A client that is killed leaves half a request."""


def _answer(prompt: Prompt) -> dict[str, Any]:
    time.sleep(_MODEL_SECONDS)
    return prompt.plain_reply()
