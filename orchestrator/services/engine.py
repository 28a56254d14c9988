"""A ledger with its graph: what the command, Python, HTTP and MCP all submit to. Threads may share one."""

import os
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Self

from orchestrator.errors import SettingsError
from orchestrator.graph.bound import Graph, Run
from orchestrator.graph.controls import Controls
from orchestrator.intake.adoption import Adoption
from orchestrator.intake.verdicts import Verdicts
from orchestrator.ledger.database import TEMPORARY
from orchestrator.ledger.events import RunFinished
from orchestrator.ledger.kept_settings import settings_for
from orchestrator.ledger.ledger import Ledger
from orchestrator.match.matcher import Matcher
from orchestrator.schema.calls import cost_of
from orchestrator.schema.run import RunRecord
from orchestrator.services.setup import ModelChoice, Setup
from orchestrator.settings.amendment import Amendment
from orchestrator.settings.load import ConfigSource, Settings, load_settings

REHEARSAL = Controls(defer="a preview calls no model", trial=True)
_QUICK_TO_COPY = 10_000_000  # bytes of a file
_SLOWER_FROM_A_SERVER = 30
_FEW_CLAIMS = 20


class Engine:
    def __init__(self, setup: Setup, ledger: Ledger) -> None:
        """Unless the setup's settings were given, it works under whatever settings the ledger has."""
        self.setup, self.ledger, self._own = setup, ledger, setup.settings
        self._graph, self._followed = setup.graph(ledger), 0
        self._lock = threading.Lock()
        # Apart from the readers, whose snapshots may be old, and who may all be busy.
        self._readers, self._watcher = ledger.twin(), ledger.twin(1)

    @classmethod
    def open(cls, location: str | os.PathLike[str], config: ConfigSource, choice: ModelChoice) -> Self:
        setup = Setup(load_settings(config), choice)
        return cls(setup, Ledger(location, create=True))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.ledger.db.close()

    @property
    def graph(self) -> Graph:
        self._follow_ledger()
        return self._graph

    @property
    def settings(self) -> Settings:
        return self.current_setup().settings

    def current_setup(self) -> Setup:
        self._follow_ledger()
        return self.setup

    def run(
        self,
        claims: Iterable[object] = (),
        *,
        finish: bool = False,
        reopened: Iterable[str] = (),
        controls: Controls | None = None,
    ) -> Run:
        return self.graph.run(claims, finish=finish, reopened=reopened, controls=controls)

    def run_batch(self, name: str, claims: Iterable[object], controls: Controls, *, finish: bool = True) -> Run:
        """A run that is listed in the ledger, with what it cost, if it did anything."""
        started, before = time.monotonic(), self.setup.meter.by_model()
        done = self.run(claims, finish=finish, controls=controls)
        usage = self.setup.meter.by_model(since=before)
        if done.new_claims or done.debates or usage:
            record = RunRecord(
                name=name,
                claims=done.tally.claims,
                new_claims=done.new_claims,
                debates=done.debates,
                seconds=round(time.monotonic() - started, 1),
                usage=usage,
                cost=cost_of(usage, self.setup.settings.config.prices),
            )
            self.ledger.append([RunFinished(run=record)])
        return done

    def preview(self, claims: Iterable[object]) -> Run:
        """The same run, taken back. It is made on a copy, unless that would take longer than writers have to wait."""
        self._follow_ledger()
        claims = list(claims)
        with self.reading() as ledger:
            db = ledger.db
            size = 0 if db.is_private else db.size() * (1 if db.path else _SLOWER_FROM_A_SERVER)
            if len(claims) <= _FEW_CLAIMS and size > _QUICK_TO_COPY:
                scratch = self.ledger.twin(1)
            else:
                scratch = Ledger(TEMPORARY, create=True)
                db.copy_to(scratch.db)
        with scratch:
            graph = self.setup.graph(scratch)
            with scratch.db.trial():
                return graph.run(claims, controls=REHEARSAL)

    @property
    def has_own_settings(self) -> bool:
        """Whether they were given, as by a debate.toml. Each run then makes them the ledger's again."""
        return self._own.is_given

    def amend(self, amendment: Amendment) -> Verdicts | None:
        """Changes the ledger's settings, and gives its verdicts until now. A run with `finish` then resolves it."""
        if self.has_own_settings:
            raise SettingsError("these settings come from a configuration file, so change them there")
        # Read first, so that a change by another writer from here on is refused and not overwritten.
        kept_from = self.ledger.settings_digest()
        return _adopt(self.ledger, replace(amendment.applied(self.settings), kept_from=kept_from))

    @contextmanager
    def rehearsal(self, amendment: Amendment) -> Iterator[tuple["Engine", Verdicts | None]]:
        """An engine on a copy of the ledger, with what `amend` would give there. Run it only under `REHEARSAL`."""
        with Ledger(TEMPORARY, create=True) as scratch:
            with self.reading() as ledger:
                ledger.db.copy_to(scratch.db)
            settings = amendment.applied(settings_for(scratch, self._own))
            settings = replace(settings, kept_from=scratch.settings_digest())
            before = _adopt(scratch, settings)
            yield Engine(self.setup.under(settings), scratch), before

    @contextmanager
    def reading(self) -> Iterator[Ledger]:
        """One snapshot, on a connection of its own so that it waits for no writer. Use it in one thread."""
        with self._readers.db.transaction():
            yield self._readers

    def _follow_ledger(self) -> None:
        if self._own.is_given:
            return
        with self._lock:
            if (adopted_at := self._watcher.settings_adopted_at()) != self._followed:
                self.setup = self.setup.under(settings_for(self._watcher, self._own))
                self._graph, self._followed = self.setup.graph(self.ledger), adopted_at


def _adopt(ledger: Ledger, settings: Settings) -> Verdicts | None:
    return Adoption(ledger, settings, Matcher(settings.config, settings.rubric)).adopt()
