"""Gathers, one topic at a time, what the graph formats say of a ledger."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from itertools import islice

from orchestrator.graph.recall import ledger_settings, recall_topics
from orchestrator.match.citations import Citer
from orchestrator.match.periods import period_bounds
from orchestrator.match.relations import circles, conflicting, overlapping, relate
from orchestrator.record import queries
from orchestrator.record.ledger import Ledger
from orchestrator.record.topics import StoredTopic
from orchestrator.render.exports.dossier import Dossier, Entry, Proceedings, Testimony
from orchestrator.schema.claim import Claim
from orchestrator.schema.links import Relation
from orchestrator.schema.outcome import PUSHED_OUT, STANDING, PositionRecord
from orchestrator.schema.topic import Position, Topic

# Every pair would be millions of links for a topic of thousands of positions.
MOST_RIVALS = 20


def dossiers(ledger: Ledger, wanted: Callable[[PositionRecord], bool]) -> Iterator[Dossier]:
    settings = ledger_settings(ledger)
    citer = Citer(settings.config, settings.rubric)
    for stored, topic in recall_topics(ledger, queries.resolved_topics(ledger)):
        assert stored.record
        ranked = sorted(stored.positions.values(), key=lambda p: (not p.leading, -p.score, p.text, p.id))
        matched = _matched(ranked, topic)
        chosen = {record.id: record for record in ranked if wanted(record)}
        rivals = _rivals([position for position in matched.values() if position.id in chosen])
        claims = _claims(ledger, stored)
        entries = []
        for record in chosen.values():
            reading, period = (found.reading, found.period) if (found := matched.get(record.id)) else (None, None)
            testimony = list(_testimony(ledger, record, claims, citer))
            entries.append(Entry(record, reading, period, testimony, rivals.get(record.id, {})))
        debates = sorted({debate for record in chosen.values() for debate in record.debates})
        yield Dossier(
            stored.record,
            entries,
            [record for record in ranked if record.id not in chosen],
            dict(_winners(stored.positions, list(matched.values()))),
            [_proceedings(ledger, debate, chosen) for debate in debates],
        )


def _matched(records: Sequence[PositionRecord], topic: Topic) -> dict[str, Position]:
    """Joined through their claims, since an older release may have given the positions other ids."""
    by_claim = {claim: position for position in topic.positions for claim in position.claims}
    homes = {record.id: next(filter(None, map(by_claim.get, record.claims)), None) for record in records}
    return {key: home if home.id == key else home.model_copy(update={"id": key}) for key, home in homes.items() if home}


def _claims(ledger: Ledger, stored: StoredTopic) -> dict[str, Claim]:
    """With those that a change of settings has moved to another topic, which is yet to be resolved."""
    claims = {claim.id or "": claim for claim in stored.claims}
    moved = [claim for record in stored.positions.values() for claim in record.claims if claim not in claims]
    return claims | ledger.claims(moved)


def _rivals(ranked: Sequence[Position]) -> dict[str, dict[str, Relation]]:
    rivals = {}
    for circle in circles(ranked):
        periods = [(*period_bounds(position.period), position) for position in circle]
        for first, last, position in periods:
            coeval = (other for start, end, other in periods if start <= last and first <= end)
            strongest = islice(overlapping(position, coeval), MOST_RIVALS)
            rivals[position.id] = {rival.id: relate(position, rival) for rival in strongest}
    return rivals


def _winners(records: Mapping[str, PositionRecord], ranked: Sequence[Position]) -> Iterator[tuple[str, str]]:
    """The ledger keeps who pushed a position out only in its reason, where it is quoted."""
    standing = [position for position in ranked if records[position.id].status in STANDING]
    for loser in (position for position in ranked if records[position.id].status in PUSHED_OUT):
        named = (other for other in standing if f'"{records[other.id].label}"' in records[loser.id].reason)
        if winner := next(conflicting(loser, named), None):
            yield loser.id, winner.id


def _testimony(
    ledger: Ledger, record: PositionRecord, claims: Mapping[str, Claim], citer: Citer
) -> Iterator[Testimony]:
    works = {source.model_dump_json(): work for work in record.sources for source in work.citations}
    for claim in (claims[key] for key in record.claims):
        sources = (cited.source for cited in citer.cite(claim) if cited.source.label)
        evidence = [(source, work) for source in sources if (work := works.get(source.model_dump_json()))]
        premises = ledger.claims(claim.premises)
        results = queries.results(ledger, premises) if premises else {}
        yield Testimony(claim, evidence, [(premises[key], results[key]) for key in sorted(premises)])


def _proceedings(ledger: Ledger, debate: str, exported: Collection[str]) -> Proceedings:
    held = ledger.transcript(debate)
    seated = (position for position in held.case_file.seated if position in exported)
    outcome = {position: (held.scores_after[position].score, held.outcome[position]) for position in seated}
    return Proceedings(held.id, held.panel, outcome, held.synthesis)
