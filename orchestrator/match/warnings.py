"""What is worth telling the author of a claim. The wording is kept general so that a summary can group it."""

from collections.abc import Iterator
from decimal import Decimal
from functools import lru_cache

from orchestrator.identify.predicates import NO_MEANING
from orchestrator.match.matcher import Matcher
from orchestrator.match.understood import Understood
from orchestrator.schema.claim import CLAIM_FIELDS, SOURCE_FIELDS, Claim, has_meta
from orchestrator.schema.outcome import Breakdown
from orchestrator.schema.rubric import KNOWN_FACTS, Rubric
from orchestrator.text import clip, figure, listing, nearest, slug, words
from orchestrator.values.dates.relative import UNCOUNTED
from orchestrator.values.kinds import value_warning
from orchestrator.values.periods import period_warning


def claim_warnings(
    entry: Understood, matcher: Matcher, breakdown: Breakdown, score: Decimal, rubric: Rubric
) -> tuple[str, ...]:
    found = [*_about_tiers(entry, breakdown, rubric), *_about_fields(entry, matcher, rubric)]
    declared = entry.claim.confidence
    if declared is not None and not breakdown.declared and Decimal(repr(declared)) != score:
        found.append(f"the declared confidence {figure(declared)} is not used: the rubric gives {figure(score)}")
    return tuple(dict.fromkeys(found)) if found else ()


def _about_tiers(entry: Understood, breakdown: Breakdown, rubric: Rubric) -> Iterator[str]:
    for cited in entry.sources:
        if cited.source.tier:
            continue
        if cited.given_tier:
            yield f'unknown tier "{clip(cited.given_tier, 60)}" counts as none; {_tier_hint(cited.given_tier, rubric)}'
            continue
        untiered = rubric.score.untiered_base
        base = breakdown.base if breakdown.declared else untiered
        closest = min(rubric.tiers, key=lambda name: abs(rubric.tiers[name].base - base))
        used = "a declared confidence is the base" if breakdown.declared else f"that counts {figure(untiered)}"
        yield f"no tier given: {used}; the nearest known tier is {closest}"


def _tier_hint(given: str, rubric: Rubric) -> str:
    """Letters in common make "inscription" nearest to "speculation", so a tier is named only on better grounds."""
    name, tiers = slug(given), rubric.tiers
    begun = [tier for tier in tiers if len(name) > 2 and (tier.startswith(name) or tier.endswith(f"_{name}"))]
    named = [tier for tier in tiers if set(words(tier)) <= set(words(name))]
    described = [tier for tier in tiers if len(name) > 3 and name in words(tiers[tier].typical)]
    meant = begun or named or list(filter(None, [nearest(name, tiers, cutoff=0.8)])) or described
    if 0 < len(meant) < 3:
        return f"the nearest known tier is {' or '.join(meant)}"
    return f"no known tier is near it, and they are {listing(tiers, 20)}"


def _about_fields(entry: Understood, matcher: Matcher, rubric: Rubric) -> Iterator[str]:
    claim, predicate, is_triple = entry.claim, entry.predicate, entry.meaning is not NO_MEANING
    for name in claim.modifiers:
        if slug(name) not in rubric.modifiers:
            closest = nearest(slug(name), rubric.modifiers)
            yield f'unknown modifier "{clip(name, 60)}" is ignored; the nearest known one is {closest}'
        elif slug(name) == KNOWN_FACTS:
            yield f"the modifier {KNOWN_FACTS} is ignored, since only a debate can add it"
    if entry.is_relative:
        if not entry.reading.span:
            yield f"{UNCOUNTED}: it is kept, and pushes nothing out"
    elif is_triple and (warning := value_warning(entry.value, entry.reading, predicate.kind, matcher.style)):
        yield warning
    if entry.period and (warning := period_warning(claim.valid_from, claim.valid_to, entry.period, matcher.style)):
        yield warning
    if claim.exclusive and predicate.values == "many":
        yield f'exclusive is ignored: the configuration gives "{claim.predicate}" many values'
    if is_triple and not entry.meaning.is_known and (known := matcher.vocabulary.nearest(entry.meaning.key)):
        wording = clip(claim.predicate or "", 60)
        yield f'the predicate "{wording}" is not known; if it means "{known}", say so under [aliases]'
    if has_meta(claim):
        yield from _about_meta(claim)


def _about_meta(claim: Claim) -> Iterator[str]:
    for fields, meta in [(CLAIM_FIELDS, claim.meta), *((SOURCE_FIELDS, s.meta) for s in claim.sources)]:
        for key in meta:
            if meant := _near_miss(key, fields):
                yield f'"{key}" is no field and went to meta; did you mean {meant}?'
    if any("modifiers" in source.meta for source in claim.sources):
        yield 'a source\'s "modifiers" went to meta: put them on the claim, where they apply to each of its sources'
    for key in sorted(claim.meta):
        if slug(key) in SOURCE_FIELDS - {"date", "meta", "name"}:
            mapping = f'in a table, map it under [columns] as "source.{slug(key)}", or run debate init'
            yield f'"{key}" went to meta: to count as evidence it belongs to a source, in sources; {mapping}'


@lru_cache(maxsize=1024)
def _near_miss(key: str, fields: frozenset[str]) -> str | None:
    return None if key in fields else nearest(slug(key), sorted(fields), cutoff=0.75)
