"""Gathers, one topic at a time, what the graph formats say of a ledger."""

from collections.abc import Callable, Collection, Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import islice

from orchestrator.deciding.recall import claim_markers, recall_topics
from orchestrator.deciding.working_topic import TOPICS_PER_PAGE
from orchestrator.export.exported_topic import ExportedClaim, ExportedPosition, ExportedTopic, Proceedings, Testimony
from orchestrator.identify.citations import Citer
from orchestrator.ledger import queries
from orchestrator.ledger.act_history import debates_undone
from orchestrator.ledger.acts import WITHDRAWALS, acts_in_force
from orchestrator.ledger.database import chunks
from orchestrator.ledger.kept_settings import ledger_settings
from orchestrator.ledger.ledger import Ledger
from orchestrator.ledger.topics import StoredTopic
from orchestrator.match.position_index import PositionIndex
from orchestrator.match.relations import conflicting, relate, related_groups
from orchestrator.resolve.standing import beaters, strongest_first
from orchestrator.schema.acts import Withdrawal
from orchestrator.schema.links import Relation
from orchestrator.schema.outcome import PUSHED_OUT, STANDING, PositionRecord
from orchestrator.schema.research import is_denial
from orchestrator.schema.rubric import Rubric
from orchestrator.schema.topic import Position, Topic
from orchestrator.score.position import Score, score_position

# Every pair would be millions of links for a topic of thousands of positions.
MOST_RIVALS = 20


def exported_topics(
    ledger: Ledger, topics: Iterable[str], wanted: Callable[[PositionRecord], bool]
) -> Iterator[ExportedTopic]:
    settings, undone = ledger_settings(ledger), debates_undone(ledger)
    citer = Citer(settings.config, settings.rubric)
    for page in chunks(recall_topics(ledger, topics), TOPICS_PER_PAGE):
        claims = _claims(ledger, [stored for stored, _ in page])
        for stored, topic in page:
            assert stored.record
            records = (_without_denials(without_debates(record, undone), claims) for record in _records(stored))
            ranked = sorted(records, key=lambda p: (not p.leading, -p.score, p.text, p.id))
            matched = _matched(ranked, topic)
            chosen = {record.id: record for record in ranked if wanted(record)}
            rivals = _rivals([position for position in matched.values() if position.id in chosen])
            entries = []
            for record in chosen.values():
                reading, period = (found.reading, found.period) if (found := matched.get(record.id)) else (None, None)
                testimony = list(_testimony(record, claims, citer))
                entries.append(ExportedPosition(record, reading, period, testimony, rivals.get(record.id, {})))
            debates = sorted({debate for record in chosen.values() for debate in record.debates})
            yield ExportedTopic(
                stored.record,
                entries,
                [record for record in ranked if record.id not in chosen],
                dict(_winners(stored.positions, list(matched.values()), topic, settings.rubric)),
                [_proceedings(ledger, debate, chosen) for debate in debates],
            )


def without_debates(record: PositionRecord, unwanted: Container[str]) -> PositionRecord:
    kept = tuple(debate for debate in record.debates if debate not in unwanted)
    return record if kept == record.debates else record.model_copy(update={"debates": kept})


def _without_denials(record: PositionRecord, claims: Mapping[str, ExportedClaim]) -> PositionRecord:
    """In a graph, every claim of a position is drawn as grounds for it."""
    made = tuple(key for key in record.claims if not is_denial(claims[key].claim))
    return record if made == record.claims else record.model_copy(update={"claims": made})


def debates_withdrawn(ledger: Ledger) -> list[str]:
    """The lapsed debates of the topics from which something is withdrawn."""
    if not (withdrawals := {signed.number for signed in acts_in_force(ledger.db, *WITHDRAWALS)}):
        return []
    held_in = queries.debate_topics(ledger)
    now = ledger.topics_at(set(held_in.values()))
    records = queries.topic_records(ledger, set(now.values())).values()
    current = {topic.id: topic.debate for topic in records if withdrawals.intersection(topic.interventions)}
    return sorted(debate for debate, topic in held_in.items() if current.get(now[topic], debate) != debate)


def _records(stored: StoredTopic) -> Iterable[PositionRecord]:
    """After a withdrawal, less their lapsed debates, whose syntheses name what was withdrawn."""
    topic, records = stored.record, stored.positions.values()
    if not topic or not any(isinstance(s.act, Withdrawal) and s.number in topic.interventions for s in stored.acts):
        return records
    return (r.model_copy(update={"debates": tuple(d for d in r.debates if d == topic.debate)}) for r in records)


def _matched(records: Sequence[PositionRecord], topic: Topic) -> dict[str, Position]:
    """Joined through their claims, since an older release may have given the positions other ids."""
    by_claim = {claim: position for position in topic.positions for claim in position.claims}
    homes = {record.id: next(filter(None, map(by_claim.get, record.claims)), None) for record in records}
    return {key: home if home.id == key else home.model_copy(update={"id": key}) for key, home in homes.items() if home}


def _claims(ledger: Ledger, topics: Sequence[StoredTopic]) -> dict[str, ExportedClaim]:
    """Those of the topics' positions, and their premises."""
    claims = ledger.claims({key for topic in topics for record in topic.positions.values() for key in record.claims})
    premises = {premise for claim in claims.values() for premise in claim.premises}
    claims |= ledger.claims(premises - queries.withdrawn_claims(ledger, premises))
    markers = claim_markers(ledger, list(claims))
    return {key: ExportedClaim(claim, markers[key].tag, markers[key].notes) for key, claim in claims.items()}


def _rivals(ranked: Sequence[Position]) -> dict[str, dict[str, Relation]]:
    rivals = {}
    for group in map(PositionIndex, related_groups(ranked)):
        for position in group.positions:
            strongest = islice(group.overlapping(position), MOST_RIVALS)
            rivals[position.id] = {rival.id: relate(position, rival) for rival in strongest}
    return rivals


def _winners(
    records: Mapping[str, PositionRecord], positions: Sequence[Position], topic: Topic, rubric: Rubric
) -> Iterator[tuple[str, str]]:
    """Each position that is pushed out, with the one that a person ruled for, or the strongest that beats it."""
    if not any(record.status in PUSHED_OUT for record in records.values()):
        return
    scores = {
        p.id: _score(records[p.id], score_position(topic.supporters(p), rubric, topic.edition)) for p in positions
    }
    standing = strongest_first((position for position in positions if records[position.id].status in STANDING), scores)
    for loser in (position for position in positions if records[position.id].status in PUSHED_OUT):
        if records[loser.id].ruled_by:
            ruled = sorted((p for p in standing if records[p.id].ruled_by), key=lambda p: not records[p.id].leading)
            winners = conflicting(loser, ruled)
        else:
            winners = beaters(loser, standing, scores, rubric.resolve)
        if winner := next(winners, None):
            yield loser.id, winner.id


def _score(record: PositionRecord, undebated: Score) -> Score:
    """As much of its debate's effect as deciding a conflict takes."""
    return replace(undebated, value=Decimal(str(record.score)), breakdown=record.breakdown)


def _testimony(record: PositionRecord, claims: Mapping[str, ExportedClaim], citer: Citer) -> Iterator[Testimony]:
    works = {source.model_dump_json(): work for work in record.sources for source in work.citations}
    for said in (claims[key] for key in record.claims):
        sources = (cited.source for cited in citer.cite(said.claim) if cited.source.label)
        evidence = [(source, work) for source in sources if (work := works.get(source.model_dump_json()))]
        yield Testimony(said, evidence, [claims[key] for key in sorted(said.claim.premises) if key in claims])


def _proceedings(ledger: Ledger, debate: str, exported: Collection[str]) -> Proceedings:
    held = ledger.transcript(debate)
    seated = (position for position in held.case_file.seated if position in exported)
    outcome = {position: (held.scores_after[position].score, held.outcome[position]) for position in seated}
    return Proceedings(held.id, held.panel, outcome, held.synthesis)
