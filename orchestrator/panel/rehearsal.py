"""A dry run: builds every prompt and counts it, then lets the built-in panel answer in the model's place."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import TypeVar

from orchestrator.debate.proceedings import Debate, Docket, run_in_turn
from orchestrator.errors import BadReply
from orchestrator.llm.caller import Journal, Request, recall
from orchestrator.llm.meter import Meter, likely_tokens
from orchestrator.panel.model import ModelPanel
from orchestrator.schema.calls import Reply, Usage
from orchestrator.schema.expert import Role
from orchestrator.schema.transcript import Hearing, Turn
from orchestrator.settings.load import Settings
from orchestrator.settings.prompts import Prompt

T = TypeVar("T")

_REPLY_TOKENS = 400  # a guess at a reply with no hidden reasoning


class _WouldCall(Exception):
    pass


class RehearsalPanel(ModelPanel):
    run_all = staticmethod(run_in_turn)

    def __init__(
        self, settings: Settings, prompts: Mapping[str, Prompt], models: Mapping[Role, str], journal: Journal
    ) -> None:
        super().__init__(settings, prompts, models, self, Meter(settings.config.calls.concurrency))
        self._journal = journal
        self.expected: dict[str, Usage] = defaultdict(Usage)
        self.most_calls = 0  # if every debate ran all its rounds

    def start_over(self) -> None:
        self.expected.clear()
        self.most_calls = 0

    def ask(self, request: Request, parse: Callable[[Reply], T]) -> tuple[T, tuple[Reply, ...]]:
        replies = self._journal.replies(request.turn)
        try:
            answer = recall(replies, parse)
        except BadReply:
            prompt = sum(likely_tokens(message.content) for message in request.messages)
            self.expected[request.model] += Usage(calls=1, input_tokens=prompt, output_tokens=_REPLY_TOKENS)
            raise _WouldCall from None
        self.most_calls -= 1
        return answer, tuple(replies)

    def argue(self, debate: Debate, speaker: int) -> Turn:
        assert debate.bench
        if not debate.rounds and debate.bench.speakers[speaker].model:
            self.most_calls += debate.rubric.debate.rounds
        try:
            return super().argue(debate, speaker)
        except _WouldCall:
            return self._built_in.argue(debate, speaker)

    def judge(self, docket: Docket) -> Hearing:
        if docket.round == 1 and self._models["judge"] != self._built_in.name:
            self.most_calls += docket.rubric.debate.rounds
        try:
            return super().judge(docket)
        except _WouldCall:
            return self._built_in.judge(docket)
