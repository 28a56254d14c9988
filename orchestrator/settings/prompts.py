"""Renders each expert's instructions from the templates in `prompts/`."""

import hashlib
from dataclasses import dataclass

from jinja2 import DictLoader, StrictUndefined, TemplateError, TemplateNotFound, meta
from jinja2.sandbox import SandboxedEnvironment

from orchestrator.errors import SettingsError
from orchestrator.schema.argument import MOST_MOTIONS, MOST_STEPS
from orchestrator.settings.files import collect, read_text
from orchestrator.settings.load import Settings


@dataclass(frozen=True)
class Prompt:
    text: str
    hashes: dict[str, str]  # SHA-256 of each template that went into it


def render_prompts(settings: Settings) -> dict[str, Prompt]:
    """By expert. No claim ever passes through a template: the case file goes in a message of its own."""
    paths = {path.name: path for path in collect("prompts", ".md", settings.folder).values()}
    sources = {name: read_text(path) for name, path in paths.items()}
    environment = SandboxedEnvironment(loader=DictLoader(sources), undefined=StrictUndefined)
    rubric = settings.rubric
    known = {
        "tiers": rubric.tiers,
        "modifiers": rubric.modifiers,
        "rules": rubric.debate,
        "anchored": settings.anchored,
    }
    prompts = {}
    for name, expert in settings.experts.items():
        used = [f"{expert.prompt}.md"]
        try:
            text = environment.get_template(used[0]).render(
                known, expert=expert, most_steps=MOST_STEPS, most_motions=MOST_MOTIONS
            )
        except TemplateNotFound as error:
            raise SettingsError(f"agents/{name}.toml: prompt: there is no prompts/{error.name}") from None
        except (TemplateError, TypeError, RecursionError) as error:
            raise SettingsError(f"{paths[used[0]]}, or a template that it includes: {error}") from None
        for template in used:
            included = meta.find_referenced_templates(environment.parse(sources[template]))
            used += [part for part in included if part in sources and part not in used]
        hashes = {template: hashlib.sha256(paths[template].read_bytes()).hexdigest() for template in used}
        prompts[name] = Prompt(text.strip(), hashes)
    return prompts
