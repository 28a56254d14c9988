"""A version names the ledger as one reader saw it, so that what came afterwards can be found.

It lists the last event of each chain. One number would not do: where writers work at once, a lower one may come later.
"""

import re
from collections.abc import Collection
from typing import NamedTuple

from orchestrator.errors import InvalidAct
from orchestrator.ledger import chains
from orchestrator.ledger.ledger import Ledger
from orchestrator.schema.marks import Override
from orchestrator.text import clip

_VERSION = re.compile(r"[0-9]{1,18}(\.[0-9]{1,18}){0,999}")


class Seen(NamedTuple):
    heads: dict[int, int]  # by chain

    @property
    def last(self) -> int:
        """A person's act has the ledger to itself, so this alone tells whether one was seen."""
        return max(self.heads.values(), default=0)


def version(ledger: Ledger) -> str:
    """Ask in the transaction that reads what is shown."""
    return ".".join(str(head.seq) for head in chains.heads(ledger.db).values()) or "0"


def read_version(ledger: Ledger, given: str) -> Seen:
    if _VERSION.fullmatch(given):
        numbers = set(map(int, given.split("."))) - {0}
        heads = dict(ledger.db.rows_for("SELECT chain, seq FROM events WHERE seq IN (?)", numbers))
        if len(heads) == len(numbers):
            return Seen(heads)
    raise InvalidAct(f'seen: "{clip(given, 80)}" is no version of this ledger')


def claims_since(ledger: Ledger, seen: Seen, topics: Collection[str]) -> list[str]:
    """In order of arrival."""
    rows = ledger.db.rows_for("SELECT seq, chain, id FROM claims JOIN events USING (seq) WHERE topic IN (?)", topics)
    return [claim for seq, chain, claim in sorted(rows) if seq > seen.heads.get(chain, 0)]


def acts_since(ledger: Ledger, seen: Seen) -> dict[int, bool]:
    """Those that were made or undone, oldest first, each with whether it is new."""
    rows = ledger.db.rows("SELECT id, seq FROM interventions WHERE revision > ? ORDER BY id", seen.last)
    return {number: seq > seen.last for number, seq in rows}


def overrides_undone_since(ledger: Ledger, seen: Seen) -> list[Override]:
    rows = ledger.db.rows("SELECT document FROM overrides WHERE id > ? ORDER BY id", seen.last)
    overrides = (Override.model_validate_json(document) for (document,) in rows)
    return [override for override in overrides if override.marker is None]
