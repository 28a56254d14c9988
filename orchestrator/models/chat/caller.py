"""Gets a usable reply out of a model, or adjourns the debate. Tenacity is the only layer of retry."""

import json
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future
from contextlib import AbstractContextManager
from contextvars import copy_context
from dataclasses import dataclass, replace
from typing import Any, Literal, Protocol, TypeVar
from weakref import WeakValueDictionary

from tenacity import (
    RetryCallState,
    Retrying,
    retry_if_exception,
    retry_if_exception_type,
    stop_after_attempt,
    wait_exponential,
    wait_random,
)

from orchestrator.debate.proceedings import Adjourned
from orchestrator.errors import BadReply
from orchestrator.models.chat.breaker import Breaker
from orchestrator.models.chat.failures import CallFailed, Kind, diagnose
from orchestrator.models.chat.meter import INTERRUPTED, Meter, most_tokens
from orchestrator.models.chat.providers import Client
from orchestrator.models.chat.tracing import call_model
from orchestrator.schema.calls import Call, CallRules, Message, Reply, Usage
from orchestrator.schema.expert import Role
from orchestrator.text import count, digest

T = TypeVar("T")
Part = Role | Literal["extractor"]  # that a model can play

_LONGEST_BACKOFF = 60
_POLL_SECONDS = 0.05
_INTERRUPT_SECONDS = 0.3  # within which a call in flight is given up
_PATIENCE = 5  # timeouts' worth of nothing but failure, after which the run stops


class Journal(Protocol):
    def reserve(self, turn: str, wait: Callable[[], None]) -> AbstractContextManager[None]:
        """Keep other processes from asking the same meanwhile."""

    def replies(self, turn: str) -> list[Reply]: ...

    def write(self, call: Call) -> None: ...


@dataclass(frozen=True)
class ModelRequest:
    debate: str  # or whatever else the call is for
    role: Part
    model: str
    messages: tuple[Message, ...]
    schema: Mapping[str, Any]
    likely_reply: int = 400  # tokens, with no hidden reasoning: a guess for dry runs

    @property
    def turn(self) -> str:
        """Names the question, so that an answer to it is never paid for twice."""
        return digest([self.model, [message.content for message in self.messages]])


def recall(replies: Sequence[Reply], parse: Callable[[Reply], T]) -> T:
    """What the last of a turn's replies says. Raises BadReply if there is none, or it cannot be used."""
    if not replies:
        raise BadReply("")
    return parse(replies[-1])


class Caller:
    def __init__(
        self, clients: Mapping[Part, Client], rules: CallRules, meter: Meter, journal: Journal, *, tracing: bool = False
    ) -> None:
        self._tracing = tracing
        self._clients = clients
        self._rules = rules
        self._meter = meter
        self._journal = journal
        self._breakers = {role: Breaker(_PATIENCE * rules.timeout) for role in clients}
        self._turn_locks: WeakValueDictionary[str, threading.Semaphore] = WeakValueDictionary()
        self._lock = threading.Lock()
        self._line = threading.Semaphore(meter.concurrency)  # wakes one thread at a time, as the meter does not
        self._backoff = wait_exponential(rules.backoff, _LONGEST_BACKOFF) + wait_random(0, rules.backoff)

    def start_over(self) -> None:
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
        failed_before = bool(replies)
        try:
            return recall(replies, parse), tuple(replies)
        except BadReply as error:
            complaint = str(error)

        def ask_once() -> T:
            nonlocal complaint
            replies.append(self._send(_with_complaint(request, complaint), turn))
            try:
                return parse(replies[-1])
            except BadReply as error:
                complaint = str(error)
                raise

        asks = Retrying(
            retry=retry_if_exception_type(BadReply), stop=stop_after_attempt(self._rules.asks), reraise=True
        )
        breaker = self._breakers[request.role]
        try:
            answer = asks(ask_once)
        except BadReply as error:
            times = count(self._rules.asks, "try", "tries")
            hint = "; [calls] reply_tokens allows more" * (replies[-1].finish == "cut_off")
            reason = f"{request.model} gave no usable reply as {request.role} in {times}: {error}{hint}"
            # Debates that are known to fail must not keep a rerun from reaching the others.
            if not failed_before and breaker.debate_lost(request.debate):
                self._meter.halt(reason)
            raise Adjourned(reason) from None
        breaker.reset()
        return answer, tuple(replies)

    def _send(self, request: ModelRequest, turn: str) -> Reply:
        attempts = Retrying(
            retry=retry_if_exception(lambda e: isinstance(e, CallFailed) and e.kind not in (Kind.FATAL, Kind.REJECTED)),
            stop=stop_after_attempt(self._rules.attempts),
            wait=self._wait,
            sleep=self._meter.sleep,
            reraise=True,
        )
        try:
            return attempts(self._attempt_in_turn, request, turn)
        except CallFailed as failure:
            is_down = failure.kind is not Kind.REJECTED and self._breakers[request.role].debate_lost(request.debate)
            if is_down or failure.kind is Kind.UNREACHABLE:
                self._meter.halt(str(failure))
            raise Adjourned(str(failure)) from None

    def _wait(self, state: RetryCallState) -> float:
        failure = state.outcome and state.outcome.exception()
        assert isinstance(failure, CallFailed)
        if failure.kind in (Kind.NO_SCHEMAS, Kind.OTHER_LIMIT):
            return 0
        if failure.retry_after is not None:
            return failure.retry_after + wait_random(0, self._rules.backoff)(state)
        seconds = self._backoff(state)
        if failure.kind is Kind.RATE_LIMIT:
            self._meter.slow_down(seconds)
        return seconds

    def _attempt_in_turn(self, request: ModelRequest, turn: str) -> Reply:
        with self._line:
            return self._attempt(request, turn)

    def _attempt(self, request: ModelRequest, turn: str) -> Reply:
        client = self._clients[request.role]
        sent_schema = client.schema_style is not None
        prompt = "".join(message.content for message in request.messages)
        ticket = self._meter.enter(most_tokens(prompt + json.dumps(request.schema) * sent_schema), client.reply_tokens)
        started, reply, failure = time.monotonic(), None, None
        try:
            try:
                reply = self._within_timeout(lambda: client.complete(request.messages, request.schema))
            except Adjourned:
                raise
            except Exception as error:
                failure = diagnose(error, client, sent_schema=sent_schema)
                self._react(failure, request)
            seconds = round(time.monotonic() - started, 3)
            about = {"turn": turn, "debate": request.debate, "role": request.role, "model": client.name}
            self._keep(
                Call(request=request.messages, reply=reply, error=failure and str(failure), seconds=seconds, **about)
            )
        finally:
            # Last, so that no other request starts before this one's failure has had its effect.
            used = (
                Usage(calls=1, input_tokens=reply.input_tokens, output_tokens=reply.output_tokens)
                if reply
                else Usage(calls=1)
            )
            self._meter.leave(ticket, client.name, used, presumed=failure is not None and failure.kind is Kind.TIMEOUT)
        if reply is None:
            assert failure
            raise failure
        return reply

    def _keep(self, call: Call) -> None:
        try:
            self._journal.write(call)
        except Exception:
            self._meter.halt(INTERRUPTED)  # further replies would be paid for and lost too
            raise

    def _react(self, failure: CallFailed, request: ModelRequest) -> None:
        if failure.kind is Kind.REJECTED:
            return
        if failure.kind is Kind.FATAL or self._breakers[request.role].attempt_failed(request.debate):
            self._meter.halt(str(failure))
        elif failure.kind is Kind.RATE_LIMIT:
            self._meter.slow_down(failure.retry_after or self._rules.backoff)
        elif failure.kind is Kind.TIMEOUT:  # a local server is often slow because it has too much at once
            self._meter.slow_down(self._rules.backoff)
        elif failure.kind is Kind.NO_SCHEMAS:
            self._clients[request.role].schema_style = None
        elif failure.kind is Kind.OTHER_LIMIT:
            self._clients[request.role].limit_name = "max_completion_tokens"

    def _within_timeout(self, call: Callable[[], Reply]) -> Reply:
        """An SDK's timeout is for each read, and some models have none, so the whole call gets a deadline here."""
        outcome: Future[Reply] = Future()
        ended = threading.Event()

        def work() -> None:
            try:
                outcome.set_result(call_model(call, allowed=self._tracing))
            except BaseException as error:
                outcome.set_exception(error)
            ended.set()

        threading.Thread(target=copy_context().run, args=(work,), daemon=True).start()
        deadline = time.monotonic() + self._rules.timeout
        # Not a wait on the meter, where the end of every call would wake every other.
        while (left := deadline - time.monotonic()) > 0 and not ended.wait(min(left, _INTERRUPT_SECONDS)):
            self._meter.wait_for(ended.is_set, 0)
        return outcome.result(timeout=0)


def _with_complaint(request: ModelRequest, complaint: str) -> ModelRequest:
    if not complaint:
        return request
    *earlier, last = request.messages
    reason = complaint.replace("<", "&lt;")  # it may repeat what the model wrote
    note = f"\n\nYour last reply could not be used: {reason}. Reply again, with the JSON object alone."
    return replace(request, messages=(*earlier, Message(role="user", content=last.content + note)))
