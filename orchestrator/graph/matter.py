"""One topic on its way through the graph, and the event that it ends in."""

from dataclasses import dataclass, field

from orchestrator.debate.proceedings import Debate, upheld
from orchestrator.debate.synthesis import find_concerns
from orchestrator.match.matcher import Matcher, Understood
from orchestrator.match.warnings import claim_warnings
from orchestrator.record.events import TopicResolved
from orchestrator.record.ledger import StoredTopic
from orchestrator.resolve.decisions import read_decisions
from orchestrator.resolve.records import disputed, passage_support, position_record, sources_differ
from orchestrator.resolve.standing import settle
from orchestrator.schema.outcome import PUSHED_OUT, Decision, Placement, PositionRecord, Standing, TopicRecord
from orchestrator.schema.rubric import Rubric
from orchestrator.schema.topic import Topic
from orchestrator.schema.transcript import Transcript
from orchestrator.score.position import Scores, score_topic


@dataclass
class Matter:
    stored: StoredTopic
    claims: list[Understood]
    topic: Topic
    scores: Scores = field(default_factory=dict)  # undebated
    seated: tuple[str, ...] = ()
    case: str | None = None
    debate: str | None = None
    panel: str | None = None
    to_hold: Debate | None = None
    transcript: Transcript | None = None
    pending: str | None = None


def conclude(matter: Matter, matcher: Matcher, rubric: Rubric) -> TopicResolved:
    """Resolve the topic with its debate's rulings, if any, and keep what differs from the ledger."""
    topic, stored, transcript = matter.topic, matter.stored, matter.transcript
    rulings = upheld(transcript.rounds) if transcript else []
    scores = score_topic(topic, rubric, rulings) if rulings else matter.scores
    debated, pending = ((), matter.seated) if matter.pending else (matter.seated, ())
    grades = transcript.rounds[-1].grades if transcript else None
    outcome = settle(topic, scores, rubric.resolve, debated=debated, pending=pending, grades=grades)
    arrival = [entry.id for entry in matter.claims]
    decisions, superseded = read_decisions(topic, scores, outcome, arrival, pending, rubric.resolve)

    positions = _positions(matter, scores, outcome, superseded, rubric)
    changed = tuple(position for position in positions if position != stored.positions.get(position.id))
    # A decision is history, unless new settings have just rewritten the topic.
    rewritten = stored.state == "stale" and bool(changed)
    placements = _placements(matter, scores, decisions, matcher, rubric, decide_again=rewritten)

    predicate = topic.positions[0].predicate if topic.positions else None
    record = TopicRecord(
        id=topic.id,
        question=topic.question,
        debate=matter.debate,
        panel=matter.panel,
        seated=matter.seated,
        pending=matter.pending,
        concerns=() if matter.pending else find_concerns(topic, outcome, transcript),
        undeclared=predicate if matcher.predicate(predicate).values is None and sources_differ(topic) else None,
    )
    return TopicResolved(
        topic=record,
        positions=changed,
        dropped=tuple(sorted(stored.positions.keys() - topic.by_id.keys())),
        placements={claim: placed for claim, placed in placements.items() if placed != stored.placements.get(claim)},
    )


def _positions(
    matter: Matter, scores: Scores, outcome: dict[str, Standing], superseded: set[str], rubric: Rubric
) -> list[PositionRecord]:
    seated = set(matter.seated)
    opposed = disputed(matter.topic) | seated
    records = []
    for position in matter.topic.positions:
        before, standing = matter.stored.positions.get(position.id), outcome[position.id]
        if standing.status == "rejected" and before and before.status in PUSHED_OUT:
            standing = standing.model_copy(update={"status": before.status})
        elif position.id in superseded:
            standing = standing.model_copy(update={"status": "superseded"})
        debates = before.debates if before else ()
        if matter.transcript and position.id in seated and matter.transcript.id not in debates:
            debates += (matter.transcript.id,)
        records.append(
            position_record(
                matter.topic.id,
                position,
                scores[position.id],
                standing,
                rubric,
                has_conflicting_views=position.id in opposed,
                debates=debates,
            )
        )
    return records


def _placements(
    matter: Matter,
    scores: Scores,
    decisions: dict[str, Decision],
    matcher: Matcher,
    rubric: Rubric,
    *,
    decide_again: bool,
) -> dict[str, Placement]:
    home = {claim: position for position in matter.topic.positions for claim in position.claims}
    seated = set(matter.seated)
    placements = {}
    for entry in matter.claims:
        position, before = home[entry.id], matter.stored.placements.get(entry.id)
        decided = before if before and before.decision != "pending" and not decide_again else None
        if decided and matter.stored.state != "stale":
            continue
        score = scores[position.id]
        placements[entry.id] = Placement(
            position=position.id,
            decision=decided.decision if decided else decisions[entry.id],
            debate=decided.debate if decided else matter.debate if position.id in seated else None,
            passages=passage_support(entry, position, rubric),
            warnings=claim_warnings(entry, matcher, score.breakdown, score.value, rubric),
        )
    return placements
