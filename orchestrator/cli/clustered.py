"""The batch job on a cluster: stores the claims here, waits for the workers, and ends as a local run does."""

from contextlib import suppress
from dataclasses import replace
from functools import partial

from orchestrator.cli.batch import Batch, Rows, check_outputs, conclude, drive, name_of, open_ledger
from orchestrator.cli.console import Exit, complain, say, say_json
from orchestrator.cli.report import complain_of, problems, replacement_lines
from orchestrator.cluster.dispatch import Dispatch, require_same
from orchestrator.cluster.terms import terms_of
from orchestrator.errors import InputError, JobError
from orchestrator.explain.summary import reading_lines
from orchestrator.graph.bound import Run
from orchestrator.graph.controls import Controls, RunPart
from orchestrator.intake.admission import Receipts
from orchestrator.ledger import jobs
from orchestrator.ledger.kept_settings import ledger_settings
from orchestrator.ledger.ledger import Ledger
from orchestrator.schema.job import Job, Terms
from orchestrator.services.setup import ModelChoice, Setup
from orchestrator.text import count

_ATTACH = "`debate run --cluster` with no file attaches to it, and --cancel stops it"
_warn = partial(complain, "warning")


def run_on_cluster(batch: Batch, address: str, takeover: float, *, detach: bool) -> Exit:
    if detach and (batch.results or batch.transcripts):
        raise InputError("--detach ends before there are results or transcripts; run the command again without it")
    setup = Setup(batch.settings(), batch.choice, calls_models=False)
    terms, rows = terms_of(setup), Rows(batch, setup.settings.config)
    check_outputs(batch)
    if batch.choice.concurrency:
        _warn("--concurrency has no effect here; give it to each `debate worker`")
    with Dispatch(address, _warn) as dispatch, open_ledger(batch) as ledger:
        running = dispatch.running_job(ledger)
        if running and batch.files:
            require_same(running.terms, terms)
        elif running:
            require_same(running.terms, terms, only=_given(batch.choice))
            setup = _onlooker(ledger, running.terms)
        handover = _Handover(dispatch, ledger, None if batch.files else running, detach)
        work = partial(handover.run, setup, rows, name_of(batch), terms, takeover)
        try:
            done = drive(batch, ledger, work)
        except JobError as error:
            complain("error", f"{error}. What was stored is safe, and the same command will finish the job")
            return Exit.PARTLY_DONE
        if isinstance(done, Exit):
            if done is Exit.INTERRUPTED and handover.job:
                complain("note", f"the job goes on; {_ATTACH}")
            return done
        assert handover.job
        if detach:
            return _report_handover(ledger, handover.job, done[0], rows, as_json=batch.as_json)
        return conclude(batch, ledger, *done, rows, setup)


def cancel_job(batch: Batch, address: str) -> Exit:
    with Dispatch(address, _warn) as dispatch, Ledger(batch.ledger) as ledger:
        if running := dispatch.running_job(ledger):
            dispatch.cancel(ledger)
            jobs.list_as_run(ledger, running.id)
    if batch.as_json:
        say_json({"cancelled": running and running.id})
    elif running:
        say([f"Cancelled {running.id} ({running.name}). What was stored is safe: run again to finish."])
    else:
        say(["No job is running on this ledger."])
    return Exit.DONE


class _Handover:
    """Takes the graph through reading and reporting, and leaves all between them to the workers."""

    def __init__(self, dispatch: Dispatch, ledger: Ledger, attach_to: Job | None, detach: bool) -> None:
        self._dispatch, self._ledger, self._detach = dispatch, ledger, detach
        self.job = attach_to

    def run(self, setup: Setup, rows: Rows, name: str, terms: Terms, takeover: float, controls: Controls) -> Run:
        warnings: list[str] = []

        def hand_over(receipts: Receipts) -> None:
            self.job = self.job or self._dispatch.hand_over(self._ledger, name, terms, receipts, takeover)
            if self._detach:
                self._dispatch.look_for_workers(self._ledger)
                return
            try:
                warnings.extend(self._dispatch.follow(self._ledger, controls.progress))
            except JobError:
                with suppress(JobError):  # another job has begun
                    jobs.list_as_run(self._ledger, self.job.id)
                raise
            if (latest := jobs.latest_job(self._ledger)) and latest.id == self.job.id:
                self.job = latest
                receipts.topics.update(jobs.asked_topics(self._ledger))
            else:
                warnings.append("another job has started since, so the counts of debates and calls are incomplete")

        part = RunPart(["read"], hand_over=hand_over)
        if self.job:
            part = RunPart([], jobs.asked_topics(self._ledger), hand_over)
        done = setup.graph(self._ledger).run(rows, finish=True, controls=replace(controls, part=part))
        assert self.job
        setup.meter.usage.update(self.job.totals.usage)
        return replace(done, debates=self.job.totals.debates, warnings=[*done.warnings, *warnings])


def _given(choice: ModelChoice) -> tuple[str, ...]:
    options = {
        "models": choice.model or choice.base_url,
        "max_calls": choice.max_calls,
        "max_tokens": choice.max_tokens,
    }
    return tuple(key for key, value in options.items() if value is not None)


def _onlooker(ledger: Ledger, terms: Terms) -> Setup:
    """To attach is to impose no settings."""
    settings = ledger_settings(ledger)
    settings = replace(settings, config=settings.config.model_copy(update={"prices": terms.prices}))
    return Setup(settings, ModelChoice("builtin" if terms.models else None))


def _report_handover(ledger: Ledger, job: Job, done: Run, rows: Rows, *, as_json: bool) -> Exit:
    errors = problems(done, rows.places)
    claims, skipped = done.tally.claims, done.tally.decisions["skipped"]
    spellings, columns = dict(done.tally.skipped.most_common()), rows.columns
    complain_of(errors)
    for note in (notes := [*rows.notes, *done.warnings]):
        _warn(note)
    if as_json:
        counts = {"claims": claims, "new_claims": done.new_claims, "skipped": skipped, "invalid": len(errors)}
        listed = [problem.model_dump(mode="json") for problem in errors]
        read = {"skipped_values": spellings, "columns_read_as": columns.read_as, "unused_columns": columns.unused}
        say_json({"job": job.id, **counts, **read, "warnings": notes, "errors": listed})
    else:
        say([f"Stored {count(claims, 'claim')}. The cluster has them as {job.id}; {_ATTACH}."])
        say(reading_lines(spellings, columns.read_as, columns.unused))
        say(replacement_lines(ledger, done.replacements))
    return Exit.PARTLY_DONE if errors else Exit.DONE
