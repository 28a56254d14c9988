"""Finds claims by their source or agent. The table is a cache, which a batch never pays for: a server fills it."""

import json
from collections.abc import Iterable, Iterator, Sequence, Set
from functools import lru_cache
from typing import Literal, NamedTuple

from orchestrator.identify.works import name_key
from orchestrator.ledger.ledger import Ledger
from orchestrator.ledger.log import claim_outlines
from orchestrator.ledger.positions import POINTER, with_records
from orchestrator.schema.claim import Source
from orchestrator.schema.research import RESEARCHER
from orchestrator.text import fold

CONTAINS = r"LIKE ? ESCAPE '\'"

_CACHE = "credits"
_CLAIMS_PER_STEP = 2000
_REMEMBERED = 4096  # claims share their backers, so few have to be read
_MOST_LOOKED_UP = 60_000  # past this many claims, reading them all in order is quicker

# `source` is a name as it was written, and `work` what its spellings have in common.
Kind = Literal["agent", "source", "work"]


class Attribution(NamedTuple):
    kind: Kind
    name: str
    whole: bool = True  # or else any name that holds this one

    def covers(self, other: "Attribution") -> bool:
        return self.kind == other.kind and (self.name == other.name if self.whole else self.name in other.name)


def containing(text: str) -> str:
    """The pattern for `CONTAINS` in which every character stands for itself."""
    return "%" + text.replace("\\", r"\\").replace("%", r"\%").replace("_", r"\_") + "%"


def file_more(ledger: Ledger) -> bool:
    """Take in the next claims, in one short transaction. False if there was nothing to do."""
    if (reach := ledger.bookmark(_CACHE)) >= ledger.head()[0]:
        return False
    head = ledger.watermark()
    claims = list(claim_outlines(ledger.db, reach, _CLAIMS_PER_STEP))
    reach = min(claims[-1][0], head) if len(claims) == _CLAIMS_PER_STEP else head
    rows = sorted({(kind, name, c.id) for _, c in claims for kind, name, _ in _attributions(c.agent, bytes(c.sources))})
    with ledger.db.transaction(write=True, shared=True):
        ledger.db.lock([_CACHE])
        ledger.db.write("INSERT INTO credits VALUES (?, ?, ?) ON CONFLICT DO NOTHING", rows)
        ledger.set_bookmark(_CACHE, max(reach, ledger.bookmark(_CACHE)))
    return True


def attributed_positions(ledger: Ledger, wanted: Sequence[Sequence[Attribution]]) -> set[str]:
    """The positions of the claims that have one attribution from each of these groups."""
    claims = set.intersection(
        *({claim for attribution in group for claim in _filed(ledger, attribution)} for group in wanted)
    )
    claims.update(_unfiled(ledger, wanted))
    rows: Iterable[tuple[str, str | None]] = (
        ledger.db.stream("SELECT id, position FROM claims")
        if len(claims) > _MOST_LOOKED_UP
        else ledger.db.rows_for("SELECT id, position FROM claims WHERE id IN (?)", sorted(claims))
    )
    return {position for claim, position in rows if position and claim in claims}


def coarser_positions(ledger: Ledger, finer: Set[str]) -> set[str]:
    """The other positions to which these lend their sources, by saying the same more exactly."""
    topics = {topic for (topic,) in ledger.db.rows_for("SELECT topic FROM positions WHERE id IN (?)", finer)}
    rows = ledger.db.rows_for(f"SELECT id, {POINTER} FROM positions WHERE borrows = 1 AND topic IN (?)", topics)
    others = with_records(ledger.db, (row for row in rows if row[0] not in finer))
    return {key for key, record in others if any(not finer.isdisjoint(work.via) for work in record.sources)}


def _filed(ledger: Ledger, attribution: Attribution) -> list[str]:
    test, name = ("= ?", attribution.name) if attribution.whole else (CONTAINS, containing(attribution.name))
    rows = ledger.db.stream(f"SELECT claim FROM credits WHERE kind = ? AND name {test}", attribution.kind, name)
    return [claim for (claim,) in rows]


def _unfiled(ledger: Ledger, wanted: Sequence[Sequence[Attribution]]) -> Iterator[str]:
    """Among the claims that came since the cache was filled: all of them, in a ledger that cannot be written."""

    @lru_cache(maxsize=_REMEMBERED)
    def has_all(agent: str | None, sources: bytes) -> bool:
        own = list(_attributions(agent, sources))
        return all(any(attribution.covers(other) for attribution in group for other in own) for group in wanted)

    claims = claim_outlines(ledger.db, ledger.bookmark(_CACHE))
    return (claim.id for _, claim in claims if has_all(claim.agent, bytes(claim.sources)))


def _attributions(agent: str | None, sources: bytes) -> Iterator[Attribution]:
    """From a claim's agent, and its sources as JSON."""
    if agent:
        yield Attribution("agent", fold(agent))
    for source in map(Source.model_validate, json.loads(sources)):
        if source.label and not (agent == RESEARCHER and source.meta.get("found_against")):
            yield Attribution("work", name_key(source.label))
            parts = (source.name, ", ".join(filter(None, (source.author, source.title))), source.url)
            yield Attribution("source", fold(" ".join(filter(None, parts))))
