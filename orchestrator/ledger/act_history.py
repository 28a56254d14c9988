"""The history of what people have done."""

from collections.abc import Collection, Iterator

import msgspec

from orchestrator.ledger import timeline
from orchestrator.ledger.acts import TARGETED, anchors_in
from orchestrator.ledger.ledger import Ledger
from orchestrator.ledger.log import claim_outlines
from orchestrator.ledger.queries import topic_records
from orchestrator.schema.acts import TOPICS_LISTED, ActRecord, SetMarker, Signature, SignedAct
from orchestrator.schema.marks import Override, taken_back

_OF_ONE_CITATION = ("passage", "paraphrase", "locator", "meta")
_ROWS = "SELECT id, seq, document, undone FROM interventions WHERE id IN (?)"
_TOPICS = "SELECT DISTINCT topic FROM anchors JOIN claims ON claims.id = claim WHERE intervention = ? ORDER BY topic"
_UNDONE = "SELECT id, seq FROM interventions WHERE undone IS NOT NULL AND action NOT IN ('keep', 'override')"
_UNDONE_OR_UNTARGETED = f"""
    SELECT intervention FROM claims CROSS JOIN anchors CROSS JOIN interventions
    WHERE claim = claims.id AND interventions.id = intervention AND topic = ? AND NOT ({TARGETED})
"""


def agents(ledger: Ledger) -> Iterator[tuple[str, str]]:
    """Each claim that has an agent, with it."""
    return ((claim.id, claim.agent) for _, claim in claim_outlines(ledger.db) if claim.agent)


def citations(ledger: Ledger) -> Iterator[tuple[str, str | None, str | None]]:
    """Claim, source and agent. A source is JSON, with only what tells which it is; None where the claim has none."""
    for _, claim in claim_outlines(ledger.db):
        for source in msgspec.json.decode(claim.sources) or [None]:
            naming = source and {field: value for field, value in source.items() if field not in _OF_ONE_CITATION}
            yield claim.id, None if naming is None else msgspec.json.encode(naming).decode(), claim.agent


def last_number(ledger: Ledger) -> int:
    return int(ledger.db.rows("SELECT coalesce(max(id), 0) FROM interventions")[0][0])


def numbers_on(ledger: Ledger, topic: str) -> list[int]:
    """Newest first. A withdrawal also bears on topics that came after it, whose records name it."""
    others = (number for (number,) in ledger.db.rows(_UNDONE_OR_UNTARGETED, topic))
    in_force = (number for _, number, _ in anchors_in(ledger.db, [topic])[0])
    named = (number for record in topic_records(ledger, [topic]).values() for number in record.interventions)
    return sorted({*others, *in_force, *named}, reverse=True)


def topics_touched(ledger: Ledger, number: int) -> list[str]:
    return [topic for (topic,) in ledger.db.rows(_TOPICS, number)]


def read(ledger: Ledger, numbers: Collection[int]) -> list[ActRecord]:
    """Newest first."""
    found = []
    for number, seq, document, undone in sorted(ledger.db.rows_for(_ROWS, numbers), reverse=True):
        signed = SignedAct.model_validate_json(document) if document else _bare_override(ledger, number, seq)
        topics = topics_touched(ledger, number)
        signature = undone and Signature.model_validate_json(undone)
        found.append(
            ActRecord(
                **{field: getattr(signed, field) for field in ("number", "act", "who", "when", "summary")},
                why=signed.act.why,
                undone=_override_undone(ledger, number) if isinstance(signed.act, SetMarker) else signature,
                topics=tuple(topics[:TOPICS_LISTED]),
                topic_count=len(topics),
            )
        )
    return found


def overrides_made(ledger: Ledger, number: int) -> list[tuple[int, Override, Override | None]]:
    """Each override of an act: its place in its claim's history, itself, and what has undone it."""
    [(seq,)] = ledger.db.rows("SELECT seq FROM interventions WHERE id = ?", number)
    made = []
    for (claim,) in ledger.db.rows("SELECT claim FROM anchors WHERE intervention = ? ORDER BY claim", number):
        rows = ledger.db.rows("SELECT id, document FROM overrides WHERE target = ? ORDER BY id", claim)
        past = [Override.model_validate_json(document) for _, document in rows]
        place = 1 + sum(at < seq for at, _ in rows)
        made.append((place, past[place - 1], taken_back(past).get(place)))
    return made


def later_overrides(ledger: Ledger, number: int) -> list[int | None]:
    """For each claim whose marker an act set: the last act that has set it since and is not undone, if any."""
    sql = """SELECT own.claim, later.intervention FROM anchors AS own
        JOIN anchors AS later ON later.claim = own.claim AND later.intervention >= own.intervention
        JOIN interventions ON interventions.id = later.intervention
        WHERE own.intervention = ? AND action = 'override' ORDER BY later.intervention"""
    rows = ledger.db.rows(sql, number)
    holding = {later for later in {later for _, later in rows} - {number} if not _override_undone(ledger, later)}
    last = {claim: later if later in holding else None for claim, later in rows if later in (number, *holding)}
    return list(last.values())


def debates_undone(ledger: Ledger, topic: str | None = None) -> dict[str, int]:
    """The debates that counted only while an act was in force, and lapsed when it was undone; each with that act."""
    found: dict[str, int] = {}
    undone = dict(ledger.db.rows(_UNDONE))
    if topic is not None:
        undone = {number: undone[number] for number in numbers_on(ledger, topic) if number in undone}
    ends = timeline.undoings(ledger) if undone else {}
    for number, made in undone.items():
        for held in timeline.debates_in_force(ledger, [topic] if topic else topics_touched(ledger, number)):
            during = [debate for seq, debate in held if made < seq < ends[number]]
            outside = {debate for seq, debate in held if not made < seq < ends[number]}
            if during and during[-1] and during[-1] not in outside and held[-1][0] > ends[number]:
                found |= {debate: number for debate in during if debate and debate not in outside}
    return found


def _override_undone(ledger: Ledger, number: int) -> Signature | None:
    """`debate override --undo` takes back one claim's at a time, so it is undone once all of them are."""
    undos = [undo for _, _, undo in overrides_made(ledger, number)]
    if not all(undos):
        return None
    last = max(filter(None, undos), key=lambda undo: undo.when)
    return Signature(who=last.who, why=last.why, when=last.when)


def _bare_override(ledger: Ledger, number: int, seq: int) -> SignedAct:
    """A ledger that began in format 2 may hold overrides that are no part of an act, with reasons of any length."""
    [(document,)] = ledger.db.rows("SELECT document FROM overrides WHERE id = ?", seq)
    given = Override.model_validate_json(document)
    assert given.marker
    act = SetMarker.model_construct(action="override", target=given.target, marker=given.marker, why=given.why)
    summary = f'Marked the claim "{given.target}" as [{given.marker}].'
    return SignedAct(number=number, act=act, who=given.who, when=given.when, summary=summary)
