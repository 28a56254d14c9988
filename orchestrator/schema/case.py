"""The case file: all the evidence that a debate may use."""

from collections import defaultdict
from functools import cached_property
from typing import Annotated, Literal

from orchestrator.schema.base import SPARSE, Frozen
from orchestrator.schema.research import Search
from orchestrator.schema.topic import Citation, Topic

FactKind = Literal[
    "support",  # how many independent sources a position has
    "one_work",  # several entries are one work
    "dependent",  # `source` has the author or the wording of another source
    "misfiled",  # `source` is a known work of a lower `tier`
    "distance",  # `source` is dated `years` after the event
    "states",  # this and the next four: what its passage does for the position
    "reports",
    "denies",
    "silent",
    "unread",
    "states_part",  # this and the next: only in the first edition of the rules
    "contradicts",
    "both_sides",  # `source` also backs a conflicting position
    "refined",  # `other` says the same more exactly
    "difference",  # how the position differs from `other`
    "slip",  # the difference looks like a copying mistake
    "misquoted",  # the words credited to `source` are not in the library's copy of it
    "objection",  # it fails a `check`, against the undisputed positions in `grounds`
]


class Fact(Frozen):
    """Something that code has confirmed of the case file, and that an argument may cite."""

    id: str = ""
    kind: FactKind
    position: str
    text: str
    source: str | None = None
    other: str | None = None
    years: int | None = None
    tier: str | None = None
    quote: str | None = None
    check: Annotated[str | None, SPARSE] = None
    grounds: Annotated[tuple[str, ...], SPARSE] = ()


class CaseFile(Topic):
    """The seated positions, the finer ones that lend them sources, and the facts about them."""

    seated: tuple[str, ...]
    facts: tuple[Fact, ...] = ()
    searches: Annotated[tuple[Search, ...], SPARSE] = ()
    """What was sought in the library. What was found is among the positions' citations."""
    is_excerpt: Annotated[bool, SPARSE] = False
    """Its topic is crowded, so the debate, and the outcome in its transcript, take in no other positions."""

    @property
    def may_be_searched(self) -> bool:
        """Whether there is a library, in which no speaker has had a search yet."""
        return bool(self.searches) and not any(search.asked_by for search in self.searches)

    @cached_property
    def fact(self) -> dict[str, Fact]:
        return {fact.id: fact for fact in self.facts}

    @cached_property
    def citations(self) -> dict[str, list[Citation]]:
        """By work."""
        found = defaultdict(list)
        for position in self.positions:
            for citation in position.citations:
                found[citation.work].append(citation)
        return dict(found)

    @cached_property
    def _facts_by_position(self) -> dict[str, list[Fact]]:
        found = defaultdict(list)
        for fact in self.facts:
            found[fact.position].append(fact)
        return dict(found)

    def facts_on(self, position: str, *kinds: FactKind) -> list[Fact]:
        return [fact for fact in self._facts_by_position.get(position, ()) if not kinds or fact.kind in kinds]

    def name(self, work: str) -> str:
        return self.citations[work][0].name if work in self.citations else work
