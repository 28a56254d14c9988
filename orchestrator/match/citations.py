"""Turns the sources of claims into the citations of a position."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple

from orchestrator.match.blanks import is_no_value
from orchestrator.match.works import Identity, Work, name_key, work_id
from orchestrator.schema.claim import Claim, Source
from orchestrator.schema.config import Config
from orchestrator.schema.rubric import Rubric
from orchestrator.schema.topic import Citation
from orchestrator.text import slug

_BLANK = Source()


class Cited(NamedTuple):
    """One source of one claim: completed, and with a tier of the rubric or none."""

    source: Source
    identity: Identity | None  # if it names anything
    document: str  # equal for sources that are cited alike
    given_tier: str | None
    modifiers: tuple[str, ...]
    agent: str | None
    claim: str


class Citer:
    def __init__(self, config: Config, rubric: Rubric) -> None:
        self._rubric = rubric
        self._known = {name_key(name): source for name, source in config.sources.items()}
        self._by_name = lru_cache(maxsize=16384)(lambda name, tier: self._prepare(Source(name=name), tier))

    def cite(self, claim: Claim) -> list[Cited]:
        """A claim with no source gets a blank one, which stands for its agent."""
        modifiers = self._of_sources(claim.modifiers) if claim.modifiers else ()
        prepared = (
            self._by_name(given.name, claim.tier) if given.is_bare else self._prepare(given, claim.tier)
            for given in claim.sources or (_BLANK,)
        )
        return [Cited(*source, modifiers, claim.agent, claim.id or "") for source in prepared]

    def _of_sources(self, modifiers: Iterable[str]) -> tuple[str, ...]:
        declared = set(map(slug, modifiers))
        return tuple(n for n, rule in self._rubric.modifiers.items() if n in declared and rule.scope == "source")

    def _prepare(self, given: Source, claim_tier: str | None) -> tuple[Source, Identity | None, str, str | None]:
        if given.name and is_no_value(given.name):  # "unknown" is no witness
            given = given.model_copy(update={"name": None})
        source = self._complete(given) if self._known else given
        given_tier = source.tier or claim_tier
        tier = slug(given_tier or "")
        source = source.model_copy(update={"tier": tier if tier in self._rubric.tiers else None})
        identity = Identity.of(source) if source.label else None
        return source, identity, source.model_dump_json(exclude_defaults=True), given_tier

    def _complete(self, source: Source) -> Source:
        names = filter(None, [source.label, source.title, source.url])
        if known := next(filter(None, (self._known.get(name_key(name)) for name in names)), None):
            source = source.model_copy(update={key: value for key, value in known if not getattr(source, key)})
        # The configuration may know what a parent was in turn derived from.
        ancestors = list(source.derived_from)
        for name in ancestors:
            if parent := self._known.get(name_key(name)):
                ancestors += [older for older in parent.derived_from if older not in ancestors]
        return source.model_copy(update={"derived_from": tuple(ancestors)})


def merge_citations(sources: Iterable[Cited], works: Mapping[Identity, Work]) -> tuple[Citation, ...]:
    """One citation for each distinct way of citing, in an order taken from content."""
    alike = defaultdict(list)
    for cited in sources:
        if cited.identity:
            work = works[cited.identity]
        else:
            # Nothing says that two claims with no agent are by one author, so one's tier does not cap the other's.
            name = f"agent {cited.agent}" if cited.agent else "an unnamed agent"
            work = Work(work_id(f"agent: {cited.agent or [cited.source.tier]}"), name)
        alike[work, cited.document, cited.modifiers].append(cited)
    return tuple(
        Citation(
            work=work.id,
            name=work.name,
            named=group[0].identity is not None,
            source=group[0].source,
            modifiers=modifiers,
            by=tuple(sorted({cited.agent or cited.claim for cited in group})),
        )
        for (work, _, modifiers), group in sorted(alike.items())
    )
