"""The library, as every surface offers it."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from orchestrator.deciding.results import recall_results
from orchestrator.errors import InputError
from orchestrator.graph.controls import Controls
from orchestrator.ledger import library
from orchestrator.ledger.ledger import Ledger
from orchestrator.research import searching, shelving
from orchestrator.schema.library import Document, DocumentEntry, FoundPassage, LibraryChange
from orchestrator.schema.outcome import Result
from orchestrator.services.engine import Engine
from orchestrator.text import clip

_POSITIONS_NAMED = """SELECT id, topic FROM positions WHERE id = ? OR topic = ? OR id IN (
    SELECT position FROM claims WHERE id = ?)"""


class Library:
    """The documents that a ledger's experts may search."""

    def __init__(self, engine: Engine, controls: Controls | None = None) -> None:
        self._engine, self._controls = engine, controls or Controls()

    def add_documents(self, documents: Iterable[Document]) -> LibraryChange:
        """Then researches the contested topics that they bear on. One that is there already changes nothing."""
        return self._follow_up(shelving.add(self._engine.ledger, documents))

    def remove(self, ids: str | Iterable[str]) -> LibraryChange:
        """Withdraws what was found in them."""
        return self._follow_up(shelving.remove(self._engine.ledger, [ids] if isinstance(ids, str) else ids))

    def search(self, words: str, limit: int = 10) -> Sequence[FoundPassage]:
        with self._engine.reading() as ledger:
            return [passage.cited() for passage in searching.search(ledger, words, limit)]

    def research(self, names: str | Iterable[str]) -> Sequence[Result]:
        """Searches for and against the claims, positions or topics with these ids. Gives the result of each claim."""
        with self._engine.reading() as ledger:
            if not library.has_documents(ledger):
                raise InputError("the library is empty; add documents with `debate library add FILE`")
            topics = dict(
                row for name in ([names] if isinstance(names, str) else names) for row in _named(ledger, name)
            )
        self._engine.run(reopened=topics.values(), controls=replace(self._controls, research=frozenset(topics)))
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
        run = self._engine.run(reopened=done.topics, finish=True, controls=self._controls)
        return change.model_copy(
            update={"found": run.findings, "topics": len(done.topics), "warnings": tuple(run.warnings)}
        )


def _named(ledger: Ledger, name: str) -> Sequence[tuple[str, str]]:
    """Each position, with its topic."""
    if found := ledger.db.rows(_POSITIONS_NAMED, name, name, name):
        return found
    raise InputError(f'there is no claim, position or topic "{clip(name, 80)}"')
