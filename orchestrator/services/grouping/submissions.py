"""Where one claim is submitted, by callers who may be many."""

import asyncio
import threading
from collections.abc import Callable
from typing import NamedTuple, Self
from weakref import WeakValueDictionary

from anyio import to_thread

from orchestrator.graph.bound import Run
from orchestrator.graph.controls import Controls
from orchestrator.schema.result import Result
from orchestrator.services.engine import Engine
from orchestrator.services.grouping.lane import Lane
from orchestrator.services.grouping.one_commit import RunClaims, run_in_one_commit
from orchestrator.services.grouping.sorting import Slow, find_slow


class Submitted(NamedTuple):
    result: Result
    warnings: list[str]  # of its run

    @classmethod
    def of(cls, done: Run) -> Self:
        [result] = done.results
        return cls(result, done.warnings)


class Submissions:
    def __init__(self, engine: Engine, run: RunClaims) -> None:
        """`run` waits for no language model."""
        self._engine, self._run = engine, run
        self._lane = Lane[Submitted | Slow]()
        self._slow_lanes = WeakValueDictionary[str, Lane[Submitted]]()  # by topic, for as long as anyone is in them
        self._opening = threading.Lock()

    def submit(self, claim: object) -> Submitted:
        """It returns once the claim and its decision are on disk. If its group fails, the claim is tried alone."""
        outcome = self._lane.join(claim, self._decide_the_quick).result()
        return outcome if isinstance(outcome, Submitted) else self._submit_apart(claim, outcome)

    async def asubmit(self, claim: object) -> Submitted:
        """The same, with one thread for a group in place of one for each caller."""
        outcome = await asyncio.wrap_future(self._lane.join(claim, self._decide_the_quick, _in_a_thread))
        return (
            outcome if isinstance(outcome, Submitted) else await to_thread.run_sync(self._submit_apart, claim, outcome)
        )

    def _submit_apart(self, claim: object, slow: Slow | None) -> Submitted:
        if slow and slow.topic:
            with self._opening:
                lane = self._slow_lanes.setdefault(slow.topic, Lane())
            if submitted := lane.join(claim, self._decide).result():
                return submitted
        return Submitted.of(self._run([claim], Controls()))

    def _decide_the_quick(self, claims: list[object]) -> list[Submitted | Slow]:
        context = self._engine.graph.bound_context
        with self._engine.reading() as ledger:
            slow = find_slow(ledger, context.matcher, context.settings, claims)
        quick = [claim for place, claim in enumerate(claims) if place not in slow]
        done = run_in_one_commit(context, self._run, quick) if len(quick) > 1 else None
        decided = iter(_shares(done) if done else self._decide(quick) if quick else ())
        return [slow[place] if place in slow else next(decided) for place in range(len(claims))]

    def _decide(self, claims: list[object]) -> list[Submitted]:
        return _shares(self._run(claims, Controls(is_group=True)))


def _shares(done: Run) -> list[Submitted]:
    """The run's warnings go to the first, who would have met their cause had each come in turn."""
    return [Submitted(result, [] if place else done.warnings) for place, result in enumerate(done.results)]


def _in_a_thread(work: Callable[[], None]) -> None:
    threading.Thread(target=work, daemon=True).start()  # it is safe to cut short
