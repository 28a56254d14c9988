"""Which file made which claims."""

from typing import NamedTuple

from orchestrator.ledger.ledger import Ledger

_OWN = "(SELECT number FROM files WHERE id = ?)"
_OTHERS = f"""
    SELECT id, name, (SELECT count(*) FROM file_claims WHERE file = number AND is_current = 1)
    FROM files WHERE id != ? AND (name = ? OR number IN (
        SELECT theirs.file FROM file_claims AS own JOIN file_claims AS theirs USING (claim) WHERE own.file = {_OWN}))
    ORDER BY id
"""
_FILED = "file_claims JOIN files ON number = file"


class StoredFile(NamedTuple):
    id: str
    name: str
    size: int  # how many claims it makes


class FileName(NamedTuple):
    name: str
    id: str


def claims_of(ledger: Ledger, file: str) -> dict[str, bool]:
    """All that any version of it has claimed, each with whether no replacement has dropped it."""
    rows = ledger.db.stream(f"SELECT claim, is_current FROM file_claims WHERE file = {_OWN}", file)
    return {claim: bool(is_current) for claim, is_current in rows}


def related_files(ledger: Ledger, file: str, name: str) -> list[StoredFile]:
    """The other files that have this name, or share a claim with this one."""
    return [StoredFile(*row) for row in ledger.db.rows(_OTHERS, file, name, file)]


def made_elsewhere(ledger: Ledger, claims: set[str], files: set[str]) -> set[str]:
    """Those of the claims that a file other than these makes."""
    rows = ledger.db.rows_for(f"SELECT claim, id FROM {_FILED} WHERE is_current = 1 AND claim IN (?)", claims)
    return {claim for claim, file in rows if file not in files}


def makers(ledger: Ledger) -> dict[str, list[FileName]]:
    """For each claim that any file has made, the files that make it still."""
    found: dict[str, list[FileName]] = {}
    sql = f"SELECT claim, name, id, is_current FROM {_FILED} ORDER BY claim, id"
    for claim, name, file, is_current in ledger.db.stream(sql):
        found.setdefault(claim, []).extend([FileName(name, file)] * is_current)
    return found
