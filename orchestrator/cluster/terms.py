"""How the command's choice of models reaches a worker, and when a worker refuses it."""

import os
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from orchestrator.errors import SettingsError
from orchestrator.ledger.kept_settings import is_matched_as_today, ledger_settings
from orchestrator.ledger.ledger import Ledger
from orchestrator.schema.calls import CallRules, Models, ModelSpec
from orchestrator.schema.job import Terms, WantedModel
from orchestrator.schema.transcript import BUILT_IN
from orchestrator.services.setup import Setup
from orchestrator.settings.load import Settings, locate_text_models
from orchestrator.settings.prompts import render_prompts
from orchestrator.text import digest

_CREDENTIAL = re.compile("KEY|TOKEN|HEADERS")  # the SDKs read several variables besides the one that we do
_LOGINS_IN_VARIABLES = ("OPENAI_", "ANTHROPIC_", "OLLAMA_")  # other SDKs may find one in a file, or ask the machine


def terms_of(setup: Setup) -> Terms:
    settings, choice = setup.settings, setup.choice
    models = {role: _wanted(model) for role, model in setup.cast.items() if isinstance(model, ModelSpec)}
    return Terms(
        models=models,
        calls=settings.config.calls.model_copy(update={"concurrency": CallRules().concurrency}),  # each worker's own
        instructions=_instructions(settings, list(models.values())),
        words_only=settings.words_only,
        max_calls=choice.max_calls,
        max_tokens=choice.max_tokens,
        prices=settings.config.prices,
    )


def is_built_in(models: Sequence[WantedModel]) -> bool:
    return all(model.name == BUILT_IN for model in models)


@dataclass(frozen=True)
class WorkerSettings:
    """What a worker brings to any job."""

    own: Settings
    base_urls: Sequence[str]  # that may be sent its keys
    concurrency: int

    def settings_for(self, terms: Terms, ledger: Ledger) -> Settings:
        """The ledger's, with the job's models. Raises SettingsError if this worker would decide otherwise."""
        if not is_matched_as_today(ledger):
            raise SettingsError("the job comes from another release of debate-orchestrator; use one release throughout")
        if _instructions(self.own, list(terms.models.values())) != terms.instructions:
            raise SettingsError(
                "its experts or prompts differ from the job's; start it with --config and a copy of the job's folder"
            )
        stored = ledger_settings(ledger)
        specs = {wanted: self._spec(wanted) for wanted in terms.models.values()}
        models = Models(**{str(role): specs[wanted] for role, wanted in terms.models.items()})
        sentences = stored.config.sentences.model_copy(update={"words_only": terms.words_only})
        changes = {"models": models, "calls": terms.calls, "tracing": self.own.config.tracing, "sentences": sentences}
        return replace(
            stored,
            config=stored.config.model_copy(update=changes),
            experts=self.own.experts,
            folder=self.own.folder,
            notation_file=self.own.notation_file if self.own.notation == stored.notation else None,
            text_models=None if terms.words_only else self._text_models(stored, ledger),
        )

    def _text_models(self, stored: Settings, ledger: Ledger) -> tuple[str, str] | None:
        wanted = stored.config.sentences.model_copy(update={"words_only": False})
        if self.own.config.sentences == wanted:  # a folder is relative to the configuration
            return self.own.text_models
        return locate_text_models(wanted, Path(), ledger.db.name)

    def _spec(self, wanted: WantedModel) -> ModelSpec:
        plain = ModelSpec(name=wanted.name, effort=wanted.effort)
        known: list[ModelSpec] = [spec for _, spec in self.own.config.models if spec] + [plain]
        known += [spec.model_copy(update={"base_url": url}) for spec in known for url in self.base_urls]
        if own := next((spec for spec in known if _wanted(spec) == wanted), None):
            return own
        if wanted.fingerprint:
            raise SettingsError(
                f'model "{wanted.name}" is set up with options, key_env or a login, which a job does not carry; '
                "start the worker with the same [models] in --config, and the same --base-url"
            )
        prefix = wanted.name.partition(":")[0].upper() + "_"
        if prefix not in _LOGINS_IN_VARIABLES:
            raise SettingsError(
                f"it will not send a login to {wanted.base_url} on a job's word; "
                f"start it with --base-url {wanted.base_url}"
            )
        held = [name for name, value in os.environ.items() if name.startswith(prefix) and value.strip()]
        if key := next(filter(_CREDENTIAL.search, sorted(held)), None):
            raise SettingsError(
                f"it will not send {key} to {wanted.base_url} on a job's word; "
                f"start it with --base-url {wanted.base_url}, or without {key}"
            )
        return plain.model_copy(update={"base_url": wanted.base_url})


def _wanted(spec: ModelSpec) -> WantedModel:
    url = spec.base_url and spec.base_url.rstrip("/")
    if spec.key_env or spec.options or re.search("[@?]", url or ""):
        return WantedModel(name=spec.name, effort=spec.effort, fingerprint=digest([url, spec.key_env, spec.options]))
    return WantedModel(name=spec.name, effort=spec.effort, base_url=url)


def _instructions(settings: Settings, models: Sequence[WantedModel]) -> str:
    prompts = {} if is_built_in(models) else render_prompts(settings)
    experts = {name: expert.model_dump(mode="json") for name, expert in settings.experts.items()}
    return digest([experts, {name: prompt.hashes for name, prompt in prompts.items()}])
