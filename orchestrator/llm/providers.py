"""Makes a LangChain chat model ready for use: one request a call, a timeout, and a limit on the reply."""

import os
import re
from collections.abc import Mapping, Sequence
from importlib import import_module
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage
from pydantic import SecretStr

from orchestrator.errors import SettingsError
from orchestrator.llm.meter import likely_tokens
from orchestrator.schema.calls import CallRules, Finish, Message, ModelSpec, Reply
from orchestrator.text import clip


class _Provider(NamedTuple):
    module: str
    chat_class: str
    key_env: str | None


_PROVIDERS = {
    "openai": _Provider("langchain_openai", "ChatOpenAI", "OPENAI_API_KEY"),
    "anthropic": _Provider("langchain_anthropic", "ChatAnthropic", "ANTHROPIC_API_KEY"),
    "ollama": _Provider("langchain_ollama", "ChatOllama", None),
}
_NO_KEY = "no-key-needed"  # the SDKs insist on one, and a local server ignores it
_STOP_FIELDS = ("normalized_finish_reason", "finish_reason", "stop_reason", "done_reason")
_CUT_OFF = {"length", "max_tokens", "model_context_window_exceeded", "incomplete", "error", "pause_turn"}
_REFUSED = {"refusal", "content_filter", "safety"}
_LONGEST_REPLY = 200_000
_SHORTEST_SECRET = 8


class Client:
    def __init__(self, name: str, model: BaseChatModel, rules: CallRules, key_env: str | None = None) -> None:
        self.name = name
        self.key_env = key_env
        self._model, self.reply_tokens = _tame(model, rules)
        kinds = {kind.__name__ for kind in type(model).__mro__}
        self.schema_style = "openai" if "BaseChatOpenAI" in kinds else "ollama" if "ChatOllama" in kinds else None
        self._secrets = _secrets_of(model)

    def complete(self, messages: Sequence[Message], schema: Mapping[str, Any]) -> Reply:
        """One request. The schema is a help to servers that can keep to one; the reply is checked regardless."""
        extra: dict[str, Any] = {}
        if self.schema_style == "ollama":
            extra = {"format": schema}
        elif self.schema_style == "openai":
            # As `response_format`, LangChain would parse the reply itself, and lose one that was cut off.
            wanted = {"type": "json_schema", "json_schema": {"name": "reply", "schema": schema}}
            extra = {"extra_body": {"response_format": wanted} | (getattr(self._model, "extra_body", None) or {})}
        answer = self._model.invoke([(message.role, message.content) for message in messages], **extra)
        text = self.redact(answer.text)
        usage = answer.usage_metadata
        return Reply(
            model=self.name,
            text=text[:_LONGEST_REPLY],
            finish="cut_off" if len(text) > _LONGEST_REPLY else _finish(answer),
            input_tokens=usage["input_tokens"] if usage else sum(likely_tokens(m.content) for m in messages),
            output_tokens=usage["output_tokens"] if usage else likely_tokens(text),
        )

    def redact(self, text: str) -> str:
        """Servers echo keys, and whatever they say ends up in the ledger."""
        for secret in self._secrets:
            text = text.replace(secret, "[key]")
        return re.sub("[\x00\ud800-\udfff]", "\ufffd", text)


def check_name(spec: ModelSpec) -> tuple[str, str]:
    provider, _, name = spec.name.partition(":")
    if provider not in _PROVIDERS or not name:
        raise SettingsError(
            f'model "{spec.name}": write PROVIDER:NAME, with openai, anthropic or ollama as the provider; '
            "for a server that speaks OpenAI's protocol, openai:NAME with --base-url"
        )
    if spec.base_url and not re.fullmatch(r"https?://[^\s/]+(/\S*)?", spec.base_url):
        raise SettingsError(f'model "{spec.name}": the base URL should start with http:// or https:// and a host')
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
        raise SettingsError(
            f'model "{spec.name}" needs the {provider} extra: in the project\'s folder, pip install ".[{provider}]"'
        ) from None
    if key_env and not key and (spec.key_env or not spec.base_url):
        raise SettingsError(f'model "{spec.name}" needs a key: set {key_env}')

    settings: dict[str, Any] = {"model": name} | ({"base_url": spec.base_url} if spec.base_url else {})
    if provider == "ollama":
        headers = {"Authorization": f"Bearer {key}"} if key else {}
        # Ollama drops, without a word, whatever does not fit its small default context.
        context = rules.prompt_chars // 2 + 2048 + rules.reply_tokens
        settings |= {"num_ctx": context, "client_kwargs": {"timeout": rules.timeout, "headers": headers}}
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


def _tame(model: BaseChatModel, rules: CallRules) -> tuple[BaseChatModel, int]:
    """A copy with its own retries off, since they would multiply ours and slip past the caps."""
    fields = type(model).model_fields
    changes: dict[str, Any] = {"max_retries": 0} if "max_retries" in fields else {}
    limit = rules.reply_tokens
    for field in fields.keys() & {"max_tokens", "max_output_tokens", "num_predict"}:
        own = getattr(model, field)
        limit = changes[field] = own if isinstance(own, int) and own > 0 else limit
    tamed = model.model_copy(update=changes)
    for holder in ("root_client", "_client"):  # where ChatOpenAI and ChatAnthropic keep their SDK's client
        if hasattr(sdk := getattr(tamed, holder, None), "with_options"):
            tamed.__dict__[holder] = quiet = sdk.with_options(max_retries=0, timeout=rules.timeout)  # type: ignore[union-attr]
            if holder == "root_client":
                tamed.__dict__["client"] = quiet.chat.completions
    return tamed, limit


def _secrets_of(model: BaseChatModel) -> list[str]:
    found = []
    for _, value in model:
        if isinstance(value, SecretStr):
            found.append(value.get_secret_value())
        elif isinstance(value, str) and value.startswith("http"):
            found.append(urlsplit(value).password or "")
        elif isinstance(value, dict) and isinstance(value.get("headers"), dict):
            found.append(str(value["headers"].get("Authorization", "")).removeprefix("Bearer "))
    return [secret for secret in found if len(secret) >= _SHORTEST_SECRET]


def _finish(answer: AIMessage) -> Finish:
    stops = {str(answer.response_metadata.get(field)).lower() for field in _STOP_FIELDS}
    parts = answer.content if isinstance(answer.content, list) else []
    has_refusal = any(isinstance(part, dict) and part.get("type") == "refusal" for part in parts)
    if stops & _REFUSED or has_refusal or answer.additional_kwargs.get("refusal"):
        return "refused"
    return "cut_off" if stops & _CUT_OFF else "complete"
