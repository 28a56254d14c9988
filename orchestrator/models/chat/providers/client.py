"""A LangChain chat model made ready for use: one request a call, a limit on the reply, and what it has taught us."""

import os
import re
import threading
from collections.abc import Iterator, Mapping
from typing import Any

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import HumanMessage, SystemMessage
from langchain_core.runnables.config import ensure_config, merge_configs
from pydantic import SecretStr

from orchestrator.models.chat.providers.answers import may_be_half_read, reply_of
from orchestrator.models.chat.providers.dialects import LIMIT_FIELDS, Draft, first_form, made_by, translate
from orchestrator.models.chat.providers.form import EFFORT, OUR_OWN, SAMPLING, Form
from orchestrator.models.chat.providers.wrappers import Bound
from orchestrator.models.chat.request import ModelRequest
from orchestrator.schema.calls import CallRules, Reply
from orchestrator.text import mend

_ROOM_TO_REASON = 25_000  # tokens, in which the thinking has to fit as well as the answer
# LangChain's profiles lack older models, and all that a local server has.
_REASONERS = re.compile(r"\b(?:o[134]\b|r1\b|gpt-(?:5|oss)|qwen3|qwq|magistral)|think|reason", re.I)
_FIELDS_OF = {EFFORT: ("reasoning_effort", "reasoning")} | {option: (option,) for option in SAMPLING}
_SHORTEST_SECRET = 8
_SHORTEST_REAL_KEY = 16  # a placeholder such as "anything" must not be cut out of a quotation


class Client:
    def __init__(self, name: str, bound: Bound, rules: CallRules, key_env: str | None = None) -> None:
        self.name, self.key_env, self.falls_back_on = name, key_env, bound.falls_back_on
        self._model, self._config, self._rules = _tame(bound.model, rules), bound.config, rules
        self._arguments = {key: value for key, value in bound.arguments.items() if key not in LIMIT_FIELDS}
        profile = bound.model.profile or {}
        most = min(max(rules.reply_tokens, rules.most_reply_tokens), profile.get("max_output_tokens") or 10**9)
        own = _own_limit(bound, may_be_default=key_env is None)  # as against a model that `connect` has made
        self.form = first_form(bound.model, bound.arguments, own or min(rules.reply_tokens, most), own or most)
        self._room = max(self.form.least_tokens, _ROOM_TO_REASON if _may_reason(bound) else 0)
        self.has_answered = self.was_tried_plainly = False
        self.reshaping = threading.Lock()  # one request at a time finds out what the server takes
        self.cut_at: set[int] = set()  # the lengths to which it has been seen to cut prompts
        # Ollama's client reads this variable on its own.
        settings = {**dict(bound.model), **bound.arguments, "ollama_key": os.environ.get("OLLAMA_API_KEY", "")}
        self._secrets = sorted(set(_secrets_in(settings)), key=len, reverse=True)

    @property
    def reply_tokens(self) -> int:
        return min(self._room, self.form.most_tokens)

    @property
    def notes(self) -> list[str]:
        """What the user asked for and did not get."""
        refused = sorted(self.form.left_out.difference(OUR_OWN))
        return [f"{self.name} refuses the option {option}, so it was asked without that" for option in refused]

    def draft(self, request: ModelRequest, form: Form, limit: int) -> Draft:
        draft = Draft(request, form, limit, self._model, dict(self._arguments), request.as_sent[0].content)
        fields = type(self._model).model_fields
        draft.fields |= {name: limit for name in LIMIT_FIELDS if name in fields}
        if "num_ctx" in fields and not draft.own("num_ctx"):
            # Ollama's default context is small. It loads the model anew for each size, so a cap does not shrink this.
            draft.fields["num_ctx"] = self._rules.prompt_chars // 2 + 2048 + max(limit, self.reply_tokens)
        for option, names in _FIELDS_OF.items():
            for name in (name for name in names if draft.own(name) is not None):
                if option in form.left_out:
                    _leave_out(draft, name)
                else:
                    draft.options.add(option)
        translate(draft)
        return draft

    def complete(self, draft: Draft) -> tuple[Reply, bool]:
        """One request. Gives the reply, and whether its count suggests that the server cut the prompt short."""
        model, prompt = self._model.model_copy(update=draft.fields), draft.request.text
        messages = [SystemMessage(draft.instructions), *(HumanMessage(m.content) for m in draft.request.messages[1:])]
        config = merge_configs(ensure_config(), self._config) if self._config else None
        answer = model.invoke(messages, config, **draft.arguments)
        reply = reply_of(answer, self.name, self.redact(answer.text, _SHORTEST_REAL_KEY), prompt)
        self.has_answered = True
        if reply.reasoning_tokens or was_lost_in_thought(reply):
            self._room = max(self._room, _ROOM_TO_REASON)
        elif reply.finish == "complete" and reply.output_tokens > self._room:
            self._room = draft.limit
        return reply, draft.may_be_cut and may_be_half_read(answer, prompt, getattr(model, "num_ctx", None))

    def redact(self, text: str, shortest: int = _SHORTEST_SECRET) -> str:
        """Servers echo keys, and whatever they say ends up in the ledger."""
        for secret in self._secrets:
            text = text.replace(secret, "[key]") if len(secret) >= shortest else text
        return mend(text)


def was_lost_in_thought(reply: Reply) -> bool:
    """Whether it ran out of tokens before it began to answer."""
    text = reply.text.strip()
    return reply.finish == "cut_off" and (not text or (text.startswith("<think>") and "</think>" not in text))


def _may_reason(bound: Bound) -> bool:
    given = {**vars(bound.model), **bound.arguments}
    is_asked_to = any(given.get(key) for key in (*_FIELDS_OF[EFFORT], "thinking"))
    return bool(is_asked_to or (bound.model.profile or {}).get("reasoning_output") or _REASONERS.search(bound.name))


def _leave_out(draft: Draft, name: str) -> None:
    draft.arguments.pop(name, None)
    if name in type(draft.model).model_fields:
        draft.fields[name] = None
    if name in (loose := draft.fields.get("model_kwargs", getattr(draft.model, "model_kwargs", None) or {})):
        draft.fields["model_kwargs"] = {key: value for key, value in loose.items() if key != name}


def _own_limit(bound: Bound, *, may_be_default: bool) -> int | None:
    # Given no limit, ChatAnthropic takes the most that the model can write, which would have to fit under every cap.
    is_anthropics = may_be_default and made_by(bound.model, "langchain_anthropic.ChatAnthropic")
    default = (bound.model.profile or {}).get("max_output_tokens") if is_anthropics else None
    limits = (place.get(name) for place in (bound.arguments, vars(bound.model)) for name in LIMIT_FIELDS)
    return next((limit for limit in limits if isinstance(limit, int) and 0 < limit != default), None)


def _tame(model: BaseChatModel, rules: CallRules) -> BaseChatModel:
    """A copy with its own retries off, since they would multiply ours and slip past the caps."""
    # The journal is the cache. LangChain's would answer each new try with the reply that could not be used.
    changes: dict[str, Any] = {"cache": False} | ({"max_retries": 0} if "max_retries" in vars(model) else {})
    if not getattr(model, "streaming", False):
        changes["disable_streaming"] = True  # a caller's callbacks would turn it on, and a stream may report no usage
    tamed = model.model_copy(update=changes)
    for holder in ("root_client", "_client"):  # where ChatOpenAI and ChatAnthropic keep their SDK's client
        if hasattr(sdk := getattr(tamed, holder, None), "with_options"):
            tamed.__dict__[holder] = quiet = sdk.with_options(max_retries=0, timeout=rules.timeout)  # type: ignore[union-attr]
            if holder == "root_client":
                tamed.__dict__["client"] = quiet.chat.completions
    return tamed


def _secrets_in(settings: Mapping[Any, Any]) -> Iterator[str]:
    for name, value in settings.items():
        if isinstance(value, SecretStr):
            yield value.get_secret_value()
        elif isinstance(value, Mapping):
            yield from _secrets_in(value)
        elif isinstance(value, str) and (login := re.match(r"https?://[^/:@]*:([^/]*)@", value)):
            yield login[1]
        elif isinstance(value, str) and re.search("auth|key|secret|token|^code$|^sig$", str(name), re.I):
            yield value.removeprefix("Bearer ")
