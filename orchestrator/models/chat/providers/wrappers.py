"""Takes apart what `.bind()`, `.with_fallbacks()` and their like have made, so that each request can be counted."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from langchain_core.language_models import BaseChatModel
from langchain_core.runnables import RunnableConfig, RunnableWithFallbacks
from langchain_core.runnables.base import RunnableBindingBase
from langchain_core.runnables.config import merge_configs

from orchestrator.errors import SettingsError


@dataclass(frozen=True)
class Bound:
    model: BaseChatModel
    arguments: Mapping[str, Any] = field(default_factory=dict)
    config: RunnableConfig | None = None
    falls_back_on: tuple[type[BaseException], ...] = ()

    @property
    def name(self) -> str:
        traits = self.model._get_ls_params(**self.arguments)
        provider = traits.get("ls_provider") or self.model._llm_type
        return f"{provider}:{traits.get('ls_model_name') or type(self.model).__name__}"


def unwrap(model: object) -> list[Bound]:
    """The model, and then its fallbacks. What `.with_retry()` adds is left behind, as an SDK's retries are."""
    if isinstance(model, BaseChatModel):
        return [Bound(model)]
    if isinstance(model, RunnableBindingBase):
        return [
            replace(
                inner, arguments={**inner.arguments, **model.kwargs}, config=merge_configs(inner.config, model.config)
            )
            for inner in unwrap(model.bound)
        ]
    if isinstance(model, RunnableWithFallbacks):
        *earlier, last = (inner for runnable in model.runnables for inner in unwrap(runnable))
        return [*(replace(one, falls_back_on=one.falls_back_on + model.exceptions_to_handle) for one in earlier), last]
    raise SettingsError(f"model should be a name or a LangChain chat model, not {type(model).__name__}")
