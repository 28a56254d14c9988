"""Sends one question to one model, in a form that its server takes. Each request is metered and journalled."""

import json
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import AbstractContextManager
from contextvars import copy_context
from typing import NamedTuple, Protocol, TypeVar

from orchestrator.debate.proceedings import Adjourned
from orchestrator.models.chat.meter import INTERRUPTED, Meter, most_tokens
from orchestrator.models.chat.providers.client import Client
from orchestrator.models.chat.providers.failures import MORE_CONTEXT, CallFailed, Kind, diagnose
from orchestrator.models.chat.providers.form import CACHE, SCHEMA, STORE, Form
from orchestrator.models.chat.request import ModelRequest
from orchestrator.models.chat.tracing import call_model
from orchestrator.schema.calls import Call, CallRules, Reply, Usage

T = TypeVar("T")

_INTERRUPT_SECONDS = 0.3  # within which a call in flight is given up
_GROWTH = 4  # of the limit, after a reply was cut off
_PADDING = "This line only makes the prompt longer. " * 4
_SHORTEST_LIMIT = 16  # the Responses API takes no less


class Journal(Protocol):
    def reserve(self, turn: str, wait: Callable[[], None]) -> AbstractContextManager[None]:
        """Keep other processes from asking the same meanwhile."""

    def replies(self, turn: str) -> list[Reply]: ...

    def write(self, call: Call) -> None: ...


class Answered(NamedTuple):
    reply: Reply
    limit: int
    could_have_more: bool


class Errand(NamedTuple):
    request: ModelRequest
    turn: str  # that of its first wording
    client: Client
    too_few: int  # a limit at which the reply was cut off before
    on_failure: Callable[[CallFailed], None]  # has its effect before any other request starts


class _Made(NamedTuple):
    call: Call
    limit: int
    may_be_half_read: bool  # and so is not in the journal yet


class Sender:
    def __init__(self, rules: CallRules, meter: Meter, journal: Journal, *, tracing: bool) -> None:
        self._rules, self._meter, self._journal, self._tracing = rules, meter, journal, tracing

    def send(self, errand: Errand) -> Answered:
        """Raises CallFailed or Adjourned."""
        client, too_few = errand.client, errand.too_few

        def send_in(form: Form) -> Answered:
            wanted = min(form.most_tokens, max(client.reply_tokens, _GROWTH * too_few))
            made = self._call(errand, form, wanted, min(wanted, max(form.least_tokens, 2 * too_few)))
            if made.may_be_half_read:
                self._keep_if_whole(made.call, errand, form)
            assert made.call.reply
            return Answered(made.call.reply, made.limit, made.limit < form.most_tokens)

        while True:
            form = client.form
            try:
                return send_in(form)
            except CallFailed as failure:
                if failure.kind not in (Kind.WRONG_FORM, Kind.REJECTED):
                    raise
                with client.reshaping:
                    if client.form != form:  # another request has found out more meanwhile
                        continue
                    if failure.form:
                        client.form = failure.form
                    elif answered := _send_plainly(client, errand.request, send_in):
                        return answered
                    elif client.form == form:
                        raise

    def _call(self, errand: Errand, form: Form, wanted: int, least: int) -> _Made:
        client, request = errand.client, errand.request
        has_schema = SCHEMA in client.draft(request, form, wanted).options
        ticket = self._meter.enter(most_tokens(request.text + json.dumps(request.schema) * has_schema), wanted, least)
        started, reply, failure, is_doubted = time.monotonic(), None, None, False
        try:
            draft = client.draft(request, form, ticket.output_tokens)
            try:
                reply, is_doubted = self._within_timeout(lambda: client.complete(draft))
            except Adjourned:
                raise
            except Exception as error:
                failure = diagnose(error, client, draft)
                failure.__cause__ = error
                errand.on_failure(failure)
            seconds = round(time.monotonic() - started, 3)
            about = {"turn": errand.turn, "debate": request.debate, "role": request.role, "model": client.name}
            call = Call(request=request.as_sent, reply=reply, error=failure and str(failure), seconds=seconds, **about)
            if not is_doubted:
                self._keep(call)
        finally:
            presumed = failure is not None and failure.kind is Kind.TIMEOUT
            self._meter.leave(ticket, client.name, reply.usage if reply else Usage(calls=1), presumed=presumed)
        if failure:
            raise failure
        return _Made(call, ticket.output_tokens, is_doubted)

    def _keep_if_whole(self, call: Call, errand: Errand, form: Form) -> None:
        """A count can look cut by chance. It was cut if it stays the same when the prompt is made longer."""
        assert call.reply
        client, read, doubt = errand.client, call.reply.input_tokens, "the prompt may have been cut short"
        try:
            if read not in client.cut_at:
                longer = errand.request.followed_by(_PADDING)
                padded = errand._replace(request=longer, turn=longer.turn)
                probe = self._call(padded, form, _SHORTEST_LIMIT, _SHORTEST_LIMIT)
                if probe.may_be_half_read:
                    self._keep(probe.call)
                if probe.call.reply and probe.call.reply.input_tokens != read:
                    doubt = ""
                    return
            client.cut_at.add(read)
            doubt = (
                f"{client.name} cut the prompt to {read:,} tokens, so its reply was not used; {MORE_CONTEXT} "
                "(for Ollama, name the model as ollama:NAME, or set OLLAMA_CONTEXT_LENGTH for its server)"
            )
            raise CallFailed(Kind.TOO_LONG, doubt)
        finally:
            self._keep(call.model_copy(update={"error": doubt or None}))

    def _keep(self, call: Call) -> None:
        try:
            self._journal.write(call)
        except Exception:
            self._meter.halt(INTERRUPTED)  # further replies would be paid for and lost too
            raise

    def _within_timeout(self, call: Callable[[], T]) -> T:
        """An SDK's timeout is for each read, and some models have none, so the whole call gets a deadline here."""
        outcome: Future[T] = Future()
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


def _send_plainly(client: Client, request: ModelRequest, send_in: Callable[[Form], Answered]) -> Answered | None:
    """A server that has never answered, and names no option, may be refusing what we add. Tried once."""
    if client.has_answered or client.was_tried_plainly:
        return None
    form = client.form
    added = client.draft(request, form, client.reply_tokens).options
    for options in ((SCHEMA, CACHE), (STORE,)):  # the request not to store is the last to go
        if added.intersection(options):
            form = form.without(*options)
            try:
                answered = send_in(form)
            except CallFailed as failure:
                if failure.form:  # it has got far enough to name something
                    client.form = failure.form
                    return None
                if failure.kind is not Kind.REJECTED:
                    raise
            else:
                client.form = form
                return answered
    client.was_tried_plainly = True
    return None
