"""Renders the instructions of each expert, the grader and the extractor, from the templates in `prompts/`."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING

from orchestrator.errors import SettingsError
from orchestrator.schema.anchored import AnchoredRubric
from orchestrator.schema.argument import MOST_MOTIONS, MOST_STEPS
from orchestrator.schema.expert import Expert
from orchestrator.schema.rubric import Tier
from orchestrator.settings.files import collect, read_text
from orchestrator.settings.load import Settings

if TYPE_CHECKING:
    from jinja2 import Environment


@dataclass(frozen=True)
class Instructions:
    text: str
    hashes: dict[str, str]  # SHA-256 of each template that went into it


def render_prompts(settings: Settings) -> dict[str, Instructions]:
    """By expert. No claim ever passes through a template: the case file goes in a message of its own."""
    templates, rubric = _Templates(settings), settings.rubric
    known = {
        "tiers": rubric.tiers,
        "modifiers": rubric.modifiers,
        "rules": rubric.debate,
        "anchored": settings.anchored,
        "most_steps": MOST_STEPS,
        "most_motions": MOST_MOTIONS,
    }
    return {
        name: templates.render(f"{expert.prompt}.md", f"agents/{name}.toml: prompt", known | {"expert": expert})
        for name, expert in settings.experts.items()
    }


def render_grader(settings: Settings, rubric: AnchoredRubric) -> Instructions:
    return _Templates(settings).render("grader.md", "prompts/grader.md", {"rubric": rubric})


def render_extractor(
    settings: Settings, tiers: Mapping[str, Tier], given_tier: str | None, facets: Mapping[str, Expert]
) -> Instructions:
    known = {"tiers": tiers, "given_tier": given_tier, "facets": facets, "predicates": settings.config.predicates}
    return _Templates(settings).render("extractor.md", "prompts/extractor.md", known)


class _Templates:
    """Jinja is imported late, since the built-in panel has no prompts."""

    def __init__(self, settings: Settings) -> None:
        self._paths = {path.name: path for path in collect("prompts", ".md", settings.folder).values()}
        self._sources = {name: read_text(path) for name, path in self._paths.items()}
        self._environment = _environment(tuple(self._sources.items()))

    def render(self, name: str, wanted_by: str, values: Mapping[str, object]) -> Instructions:
        from jinja2 import TemplateError, TemplateNotFound

        try:
            text = self._environment.get_template(name).render(values)
        except TemplateNotFound as error:
            raise SettingsError(f"{wanted_by}: there is no prompts/{error.name}") from None
        except (TemplateError, TypeError, RecursionError) as error:
            raise SettingsError(f"{self._paths[name]}, or a template that it includes: {error}") from None
        used = [name]
        for template in used:
            included = _included(self._environment, self._sources[template])
            used += [part for part in included if part in self._sources and part not in used]
        hashes = {template: hashlib.sha256(self._paths[template].read_bytes()).hexdigest() for template in used}
        return Instructions(text.strip(), hashes)


@lru_cache(maxsize=8)
def _environment(sources: tuple[tuple[str, str], ...]) -> "Environment":
    """It keeps the templates that it has compiled."""
    from jinja2 import DictLoader, StrictUndefined
    from jinja2.sandbox import SandboxedEnvironment

    return SandboxedEnvironment(loader=DictLoader(dict(sources)), undefined=StrictUndefined)


@lru_cache(maxsize=128)
def _included(environment: "Environment", source: str) -> tuple[str | None, ...]:
    from jinja2 import meta

    return tuple(meta.find_referenced_templates(environment.parse(source)))
