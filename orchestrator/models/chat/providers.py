"""Makes a LangChain chat model ready for use: one request a call, a timeout, and a limit on the reply."""

import os
import re
import sys
from collections.abc import Iterator, Mapping, Sequence
from importlib import import_module
from typing import Any, Literal, NamedTuple
from urllib.parse import urlsplit

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage
from langchain_core.messages.ai import UsageMetadata
from pydantic import SecretStr

from orchestrator.errors import SettingsError, needs_extra
from orchestrator.models.chat.meter import likely_tokens
from orchestrator.schema.calls import CallRules, Finish, Message, ModelSpec, Reply
from orchestrator.text import clip, mend


class _Provider(NamedTuple):
    module: str
    chat_class: str
    key_env: str | None

    def made(self, model: BaseChatModel) -> bool:
        """Its package is an extra, and has been imported already if the model is one of its own."""
        return isinstance(model, getattr(sys.modules.get(self.module), self.chat_class, ()))


_PROVIDERS = {
    "openai": _Provider("langchain_openai", "ChatOpenAI", "OPENAI_API_KEY"),
    "anthropic": _Provider("langchain_anthropic", "ChatAnthropic", "ANTHROPIC_API_KEY"),
    "ollama": _Provider("langchain_ollama", "ChatOllama", None),
}
_SPEAKS_OPENAI = _Provider("langchain_openai.chat_models.base", "BaseChatOpenAI", None)  # Azure and others too
_NO_KEY = "no-key-needed"  # the SDKs insist on one, and a local server ignores it
_STOP_FIELDS = ("normalized_finish_reason", "finish_reason", "stop_reason", "done_reason", "status")
_CUT_OFF = {"length", "max_tokens", "model_context_window_exceeded", "incomplete", "error", "pause_turn"}
_REFUSED = {"refusal", "content_filter", "safety"}
_LONGEST_REPLY = 200_000
_SHORTEST_SECRET = 8
_SHORTEST_REAL_KEY = 16  # a placeholder such as "anything" must not be cut out of a quotation


class Client:
    def __init__(self, name: str, model: BaseChatModel, rules: CallRules, key_env: str | None = None) -> None:
        self.name = name
        self.key_env = key_env
        is_default = _PROVIDERS["anthropic"].made(model) and key_env is None  # as against one that `connect` has made
        self._model, self.reply_tokens = _tame(model, rules, limit_may_be_default=is_default)
        self.schema_style = _schema_style(model)
        # ChatOpenAI would send `max_completion_tokens`, which many of the other servers ignore or refuse.
        self.limit_name: str | None = None
        if _PROVIDERS["openai"].made(model) and self.schema_style == "openai" and not _is_served_by_openai(model):
            self.limit_name, self._model = "max_tokens", self._model.model_copy(update={"max_tokens": None})
        # Ollama's client reads this variable on its own.
        settings = {**dict(model), "ollama_key": os.environ.get("OLLAMA_API_KEY", "")}
        self._secrets = sorted(set(_secrets_in(settings)), key=len, reverse=True)

    def complete(self, messages: Sequence[Message], schema: Mapping[str, Any]) -> Reply:
        """One request. The schema is a help to servers that can keep to one; the reply is checked regardless."""
        answer = self._model.invoke([(message.role, message.content) for message in messages], **self._extras(schema))
        text = self.redact(answer.text, _SHORTEST_REAL_KEY)
        # Some servers report no usage, or zeros, or count hidden reasoning only in the total.
        usage = answer.usage_metadata or UsageMetadata(input_tokens=0, output_tokens=0, total_tokens=0)
        read = usage["input_tokens"] or sum(likely_tokens(message.content) for message in messages)
        return Reply(
            model=self.name,
            text=text[:_LONGEST_REPLY],
            finish="cut_off" if len(text) > _LONGEST_REPLY else _finish(answer),
            input_tokens=read,
            output_tokens=max(usage["output_tokens"] or likely_tokens(text), usage["total_tokens"] - read),
        )

    def _extras(self, schema: Mapping[str, Any]) -> dict[str, Any]:
        named = {"name": "reply", "schema": schema}
        if self.schema_style == "ollama":
            return {"format": schema}
        if self.schema_style == "responses":
            own = getattr(self._model, "model_kwargs", {}).get("text", {})
            return {"text": {"format": {"type": "json_schema", **named, "strict": False}} | own}
        body: dict[str, Any] = {self.limit_name: self.reply_tokens} if self.limit_name else {}
        if self.schema_style == "openai":
            # As an argument of its own, LangChain would parse the reply itself, and lose one that was cut off.
            body["response_format"] = {"type": "json_schema", "json_schema": named}
        return {"extra_body": body | dict(getattr(self._model, "extra_body", None) or {})} if body else {}

    def redact(self, text: str, shortest: int = _SHORTEST_SECRET) -> str:
        """Servers echo keys, and whatever they say ends up in the ledger."""
        for secret in self._secrets:
            text = text.replace(secret, "[key]") if len(secret) >= shortest else text
        return mend(text)


def check_name(spec: ModelSpec) -> tuple[str, str]:
    provider, _, name = spec.name.partition(":")
    if provider not in _PROVIDERS or not name:
        raise SettingsError(
            f'model "{spec.name}": write PROVIDER:NAME, with openai, anthropic or ollama as the provider; '
            "for a server that speaks OpenAI's protocol, openai:NAME with --base-url"
        )
    # Strict, because Ollama's client turns to its default address when it cannot read one.
    address = re.fullmatch(
        r"https?://(?:[^\s/]*@)?(?:[\w.-]+|\[[\da-fA-F:]+\])(?::(\d{1,5}))?(?:/\S*)?", spec.base_url or ""
    )
    if spec.base_url and (not address or not 0 < int(address[1] or 80) < 2**16):
        raise SettingsError(f'model "{spec.name}": the base URL should look like http://HOST:PORT/PATH')
    return provider, name


def connect(spec: ModelSpec, rules: CallRules) -> Client:
    """Finds what is missing without making a call."""
    provider, name = check_name(spec)
    module, chat_class, usual_env = _PROVIDERS[provider]
    key_env = spec.key_env or usual_env
    key = os.environ.get(key_env or "", "").strip()
    try:
        chat = getattr(import_module(module), chat_class)
    except ImportError:
        raise SettingsError(f'model "{spec.name}" {needs_extra(provider)}') from None
    if key_env and not key and (spec.key_env or not spec.base_url):
        raise SettingsError(f'model "{spec.name}" needs a key: set {key_env}')
    if not re.fullmatch("[!-~]*", key):
        raise SettingsError(f"{key_env} holds a space, a line break or another character that no key has")

    settings: dict[str, Any] = {"model": name} | ({"base_url": spec.base_url} if spec.base_url else {})
    if provider == "ollama":
        headers = {"Authorization": f"Bearer {key}"} if key else {}
        settings |= {"client_kwargs": {"timeout": rules.timeout, "headers": headers}}
    else:
        settings |= {"api_key": key or _NO_KEY, "timeout": rules.timeout, "max_tokens": rules.reply_tokens}
    try:
        return Client(spec.name, chat(**settings | spec.options), rules, key_env)
    except (ValueError, TypeError) as error:
        cause = str(error).replace(key, "[key]") if key else str(error)
        raise SettingsError(f'model "{spec.name}": {clip(cause.split("[type=")[0], 300)}') from None


def name_of(model: BaseChatModel) -> str:
    traits = model._get_ls_params()
    return f"{traits.get('ls_provider') or model._llm_type}:{traits.get('ls_model_name') or type(model).__name__}"


def _schema_style(model: BaseChatModel) -> Literal["openai", "responses", "ollama"] | None:
    if not _SPEAKS_OPENAI.made(model):
        return "ollama" if _PROVIDERS["ollama"].made(model) else None
    # LangChain turns to the Responses API by itself, for some models and options.
    uses_responses = getattr(model, "_use_responses_api", lambda _: False)
    return "responses" if uses_responses(getattr(model, "model_kwargs", {})) else "openai"


def _is_served_by_openai(model: BaseChatModel) -> bool:
    address = getattr(getattr(model, "root_client", None), "base_url", "")
    return (urlsplit(str(address)).hostname or "").endswith(".openai.com")


def _tame(model: BaseChatModel, rules: CallRules, *, limit_may_be_default: bool) -> tuple[BaseChatModel, int]:
    """A copy with its own retries off, since they would multiply ours and slip past the caps."""
    fields = type(model).model_fields
    # The journal is the cache. LangChain's would answer each new try with the reply that could not be used.
    changes: dict[str, Any] = {"cache": False} | ({"max_retries": 0} if "max_retries" in fields else {})
    if not getattr(model, "streaming", False):
        changes["disable_streaming"] = True  # a caller's callbacks would turn it on, and a stream may report no usage
    limit = rules.reply_tokens
    # Given no limit, ChatAnthropic takes the most that the model can write, which would have to fit under every cap.
    ceiling = (model.profile or {}).get("max_output_tokens") if limit_may_be_default else None
    for field in fields.keys() & {"max_tokens", "max_output_tokens", "num_predict"}:
        own = getattr(model, field)
        limit = changes[field] = own if isinstance(own, int) and 0 < own != ceiling else limit
    if "num_ctx" in fields and not dict(model)["num_ctx"]:
        # Ollama drops, without a word, whatever does not fit its small default context.
        changes["num_ctx"] = rules.prompt_chars // 2 + 2048 + limit
    tamed = model.model_copy(update=changes)
    for holder in ("root_client", "_client"):  # where ChatOpenAI and ChatAnthropic keep their SDK's client
        if hasattr(sdk := getattr(tamed, holder, None), "with_options"):
            tamed.__dict__[holder] = quiet = sdk.with_options(max_retries=0, timeout=rules.timeout)  # type: ignore[union-attr]
            if holder == "root_client":
                tamed.__dict__["client"] = quiet.chat.completions
    return tamed, limit


def _secrets_in(settings: Mapping[Any, Any]) -> Iterator[str]:
    for name, value in settings.items():
        if isinstance(value, SecretStr):
            yield value.get_secret_value()
        elif isinstance(value, Mapping):
            yield from _secrets_in(value)
        elif isinstance(value, str) and (login := re.match(r"https?://[^/:@]*:([^/]*)@", value)):
            yield login[1]
        elif isinstance(value, str) and re.search("auth|key|secret|token", str(name), re.I):
            yield value.removeprefix("Bearer ")


def _finish(answer: AIMessage) -> Finish:
    stops = {str(answer.response_metadata.get(field)).lower() for field in _STOP_FIELDS}
    parts = answer.content if isinstance(answer.content, list) else []
    has_refusal = any(isinstance(part, dict) and part.get("type") == "refusal" for part in parts)
    if stops & _REFUSED or has_refusal or answer.additional_kwargs.get("refusal"):
        return "refused"
    return "cut_off" if stops & _CUT_OFF else "complete"
