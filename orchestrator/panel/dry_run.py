"""A dry run: builds every prompt and counts it, then lets the built-in panel answer in the model's place."""

import threading
from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import TypeVar

from orchestrator.debate.proceedings import Debate, Docket
from orchestrator.errors import BadReply
from orchestrator.models.chat.caller import recall
from orchestrator.models.chat.meter import Meter, likely_tokens
from orchestrator.models.chat.request import ModelRequest
from orchestrator.models.chat.sender import Journal
from orchestrator.panel.model import ModelPanel
from orchestrator.schema.calls import Reply, Usage
from orchestrator.schema.expert import Role
from orchestrator.schema.transcript import Hearing, Turn
from orchestrator.settings.load import Settings
from orchestrator.settings.prompts import Instructions

T = TypeVar("T")


class WouldCall(Exception):
    """A dry run has come to a question that the journal cannot answer."""


class DryRun:
    """Stands in for the caller: answers from the journal, and counts what it would have had to ask."""

    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._lock = threading.Lock()
        self.expected: dict[str, Usage] = defaultdict(Usage)
        self.most_calls = 0  # if every debate ran all its rounds

    def start_over(self) -> None:
        self.expected.clear()
        self.most_calls = 0

    def allow_for(self, calls: int) -> None:
        with self._lock:  # the experts' nodes run side by side
            self.most_calls += calls

    def ask(self, request: ModelRequest, parse: Callable[[Reply], T]) -> tuple[T, tuple[Reply, ...]]:
        replies = self._journal.replies(request.turn)
        in_debate = request.role != "extractor"  # then the panel has counted it beforehand
        with self._lock:
            try:
                answer = recall(replies, parse)
            except BadReply:
                read = sum(likely_tokens(message.content) for message in request.messages)
                usage = Usage(calls=1, input_tokens=read, output_tokens=request.likely_reply)
                self.expected[request.model] += usage
                self.most_calls += not in_debate
                raise WouldCall from None
            self.most_calls -= in_debate
        return answer, tuple(replies)


class DryRunPanel(ModelPanel):
    def __init__(
        self, settings: Settings, prompts: Mapping[str, Instructions], models: Mapping[Role, str], dry_run_asker: DryRun
    ) -> None:
        super().__init__(settings, prompts, models, dry_run_asker, Meter(settings.config.calls.concurrency))
        self._dry_run_asker, self.threads = dry_run_asker, 0

    def argue(self, debate: Debate, speaker: int) -> Turn:
        assert debate.seating
        if not debate.rounds and debate.seating.speakers[speaker].model:
            self._dry_run_asker.allow_for(debate.rubric.debate.rounds)
        try:
            return super().argue(debate, speaker)
        except WouldCall:
            return self._built_in.argue(debate, speaker)

    def judge(self, docket: Docket) -> Hearing:
        if docket.round == 1 and self._models["judge"] != self._built_in.name:
            self._dry_run_asker.allow_for(docket.rubric.debate.rounds)
        try:
            return super().judge(docket)
        except WouldCall:
            return self._built_in.judge(docket)
