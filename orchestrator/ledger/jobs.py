"""The latest job that a cluster was given, and its topics. No part of the log: no outcome depends on who did it."""

import secrets
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from orchestrator.errors import JobError
from orchestrator.ledger.events import RunFinished
from orchestrator.ledger.ledger import Ledger
from orchestrator.schema.calls import Usage, cost_of
from orchestrator.schema.job import Job, Terms, Totals
from orchestrator.schema.run import RunRecord
from orchestrator.text import digest

# Whatever URL leads to it, and also after a standby has taken over.
_PLACE_IN_POSTGRESQL = """
    SELECT system_identifier, oid, 'events'::regclass::oid FROM pg_control_system(), pg_database
    WHERE datname = current_database()
"""
_ADD_TOPIC = """
    INSERT INTO job_topics VALUES (?, ?, ?) ON CONFLICT (id) DO UPDATE SET is_asked = excluded.is_asked
    WHERE job_topics.is_asked < excluded.is_asked
"""
# As in the graph's own queue: a topic that is settled is taken up again only to go before a newly chosen panel.
_TO_DO = """
    FROM job_topics JOIN topics USING (id)
    WHERE batch <= ? AND (state != 'settled' OR (is_asked = 1 AND panel != ?))
"""


def ledger_identity(ledger: Ledger) -> str:
    """The same for all who have this ledger open, and another for any copy of it."""
    db = ledger.db
    if db.path is None:
        return digest(db.rows(_PLACE_IN_POSTGRESQL))[:20]
    if not db.rows("SELECT name FROM identity"):  # an inode tells apart only the files of one disk
        with db.transaction(write=True):
            db.write("INSERT INTO identity VALUES (1, ?) ON CONFLICT DO NOTHING", [(secrets.token_hex(16),)])
    return digest([db.rows("SELECT name FROM identity"), db.path.stat().st_ino])[:20]


def latest_job(ledger: Ledger) -> Job | None:
    return next((Job.model_validate_json(document) for (document,) in ledger.db.rows("SELECT document FROM job")), None)


def load_job(ledger: Ledger, job: str) -> Job:
    if (found := latest_job(ledger)) is None or found.id != job:
        raise JobError(f"{ledger.db.name}: {job} is not its latest job")
    return found


def open_job(ledger: Ledger, name: str, terms: Terms) -> Job:
    """In place of the one before, which must have ended."""
    with _turn(ledger):
        key, head = f"j-{secrets.token_hex(6)}", ledger.head()[0]
        job = Job(id=key, name=name, terms=terms, started_at=time.time(), after_event=head)
        ledger.db.write("DELETE FROM job_topics")
        ledger.db.write("DELETE FROM job")
        ledger.db.write("INSERT INTO job VALUES (?, ?)", [(job.id, job.model_dump_json())])
    return job


def change_job(ledger: Ledger, job: str, change: Callable[[Job], Job]) -> Job:
    """No other process changes it meanwhile."""
    with _turn(ledger):
        before = load_job(ledger, job)
        if (after := change(before)) != before:
            ledger.db.write("UPDATE job SET document = ? WHERE id = ?", [(after.model_dump_json(), job)])
    return after


def add_batch(ledger: Ledger, job: str, topics: Iterable[str], claims: int, new_claims: int) -> None:
    def with_batch(before: Job) -> Job:
        totals = before.totals
        # Whoever attaches with the same command brings the same claims again.
        counts = {"claims": totals.claims + (new_claims if before.batches else claims)}
        totals = totals.model_copy(update=counts | {"new_claims": totals.new_claims + new_claims})
        return before.model_copy(update={"batches": before.batches + 1, "totals": totals})

    with _turn(ledger):
        add_topics(ledger, topics, change_job(ledger, job, with_batch).batches, is_asked=True)


def add_topics(ledger: Ledger, topics: Iterable[str], batch: int, *, is_asked: bool) -> None:
    """A topic is asked for if the job was given it to decide, as against having to look at it again."""
    with _turn(ledger):
        ledger.db.write(_ADD_TOPIC, [(topic, batch, int(is_asked)) for topic in sorted(topics)])


def asked_topics(ledger: Ledger) -> list[str]:
    return [topic for (topic,) in ledger.db.rows("SELECT id FROM job_topics WHERE is_asked = 1")]


def open_topics(ledger: Ledger, batch: int) -> dict[str, bool]:
    """Those that have changed since they were resolved, each with whether it is asked for."""
    sql = "SELECT id, is_asked FROM job_topics JOIN topics USING (id) WHERE batch <= ? AND state IN ('open', 'stale')"
    return {topic: bool(is_asked) for topic, is_asked in ledger.db.rows(sql, batch)}


def count_to_do(ledger: Ledger, batch: int, panel: str | None) -> int:
    return int(ledger.db.rows(f"SELECT count(*) {_TO_DO}", batch, panel)[0][0])


def to_do_after(ledger: Ledger, batch: int, panel: str | None, after: str, limit: int) -> list[str]:
    rows = ledger.db.rows(f"SELECT id {_TO_DO} AND id > ? ORDER BY id LIMIT ?", batch, panel, after, limit)
    return [topic for (topic,) in rows]


def to_do_between(ledger: Ledger, batch: int, panel: str | None, first: str, last: str) -> dict[str, bool]:
    rows = ledger.db.rows(f"SELECT id, is_asked {_TO_DO} AND id BETWEEN ? AND ?", batch, panel, first, last)
    return {topic: bool(is_asked) for topic, is_asked in rows}


def list_as_run(ledger: Ledger, job: str) -> Job:
    """Count its debates, and put in the ledger's list of runs whatever it has done that is not there yet."""

    def listed(before: Job) -> Job:
        sql = "SELECT count(*) FROM debates JOIN job_topics ON job_topics.id = debates.topic WHERE seq > ?"
        totals = before.totals.model_copy(update={"debates": ledger.db.rows(sql, before.after_event)[0][0]})
        run = _difference(before, totals)
        ledger.append([RunFinished(run=run)] if run.new_claims or run.debates or run.usage else [])
        return before.model_copy(update={"totals": totals, "listed": totals})

    return change_job(ledger, job, listed)


@contextmanager
def _turn(ledger: Ledger) -> Iterator[None]:
    """It keeps out others who change the job, and no writer of topics."""
    with ledger.db.transaction(write=True, shared=True):
        ledger.db.lock(["job"])
        yield


def _difference(job: Job, now: Totals) -> RunRecord:
    was = job.listed
    usage = {model: more for model, used in now.usage.items() if (more := used - was.usage.get(model, Usage())).calls}
    return RunRecord(
        name=job.name,
        claims=now.claims - was.claims,
        new_claims=now.new_claims - was.new_claims,
        debates=now.debates - was.debates,
        seconds=max(0, round(time.time() - job.started_at, 1)),
        usage=usage,
        cost=cost_of(usage, job.terms.prices),
    )
