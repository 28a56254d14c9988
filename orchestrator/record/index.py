"""The index that finds a statement's neighbours. It is a cache: what comparing them found is in the log."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import NamedTuple

from orchestrator.record.ledger import Ledger


class Entry(NamedTuple):
    """One statement, and the first claim that made it. A triple has no vector."""

    id: str
    claim: str
    vector: bytes | None


class Index:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._db = ledger.db

    def is_needed(self) -> bool:
        return bool(self._db.rows("SELECT 1 FROM claims_with_text LIMIT 1"))

    def reach(self) -> int:
        """The event up to which every claim has been compared."""
        return self._ledger.bookmark("index")

    def known(self, ids: Iterable[str]) -> set[str]:
        return {known for (known,) in self._db.rows_for("SELECT id FROM statements WHERE id IN (?)", ids)}

    def filed_under(self, keys: Collection[int]) -> dict[int, list[Entry]]:
        found = defaultdict(list)
        for key, *entry in self._db.rows_for(
            "SELECT key, id, claim, vector FROM statement_keys JOIN statements USING (number) WHERE key IN (?)", keys
        ):
            found[key].append(Entry(*entry))
        return found

    def extend(self, reach: int, filings: Iterable[tuple[Entry, Collection[int]]]) -> None:
        [(last,)] = self._db.rows("SELECT coalesce(max(number), 0) FROM statements")
        for number, (entry, keys) in enumerate(filings, last + 1):
            self._db.write("INSERT INTO statements VALUES (?, ?, ?, ?)", [(number, *entry)])
            self._db.write("INSERT INTO statement_keys VALUES (?, ?)", [(key, number) for key in keys])
        self._ledger.set_bookmark("index", reach)

    def clear(self) -> None:
        self._db.write("DELETE FROM statements")
        self._db.write("DELETE FROM statement_keys")
        self._ledger.set_bookmark("index", 0)
