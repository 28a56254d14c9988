"""Everything that a run is set up with, loaded and checked before any work."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from orchestrator.errors import SettingsError
from orchestrator.schema.anchored import AnchoredRubric
from orchestrator.schema.config import Config, TextModelChoice
from orchestrator.schema.expert import Expert, by_facet
from orchestrator.schema.notation import Profile
from orchestrator.schema.rubric import Rubric
from orchestrator.settings.checks import checks_of
from orchestrator.settings.files import SHIPPED, collect, overlay, read_toml, validate
from orchestrator.settings.notation import DEFAULT_PROFILE, load_profile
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
    notation: Profile
    notation_file: Path | None = None
    text_models: tuple[str, str] | None = None  # the embedder and the NLI model; None where they are not to be run
    is_given: bool = False  # by a file or a mapping. Settings that are not give way to those of a ledger.
    kept_from: str | None = None  # the digest of the ledger's settings, where these were taken from it

    @property
    def facets(self) -> dict[str, Expert]:
        """Each with its advocate."""
        return {facet: self.experts[name] for facet, name in sorted(by_facet(self.experts).items())}

    @property
    def checks(self) -> set[str]:
        return {name for expert in self.experts.values() for name in expert.checks}

    @property
    def words_only(self) -> bool:
        """Whether the user has chosen to match sentences without the text models."""
        return _is_words_only(self.config.sentences)


def load_settings(source: ConfigSource = None) -> Settings:
    """From a file, a mapping of the same shape, or `debate.toml` in the working folder if there is one."""
    is_given = source is not None or DEFAULT_CONFIG.exists()
    config, where, home, folder = _configure(source)
    rubric = _own_rubric(config, home, folder)
    rubrics = collect("rubrics", ".toml", folder)
    del rubrics[_SCORING]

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
    profile = home / config.notation if config.notation else DEFAULT_PROFILE if DEFAULT_PROFILE.is_file() else None
    notation = load_profile(profile) if profile else Profile()
    models = locate_text_models(config.sentences, home, where)
    return Settings(config, rubric, anchored, load_experts(folder), folder, notation, profile, models, is_given)


def load_rubric(source: ConfigSource = None) -> Rubric:
    """The rubric that `load_settings` would give, without the work of the rest."""
    config, _, home, folder = _configure(source)
    return _own_rubric(config, home, folder)


def _configure(source: ConfigSource) -> tuple[Config, str, Path, Path | None]:
    """The configuration, what to call it, where its paths start from, and the user's own folder."""
    if source is None:
        source = DEFAULT_CONFIG if DEFAULT_CONFIG.exists() else {}
    where, home = ("configuration", Path()) if isinstance(source, Mapping) else (str(source), Path(source).parent)
    config = validate(Config, source if isinstance(source, Mapping) else read_toml(Path(source)), where)
    folder = home / config.folder if config.folder else None
    if folder and not folder.is_dir():
        raise SettingsError(f"{where}: folder: {folder} is not a folder")
    return config, where, home, folder


def _own_rubric(config: Config, home: Path, folder: Path | None) -> Rubric:
    rubric = default_rubric()
    if folder and (path := folder / "rubrics" / f"{_SCORING}.toml").exists():
        rubric = amend_rubric(rubric, path)
    return amend_rubric(rubric, home / config.rubric) if config.rubric else rubric


def _is_words_only(choice: TextModelChoice) -> bool:
    return choice.words_only or os.environ.get("DEBATE_WORDS_ONLY", "0") not in ("", "0")


def locate_text_models(choice: TextModelChoice, home: Path, where: str) -> tuple[str, str] | None:
    if _is_words_only(choice):
        return None

    def locate(key: str, name: str) -> str:
        if (folder := home / Path(name).expanduser()).is_dir():
            return str(folder.resolve())
        if not re.fullmatch(r"\w[\w.-]*/[\w.-]+(@[\w./-]+)?", name) or (home / name).parent.is_dir():
            raise SettingsError(f"{where}: sentences.{key}: {folder} is not a folder, nor a hub name like OWNER/MODEL")
        return name

    return locate("embedder", choice.embedder), locate("nli", choice.nli)


@cache
def default_rubric() -> Rubric:
    path = SHIPPED / "rubrics" / f"{_SCORING}.toml"
    return validate(Rubric, read_toml(path), path)


def amend_rubric(rubric: Rubric, path: Path) -> Rubric:
    """The rubric with the keys that a file sets."""
    return validate(Rubric, overlay(rubric.model_dump(), read_toml(path)), path)


def load_experts(folder: Path | None) -> dict[str, Expert]:
    paths = collect("agents", ".toml", folder)
    experts = {slug(name): validate(Expert, read_toml(path), path) for name, path in paths.items()}
    for name, role in (("source_critic", "advocate"), ("challenger", "challenger"), ("judge", "judge")):
        if experts[name].role != role:
            raise SettingsError(f'{paths[name]}: role: must be "{role}"')
    checks_of(experts)  # so that one that is missing is found before any work
    return experts
