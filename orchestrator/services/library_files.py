"""Reads documents for a library under its settings, and says what the user should know of them."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

from orchestrator.errors import InputError
from orchestrator.identify.citations import Citer
from orchestrator.library.citing import citation_warnings
from orchestrator.library.files import DocumentsRead, Given, read_documents
from orchestrator.schema.claim import Claim
from orchestrator.schema.library import DocumentEntry, LibraryChange
from orchestrator.settings.load import Settings
from orchestrator.text import clip, listing, slug

_PROBLEMS_NAMED = 20


@dataclass(frozen=True)
class Delivery:
    """Documents that are read and not yet stored."""

    read: DocumentsRead
    settings: Settings

    def reported(self, change: LibraryChange) -> LibraryChange:
        """With what could not be read, and what the citations lack once the configuration has completed them."""
        citer, tiers = Citer(self.settings.config, self.settings.rubric), self.settings.rubric.tiers
        cited = [citer.cite(Claim(text="-", sources=(entry.source,)))[0] for entry in change.added]
        unknown = sorted({clip(each.given_tier, 60) for each in cited if each.given_tier and not each.source.tier})
        warnings = [
            *self.read.warnings,
            *(f'there is no tier "{tier}"; there are {listing(tiers, 20)}' for tier in unknown),
            *citation_warnings(each.source for each in cited),
            *change.warnings,
        ]
        return change.model_copy(update={"problems": tuple(self.read.problems), "warnings": tuple(warnings)})


def deliver(
    paths: Iterable[Given],
    settings: Settings,
    held: Iterable[DocumentEntry],
    citation: Mapping[str, object],
    encoding: str | None = None,
    on_file: Callable[[int, int], None] | None = None,
) -> Delivery:
    """Raises InputError if nothing can be read."""
    if tier := str(citation.get("tier") or "").strip():
        if slug(tier) not in settings.rubric.tiers:
            raise InputError(f'there is no tier "{clip(tier, 60)}"; there are {listing(settings.rubric.tiers, 20)}')
        citation = {**citation, "tier": slug(tier)}
    read = read_documents(
        paths,
        encoding,
        citation=citation,
        held={entry.id: entry.source for entry in held},
        configured_encoding=settings.config.formats.encoding,
        on_file=on_file,
    )
    if not read.documents:
        named, rest = read.problems[:_PROBLEMS_NAMED], len(read.problems) - _PROBLEMS_NAMED
        raise InputError(". ".join([*named, *[f"So it is with {rest:,} more"] * (rest > 0)]) or "no document was given")
    return Delivery(read, settings)
