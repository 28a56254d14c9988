"""A change to some lines of a configuration. The others stay, whoever has changed them meanwhile."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Literal

from pydantic import Field

from orchestrator.errors import SettingsError
from orchestrator.identify.works import name_key
from orchestrator.schema.base import Frozen
from orchestrator.schema.claim import Source
from orchestrator.schema.config import Config, Kind, predicate_key
from orchestrator.settings.files import validate
from orchestrator.settings.load import Settings
from orchestrator.text import clip, listing


class Amendment(Frozen):
    """None, or no aliases, takes a setting away."""

    values: dict[str, Literal["one", "many"] | None] = Field(default_factory=dict)  # by predicate
    kinds: dict[str, Kind | None] = Field(default_factory=dict)  # by predicate
    tiers: dict[str, str | None] = Field(default_factory=dict)  # by source
    aliases: dict[str, tuple[str, ...]] = Field(default_factory=dict)
    formats: dict[Literal["dates", "decimal"], str | None] = Field(default_factory=dict)

    def __bool__(self) -> bool:
        return any(changes for _, changes in self)

    def applied(self, settings: Settings) -> Settings:
        """Raises SettingsError."""
        known = settings.rubric.tiers
        if unknown := set(filter(None, self.tiers.values())) - known.keys():
            raise SettingsError(f'there is no tier "{clip(min(unknown), 60)}"; there are {listing(known, 20)}')
        config = settings.config
        tables = config.model_dump(exclude_defaults=True, include={"predicates", "sources", "formats"})
        predicates, sources = tables.get("predicates", {}), tables.get("sources", {})
        for key, changes in (("values", self.values), ("kind", self.kinds)):
            for name, value in changes.items():
                for spelling in declared_as(name, config) or [name]:
                    _set(predicates, spelling, key, value)
        listed = listed_sources(config.sources)
        for name, tier in self.tiers.items():
            _set(sources, listed.get(name_key(name), name), "tier", tier)
        changed = {
            "predicates": predicates,
            "sources": sources,
            "aliases": {name: others for name, others in (config.aliases | self.aliases).items() if others},
            "formats": tables.get("formats", {}) | self.formats,
        }
        return replace(settings, config=validate(Config, dict(config) | changed, "the settings"))


def declared_as(predicate: str, config: Config) -> list[str]:
    """The spellings under which the configuration has it."""
    key = predicate_key(config.canonical(predicate))
    return [name for name in config.predicates if predicate_key(config.canonical(name)) == key]


def listed_sources(sources: Mapping[str, Source]) -> dict[str, str]:
    """The name of each, by the keys of whatever it may be cited as."""
    cited = {
        name_key(full): name
        for name, source in sources.items()
        for full in (source.author and source.title and f"{source.author}, {source.title}", source.url)
        if full
    }
    return cited | {name_key(name): name for name in sources}


def _set(table: dict[str, dict[str, object]], name: str, key: str, value: str | None) -> None:
    entry = {other: given for other, given in (table.get(name, {}) | {key: value}).items() if given is not None}
    if entry:
        table[name] = entry
    else:
        table.pop(name, None)
