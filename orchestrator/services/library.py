"""The library, as every surface offers it."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from orchestrator.deciding.results import recall_results
from orchestrator.errors import CannotBeDone, InputError, UnknownId
from orchestrator.graph.controls import Controls
from orchestrator.ledger import library
from orchestrator.ledger.ledger import Ledger
from orchestrator.ledger.queries import find_ids
from orchestrator.research import searching, shelving
from orchestrator.schema.library import Document, DocumentEntry, FoundPassage, LibraryChange
from orchestrator.schema.result import Result
from orchestrator.services.backlog import QUEUED, Backlog
from orchestrator.services.engine import Engine
from orchestrator.text import clip, listing

if TYPE_CHECKING:
    from orchestrator.library.files import Given

PATIENCE_SECONDS = 20  # after which a server answers, and resolves the rest in the background

_POSITIONS_NAMED = """SELECT id, topic FROM positions WHERE id = ? OR topic = ? OR id IN (
    SELECT position FROM claims WHERE id = ?)"""


class Library:
    """The documents that a ledger's experts may search."""

    def __init__(self, engine: Engine, controls: Controls | None = None, *, backlog: Backlog | None = None) -> None:
        """A server passes its `backlog`, so that no request waits for a model."""
        self._engine, self._backlog = engine, backlog
        self._controls = controls or Controls(defer=QUEUED if backlog else None)

    def add(
        self,
        *paths: "Given",
        author: str | None = None,
        title: str | None = None,
        year: int | str | None = None,
        tier: str | None = None,
        url: str | None = None,
        encoding: str | None = None,
    ) -> LibraryChange:
        """Adds files, folders, or mappings with `text` and the fields of a source.

        What cannot be read is named in `problems`, and the rest is added. Raises InputError if nothing can be read.
        """
        from orchestrator.services.library_files import deliver  # the readers are slow to import

        citation = {"author": author, "title": title, "year": year, "tier": tier, "url": url}
        delivery = deliver(paths, self._engine.settings, self.list(), citation, encoding)
        return delivery.reported(self.add_documents(delivery.read.documents))

    def add_documents(self, documents: Iterable[Document]) -> LibraryChange:
        """Then researches the contested topics that they bear on. One that is there already changes nothing."""
        return self._follow_up(shelving.add(self._engine.ledger, documents))

    def remove(self, ids: str | Iterable[str]) -> LibraryChange:
        """Withdraws what was found in them."""
        try:
            done = shelving.remove(self._engine.ledger, [ids] if isinstance(ids, str) else ids)
        except InputError as error:
            raise UnknownId(str(error)) from None
        return self._follow_up(done)

    def search(self, words: str, limit: int = 10) -> Sequence[FoundPassage]:
        """The passages that hold all the words or, failing that, the most of them. The best come first."""
        with self._engine.reading() as ledger:
            return [passage.cited() for passage in searching.search(ledger, words, limit)]

    def research(self, names: str | Iterable[str]) -> Sequence[Result]:
        """Searches for and against the claims, positions or topics with these ids. Gives the result of each claim."""
        with self._engine.reading() as ledger:
            if not library.has_documents(ledger):
                raise CannotBeDone("the library is empty; add documents with `debate library add FILE`")
            topics = dict(
                row for name in ([names] if isinstance(names, str) else names) for row in _named(ledger, name)
            )
        self._engine.run(reopened=topics.values(), controls=replace(self._controls, research=frozenset(topics)))
        if self._backlog:
            self._backlog.add(self._engine.ledger.unfinished_among(set(topics.values())))
        with self._engine.reading() as ledger:
            sql = "SELECT id, position FROM claims WHERE topic IN (?) ORDER BY seq"
            claims = [claim for claim, position in ledger.db.rows_for(sql, set(topics.values())) if position in topics]
            results = recall_results(ledger, claims)
        return [results[claim] for claim in claims]

    def list(self) -> Sequence[DocumentEntry]:
        with self._engine.reading() as ledger:
            return list(library.documents(ledger).values())

    def _follow_up(self, done: shelving.Shelved) -> LibraryChange:
        change = LibraryChange(
            added=done.added, unchanged=done.unchanged, removed=done.removed, withdrawn=done.withdrawn
        )
        if not done.topics:
            return change
        if self._backlog:
            run = self._backlog.reopen(done.topics, PATIENCE_SECONDS)
        else:
            run = self._engine.run(reopened=done.topics, finish=True, controls=self._controls)
        counts = {"topics": len(done.topics), "pending": len(self._engine.ledger.unfinished_among(done.topics))}
        outcome = {"found": run.findings, "warnings": tuple(run.warnings)} if run else {}
        return change.model_copy(update={**counts, **outcome})


def _named(ledger: Ledger, name: str) -> Sequence[tuple[str, str]]:
    """Each position, with its topic. A name may be the start of an id."""
    keys = list(dict.fromkeys(key for _, key in find_ids(ledger, name)))
    if not keys:
        raise UnknownId(f'there is no claim, position or topic "{clip(name, 80)}"; `debate show WORDS` finds ids')
    if len(keys) > 1:
        raise InputError(f'"{name}" starts more than one id: {listing(keys)}')
    if found := ledger.db.rows(_POSITIONS_NAMED, *keys * 3):
        return found
    raise CannotBeDone(
        f'"{clip(name, 80)}" has no position to research; name a claim, position or topic that is in force'
    )
