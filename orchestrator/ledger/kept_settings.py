"""The settings that a ledger keeps, and that hold until it is given others."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import Any

from orchestrator.ledger.ledger import Ledger
from orchestrator.match.holding import Holding
from orchestrator.match.matcher import MATCHING_VERSION, Matcher
from orchestrator.schema.anchored import AnchoredRubric
from orchestrator.schema.config import Config
from orchestrator.schema.expert import Expert
from orchestrator.schema.notation import Profile
from orchestrator.schema.outcome import PositionRecord
from orchestrator.schema.rubric import Rubric
from orchestrator.settings.load import Settings, default_rubric, load_experts, load_settings
from orchestrator.text import digest

Stored = dict[str, Any]

# These bear on no claim that is decided already, so a change to them resolves nothing again.
_FOR_NEW_CLAIMS = "for_new_claims"
_HOW_CLAIMS_ARE_READ: dict[str, Any] = {
    **dict.fromkeys(("predicates", "aliases", "sources"), True),
    "formats": {"dates", "decimal"},
    "sentences": {"embedder", "nli"},
}


def to_stored(settings: Settings) -> Stored:
    """Language models are left out, so that no run pays for one unasked. So is an encoding, which is one file's."""
    config = settings.config
    reading = config.model_dump(mode="json", exclude_defaults=True, include=_HOW_CLAIMS_ARE_READ)
    is_in_folders = settings.text_models not in (None, (config.sentences.embedder, config.sentences.nli))
    for_new_claims = {
        "columns": config.columns,
        "words_only": config.sentences.words_only,
        "text_models": list(settings.text_models or ()) if is_in_folders else None,
        "notation": config.notation,
    }
    shipped = _shipped_experts()
    # Their checks bear on verdicts. Their prompts are the user's own files, which a ledger does not keep.
    checking = {
        name: expert.model_copy(update={"prompt": "advocate"}).model_dump(mode="json", exclude_defaults=True)
        for name, expert in settings.experts.items()
        if expert.checks != (shipped[name].checks if name in shipped else ())
    }
    return ({"experts": checking} if checking else {}) | {
        "config": {table: keys for table, keys in reading.items() if keys},
        "rubric": settings.rubric.model_dump(mode="json"),
        "anchored": {name: scale.model_dump(mode="json") for name, scale in settings.anchored.items()},
        "notation": settings.notation.model_dump(mode="json", exclude_defaults=True),
        "matching": MATCHING_VERSION,
        _FOR_NEW_CLAIMS: {key: value for key, value in for_new_claims.items() if value},
    }


def outcome_digest(stored: Stored) -> str:
    """Of all in the settings that can change a verdict."""
    return digest({key: value for key, value in stored.items() if key != _FOR_NEW_CLAIMS})


def from_stored(stored: Stored) -> Settings:
    """Without text models: reading a ledger runs none."""
    kept = stored.get(_FOR_NEW_CLAIMS, {})
    sentences = stored["config"].get("sentences", {}) | {"words_only": kept.get("words_only", False)}
    config = Config.model_validate(stored["config"] | {"sentences": sentences, "columns": kept.get("columns", {})})
    anchored = {name: AnchoredRubric.model_validate(scale) for name, scale in stored["anchored"].items()}
    rubric, notation = Rubric.model_validate(stored["rubric"]), Profile.model_validate(stored.get("notation", {}))
    experts = _shipped_experts() | {name: Expert.model_validate(who) for name, who in stored.get("experts", {}).items()}
    return Settings(config, rubric, anchored, experts, None, notation, kept_from=outcome_digest(stored))


@cache
def _shipped_experts() -> dict[str, Expert]:
    return load_experts(None)


def ledger_settings(ledger: Ledger) -> Settings:
    stored = ledger.settings()
    return from_stored(stored) if stored else replace(load_settings({}), is_given=False)


def is_matched_as_today(ledger: Ledger) -> bool:
    return (ledger.settings() or {}).get("matching") == MATCHING_VERSION


def ledger_matcher(ledger: Ledger) -> Matcher:
    settings = ledger_settings(ledger)
    return Matcher(settings.config, settings.rubric)


def holding_on(ledger: Ledger, date: str | None) -> Callable[[PositionRecord], bool]:
    """A test of whether a position held then. With no date, all pass."""
    return (lambda _: True) if date is None else Holding(date, ledger_matcher(ledger).style)


def settings_for(ledger: Ledger, own: Settings) -> Settings:
    """Those to add claims under: the caller's own if any were given, and else the ledger's."""
    if own.is_given or not (stored := ledger.settings()):
        return own
    settings, kept = from_stored(stored), stored.get(_FOR_NEW_CLAIMS, {})
    if missing := default_rubric().modifiers.keys() - settings.rubric.modifiers.keys():  # it is from an earlier release
        modifiers = settings.rubric.modifiers | {name: default_rubric().modifiers[name] for name in sorted(missing)}
        settings = replace(settings, rubric=settings.rubric.model_copy(update={"modifiers": modifiers}))
    if not settings.words_only:
        embedder, nli = kept.get("text_models") or (settings.config.sentences.embedder, settings.config.sentences.nli)
        settings = replace(settings, text_models=(embedder, nli))
    if own.notation_file and not kept.get("notation"):  # the profile in the working folder was never configured
        return replace(settings, notation=own.notation, notation_file=own.notation_file)
    return settings
