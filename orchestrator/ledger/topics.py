"""Loads all that the ledger holds on some topics."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from orchestrator.ledger.acts import BLANKET, acts_in_force, anchors_in
from orchestrator.ledger.database import Database
from orchestrator.ledger.log import claim_in
from orchestrator.ledger.placements import PLACEMENT, placement_in
from orchestrator.ledger.positions import records_for
from orchestrator.ledger.views import BEARINGS
from orchestrator.schema.acts import SignedAct
from orchestrator.schema.claim import Claim
from orchestrator.schema.identity import Identity
from orchestrator.schema.links import Bearing, Link
from orchestrator.schema.marks import Mark, Override
from orchestrator.schema.outcome import Placement, PositionRecord, TopicRecord
from orchestrator.schema.research import found_in

_CLAIMS = f"""
    SELECT topic, id, seq, {PLACEMENT}, bearings.document, marks.document
    FROM claims LEFT JOIN bearings USING (id) LEFT JOIN marks USING (id) WHERE topic IN (?) ORDER BY topic, seq
"""
_OWN_IDENTITIES = "SELECT id, id, document FROM identities WHERE id IN (?)"
_JOINED_IDENTITIES = "SELECT topic, id, document FROM homes JOIN identities USING (id) WHERE topic IN (?)"
_OVERRIDES = """
    SELECT topic, document FROM claims JOIN overrides ON target = claims.id WHERE topic IN (?) ORDER BY overrides.id
"""


@dataclass(frozen=True)
class StoredTopic:
    """A topic as the ledger had it at `revision`."""

    id: str
    revision: int
    state: str
    record: TopicRecord | None
    claims: list[Claim] = field(default_factory=list)  # in order of arrival, withdrawn ones too
    placements: dict[str, Placement] = field(default_factory=dict)
    positions: dict[str, PositionRecord] = field(default_factory=dict)
    links: list[Link] = field(default_factory=list)
    bearings: dict[str, dict[str, Bearing]] = field(default_factory=dict)
    identities: dict[str, Identity] = field(default_factory=dict)  # by home
    marks: dict[str, Mark] = field(default_factory=dict)
    overrides: list[Override] = field(default_factory=list)  # undone ones too, oldest first
    acts: list[SignedAct] = field(default_factory=list)  # the other acts in force, oldest first
    seen: dict[int, set[str]] = field(default_factory=dict)  # the claims that each is anchored in, by its number
    editions: set[str] = field(default_factory=set)  # of the documents of its findings, those still in the library


def load_topics(db: Database, ids: Sequence[str], at_hand: Mapping[str, Claim]) -> list[StoredTopic]:
    """The claims that are `at_hand` need not be parsed."""
    with db.transaction():
        topics = db.rows_for("SELECT id, revision, state, document FROM topics WHERE id IN (?) ORDER BY id", ids)
        claims, overrides = db.rows_for(_CLAIMS, ids), db.rows_for(_OVERRIDES, ids)
        positions = list(records_for(db, "topic IN (?)", ids))
        links = db.rows_for("SELECT topic, document FROM links WHERE topic IN (?)", ids)
        identities = db.rows_for(_OWN_IDENTITIES, ids) + db.rows_for(_JOINED_IDENTITIES, ids)
        parsed = {row[2]: at_hand[row[1]] for row in claims if row[1] in at_hand}
        unread = sorted(row[2] for row in claims if row[2] not in parsed)
        bodies = db.rows_for("SELECT seq, body FROM events WHERE seq IN (?)", unread)
        parsed |= {seq: claim_in(body) for seq, body in db.unpacked(bodies)}
        cited = set(filter(None, map(found_in, parsed.values())))
        editions = {edition for (edition,) in db.rows_for("SELECT id FROM documents WHERE id IN (?)", cited)}
        blanket, (anchors, acts) = acts_in_force(db, *BLANKET), anchors_in(db, ids)
    stored = {
        topic: StoredTopic(
            topic, revision, state, document and TopicRecord.model_validate_json(document), editions=editions
        )
        for topic, revision, state, document in topics
    }
    for topic, claim, seq, position, decision, debate, remarks, bearings, mark in claims:
        stored[topic].claims.append(parsed[seq])
        if placed := decision and placement_in(position, decision, debate, remarks):
            stored[topic].placements[claim] = placed
        if bearings:
            stored[topic].bearings[claim] = BEARINGS.validate_json(bearings)
        if mark:
            stored[topic].marks[claim] = Mark.model_validate_json(mark)
    for topic, record in positions:
        stored[topic].positions[record.id] = record
    for topic, document in links:
        stored[topic].links.append(Link.model_validate_json(document))
    for topic, home, document in identities:
        if topic in stored:
            stored[topic].identities[home] = Identity.model_validate_json(document)
    for topic, document in overrides:
        stored[topic].overrides.append(Override.model_validate_json(document))
    for topic, number, claim in anchors:
        stored[topic].seen.setdefault(number, set()).add(claim)
    for found in stored.values() if blanket or acts else ():
        found.acts.extend(
            sorted((*blanket, *(acts[number] for number in found.seen)), key=lambda signed: signed.number)
        )
    return list(stored.values())
