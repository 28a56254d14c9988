"""What a shard does with a page of topics. Each job is a method, and gives something for each topic."""

import gc
from dataclasses import replace

from orchestrator.deciding.dossiers import take_dossiers
from orchestrator.deciding.learning import Polling
from orchestrator.deciding.working_topic import WorkingTopic, load_and_match
from orchestrator.graph.bound import Graph
from orchestrator.graph.context import Context
from orchestrator.graph.controls import Controls, RunPart
from orchestrator.ledger.ledger import Ledger
from orchestrator.panel.builtin import BuiltInPanel
from orchestrator.schema.identity import Dossier
from orchestrator.schema.track import Poll
from orchestrator.settings.load import Settings


class Shard:
    def __init__(self, location: str, settings: Settings, panel_was_chosen: bool) -> None:
        self._matched: dict[str, WorkingTopic] = {}
        self._polling = Polling(0, {}, [])
        ledger, panel = Ledger(location), BuiltInPanel(settings.experts)
        ledger.db.leave_checkpoints_to_another()
        self._context = Context.of(ledger, settings, panel, panel_was_chosen=panel_was_chosen)
        self._graph = Graph.of(replace(self._context, matched=self._matched))

    def identify(self, topics: list[str]) -> dict[str, Dossier | None]:
        return take_dossiers(self._context.ledger, self._context.matcher, topics, {})

    def poll(self, topics: list[str]) -> dict[str, Poll | None]:
        self._polling.polls = {}
        for working in load_and_match(self._context.ledger, self._context.matcher, topics):
            self._polling.take(working, self._matched)
        return self._polling.polls

    def resolve(self, topics: list[str]) -> dict[str, int]:
        """The number of debates that it held, under the first topic."""
        part = RunPart(stages=("resolve", "debate"), topics=topics)
        gc.freeze()  # so that only this run's objects are gone over, some of which it leaves in cycles
        debates = self._graph.run(controls=Controls(part=part)).debates
        gc.collect()
        return {topics[0]: debates}
