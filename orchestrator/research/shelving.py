"""Adds documents to the library or removes them, and reopens the topics that this bears on."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass

from orchestrator.errors import InputError
from orchestrator.ledger import library
from orchestrator.ledger.events import DocumentAdded, LibraryChanged
from orchestrator.ledger.kept_settings import ledger_matcher
from orchestrator.ledger.ledger import Ledger
from orchestrator.library.passages import in_passages
from orchestrator.match.passages.query import Query
from orchestrator.match.passages.terms import any_of, holds, terms_of
from orchestrator.research.catalogue import Catalogue
from orchestrator.research.inquiries import names_sought
from orchestrator.schema.library import Document, DocumentEntry
from orchestrator.schema.research import found_in
from orchestrator.text import clip, content_id, nearest


@dataclass(frozen=True)
class Shelved:
    added: tuple[DocumentEntry, ...] = ()
    unchanged: tuple[DocumentEntry, ...] = ()
    removed: tuple[DocumentEntry, ...] = ()
    withdrawn: int = 0
    topics: Collection[str] = ()  # to be resolved again


def add(ledger: Ledger, documents: Iterable[Document]) -> Shelved:
    """A document takes the place of any that has its id."""
    given = _by_edition(documents)
    entries = {
        edition: DocumentEntry(id=document.id or "", source=document.source, passages=len(document.sections))
        for edition, document in given.items()
    }
    with ledger.db.transaction(write=True):
        held, ids = library.documents(ledger), {entry.id for entry in entries.values()}
        new = {edition: entry for edition, entry in entries.items() if edition not in held}
        unchanged = tuple(entry for edition, entry in entries.items() if edition in held)
        if not new:
            return Shelved(unchanged=unchanged)
        replaced = {edition: entry for edition, entry in held.items() if entry.id in ids and edition not in given}
        withdrawn, topics = _citing(ledger, new, replaced)
        topics |= _spoken_of(ledger, [given[edition] for edition in new])
        added = [DocumentAdded(edition=edition, document=given[edition]) for edition in new]
        ledger.append([*added, LibraryChanged(removed=tuple(replaced), reopened=tuple(sorted(topics)))])
    return Shelved(tuple(new.values()), unchanged, tuple(replaced.values()), withdrawn, topics)


def remove(ledger: Ledger, ids: Iterable[str]) -> Shelved:
    """None is removed unless all are there."""
    wanted = set(ids)
    with ledger.db.transaction(write=True):
        held = library.documents(ledger)
        known = {entry.id for entry in held.values()}
        if unknown := min(wanted - known, default=None):
            hint = f'; did you mean "{close}"?' if (close := nearest(unknown, known, 0.6)) else ""
            raise InputError(f'the library has no document "{clip(unknown, 80)}"{hint}')
        removed = {edition: entry for edition, entry in held.items() if entry.id in wanted}
        withdrawn, topics = _citing(ledger, {}, removed)
        topics.update(ledger.unfinished_topics())  # some may be waiting for these documents to be read
        ledger.append([LibraryChanged(removed=tuple(removed), reopened=tuple(sorted(topics)))] if removed else [])
    return Shelved(removed=tuple(removed.values()), withdrawn=withdrawn, topics=topics)


def _by_edition(documents: Iterable[Document]) -> dict[str, Document]:
    given: dict[str, Document] = {}
    editions: dict[str | None, str] = {}
    for document in map(in_passages, documents):
        if not document.source.label:
            raise InputError(f'the document "{document.id}" needs a title or a name, by which to cite it')
        if not document.sections:
            raise InputError(f'"{clip(document.source.label, 80)}" has no text')
        edition = content_id("e", document.model_dump(mode="json", exclude_defaults=True))
        if editions.setdefault(document.id, edition) != edition:
            raise InputError(f'two of the documents have the id "{document.id}"; give each its own')
        given[edition] = document
    return given


def _citing(
    ledger: Ledger, added: Mapping[str, DocumentEntry], removed: Mapping[str, DocumentEntry]
) -> tuple[int, set[str]]:
    """How many claims were found in the removed documents, and the topics that quote any of the documents."""
    catalogue, matcher, withdrawn, topics = Catalogue({**added, **removed}), ledger_matcher(ledger), 0, set()
    for claim, topic in library.claims_with_passages(ledger):
        withdrawn += found_in(claim) in removed
        if found_in(claim) in removed or any(catalogue.editions(c.source) for c in matcher.understand(claim).sources):
            topics.add(topic)
    return withdrawn, topics


def _spoken_of(ledger: Ledger, documents: Collection[Document]) -> set[str]:
    """The topics in question whose subject the documents may name."""
    if not (positions := list(library.positions_in_question(ledger))):
        return set()
    terms: set[str] = set()
    topics, names_of = set(), ledger_matcher(ledger).names_of
    for document in documents:
        terms.update(terms_of(document.source.label), terms_of(document.source.title or ""))
        for section in document.sections:
            terms.update(terms_of(f"{section.heading or ''} {section.text}"))
    for position in positions:
        names = (name for own in (position.subject, *position.names) if own for name in names_of(own))
        if not position.subject or holds(terms, any_of(names_sought(Query(subjects=tuple(names)), ()))):
            topics.add(position.topic)
    return topics
