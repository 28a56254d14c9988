"""What the experts looked for, in the library and in the rest of the ledger."""

from collections.abc import Iterable
from typing import Literal

from orchestrator.schema.base import Frozen
from orchestrator.schema.claim import Claim, Source

RESEARCHER = "researcher"  # the agent of the claims that research enters
MOST_REQUESTS = 3  # searches that the models of a panel may ask for, on one topic


class Request(Frozen):
    """A search that a model asked for in an expert's seat."""

    words: str
    by: str
    """The expert's title."""


class Located(Frozen):
    """Where a passage is."""

    work: str
    """Its author, title and year, as far as they are known."""
    locator: str | None = None

    @classmethod
    def of(cls, source: Source) -> "Located":
        work = ", ".join(filter(None, (source.author, source.title))) if source.title else source.label
        year = f"{-source.year} BCE" if isinstance(source.year, int) and source.year < 0 else source.year
        return cls(work=work + f" ({year})" * bool(work and year), locator=source.locator)


class Finding(Frozen):
    """A passage that research entered as a claim."""

    passage: Located
    extent: Literal["states", "reports", "denies"]


class Search(Frozen):
    """One search of the library, on behalf of one position."""

    position: str
    aim: Literal["for", "against", "asked"]
    words: str
    """What a passage had to hold, written out for a reader."""
    asked_by: str | None = None
    """The title of the expert who asked for it."""
    read: tuple[Located, ...] = ()
    """The passages that held those words and were put to the passage reader."""
    found: tuple[Finding, ...] = ()
    key: str = ""
    """A hash of the question and those passages. A search with the same key is not made again."""


def edition_of(source: Source) -> str | None:
    """The edition of the document in which research found it, if it did."""
    edition = source.meta.get("library_edition")
    return edition if isinstance(edition, str) else None


def found_in(claim: Claim) -> str | None:
    """The same of a claim. An agent of the user's may be called `researcher` too."""
    return edition_of(claim.sources[0]) if claim.agent == RESEARCHER and len(claim.sources) == 1 else None


def is_denial(claim: Claim) -> bool:
    """Whether research entered it only for a passage that goes against its statement."""
    return bool(found_in(claim) and claim.sources[0].meta.get("found_against"))


def cite(source: Source) -> str:
    return cite_together([Located.of(source)])


def cite_together(passages: Iterable[Located]) -> str:
    """Each work once, with its locators."""
    locators: dict[str, dict[str, None]] = {}
    for passage in passages:
        locators.setdefault(passage.work, {}).update(dict.fromkeys(filter(None, [passage.locator])))
    return "; ".join(", ".join(filter(None, (work, *places))) for work, places in locators.items())
