"""From PROVIDER:NAME to a model, by way of LangChain's `init_chat_model`."""

import math
import os
import re
from typing import Any, NamedTuple
from urllib.parse import parse_qsl

from langchain_core.language_models import BaseChatModel

from orchestrator.errors import SettingsError, needs_extra
from orchestrator.models.chat.providers.client import Client
from orchestrator.models.chat.providers.dialects import LIMIT_FIELDS
from orchestrator.models.chat.providers.wrappers import Bound
from orchestrator.schema.calls import CallRules, ModelSpec
from orchestrator.text import clip


class _Provider(NamedTuple):
    extra: str | None = None
    key_envs: tuple[str, ...] = ()  # without any, its SDK finds the login


_PROVIDERS = {
    "anthropic": _Provider("anthropic", ("ANTHROPIC_API_KEY",)),
    "azure_openai": _Provider("openai", ("AZURE_OPENAI_API_KEY", "AZURE_OPENAI_AD_TOKEN")),
    "bedrock_converse": _Provider("bedrock"),
    "google_genai": _Provider("gemini", ("GOOGLE_API_KEY", "GEMINI_API_KEY")),
    "mistralai": _Provider("mistral", ("MISTRAL_API_KEY",)),
    "ollama": _Provider("ollama"),
    "openai": _Provider("openai", ("OPENAI_API_KEY",)),
    "openrouter": _Provider("openrouter", ("OPENROUTER_API_KEY",)),
}
_SHORT_NAMES = {
    "azure": "azure_openai",
    "bedrock": "bedrock_converse",
    "gemini": "google_genai",
    "mistral": "mistralai",
}
_NO_KEY = "no-key-needed"  # the SDKs insist on one, and a local server ignores it
_AZURE_VERSION = "2025-04-01-preview"  # unlike the last stable one, it has the reasoning models and the Responses API


def check_name(spec: ModelSpec) -> tuple[str, str]:
    """LangChain's name for the provider, and the provider's for the model."""
    provider, _, name = spec.name.partition(":")
    provider = _SHORT_NAMES.get(provider, provider)
    if not name or not (provider in _PROVIDERS or _is_known_to_langchain(provider)):
        raise SettingsError(
            f'model "{spec.name}": write PROVIDER:NAME, with openai, anthropic, azure, bedrock, gemini, mistral, '
            "ollama, openrouter or another of LangChain's providers; "
            "for a server that speaks OpenAI's protocol, openai:NAME with --base-url"
        )
    # Strict, because Ollama's client turns to its default address when it cannot read one.
    address = re.fullmatch(
        r"https?://(?:[^\s/]*@)?(?:[\w.-]+|\[[\da-fA-F:]+\])(?::(\d{1,5}))?(?:[/?]\S*)?", spec.base_url or ""
    )
    if spec.base_url and (not address or not 0 < int(address[1] or 80) < 2**16):
        raise SettingsError(f'model "{spec.name}": the base URL should look like http://HOST:PORT/PATH')
    if "?" in (spec.base_url or "") and provider not in ("openai", "azure_openai"):
        raise SettingsError(f'model "{spec.name}": only openai and azure can send a query, so leave out the "?..."')
    return provider, name


def connect(spec: ModelSpec, rules: CallRules) -> Client:
    """Finds what is missing without making a call."""
    from langchain.chat_models import init_chat_model

    provider, name = check_name(spec)
    extra, usual_envs = _PROVIDERS.get(provider, _Provider())
    key_envs = (spec.key_env,) if spec.key_env else usual_envs
    key_env = next((env for env in key_envs if os.environ.get(env, "").strip()), next(iter(key_envs), None))
    key = os.environ.get(key_env or "", "").strip()
    if not re.fullmatch("[!-~]*", key):
        raise SettingsError(f"{key_env} holds a space, a line break or another character that no key has")

    settings = _address(provider, spec.base_url) | _login(provider, key_env, key) | _tuning(provider, spec, rules)
    if provider == "ollama":
        settings["client_kwargs"] = {"timeout": rules.timeout, "headers": settings.pop("headers")}
    if provider == "azure_openai" and "base_url" in settings:  # its newer API is OpenAI's own
        provider = "openai"
    settings |= spec.options
    try:
        model: BaseChatModel = init_chat_model(name, model_provider=provider, **settings)
    except ImportError as error:
        raise SettingsError(f'model "{spec.name}"' + (f" {needs_extra(extra)}" if extra else f": {error}")) from None
    except Exception as error:  # each SDK has its own for a setting that it lacks
        cause = " ".join((str(error).replace(key, "[key]") if key else str(error)).split("[type=")[0].split())
        raise SettingsError(f'model "{spec.name}": {clip(cause, 300)}') from None
    if key_env and not key and (spec.key_env or not spec.base_url):
        raise SettingsError(f'model "{spec.name}" needs a key: set {key_env}')
    if not spec.options.keys() & {*LIMIT_FIELDS, "max_tokens_to_sample"}:  # then any limit is only its class's default
        model = model.model_copy(update={field: None for field in LIMIT_FIELDS if field in vars(model)})
    return Client(spec.name, Bound(model), rules, key_env)


def _is_known_to_langchain(provider: str) -> bool:
    from langchain.chat_models.base import _BUILTIN_PROVIDERS

    return provider in _BUILTIN_PROVIDERS


def _address(provider: str, url: str | None) -> dict[str, Any]:
    """OpenAI's SDK would put its path after a query, so that goes separately."""
    base, _, query = (url or "").partition("?")
    asked = dict(parse_qsl(query, keep_blank_values=True))
    if provider in ("openai", "azure_openai"):
        base = re.sub("/(chat/completions|responses)/?$", "", base)  # as a provider's console shows it
    settings: dict[str, Any] = {"base_url": base} if base else {}
    if provider == "azure_openai" and not base.rstrip("/").endswith("/openai/v1"):
        endpoint = re.fullmatch("(.*?)(?:/openai(?:/deployments/([^/]+))?)?/?", base)
        assert endpoint
        version = asked.pop("api-version", None) or os.environ.get("OPENAI_API_VERSION") or _AZURE_VERSION
        settings = {"api_version": version, "azure_deployment": endpoint[2]}
        settings |= {"azure_endpoint": endpoint[1]} if base else {}
    return settings | ({"default_query": asked} if asked else {})


def _login(provider: str, key_env: str | None, key: str) -> dict[str, Any]:
    if provider == "ollama":
        return {"headers": {"Authorization": f"Bearer {key}"} if key else {}}
    if key_env == "AZURE_OPENAI_AD_TOKEN":
        return {"azure_ad_token": key, "api_key": key}
    return {"api_key": key or _NO_KEY} if key_env else {}


def _tuning(provider: str, spec: ModelSpec, rules: CallRules) -> dict[str, Any]:
    effort, seconds = spec.effort, math.ceil(rules.timeout)
    if provider == "ollama":
        return {"reasoning": effort != "none" and effort} if effort else {}
    if provider == "openrouter":
        return {"timeout": seconds * 1000} | ({"reasoning": {"effort": effort}} if effort else {})
    # Some SDKs are built with their retries, and cannot be told otherwise later.
    return {"timeout": seconds, "max_retries": 0} | ({"reasoning_effort": effort} if effort else {})
