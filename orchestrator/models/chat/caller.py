"""Gets a usable reply out of a model, or adjourns the debate."""

import threading
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import TypeVar
from weakref import WeakValueDictionary

from tenacity import RetryCallState, Retrying, retry_if_exception, stop_after_attempt, wait_exponential, wait_random

from orchestrator.debate.proceedings import Adjourned
from orchestrator.errors import BadReply
from orchestrator.models.chat.breaker import Breaker
from orchestrator.models.chat.meter import Meter
from orchestrator.models.chat.providers.client import Client, was_lost_in_thought
from orchestrator.models.chat.providers.failures import CallFailed, Kind
from orchestrator.models.chat.request import ModelRequest, Part
from orchestrator.models.chat.sender import Answered, Errand, Journal, Sender
from orchestrator.schema.calls import CallRules, Reply
from orchestrator.text import count

T = TypeVar("T")

_LONGEST_BACKOFF = 60
_MINUTE_BACKOFF = 15  # times `backoff`, so that the default attempts outlast a minute
_POLL_SECONDS = 0.05
_PATIENCE = 5  # timeouts' worth of nothing but failure, after which the run stops
_MORE_ROOM = "; lower the model's effort, or raise [calls] most_reply_tokens or a max_tokens of its own"


def recall(replies: Sequence[Reply], parse: Callable[[Reply], T]) -> T:
    """What the last of a turn's replies says. Raises BadReply if there is none, or it cannot be used."""
    if not replies:
        raise BadReply("")
    return parse(replies[-1])


class Caller:
    """Each part has its model, and then any fallbacks."""

    def __init__(
        self,
        clients: Mapping[Part, Sequence[Client]],
        rules: CallRules,
        meter: Meter,
        journal: Journal,
        *,
        tracing: bool = False,
    ) -> None:
        self._clients = clients
        self._rules = rules
        self._meter = meter
        self._journal = journal
        self._sender = Sender(rules, meter, journal, tracing=tracing)
        self._breakers = {role: Breaker(_PATIENCE * rules.timeout) for role in clients}
        self._given_up: set[Client] = set()  # for their fallbacks
        self._turn_locks: WeakValueDictionary[str, threading.Semaphore] = WeakValueDictionary()
        self._lock = threading.Lock()
        self._line = threading.Semaphore(meter.concurrency)  # wakes one thread at a time, as the meter does not
        self._backoff = wait_exponential(rules.backoff, _LONGEST_BACKOFF) + wait_random(0, rules.backoff)

    def start_over(self) -> None:
        self._given_up.clear()
        for breaker in self._breakers.values():
            breaker.reset()

    def ask(self, request: ModelRequest, parse: Callable[[Reply], T]) -> tuple[T, tuple[Reply, ...]]:
        """The parsed answer, and every reply that it took, those of earlier runs included."""
        turn = request.turn
        with self._lock:
            only_one = self._turn_locks.setdefault(turn, threading.Semaphore())
        # A second thread or process with the same question then finds it in the journal.
        with only_one, self._journal.reserve(turn, lambda: self._meter.wait_for(lambda: False, _POLL_SECONDS)):
            return self._ask(request, turn, parse)

    def _ask(self, request: ModelRequest, turn: str, parse: Callable[[Reply], T]) -> tuple[T, tuple[Reply, ...]]:
        replies = self._journal.replies(turn)
        earlier, breaker, can_go_on = len(replies), self._breakers[request.role], True
        too_few = max((reply.output_tokens for reply in replies if reply.finish == "cut_off"), default=0)
        while True:
            try:
                answer = recall(replies, parse)
                break
            except BadReply as error:
                complaint = str(error)
            if (asked := len(replies) - earlier) == self._rules.asks or not can_go_on:
                hint = _MORE_ROOM * (replies[-1].finish == "cut_off")
                tries = count(asked, "try", "tries")
                reason = f"{request.model} gave no usable reply as {request.role} in {tries}: {complaint}{hint}"
                # Debates that are known to fail must not keep a rerun from reaching the others.
                if not earlier and breaker.debate_lost(request.debate):
                    self._meter.halt(reason)
                raise Adjourned(reason)
            answered = self._send(request.with_complaint(complaint) if complaint else request, turn, too_few)
            replies.append(answered.reply)
            too_few = answered.limit if answered.reply.finish == "cut_off" else too_few
            can_go_on = answered.could_have_more or not was_lost_in_thought(answered.reply)
        if len(replies) > earlier:
            breaker.reset()
        return answer, tuple(replies)

    def _send(self, request: ModelRequest, turn: str, too_few: int) -> Answered:
        attempts = Retrying(
            retry=retry_if_exception(lambda error: isinstance(error, CallFailed) and error.kind.may_pass),
            stop=stop_after_attempt(self._rules.attempts),
            wait=self._wait,
            sleep=self._meter.sleep,
            reraise=True,
        )
        try:
            return attempts(self._attempt, request, turn, too_few)
        except CallFailed as failure:
            is_down = failure.kind.may_pass and self._breakers[request.role].debate_lost(request.debate)
            if is_down or failure.kind is Kind.UNREACHABLE:
                self._meter.halt(str(failure))
            raise Adjourned(str(failure)) from None

    def _wait(self, state: RetryCallState) -> float:
        failure = state.outcome and state.outcome.exception()
        assert isinstance(failure, CallFailed)
        if failure.retry_after is not None:
            return failure.retry_after + wait_random(0, self._rules.backoff)(state)
        seconds = max(self._backoff(state), _MINUTE_BACKOFF * self._rules.backoff * (failure.kind is Kind.MINUTE_LIMIT))
        if failure.kind in (Kind.RATE_LIMIT, Kind.MINUTE_LIMIT):
            self._meter.slow_down(seconds)
        return seconds

    def _attempt(self, request: ModelRequest, turn: str, too_few: int) -> Answered:
        with self._line:
            for client in self._clients[request.role]:
                if client in self._given_up:
                    continue
                try:
                    heed = partial(self._heed, client, request)
                    return self._sender.send(Errand(request, turn, client, too_few, heed))
                except CallFailed as failure:
                    if not _falls_back(client, failure):
                        self._count_refusal(client, request, failure)
                        raise
        raise AssertionError("the last model has no fallback")

    def _heed(self, client: Client, request: ModelRequest, failure: CallFailed) -> None:
        kind = failure.kind
        if _falls_back(client, failure):
            self._given_up.update([client] if kind is Kind.FATAL else [])
        elif kind is Kind.FATAL or (kind.may_pass and self._breakers[request.role].attempt_failed(request.debate)):
            self._meter.halt(str(failure))
        elif kind in (Kind.RATE_LIMIT, Kind.MINUTE_LIMIT):
            self._meter.slow_down(failure.retry_after or self._rules.backoff)
        elif kind is Kind.TIMEOUT:  # a local server is often slow because it has too much at once
            self._meter.slow_down(self._rules.backoff)

    def _count_refusal(self, client: Client, request: ModelRequest, failure: CallFailed) -> None:
        """One that may be true of a few debates only takes longer to stop the run."""
        breaker = self._breakers[request.role]
        is_blanket = failure.kind is Kind.REJECTED and not client.has_answered
        if (is_blanket and breaker.refused(request.debate, str(failure))) or (
            failure.kind in (Kind.REJECTED, Kind.TOO_LONG) and breaker.debate_lost(request.debate)
        ):
            self._meter.halt(str(failure))


def _falls_back(client: Client, failure: CallFailed) -> bool:
    return isinstance(failure.__cause__ or failure, client.falls_back_on)
