"""What a ledger holds on its subjects, for finding those that are probably one."""

from collections.abc import Iterable, Iterator

from orchestrator.ledger.ledger import Ledger
from orchestrator.match.alias_suggestions import SubjectStatement
from orchestrator.schema.outcome import PositionRecord


def subjects_of(ledger: Ledger, topics: Iterable[str]) -> set[str]:
    rows = ledger.db.rows_for("SELECT DISTINCT subject FROM positions WHERE topic IN (?)", topics)
    return {subject for (subject,) in rows}


def statements_on(ledger: Ledger, subjects: Iterable[str]) -> Iterator[SubjectStatement]:
    for (document,) in ledger.db.rows_for("SELECT document FROM positions WHERE subject IN (?)", subjects):
        position = PositionRecord.model_validate_json(document)
        named = tuple(work.name for work in position.sources if any(source.label for source in work.citations))
        yield SubjectStatement(position.subject or "", position.predicate, position.object, named)
