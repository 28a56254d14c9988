"""What each provider's LangChain class has to be told, to send a request in a given form."""

import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlsplit

from langchain_core.language_models import BaseChatModel

from orchestrator.models.chat.providers.form import CACHE, SCHEMA, STORE, Form
from orchestrator.models.chat.request import ModelRequest

LIMIT_FIELDS = ("max_tokens", "max_output_tokens", "max_completion_tokens", "num_predict")


@dataclass
class Draft:
    """A request in the making."""

    request: ModelRequest
    form: Form
    limit: int
    model: BaseChatModel
    arguments: dict[str, Any]  # of the call
    instructions: str | list[str | dict[str, Any]]
    fields: dict[str, Any] = field(default_factory=dict)  # to change on a copy of the model
    options: set[str] = field(default_factory=set)  # those that it carries, and that a server may refuse
    may_be_cut: bool = False  # a hosted model refuses a prompt that is too long, but a local server may shorten it

    def own(self, name: str) -> Any:
        """What the user has set, in any of the places where LangChain takes it."""
        places = (self.arguments, vars(self.model), getattr(self.model, "model_kwargs", None) or {})
        return next((place[name] for place in places if place.get(name) is not None), None)

    def adds(self, option: str, *, unless_set: str = "") -> bool:
        if is_wanted := option not in self.form.left_out and self.own(unless_set) is None:
            self.options.add(option)
        return is_wanted


def made_by(model: BaseChatModel, chat_class: str) -> bool:
    """Its package is an extra, and has been imported already if the model is one of its own."""
    module, _, name = chat_class.rpartition(".")
    return isinstance(model, getattr(sys.modules.get(module), name, ()))


def first_form(model: BaseChatModel, arguments: Mapping[str, Any], least_tokens: int, most_tokens: int) -> Form:
    if not made_by(model, _OPENAI):
        return Form(least_tokens, most_tokens)
    # LangChain turns to the Responses API by itself, for some models and options.
    uses_responses = model._use_responses_api({**model.model_kwargs, **arguments})  # type: ignore[attr-defined]
    # ChatOpenAI would send `max_completion_tokens`, which many of the other servers ignore or refuse.
    limit_name = "max_completion_tokens" if _is_openais(model) else "max_tokens"
    return Form(least_tokens, most_tokens, limit_name, uses_responses)


def translate(draft: Draft) -> None:
    for chat_class, dialect in _DIALECTS.items():
        if made_by(draft.model, chat_class):
            dialect(draft)


def _is_openais(model: BaseChatModel) -> bool:
    host = urlsplit(str(getattr(getattr(model, "root_client", None), "base_url", ""))).hostname or ""
    return host.endswith((".openai.com", ".azure.com")) or made_by(model, "langchain_openai.AzureChatOpenAI")


def _response_format(request: ModelRequest, *, spoils_cache: bool = False) -> dict[str, Any]:
    """A schema lists its debate's ids. OpenAI puts it before the instructions, so there it is kept for a second try."""
    if spoils_cache and not request.is_repeat:
        return {"type": "json_object"}
    return {"type": "json_schema", "json_schema": {"name": "reply", "schema": request.schema}}


def _openai(draft: Draft) -> None:
    shape = _response_format(draft.request, spoils_cache=_is_openais(draft.model))
    draft.may_be_cut = not _is_openais(draft.model)
    own_body = draft.own("extra_body") or {}
    body: dict[str, Any] = {"store": False} if draft.adds(STORE, unless_set="store") else {}
    if draft.form.uses_responses:
        draft.fields["use_responses_api"] = True
        if draft.adds(SCHEMA, unless_set="response_format"):
            flat = {"type": "json_schema", **shape["json_schema"], "strict": False} if "json_schema" in shape else shape
            draft.arguments["text"] = {"format": flat} | (draft.own("text") or {})
    else:
        draft.fields["max_tokens"], body[str(draft.form.limit_name)] = None, draft.limit
        # As an argument of its own, LangChain would parse the reply itself, and lose one that was cut off.
        if draft.adds(SCHEMA, unless_set="response_format"):
            body["response_format"] = shape
    draft.arguments["extra_body"] = body | dict(own_body)


def _anthropic(draft: Draft) -> None:
    if draft.adds(CACHE):  # it caches nothing unless it is asked
        *earlier, last = draft.request.instructions
        parts = [*(f"{part}\n\n" for part in earlier), last]
        draft.instructions = [{"type": "text", "text": part, "cache_control": {"type": "ephemeral"}} for part in parts]


def _bedrock(draft: Draft) -> None:
    if any(family in draft.own("model_id") for family in ("claude", "nova")) and draft.adds(CACHE):
        mark = {"cachePoint": {"type": "default"}}
        parts = [{"type": "text", "text": part} for part in draft.request.instructions]
        draft.instructions = [block for part in parts for block in (part, mark)]


def _gemini(draft: Draft) -> None:
    if draft.adds(SCHEMA, unless_set="response_schema"):
        draft.arguments |= {"response_mime_type": "application/json", "response_json_schema": draft.request.schema}
    if draft.adds(STORE, unless_set="store"):
        draft.arguments["store"] = False


def _mistral(draft: Draft) -> None:
    if draft.adds(SCHEMA, unless_set="response_format"):
        draft.arguments["response_format"] = _response_format(draft.request)


def _ollama(draft: Draft) -> None:
    draft.may_be_cut = True
    if draft.adds(SCHEMA):
        draft.arguments["format"] = draft.request.schema


def _openrouter(draft: Draft) -> None:
    if draft.own("model_name").startswith("anthropic/"):
        _anthropic(draft)
    if draft.adds(SCHEMA, unless_set="response_format"):
        draft.arguments["response_format"] = _response_format(draft.request, spoils_cache=True)
    routing = draft.own("provider") or draft.own("openrouter_provider") or {}
    # With `max_retries` at 0, its SDK goes back to its own default, which is to retry for an hour.
    draft.arguments |= {"provider": {"data_collection": "deny"} | routing, "retries": None}
    draft.fields["max_completion_tokens"] = None


_OPENAI = "langchain_openai.chat_models.base.BaseChatOpenAI"  # Azure and others too
_DIALECTS = {
    _OPENAI: _openai,
    "langchain_anthropic.ChatAnthropic": _anthropic,
    "langchain_aws.chat_models.bedrock_converse.ChatBedrockConverse": _bedrock,
    "langchain_google_genai.ChatGoogleGenerativeAI": _gemini,
    "langchain_mistralai.ChatMistralAI": _mistral,
    "langchain_ollama.ChatOllama": _ollama,
    "langchain_openrouter.ChatOpenRouter": _openrouter,
}
