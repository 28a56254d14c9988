"""Claims after matching: positions, grouped into topics. Nothing here depends on order of arrival."""

from collections.abc import Collection
from functools import cached_property
from typing import Annotated, Literal

from pydantic import Field

from orchestrator.schema.base import SPARSE, Exact, Frozen
from orchestrator.schema.claim import Source
from orchestrator.schema.links import Bearing, Comparison, passage_key
from orchestrator.schema.reading import Reading, Span
from orchestrator.schema.research import RESEARCHER, edition_of

Marker = Literal["V", "S", "~"]

# A transcript has to replay to its recorded outcome, so it names the edition of the rules that it was held under.
# In the first, all the citations of a work shared its lowest tier and its modifiers, no doubt saved a position,
# and a passage bore on a score only through a debate.
FIRST_EDITION = 1
RULES_EDITION = 2

_PARAPHRASE = Bearing(extent="unread", difference="it is a paraphrase")


def quotation_key(source: Source) -> str:
    return passage_key(f"{source.label}: {source.passage}")


class Period(Frozen):
    """When a claim holds. A missing end is open."""

    start: Span | None = None
    end: Span | None = None
    unreadable: str | None = None


class Citation(Frozen):
    """One way in which a position cites a work. `by` holds the agents, or claims, that did."""

    work: str
    name: str
    named: bool
    """False where the agent stands in for a missing source."""
    source: Source
    tier_is_configured: Annotated[bool, SPARSE] = False
    """Whether its tier comes from the ledger's owner, and not from a claim."""
    modifiers: tuple[str, ...] = ()
    by: tuple[str, ...]

    @property
    def is_finding(self) -> bool:
        """Whether research found it in the library."""
        return RESEARCHER in self.by and edition_of(self.source) is not None


class Position(Frozen):
    """All the claims that say the same of one period."""

    id: str
    label: str
    subject: str | None = None
    predicate: str | None = None
    object: str | None = None
    text: str
    valid_from: str | None = None
    valid_to: str | None = None
    reading: Reading
    period: Period | None = None
    exclusive: bool = False
    citations: tuple[Citation, ...]
    modifiers: dict[str, tuple[str, ...]] = Field(default_factory=dict)
    """Who declared each."""
    confidence: Exact | None = None
    facet: str | None = None
    reasoning: tuple[str, ...] = ()
    explicit_reasoning: bool = False
    marker: Marker
    marker_reason: str
    finer: tuple[str, ...] = ()
    """The positions that say the same more exactly."""
    claims: dict[str, str | None]
    """The agent of each, by its id."""
    home: str | None = None
    """In a topic that links have joined from several: the one that it came from."""
    links: dict[str, Comparison] = Field(default_factory=dict)
    """By the other's id, with this one as `a`."""
    until: Annotated[str | None, SPARSE] = None
    """Where it has a start and no end: the next later start, at which its period is ended."""
    guessed: Annotated[tuple[str, ...], SPARSE] = ()
    """Where a guess has joined the subjects of its topic: a name for each that its own claims are about."""
    namesakes: Annotated[str | None, SPARSE] = None
    """Why the claims of its topic may be about two entities."""
    bearings: dict[str, Bearing] = Field(default_factory=dict)
    """What each passage does for it, by the passage's digest."""
    misquoted: Annotated[tuple[str, ...], SPARSE] = ()
    """The quotations that are not in the library's copy of their work, each as `quotation_key` gives it."""

    def bearing(self, source: Source) -> Bearing | None:
        """What the passage of one of its sources does for it; None if the source has no passage."""
        if not source.passage:
            return None
        found = _PARAPHRASE if source.paraphrase is True else self.bearings.get(passage_key(source.passage))
        if found and self.misquoted and quotation_key(source) in self.misquoted:
            return found.model_copy(update={"is_misquoted": True})
        return found

    @property
    def backing_citations(self) -> list[Citation]:
        """All but the passages that research found against it."""
        return [cited for cited in self.citations if not cited.is_finding or self.is_backed_by(cited.source)]

    def is_backed_by(self, source: Source) -> bool:
        """False if the source's passage is silent on it, or denies it."""
        found = self.bearing(source) if self.bearings else None
        return found is None or not found.gives_no_support


class Topic(Frozen):
    id: str
    question: str
    positions: tuple[Position, ...]
    edition: int = FIRST_EDITION
    """Of the rules by which it is scored and resolved."""

    @cached_property
    def by_id(self) -> dict[str, Position]:
        return {position.id: position for position in self.positions}

    def without(self, ids: Collection[str]) -> "Topic":
        """Less these positions, which then lend the rest nothing."""
        if not ids:
            return self

        def alone(position: Position) -> Position:
            finer = tuple(key for key in position.finer if key not in ids)
            links = {key: link for key, link in position.links.items() if key not in ids}
            return position.model_copy(update={"finer": finer, "links": links})

        kept = tuple(alone(position) for position in self.positions if position.id not in ids)
        return Topic(id=self.id, question=self.question, positions=kept, edition=self.edition)

    def supporters(self, position: Position) -> list[Position]:
        """The position, then those that say the same more exactly: their sources count for it too."""
        return [position, *(self.by_id[finer] for finer in position.finer)]
