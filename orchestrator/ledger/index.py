"""The index that finds a statement's neighbours. It is a cache: what comparing them found is in the log."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from orchestrator.ledger.ledger import Ledger
from orchestrator.ledger.views import BEARINGS
from orchestrator.schema.links import Bearing, Link

_OUTDATED = "outdated findings"
_ENTRIES = "SELECT number, id, claim, vector, nearest FROM statements WHERE number IN (?)"


class IndexEntry(NamedTuple):
    """One statement, and the first claim that made it. A triple has no vector."""

    number: int
    id: str
    claim: str
    vector: bytes | None
    nearest: bytes | None = None  # as `models.text.nearest` packs them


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

    def unread_topics(self) -> list[str]:
        """The topic of each sentence, or claim with a passage, that has yet to be compared."""
        sql = "SELECT topic FROM claims JOIN claims_with_text USING (id) WHERE seq > ?"
        return [topic for (topic,) in self._db.rows(sql, self.reach())]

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
            entries = self.numbered(places)
        return sorted(entries, key=lambda entry: places[entry.number]), filed

    def numbered(self, numbers: Iterable[int]) -> list[IndexEntry]:
        return [IndexEntry(*row) for row in self._db.rows_for(_ENTRIES, numbers)]

    def next_number(self) -> int:
        return int(self._db.rows("SELECT coalesce(max(number), 0) + 1 FROM statements")[0][0])

    def linked_among(self, pairs: Iterable[str]) -> list[tuple[str, str]]:
        """Those of them that have a link, each with its topic."""
        return self._db.rows_for("SELECT id, topic FROM links WHERE id IN (?)", pairs)

    def extend(self, reach: int, filings: Mapping[IndexEntry, Collection[int]], nearest: Mapping[int, bytes]) -> None:
        """Each new entry comes with its keys. `nearest` is for earlier entries, by number."""
        self._db.insert("statements", filings)
        self._db.insert("statement_keys", ((key, entry.number) for entry, keys in filings.items() for key in keys))
        self._db.write("UPDATE statements SET nearest = ? WHERE number = ?", [(v, k) for k, v in nearest.items()])
        self._ledger.set_bookmark("index", reach)

    def clear(self) -> None:
        self._db.write("DELETE FROM statements")
        self._db.write("DELETE FROM statement_keys")
        self._ledger.set_bookmark("index", 0)
        self._ledger.set_bookmark(_OUTDATED, 0)
