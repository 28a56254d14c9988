"""Everything that a run is set up with, loaded and checked before any work."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from orchestrator.errors import SettingsError
from orchestrator.schema.anchored import AnchoredRubric
from orchestrator.schema.config import Config
from orchestrator.schema.expert import Expert
from orchestrator.schema.rubric import Rubric
from orchestrator.settings.files import SHIPPED, collect, overlay, read_toml, validate
from orchestrator.text import nearest, slug

DEFAULT_CONFIG = Path("debate.toml")
_SCORING = "scoring"

ConfigSource = str | os.PathLike[str] | Mapping[str, Any] | None


@dataclass(frozen=True)
class Settings:
    config: Config
    rubric: Rubric
    anchored: dict[str, AnchoredRubric]  # those that debates are graded on
    experts: dict[str, Expert]
    folder: Path | None  # the user's own agents, prompts and rubrics


def load_settings(source: ConfigSource = None) -> Settings:
    """From a file, a mapping of the same shape, or `debate.toml` in the working folder if there is one."""
    if source is None:
        source = DEFAULT_CONFIG if DEFAULT_CONFIG.exists() else {}
    where, home = ("configuration", Path()) if isinstance(source, Mapping) else (str(source), Path(source).parent)
    config = validate(Config, source if isinstance(source, Mapping) else read_toml(Path(source)), where)

    folder = home / config.folder if config.folder else None
    if folder and not folder.is_dir():
        raise SettingsError(f"{where}: folder: {folder} is not a folder")
    rubrics = collect("rubrics", ".toml", folder)
    rubric = default_rubric()
    for path in filter(None, [rubrics.pop(_SCORING), home / config.rubric if config.rubric else None]):
        rubric = amend_rubric(rubric, path)

    for name, known in config.sources.items():
        if known.tier and slug(known.tier) not in rubric.tiers:
            hint = nearest(slug(known.tier), rubric.tiers)
            raise SettingsError(f'{where}: sources."{name}".tier: no tier "{known.tier}"; the nearest is {hint}')
    for name in rubric.debate.graded_on:
        if name not in rubrics:
            raise SettingsError(f"rubric: debate.graded_on: there is no rubrics/{name}.toml")
    anchored = {
        name: validate(AnchoredRubric, read_toml(rubrics[name]), rubrics[name]) for name in rubric.debate.graded_on
    }
    return Settings(config, rubric, anchored, load_experts(folder), folder)


def default_rubric() -> Rubric:
    path = SHIPPED / "rubrics" / f"{_SCORING}.toml"
    return validate(Rubric, read_toml(path), path)


def amend_rubric(rubric: Rubric, path: Path) -> Rubric:
    """The rubric with the keys that a file sets."""
    return validate(Rubric, overlay(rubric.model_dump(), read_toml(path)), path)


def load_experts(folder: Path | None) -> dict[str, Expert]:
    paths = collect("agents", ".toml", folder)
    experts = {slug(name): validate(Expert, read_toml(path), path) for name, path in paths.items()}
    for name, role in (("generalist", "advocate"), ("challenger", "challenger"), ("judge", "judge")):
        if experts[name].role != role:
            raise SettingsError(f'{paths[name]}: role: must be "{role}"')
    return experts
