"""Turns the sources of claims into the citations of a position."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import lru_cache
from operator import attrgetter
from typing import NamedTuple

from orchestrator.identify.works import Identity, Work, group_works, name_key, work_id
from orchestrator.schema.claim import SOURCE_FIELDS, Claim, Source
from orchestrator.schema.config import Config
from orchestrator.schema.rubric import KNOWN_FACTS, Rubric
from orchestrator.schema.topic import Citation
from orchestrator.text import slug, words
from orchestrator.values.blanks import is_no_value

_BLANK = Source.unchecked({})
_PARTS = sorted(SOURCE_FIELDS - {"meta"})
_parts_of = attrgetter(*_PARTS)
_PLACEHOLDER = re.compile(
    r"(?:(?:an?|the|unknown|unnamed|unspecified|unidentified|anonymous|no|some|various|multiple|other|placeholder) )*"
    r"(?:sources?|src|references?|refs?|citations?)"
    r"(?: ?(?:no |number )?\d+| [a-z]| one| two| three| unknown| needed| not (?:given|known|stated|specified))?"
    r"|none|various|anonymous|unsourced"
)


class Cited(NamedTuple):
    """A source as a claim cites it: completed, and with a tier of the rubric or none."""

    source: Source
    label: str  # that of the source
    identity: Identity | None  # if it names anything
    document: str  # equal for sources that are cited alike
    given_tier: str | None
    tier_is_configured: bool
    modifiers: tuple[str, ...] = ()
    agent: str | None = None  # who stands in for it, if it names nothing


class Citer:
    def __init__(self, config: Config, rubric: Rubric) -> None:
        self._rubric = rubric
        self._known = {name_key(name): source for source in config.sources.values() for name in _full_names(source)}
        self._known |= {name_key(name): source for name, source in config.sources.items()}
        self._by_name = lru_cache(maxsize=16384)(lambda name, tier: self._prepare(Source(name=name), tier))
        self._by_parts = lru_cache(maxsize=4096)(self._prepare_parts)

    def cite(self, claim: Claim) -> list[Cited]:
        """A claim with no source gets a blank one, which stands for its agent."""
        sources = []
        for given in claim.sources or (_BLANK,):
            cited = self._by_name(given.name, claim.tier) if given.is_bare else self._in_full(given, claim.tier)
            sources.append(cited if cited.label else cited._replace(agent=claim.agent))
        if not claim.modifiers:
            return sources
        modifiers = self._of_sources(claim.modifiers, names_a_source=any(cited.label for cited in sources))
        return [cited._replace(modifiers=modifiers) for cited in sources]

    def _in_full(self, given: Source, claim_tier: str | None) -> Cited:
        """One with a passage is seldom cited twice alike."""
        if given.passage or given.paraphrase or given.meta:
            return self._prepare(given, claim_tier)
        return self._by_parts(_parts_of(given), claim_tier)

    def _prepare_parts(self, parts: tuple[object, ...], claim_tier: str | None) -> Cited:
        return self._prepare(Source.unchecked(dict(zip(_PARTS, parts, strict=True))), claim_tier)

    def _of_sources(self, modifiers: Iterable[str], *, names_a_source: bool) -> tuple[str, ...]:
        """All but the gains that a sourced claim earns for its whole position."""
        declared = set(map(slug, modifiers)) - {KNOWN_FACTS}
        return tuple(
            name
            for name, rule in self._rubric.modifiers.items()
            if name in declared and (rule.stays_with_its_source or not names_a_source)
        )

    def _prepare(self, given: Source, claim_tier: str | None) -> Cited:
        source, known = _without_placeholders(given), None
        if self._known:
            known = self._look_up(given)  # the owner may have a source that is really called "Source 1"
            source = self._complete(given if known else source, known)
        configured = known.tier if known else None
        given_tier = configured or source.tier or claim_tier
        tier = slug(given_tier or "")
        source = source.model_copy(update={"tier": tier if tier in self._rubric.tiers else None})
        identity = Identity.of(source) if source.label else None
        document = source.model_dump_json(exclude_defaults=True)
        return Cited(source, source.label, identity, document, given_tier, bool(configured))

    def _look_up(self, source: Source) -> Source | None:
        names = filter(None, [source.label, *_full_names(source), source.title])
        return next(filter(None, (self._known.get(name_key(name)) for name in names)), None)

    def _complete(self, source: Source, known: Source | None) -> Source:
        if known:
            source = source.model_copy(update={key: value for key, value in known if not getattr(source, key)})
        # The configuration may know what a parent was in turn derived from.
        ancestors = list(source.derived_from)
        for name in ancestors:
            if parent := self._known.get(name_key(name)):
                ancestors += [older for older in parent.derived_from if older not in ancestors]
        return source.model_copy(update={"derived_from": tuple(ancestors)})


def _full_names(source: Source) -> list[str]:
    """What identifies a work besides its name."""
    return list(filter(None, [source.author and source.title and f"{source.author}, {source.title}", source.url]))


def _names_nothing(text: str | None) -> bool:
    return not text or is_no_value(text) or bool(_PLACEHOLDER.fullmatch(" ".join(words(text))))


def _without_placeholders(source: Source) -> Source:
    """`unknown` and `source 1` are no witnesses. An anonymous author of a real title is one."""
    blank = ["name"] * _names_nothing(source.name)
    blank += ["author", "title"] * (_names_nothing(source.author) and _names_nothing(source.title))
    dropped = {field: None for field in blank if getattr(source, field)}
    return source.model_copy(update=dropped) if dropped else source


def works_cited(sources: Iterable[Cited]) -> dict[Identity, Work]:
    """The work behind each citation. One claim cannot make a copy of a work that another cites as an original."""
    labels = {cited.identity: cited.label for cited in sources if cited.identity}
    if not any(identity.derived_from for identity in labels):
        return group_works(labels)
    plain = {identity: identity._replace(derived_from=()) for identity in labels}
    apart = group_works({plain[identity]: label for identity, label in labels.items()})
    originals = {apart[identity] for identity in labels if not identity.derived_from}
    counted = {identity: bare if apart[bare] in originals else identity for identity, bare in plain.items()}
    works = group_works({counted[identity]: label for identity, label in labels.items()})
    return {identity: works[counted[identity]] for identity in labels}


def merge_citations(sources: Iterable[tuple[Cited, str]], works: Mapping[Identity, Work]) -> tuple[Citation, ...]:
    """One citation for each distinct way of citing, in an order taken from content. Each comes with who cites it."""
    first: dict[tuple[str, str, str, tuple[str, ...]], Cited] = {}
    citers = defaultdict(set)
    for cited, by in sources:
        work = works[cited.identity] if cited.identity else _work_of_agent(cited)
        known = first.setdefault(key := (work.id, work.name, cited.document, cited.modifiers), cited)
        if cited.tier_is_configured and not known.tier_is_configured:
            first[key] = known._replace(tier_is_configured=True)
        citers[key].add(by)
    return tuple([_citation(key[0], key[1], cited, citers[key]) for key, cited in sorted(first.items())])


def _work_of_agent(cited: Cited) -> Work:
    """Nothing says that two claims with no agent are by one author, so those of two tiers count as two."""
    name = f"agent {cited.agent}" if cited.agent else "an unnamed agent"
    return Work(work_id(f"agent: {cited.agent or [cited.source.tier]}"), name)


def _citation(work: str, name: str, cited: Cited, by: Iterable[str]) -> Citation:
    return Citation.unchecked(
        {
            "work": work,
            "name": name,
            "named": cited.identity is not None,
            "source": cited.source,
            "tier_is_configured": cited.tier_is_configured,
            "modifiers": cited.modifiers,
            "by": tuple(sorted(by)),
        }
    )
