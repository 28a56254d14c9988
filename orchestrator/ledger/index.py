"""The index that finds a statement's neighbours. It is a cache: what comparing them found is in the log."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import NamedTuple

from orchestrator.ledger.ledger import Ledger
from orchestrator.ledger.views import BEARINGS
from orchestrator.schema.links import Bearing, Link

_OUTDATED = "outdated findings"


class IndexEntry(NamedTuple):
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

    def backlog(self) -> int:
        """How many claims have yet to be compared."""
        return int(self._db.rows("SELECT count(*) FROM claims WHERE seq > ?", self.reach())[0][0])

    def beyond_reach(self, topics: Iterable[str]) -> list[str]:
        """The claims of these topics that have been neither compared nor decided."""
        sql = f"SELECT id FROM claims WHERE topic IN (?) AND decision IS NULL AND seq > {self.reach():d}"
        return [claim for (claim,) in self._db.rows_for(sql, topics)]

    def links(self) -> list[Link]:
        return [Link.model_validate_json(link) for (link,) in self._db.rows("SELECT document FROM links ORDER BY id")]

    def bearings(self) -> dict[str, dict[str, Bearing]]:
        rows = self._db.rows("SELECT id, document FROM bearings ORDER BY id")
        return {claim: BEARINGS.validate_json(found) for claim, found in rows}

    def with_bearings(self, claims: Iterable[str]) -> set[str]:
        return {claim for (claim,) in self._db.rows_for("SELECT id FROM bearings WHERE id IN (?)", claims)}

    def outdate(self) -> None:
        """Note that the findings were made under other settings. They hold until the models have read all again."""
        self._ledger.set_bookmark(_OUTDATED, 1)

    def is_outdated(self) -> bool:
        return bool(self._ledger.bookmark(_OUTDATED))

    def known(self, ids: Iterable[str]) -> set[str]:
        return {known for (known,) in self._db.rows_for("SELECT id FROM statements WHERE id IN (?)", ids)}

    def filed_under(self, keys: Collection[int]) -> tuple[list[IndexEntry], dict[int, list[int]]]:
        """The entries under any of these keys, and for each key the places of its own among them."""
        places: dict[int, int] = {}
        filed = defaultdict(list)
        with self._db.transaction():
            for key, number in self._db.rows_for("SELECT key, number FROM statement_keys WHERE key IN (?)", keys):
                filed[key].append(places.setdefault(number, len(places)))
            rows = self._db.rows_for("SELECT number, id, claim, vector FROM statements WHERE number IN (?)", places)
        return [IndexEntry(*row[1:]) for row in sorted(rows, key=lambda row: places[row[0]])], filed

    def extend(self, reach: int, filings: Iterable[tuple[IndexEntry, Collection[int]]]) -> None:
        [(last,)] = self._db.rows("SELECT coalesce(max(number), 0) FROM statements")
        numbered = list(enumerate(filings, last + 1))
        self._db.insert("statements", ((number, *entry) for number, (entry, _) in numbered))
        self._db.insert("statement_keys", ((key, number) for number, (_, keys) in numbered for key in keys))
        self._ledger.set_bookmark("index", reach)

    def clear(self) -> None:
        self._db.write("DELETE FROM statements")
        self._db.write("DELETE FROM statement_keys")
        self._ledger.set_bookmark("index", 0)
        self._ledger.set_bookmark(_OUTDATED, 0)
