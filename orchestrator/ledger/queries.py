"""What readers ask of a ledger."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any, Literal

from orchestrator.ledger.acts import WITHDRAWALS, acts_in_force
from orchestrator.ledger.database import chunks
from orchestrator.ledger.entities import about
from orchestrator.ledger.ledger import Ledger
from orchestrator.ledger.placements import PLACEMENT, placement_in
from orchestrator.ledger.positions import records, records_for
from orchestrator.ledger.timeline import dropped_positions
from orchestrator.schema.identity import Entity
from orchestrator.schema.outcome import STANDING, Placement, PositionRecord, TopicRecord
from orchestrator.schema.result import Result
from orchestrator.schema.transcript import BUILT_IN
from orchestrator.text import fold

Kind = Literal["claims", "positions", "topics", "debates"]
_KINDS: tuple[Kind, ...] = ("claims", "positions", "topics", "debates")
_SHORTEST_PREFIX = 6
_POSITIONS_AT_ONCE = 500
_STATES = "SELECT id, status, score, marker, approach, reason, probability FROM positions WHERE id IN (?)"
_WITHDRAWN = "(position IS NULL AND decision IS NOT NULL)"


def results(ledger: Ledger, claims: Iterable[str]) -> dict[str, Result]:
    """Each claim's decision on arrival, with the present state of its position."""
    with ledger.db.transaction():
        rows = ledger.db.rows_for(f"SELECT id, topic, {PLACEMENT} FROM claims WHERE id IN (?)", claims)
        topics = topic_records(ledger, {row[1] for row in rows})
        positions = {row[0]: row[1:] for row in ledger.db.rows_for(_STATES, {row[2] for row in rows if row[2]})}

    @cache  # the claims of a position mostly fare alike
    def fate(topic: str, position: str | None, *rest: str | None) -> dict[str, Any]:
        return _fate(topics.get(topic), positions.get(position), placement_in(position, *rest))

    return {claim: Result(claim=claim, **fate(*place)) for claim, *place in rows}


def _fate(topic: TopicRecord | None, state: tuple[Any, ...] | None, placed: Placement | None) -> dict[str, Any]:
    if state is None and placed and placed.withdrawn:
        return {"decision": "withdrawn", "reason": placed.withdrawn}
    if state is None or topic is None or placed is None:
        why = f": {topic.pending}" if topic and topic.pending else ""
        return {"decision": "pending", "reason": f"Stored, but not resolved yet{why}."}
    status, score, marker, approach, reason, probability = state
    if placed.decision == "pending":
        reason = f"Its debate is pending: {topic.pending}."
    elif placed.misread:
        reason = f"Held as probably misread. {placed.misread}"
    elif placed.decision == "duplicate":
        reason = f"Joins an earlier claim that says the same; {reason[0].lower()}{reason[1:]}"
    return {
        "position": placed.position,
        "decision": placed.decision,
        "status": status,
        "score": score,
        "probability": probability,
        "marker": marker,
        "approach": approach,
        "debate": topic.debate if placed.position in topic.seated else placed.debate,
        "passages": placed.passages,
        "reason": reason,
        "warnings": placed.warnings,
    }


def topic_records(ledger: Ledger, ids: Iterable[str]) -> dict[str, TopicRecord]:
    rows = ledger.db.rows_for("SELECT id, document FROM topics WHERE document IS NOT NULL AND id IN (?)", ids)
    return {topic: TopicRecord.model_validate_json(document) for topic, document in rows}


def places_of(ledger: Ledger, claims: Iterable[str]) -> list[tuple[str, str]]:
    """The topics and positions that these claims are in."""
    return ledger.db.rows_for("SELECT topic, position FROM claims WHERE position IS NOT NULL AND id IN (?)", claims)


def topic_of(ledger: Ledger, kind: Literal["claims", "positions"], key: str) -> str:
    return str(ledger.db.rows(f"SELECT topic FROM {kind} WHERE id = ?", key)[0][0])


def position_topics(ledger: Ledger, ids: Iterable[str]) -> dict[str, str]:
    return dict(ledger.db.rows_for("SELECT id, topic FROM positions WHERE id IN (?)", ids))


def debate_topics(ledger: Ledger) -> dict[str, str]:
    """Every debate, with the topic as it was known when the debate was held."""
    return dict(ledger.db.rows("SELECT id, topic FROM debates"))


def counted_claims(ledger: Ledger, topics: Iterable[str]) -> dict[str, str | None]:
    """The claims of these topics that are not withdrawn, each with its position if it has been resolved."""
    return dict(ledger.db.rows_for(f"SELECT id, position FROM claims WHERE topic IN (?) AND NOT {_WITHDRAWN}", topics))


def count_withdrawn(ledger: Ledger) -> int:
    if not acts_in_force(ledger.db, *WITHDRAWALS):  # which spares a pass over the claims
        return 0
    return int(ledger.db.rows(f"SELECT count(*) FROM claims WHERE {_WITHDRAWN}")[0][0])


def withdrawn_claims(ledger: Ledger, claims: Iterable[str]) -> set[str]:
    return {claim for (claim,) in ledger.db.rows_for(f"SELECT id FROM claims WHERE id IN (?) AND {_WITHDRAWN}", claims)}


def position_records(ledger: Ledger, ids: Iterable[str]) -> dict[str, PositionRecord]:
    return {record.id: record for _, record in records_for(ledger.db, "id IN (?)", ids)}


def positions_by_topic(ledger: Ledger, topics: Iterable[str]) -> dict[str, list[PositionRecord]]:
    """Leaders first, then by score."""
    found = defaultdict(list)
    for topic, record in records_for(
        ledger.db, "topic IN (?) ORDER BY is_leading DESC, score DESC, wording, id", topics
    ):
        found[topic].append(record)
    return found


def topic_positions(ledger: Ledger, topic: str) -> list[PositionRecord]:
    return positions_by_topic(ledger, [topic])[topic]


def statuses(ledger: Ledger, topics: Iterable[str]) -> Counter[tuple[str, str]]:
    """How many positions each topic has of each status."""
    return Counter(ledger.db.rows_for("SELECT topic, status FROM positions WHERE topic IN (?)", topics))


def positions_in_order(
    ledger: Ledger, *, subject: str | None = None, everything: bool = False, leading: bool = False
) -> Iterator[PositionRecord]:
    """The order is stable. By default those of the graph."""
    tests, values = ["1 = 1"], list[str]()
    if subject is not None:
        test, values = about(ledger, subject)
        tests.append(test)
    if not everything:
        tests.append(f"status IN ({', '.join('?' * len(STANDING))})")
        values += STANDING
    if leading:
        tests.append("is_leading = 1")
    return records(ledger.db, f"{' AND '.join(tests)} ORDER BY {ledger.db.dialect.position_order}", *values)


def positions_as_listed(ledger: Ledger, ids: Iterable[str]) -> Iterator[PositionRecord]:
    for page in chunks(ids, _POSITIONS_AT_ONCE):
        found = position_records(ledger, page)
        yield from (found[key] for key in page)


def resolved_topics(ledger: Ledger) -> list[str]:
    """The ids of the topics that have positions, in a stable order."""
    sql = "SELECT topic FROM positions GROUP BY topic ORDER BY MIN(subject), MIN(wording), topic"
    return [topic for (topic,) in ledger.db.stream(sql)]


def former_positions(ledger: Ledger) -> dict[str, bool]:
    """The ids of the positions that are no more: true if they were withdrawn, false if matched differently."""
    dropped = dropped_positions(ledger).keys()
    revived = ledger.db.rows_for("SELECT id FROM positions WHERE id IN (?)", dropped)
    gone = sorted(dropped - {position for (position,) in revived})
    sql = f"SELECT json_extract(remarks, '$.position') FROM claims WHERE {_WITHDRAWN}"
    withdrawn = {position for (position,) in ledger.db.stream(sql)} if gone else set()
    return {position: position in withdrawn for position in gone}


def find_ids(ledger: Ledger, wanted: str) -> list[tuple[Kind, str]]:
    """The things that have this id or, failing that, a few whose id starts so."""
    exact = [(kind, wanted) for kind in _KINDS if ledger.db.rows(f"SELECT 1 FROM {kind} WHERE id = ?", wanted)]
    if not exact and (joined := ledger.topics_at([wanted])[wanted]) != wanted:
        return [("topics", joined)]
    if exact or len(wanted) < _SHORTEST_PREFIX or wanted[1] != "-":
        return exact
    sql = "SELECT id FROM {} WHERE id > ? AND id < ? ORDER BY id LIMIT 5"
    return [
        (kind, key) for kind in _KINDS for (key,) in ledger.db.rows(sql.format(kind), wanted, wanted + "\U0010ffff")
    ]


def find_topics(ledger: Ledger, name: str) -> list[str]:
    """The topics on a subject or, failing that, those whose statements hold these words."""
    test, values = about(ledger, name)
    rows = ledger.db.rows(f"SELECT topic FROM positions WHERE {test} ORDER BY wording, id", *values)
    sentences_only = "subject = '' AND" if rows else ""
    rows += ledger.db.rows(
        f"SELECT topic FROM positions WHERE {sentences_only} (instr(wording, ?) > 0 OR instr(subject, ?) > 0) "
        "ORDER BY subject, wording, id",
        fold(name),
        fold(name),
    )
    return list(dict.fromkeys(topic for (topic,) in rows))


def positions_naming(ledger: Ledger, entity: Entity, limit: int) -> list[PositionRecord]:
    """Those that stand and have it as their object."""
    where = f"object_entity = ? AND status IN ({', '.join('?' * len(STANDING))})"
    return list(
        records(ledger.db, f"{where} ORDER BY {ledger.db.dialect.position_order} LIMIT ?", entity.id, *STANDING, limit)
    )


def subjects(ledger: Ledger) -> list[str]:
    return [subject for (subject,) in ledger.db.rows("SELECT DISTINCT subject FROM positions ORDER BY subject")]


def debate_ids(ledger: Ledger, topic: str | None = None) -> list[str]:
    where, values = ("WHERE topic = ?", [topic]) if topic else ("", [])
    return [debate for (debate,) in ledger.db.rows(f"SELECT id FROM debates {where} ORDER BY seq", *values)]


def has_model_debates(ledger: Ledger) -> bool:
    return bool(ledger.db.rows("SELECT 1 FROM topics WHERE panel != ? LIMIT 1", BUILT_IN))


def transcript_document(ledger: Ledger, debate: str) -> Any:
    """The transcript as it was written, not as this release would write it."""
    return json.loads(ledger.debate_event(debate))["transcript"]
