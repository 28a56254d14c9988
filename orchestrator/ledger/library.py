"""The library's documents and passages, as the ledger holds them."""

from collections.abc import Iterator
from typing import NamedTuple

from orchestrator.ledger import log, positions
from orchestrator.ledger.events import LibraryChanged
from orchestrator.ledger.ledger import Ledger
from orchestrator.match.passages.terms import Groups
from orchestrator.schema.claim import Claim
from orchestrator.schema.library import DocumentEntry, FoundPassage, Section
from orchestrator.schema.outcome import PositionRecord

_PASSAGES = """SELECT passages.id, edition, documents.document, passages.document, terms
    FROM passages JOIN passage_terms USING (id) JOIN documents ON documents.id = edition WHERE passages.id IN (?)"""
_IN_QUESTION = """status IN ('contested', 'held') OR topic IN (
    SELECT id FROM topics WHERE panel IS NOT NULL OR json_extract(document, '$.searches') IS NOT NULL)"""


class Passage(NamedTuple):
    edition: str
    document: DocumentEntry
    section: Section
    terms: str  # as `filed_under` gives them

    @property
    def heading(self) -> str:
        """What it stands under: a heading, or else the title."""
        return self.section.heading or self.document.source.title or self.document.source.label

    def cited(self) -> FoundPassage:
        source = self.document.source.model_copy(update={"locator": self.section.locator, "passage": self.section.text})
        return FoundPassage(document=self.document.id, source=source, heading=self.section.heading)


def has_documents(ledger: Ledger) -> bool:
    return bool(ledger.db.rows("SELECT 1 FROM documents LIMIT 1"))


def changed_at(ledger: Ledger) -> int:
    """The event of the last change, or 0."""
    return log.latest(ledger.db, LibraryChanged)


def documents(ledger: Ledger) -> dict[str, DocumentEntry]:
    """By edition, in the order in which they were added."""
    rows = ledger.db.stream("SELECT id, document FROM documents ORDER BY seq")
    return {edition: DocumentEntry.model_validate_json(entry) for edition, entry in rows}


def text_of(ledger: Ledger, edition: str) -> str:
    rows = ledger.db.stream("SELECT document FROM passages WHERE edition = ? ORDER BY id", edition)
    return "\n\n".join(Section.model_validate_json(section).text for (section,) in rows)


def headings_of(ledger: Ledger, edition: str) -> list[str]:
    sql = "SELECT DISTINCT json_extract(document, '$.heading') FROM passages WHERE edition = ?"
    return [heading for (heading,) in ledger.db.rows(sql, edition) if heading]


def matching(ledger: Ledger, groups: Groups, limit: int) -> list[Passage]:
    """The passages that hold the terms, in their text, heading or title. The database ranks them."""
    if not groups or not all(groups):
        return []
    full_text = ledger.db.dialect.full_text
    with ledger.db.transaction():
        best = [number for (number,) in ledger.db.rows(full_text.best, full_text.query(groups), limit)]
        rows = ledger.db.rows_for(_PASSAGES, best)
    entries = {edition: DocumentEntry.model_validate_json(entry) for edition, entry in {row[1:3] for row in rows}}
    found = {
        number: Passage(edition, entries[edition], Section.model_validate_json(section), terms)
        for number, edition, _, section, terms in rows
    }
    return [found[number] for number in best]


def count_matching(ledger: Ledger, groups: Groups, most: int) -> int:
    full_text = ledger.db.dialect.full_text
    return int(ledger.db.rows(full_text.how_many, full_text.query(groups), most)[0][0]) if groups else 0


def positions_in_question(ledger: Ledger) -> Iterator[PositionRecord]:
    """Those that are contested or held, and all of any topic that was debated or researched."""
    return positions.records(ledger.db, _IN_QUESTION)


def claims_with_passages(ledger: Ledger) -> Iterator[tuple[Claim, str]]:
    """Each with the id of its topic."""
    rows = ledger.db.stream("SELECT topic, body FROM claims_with_text JOIN claims USING (id) JOIN events USING (seq)")
    return ((log.claim_in(body), topic) for topic, body in ledger.db.unpacked(rows) if b'"passage":' in body)
