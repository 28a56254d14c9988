"""The gate that every request passes: caps, concurrency and rate limits, shared by all threads."""

import threading
import time
from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import NamedTuple

from orchestrator.debate.proceedings import Adjourned
from orchestrator.schema.calls import Usage

INTERRUPTED = "the run was interrupted"


def likely_tokens(text: str) -> int:
    return round(len(text.encode()) / 3.5)


def most_tokens(text: str) -> int:
    """Generous, since ids and JSON split into more tokens than prose does."""
    return len(text.encode()) // 2 + 16


class Ticket(NamedTuple):
    """What has been set aside for one request."""

    input_tokens: int
    output_tokens: int


class Caps(NamedTuple):
    calls: int | None = None
    tokens: int | None = None

    def refusal(self, calls_made: int, tokens: int) -> str | None:
        """Why there can be no further call, if `tokens` is the total that it could lead to."""
        if self.calls is not None and calls_made >= self.calls:
            return f"the cap of {self.calls:,} calls was reached"
        if self.tokens is not None and tokens > self.tokens:
            return f"another call could pass the cap of {self.tokens:,} tokens"
        return None

    def fit(self, ticket: Ticket, least_output: int, tokens_used: int) -> Ticket:
        """With no more room for the reply than is left, unless that is less than it needs."""
        if self.tokens is None:
            return ticket
        left = self.tokens - tokens_used - ticket.input_tokens
        return ticket._replace(output_tokens=max(least_output, min(ticket.output_tokens, left)))

    def calls_left(self, calls_made: int, tokens_used: int, tokens_each: int) -> int | None:
        limits = [] if self.calls is None else [self.calls - calls_made]
        limits += [] if self.tokens is None else [(self.tokens - tokens_used) // tokens_each]
        return min(limits, default=None)


class Meter:
    def __init__(self, concurrency: int, max_calls: int | None = None, max_tokens: int | None = None) -> None:
        self.usage: dict[str, Usage] = defaultdict(Usage)
        self.concurrency = concurrency
        self._caps = Caps(max_calls, max_tokens)
        self._changed = threading.Condition()
        self._calls = self._tokens = self._reserved = self._in_flight = 0
        self._allowed = float(concurrency)  # halved by a rate limit or a timeout, and regained call by call
        self._not_before = 0.0
        self._undercount = 1.0  # the most by which a server's count has exceeded our estimate
        self._halted: str | None = None

    @property
    def halted(self) -> str | None:
        return self._halted

    def total(self) -> Usage:
        with self._changed:
            return sum(self.usage.values(), Usage())

    def by_model(self, since: Mapping[str, Usage] | None = None) -> dict[str, Usage]:
        """What each model has used, less what an earlier answer of this method held."""
        with self._changed:
            used = {model: usage - (since or {}).get(model, Usage()) for model, usage in self.usage.items()}
        return {model: usage for model, usage in used.items() if usage.calls}

    def enter(self, input_tokens: int, output_tokens: int, least_output: int) -> Ticket:
        """Wait for a turn. Raises Adjourned if the request could break a cap, or the run has stopped."""
        with self._changed:
            while True:
                wanted = Ticket(round(input_tokens * self._undercount), output_tokens)
                ticket = self._caps.fit(wanted, least_output, self._tokens)
                if reason := self._halted or self._over_cap(sum(ticket)):
                    raise Adjourned(reason)
                # Requests in flight may well use less than was set aside for them, so it pays to wait.
                fits = self._caps.tokens is None or self._tokens + self._reserved + sum(ticket) <= self._caps.tokens
                pause = self._not_before - time.monotonic()
                if fits and pause <= 0 and self._in_flight < int(self._allowed):
                    break
                self._changed.wait(pause if pause > 0 else None)
            self._calls += 1
            self._in_flight += 1
            self._reserved += sum(ticket)
            return ticket

    def leave(self, ticket: Ticket, model: str, used: Usage, *, presumed: bool = False) -> None:
        """With `presumed`, the server may have done the work unseen, so the whole ticket counts against the cap."""
        with self._changed:
            self.usage[model] += used
            self._in_flight -= 1
            self._reserved -= sum(ticket)
            self._tokens += sum(ticket) if presumed else used.tokens
            self._undercount *= max(1.0, used.input_tokens / ticket.input_tokens)
            if used.tokens:
                self._allowed = min(self.concurrency, self._allowed + 1 / self._allowed)
            self._changed.notify_all()

    def give_back(self, ticket: Ticket) -> None:
        """For a request that is not sent after all."""
        with self._changed:
            self._calls -= 1
            self._in_flight -= 1
            self._reserved -= sum(ticket)
            self._changed.notify_all()

    def exchange(self, ticket: Ticket, smaller: Ticket) -> Ticket:
        with self._changed:
            self._reserved -= sum(ticket) - sum(smaller)
        return smaller

    def slow_down(self, seconds: float) -> None:
        with self._changed:
            if time.monotonic() >= self._not_before:  # the calls of one burst count as one signal
                self._allowed = max(1.0, self._allowed / 2)
            self._not_before = max(self._not_before, time.monotonic() + seconds)

    def halt(self, reason: str | None) -> None:
        """Refuse all further requests, for this reason. None lifts that."""
        with self._changed:
            if reason in (None, INTERRUPTED) or self._halted is None:
                self._halted = reason
            self._changed.notify_all()

    def sleep(self, seconds: float) -> None:
        with self._changed:
            self._changed.wait_for(lambda: self._halted or self._over_cap(0), seconds)

    def wait_for(self, is_done: Callable[[], bool], seconds: float) -> None:
        """Only an interrupt gives up on a request in flight: any other stop still wants its answer kept."""
        with self._changed:
            self._changed.wait_for(lambda: is_done() or self._halted == INTERRUPTED, seconds)
            if self._halted == INTERRUPTED and not is_done():
                raise Adjourned(INTERRUPTED)

    def calls_left(self, tokens_each: int) -> int | None:
        """About how many more calls the caps allow; None without a cap, or once there is nothing to ration."""
        with self._changed:
            return None if self._halted else self._caps.calls_left(self._calls, self._tokens, tokens_each)

    def _over_cap(self, tokens: int) -> str | None:
        return self._caps.refusal(self._calls, self._tokens + tokens)
