"""The panel of language models."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import takewhile
from typing import Any, Protocol, TypeVar

from orchestrator.debate.proceedings import Debate, Docket
from orchestrator.debate.seating import JUDGE, seat_panel
from orchestrator.models.chat.meter import INTERRUPTED, Meter
from orchestrator.models.chat.pool import threads_for
from orchestrator.models.chat.request import ModelRequest
from orchestrator.panel.briefs import Brief, judge_brief, speaker_brief
from orchestrator.panel.builtin import BuiltInPanel
from orchestrator.panel.replies import parse_argument, parse_verdict
from orchestrator.panel.reply_schemas import argument_schema, verdict_schema
from orchestrator.schema.calls import Message, Reply
from orchestrator.schema.expert import Role
from orchestrator.schema.transcript import BUILT_IN, Hearing, Seat, Seating, Turn
from orchestrator.settings.load import Settings
from orchestrator.settings.prompts import Instructions

T = TypeVar("T")

_CALLS_PER_DEBATE = 5  # about; used only to size batches
_TOKENS_PER_CALL = 4000


class Asker(Protocol):
    def start_over(self) -> None: ...

    def ask(self, request: ModelRequest, parse: Callable[[Reply], T]) -> tuple[T, tuple[Reply, ...]]: ...


def debates_affordable(calls_left: Callable[[int], int | None], most: int) -> int:
    """How many to start together. Once nothing is left, all may start, since each is adjourned at once."""
    left = calls_left(_TOKENS_PER_CALL)
    return most if left is None or left <= 0 else max(1, min(most, left // _CALLS_PER_DEBATE))


def _shared_sections(texts: Sequence[str]) -> str:
    """The longest ending that all have, from a heading on."""
    last_first = (reversed(re.split("^(?=# )", text, flags=re.MULTILINE)) for text in texts)
    alike = takewhile(lambda sections: len(set(sections)) == 1, zip(*last_first, strict=False))
    return "".join(reversed([sections[0] for sections in alike]))


class ModelPanel:
    """`models` names the model of each role. A role whose model is `builtin` is played as on that panel."""

    def __init__(
        self,
        settings: Settings,
        prompts: Mapping[str, Instructions],
        models: Mapping[Role, str],
        caller: Asker,
        meter: Meter,
    ) -> None:
        alike = len(set(models.values())) == 1
        self.name = models["judge"] if alike else ", ".join(f"{role} {model}" for role, model in models.items())
        self.threads = threads_for(meter)
        self._models = models
        self._caller = caller
        self._meter = meter
        self._experts = settings.experts
        self._rules = settings.config.calls
        self._prompts = prompts
        self._shared = _shared_sections(
            [prompt.text for name, prompt in prompts.items() if settings.experts[name].role != "judge"]
        )
        self._built_in = BuiltInPanel(settings.experts)

    def begin(self) -> None:
        self._meter.halt(None)
        self._caller.start_over()

    def interrupt(self) -> None:
        self._meter.halt(INTERRUPTED)

    def batch_size(self) -> int:
        """Enough to keep every connection busy, but under a cap no more than can be finished."""
        return debates_affordable(self._meter.calls_left, 4 * self._meter.concurrency)

    def convene(self, debate: Debate) -> Seating:
        seating = seat_panel(self.name, debate, self._experts, self._rules.advocates)
        # Two positions get four calls a round, so a challenger beside their advocates is the built-in one.
        is_pair = len(seating.heard) == 2
        return Seating(
            name=self.name,
            speakers=tuple(seat if is_pair and not seat.position else self._fill(seat) for seat in seating.speakers),
            judge=self._fill(seating.judge),
            both_orders=self._models["judge"] != BUILT_IN,
        )

    def argue(self, debate: Debate, speaker: int) -> Turn:
        assert debate.seating
        seat = debate.seating.speakers[speaker]
        if seat.model is None:
            return self._built_in.argue(debate, speaker)
        brief = speaker_brief(debate, seat, self._rules.prompt_chars)
        may_search = debate.case.may_be_searched and not debate.rounds
        schema = argument_schema(
            debate.seating.heard, brief.refs, debate.rubric, brief.answerable, may_search=may_search
        )
        parse = partial(parse_argument, case=debate.case, rubric=debate.rubric, last_round=len(debate.rounds))
        argument, replies = self._caller.ask(self._request(debate.id, seat.expert, brief, schema), parse)
        return Turn(speaker=speaker, argument=argument, replies=replies, left_out=brief.left_out)

    def judge(self, docket: Docket) -> Hearing:
        if self._models["judge"] == BUILT_IN:
            return self._built_in.judge(docket)
        brief = judge_brief(docket, self._rules.prompt_chars)
        request = self._request(
            docket.debate, JUDGE, brief, verdict_schema(docket.order, brief.refs, len(brief.motions), docket.anchored)
        )
        parse = partial(
            parse_verdict, case=docket.case, order=docket.order, motions=brief.motions, anchored=docket.anchored
        )
        verdict, replies = self._caller.ask(request, parse)
        return Hearing(order=docket.order, verdict=verdict, replies=replies, left_out=brief.left_out)

    def _fill(self, seat: Seat) -> Seat:
        if (model := self._models[seat.role]) == BUILT_IN:
            return seat
        return seat.model_copy(update={"model": model, "prompts": self._prompts[seat.expert].hashes})

    def _request(self, debate: str, expert: str, brief: Brief, schema: Mapping[str, Any]) -> ModelRequest:
        role = self._experts[expert].role
        messages = (
            Message(role="system", content=self._prompts[expert].text),
            Message(role="user", content=brief.text),
        )
        shared = "" if role == "judge" else self._shared
        return ModelRequest(debate, role, self._models[role], messages, schema, shared=shared)
