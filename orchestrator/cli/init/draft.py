"""A drafted `debate.toml`, with the evidence for each line as a comment."""

import textwrap
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from orchestrator.explain.toml_text import UNPRINTABLE, alias_line, toml_line, toml_string
from orchestrator.schema.config import Config
from orchestrator.schema.identity import AliasSuggestion
from orchestrator.schema.rubric import Rubric
from orchestrator.services.drafting.survey import Survey
from orchestrator.text import count, figure, listing
from orchestrator.values.formats import OPEN, FormatEvidence

_CHOICES = {"dates": ("day-first", "month-first"), "decimal": (",", ".")}
_PREDICATES_SHOWN, _SOURCES_SHOWN, _ALIASES_SHOWN = 10, 10, 8


class Draft(NamedTuple):
    files: list[str]
    claims: int
    config: Config  # the columns, formats, sources and aliases under which the files were read
    column_reasons: dict[str, str]
    other_columns: list[str]
    formats: list[FormatEvidence]
    predicates: list[Survey]
    aliases: list[AliasSuggestion]
    untiered: Counter[str]  # the sources that have no tier, and how often each is cited
    rubric: Rubric


def draft_text(draft: Draft) -> str:
    opening = _comment(f"Drafted from {count(draft.claims, 'claim')} in {listing(draft.files)}.")
    opening.append("# It lists only what the defaults seem to get wrong, the weightiest first. Check each line.")
    predicates = [list(_predicate(found)) for found in draft.predicates[:_PREDICATES_SHOWN]]
    if more := [found.predicate for found in draft.predicates[_PREDICATES_SHOWN:]]:
        predicates.append(_comment(f"Left out, with less at stake: {listing(more, 8)}."))
    sections = [opening, _columns(draft), _formats(draft), *predicates, _sources(draft), _aliases(draft)]
    return "\n\n".join(filter(None, map("\n".join, sections))) + "\n"


def _comment(text: str) -> list[str]:
    return [f"# {line}" for line in textwrap.wrap(UNPRINTABLE.sub(" ", text), 118, break_on_hyphens=False)]


def _columns(draft: Draft) -> Iterator[str]:
    if draft.config.columns:
        yield "[columns]"
    for name, field in draft.config.columns.items():
        yield f"{toml_string(name)} = {toml_string(field)}  # {draft.column_reasons.get(name, 'as configured')}"
    if draft.other_columns:
        names = listing(map(toml_string, draft.other_columns), 20)
        yield from _comment(f"Kept under meta, and not used as evidence: {names}.")


def _formats(draft: Draft) -> list[str]:
    encoding = draft.config.formats.encoding
    lines = [f"encoding = {toml_string(encoding)}"] if encoding else []
    for evidence in draft.formats:
        chosen, counts = getattr(draft.config.formats, evidence.setting), evidence.counts
        if not chosen and not counts[OPEN]:
            continue
        for choice in (*_CHOICES[evidence.setting], OPEN):
            if counts[choice]:
                verdict = "could be read either way" if choice == OPEN else f'can only be read with "{choice}"'
                lines += _comment(f'{count(counts[choice], "value")} {verdict}, such as "{evidence.examples[choice]}".')
        if chosen:
            lines.append(f'{evidence.setting} = "{chosen}"')
        else:
            lines += ["# The data does not settle it. Take the # from one of these:"]
            lines += [f'# {evidence.setting} = "{choice}"' for choice in _CHOICES[evidence.setting]]
    return ["[formats]", *lines] if lines else []


def _predicate(found: Survey) -> Iterator[str]:
    yield f"[predicates.{toml_string(found.predicate)}]  # {count(found.claims, 'claim')}"
    yield from _comment(found.values.why)
    if found.values.why:
        yield f'values = "{found.values.choice}"' if found.values.choice else '# values = "one"  # or "many"'
    if found.kind.choice:
        yield from _comment(found.kind.why)
        yield f'kind = "{found.kind.choice}"'


def _sources(draft: Draft) -> Iterator[str]:
    if draft.config.sources or draft.untiered:
        yield "[sources]"
    yield from (
        toml_line(name, source.model_dump(exclude_defaults=True)) for name, source in draft.config.sources.items()
    )
    if not draft.untiered:
        return
    base = figure(draft.rubric.score.untiered_base)
    yield f"# A source with no tier scores {base}, however good it is. The tiers are:"
    for name, tier in draft.rubric.tiers.items():
        yield UNPRINTABLE.sub(" ", f"#   {name:<20}{figure(tier.base):<7}{tier.typical}")
    yield "# For each source, fill in its tier and take the # from the line. Author, title and year can go beside it."
    for name, times in draft.untiered.most_common(_SOURCES_SHOWN):
        where = "; add it to the line above for this name" if name in draft.config.sources else ""
        yield f'# {toml_string(name)} = {{ tier = "" }}  # {count(times, "claim")}{where}'
    if len(draft.untiered) > _SOURCES_SHOWN:
        yield f"# And {len(draft.untiered) - _SOURCES_SHOWN:,} more. For so many, add a column named tier to the data."


def _aliases(draft: Draft) -> Iterator[str]:
    if draft.config.aliases or draft.aliases:
        yield "[aliases]"
    yield from (alias_line(name, others) for name, others in draft.config.aliases.items())
    if draft.aliases:
        yield "# These subjects may be one. Nothing is merged until you take the # from a line."
    for offer in draft.aliases[:_ALIASES_SHOWN]:
        replaces = "; it replaces the line above for this name" if offer.name in draft.config.aliases else ""
        yield f"# {alias_line(offer.name, offer.aliases)}  # {offer.why}{replaces}"
    if more := draft.aliases[_ALIASES_SHOWN:]:
        yield f"# And {len(more):,} more, which `debate entities` lists after a run."
