"""A worker's meter. Concurrency is its own, but the caps are the job's, and are kept in the ledger."""

import time

from orchestrator.debate.proceedings import Adjourned
from orchestrator.ledger.jobs import change_job, load_job
from orchestrator.ledger.ledger import Ledger
from orchestrator.models.chat.meter import Caps, Meter, Ticket
from orchestrator.schema.calls import Usage
from orchestrator.schema.job import Job

_POLL_SECONDS = 0.2


class JobMeter(Meter):
    def __init__(self, concurrency: int, ledger: Ledger, job: Job) -> None:
        super().__init__(concurrency)
        self._ledger, self._job, self._timeout = ledger, job.id, job.terms.calls.timeout
        self._job_caps = Caps(job.terms.max_calls, job.terms.max_tokens)
        self._is_capped = self._job_caps != Caps()

    def enter(self, input_tokens: int, output_tokens: int, least_output: int) -> Ticket:
        ticket = super().enter(input_tokens, output_tokens, least_output)
        try:
            while self._is_capped:
                used = load_job(self._ledger, self._job).spent.tokens
                ticket = self.exchange(ticket, self._job_caps.fit(ticket, least_output, used))
                if self._reserve(sum(ticket), ticket.input_tokens + least_output):
                    break
                self.sleep(_POLL_SECONDS)
                if reason := self.halted:
                    raise Adjourned(reason)
        except BaseException:
            self.give_back(ticket)
            raise
        return ticket

    def leave(self, ticket: Ticket, model: str, used: Usage, *, presumed: bool = False) -> None:
        def settled(job: Job) -> Job:
            usage = job.totals.usage | {model: job.totals.usage.get(model, Usage()) + used}
            job = job.model_copy(update={"totals": job.totals.model_copy(update={"usage": usage})})
            if not self._is_capped:
                return job
            tokens = job.spent.tokens + (sum(ticket) if presumed else used.tokens)
            return _spending(job, tokens=tokens, reserved=job.spent.reserved - sum(ticket))

        super().leave(ticket, model, used, presumed=presumed)
        change_job(self._ledger, self._job, settled)

    def job_calls_left(self, tokens_each: int) -> int | None:
        """As `calls_left`, for all workers together. To be asked while none of them is making a call."""
        spent = load_job(self._ledger, self._job).spent
        left = self._job_caps.calls_left(spent.calls, spent.tokens + spent.reserved, tokens_each)
        return None if spent.is_exhausted or self.halted else left

    def _reserve(self, tokens: int, least: int) -> bool:
        """False if it pays to wait for requests in flight, which may use less than was set aside for them."""
        refusal: str | None = None
        is_granted = False

        def reserved(job: Job) -> Job:
            nonlocal refusal, is_granted
            spent, now = job.spent, time.time()
            at_worst = self._job_caps.refusal(spent.calls, spent.tokens + spent.reserved + tokens)
            if is_granted := at_worst is None:
                overdue_at = now + self._timeout
                return _spending(job, calls=spent.calls + 1, reserved=spent.reserved + tokens, overdue_at=overdue_at)
            # What is still reserved after the timeout went with a worker that died, and may have been paid for.
            refusal = at_worst if now > spent.overdue_at else self._job_caps.refusal(spent.calls, spent.tokens + least)
            return _spending(job, is_exhausted=True) if refusal else job

        change_job(self._ledger, self._job, reserved)
        if refusal:
            raise Adjourned(refusal)
        return is_granted


def _spending(job: Job, **changes: float) -> Job:
    return job.model_copy(update={"spent": job.spent.model_copy(update=changes)})
