"""Puts a graph together from a ledger, the settings and a choice of model. Every surface starts here."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, get_args

from langchain_core.runnables import Runnable

from orchestrator.debate.proceedings import Panel
from orchestrator.errors import SettingsError
from orchestrator.graph.bound import Graph
from orchestrator.graph.context import Context
from orchestrator.ledger.journal import LedgerJournal
from orchestrator.ledger.kept_settings import outcome_digest, to_stored
from orchestrator.ledger.ledger import Ledger
from orchestrator.models.chat.meter import Meter
from orchestrator.models.chat.request import Part
from orchestrator.panel.builtin import BuiltInPanel
from orchestrator.schema.calls import Models, ModelSpec
from orchestrator.schema.expert import Role
from orchestrator.schema.transcript import BUILT_IN
from orchestrator.settings.load import Settings
from orchestrator.settings.prompts import render_prompts

if TYPE_CHECKING:  # what calls a language model is imported only by a run that has one
    from orchestrator.models.chat.caller import Caller
    from orchestrator.models.chat.providers.client import Client
    from orchestrator.panel.dry_run import DryRun
    from orchestrator.panel.grader import ModelGrader
    from orchestrator.panel.model import Asker

ChatModel = Runnable[Any, Any]  # one of LangChain's, perhaps with bound arguments or fallbacks
Model = ModelSpec | ChatModel
_ROLES: tuple[Role, ...] = get_args(Role)


@dataclass(frozen=True)
class ModelChoice:
    """What the caller asked for, over and above the configuration."""

    model: str | ChatModel | None = None
    base_url: str | None = None
    concurrency: int | None = None
    max_calls: int | None = None
    max_tokens: int | None = None
    dry_run: bool = False


class Setup:
    """Made before the ledger is opened, so that a missing key or extra is found before any work."""

    def __init__(
        self, settings: Settings, choice: ModelChoice, meter: Meter | None = None, *, calls_models: bool = True
    ) -> None:
        for name, least in (("concurrency", 1), ("max_calls", 0), ("max_tokens", 0)):
            if (value := getattr(choice, name)) is not None and value < least:
                raise SettingsError(f"{name} should be at least {least} (got {value})")
        rules = settings.config.calls
        self.settings, self.choice = settings, choice
        self.meter = meter or Meter(choice.concurrency or rules.concurrency, choice.max_calls, choice.max_tokens)
        self.dry_run_asker: DryRun | None = None
        self.dry_run = choice.dry_run
        self._calls_models = calls_models and not choice.dry_run
        self._default, cast = _cast(settings.config.models, choice)
        self.cast, self.panel_was_chosen = cast, bool(cast)
        self._names = {role: _name(model) for role, model in cast.items()}
        played = {role: model for role, model in cast.items() if self._names[role] != BUILT_IN}
        self._prompts = render_prompts(settings) if played else {}
        self._clients: dict[Part, list[Client]] = {}
        self._seated: dict[Part, Model] = {}
        for role, model in played.items():
            self._seat(role, model)

    def under(self, settings: Settings) -> "Setup":
        """The same choice of model and the same caps, under the settings that a ledger has kept."""
        own = to_stored(self.settings)
        if to_stored(settings) == own and settings.kept_from in (self.settings.kept_from, outcome_digest(own)):
            return self
        return Setup(settings, self.choice, self.meter, calls_models=self._calls_models)

    @property
    def notes(self) -> list[str]:
        """On the options that a model has refused."""
        return sorted({note for clients in self._clients.values() for client in clients for note in client.notes})

    def graph(self, ledger: Ledger) -> Graph:
        return Graph.of(Context.of(ledger, self.settings, self._panel(ledger), panel_was_chosen=self.panel_was_chosen))

    def panel_name(self, ledger: Ledger) -> str:
        return self._panel(ledger).name

    def caller(self, ledger: Ledger) -> "Caller":
        from orchestrator.models.chat.caller import Caller

        return Caller(
            self._clients,
            self.settings.config.calls,
            self.meter,
            LedgerJournal(ledger),
            tracing=self.settings.config.tracing,
        )

    def asker(self, ledger: Ledger) -> "Asker":
        """The caller, or in a dry run what stands in for it."""
        return self._dry_run_asker(ledger) if self.dry_run else self.caller(ledger)

    def grader(self, ledger: Ledger) -> "ModelGrader | None":
        """The judge's model, if it has one, to grade outside a debate."""
        if "judge" not in self._clients:
            return None
        from orchestrator.panel.grader import ModelGrader

        return ModelGrader(self.settings, self._names["judge"], self.caller(ledger), self.meter)

    def seat_extractor(self) -> str:
        """Get the default model ready to read texts, and give its name. Other work may have no use for it."""
        if self._default is None or _name(self._default) == BUILT_IN:
            raise SettingsError(
                "reading a text takes a language model: pass --model PROVIDER:NAME "
                "(for a local server, also --base-url), or set default under [models] in debate.toml"
            )
        self._seat("extractor", self._default)
        return _name(self._default)

    def _seat(self, part: Part, model: Model) -> None:
        from orchestrator.models.chat.providers.client import Client
        from orchestrator.models.chat.providers.naming import check_name, connect
        from orchestrator.models.chat.providers.wrappers import unwrap

        rules = self.settings.config.calls
        if twin := next((client for other, client in self._clients.items() if self._seated[other] is model), None):
            self._clients[part] = twin
        elif not isinstance(model, ModelSpec):
            self._clients[part] = [Client(bound.name, bound, rules) for bound in unwrap(model)]
        elif not self._calls_models:
            check_name(model)
        else:
            self._clients[part] = [connect(model, rules)]
        self._seated[part] = model

    def _dry_run_asker(self, ledger: Ledger) -> "DryRun":
        from orchestrator.panel.dry_run import DryRun

        self.dry_run_asker = self.dry_run_asker or DryRun(LedgerJournal(ledger))
        return self.dry_run_asker

    def _panel(self, ledger: Ledger) -> Panel:
        if not self._prompts:
            return BuiltInPanel(self.settings.experts)
        from orchestrator.panel.dry_run import DryRunPanel
        from orchestrator.panel.model import ModelPanel

        if self.dry_run:
            return DryRunPanel(self.settings, self._prompts, self._names, self._dry_run_asker(ledger))
        return ModelPanel(self.settings, self._prompts, self._names, self.caller(ledger), self.meter)


def models_named(configured: Models, choice: ModelChoice) -> list[ModelSpec]:
    """Each once, however many roles it plays."""
    default, cast = _cast(configured, choice)
    specs = [model for model in (default, *cast.values()) if isinstance(model, ModelSpec)]
    return [spec for place, spec in enumerate(specs) if spec not in specs[:place]]


def _name(model: Model) -> str:
    if isinstance(model, ModelSpec):
        return model.name
    from orchestrator.models.chat.providers.wrappers import unwrap

    return unwrap(model)[0].name


def _cast(configured: Models, choice: ModelChoice) -> tuple[Model | None, dict[Role, Model]]:
    """The default model, and the model of each role; neither if none was asked for."""
    if choice.model == BUILT_IN:
        return None, dict.fromkeys(_ROLES, ModelSpec(name=BUILT_IN))
    default: Model | None = configured.default
    if isinstance(choice.model, str):
        if not configured.default or configured.default.name != choice.model:
            default = ModelSpec(name=choice.model)
    elif choice.model is not None:
        default = choice.model

    own: dict[Role, ModelSpec] = {role: spec for role in _ROLES if (spec := getattr(configured, role))}
    if choice.base_url:
        if not isinstance(default, ModelSpec) and not own:
            raise SettingsError("a base URL needs a model named as PROVIDER:NAME")
        # It serves the default model, and the roles of that provider that have no address of their own.
        provider = default.name.partition(":")[0] + ":" if isinstance(default, ModelSpec) else ""
        address = {"base_url": choice.base_url}
        own = {
            r: s.model_copy(update=address) if s.name.startswith(provider) and not s.base_url else s
            for r, s in own.items()
        }
        default = default.model_copy(update=address) if isinstance(default, ModelSpec) else default
    if default is None and own:
        default = own.get("advocate") if "judge" in own else None  # a challenger argues as an advocate does
        if default is None:
            raise SettingsError('models.default: is missing, and not every role has a model; name one, or "builtin"')
    return default, {role: own.get(role, default) for role in _ROLES} if default is not None else {}
