"""A topic as the rows that make its nodes and edges in Chrystallum's schema."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Generic, NamedTuple, TypeVar

from orchestrator.explain.topics import reference
from orchestrator.export.dates import Date, bounds
from orchestrator.export.exported_topic import UNNAMED, ExportedPosition, ExportedTopic, Proceedings
from orchestrator.schema.config import Config
from orchestrator.schema.links import Relation
from orchestrator.schema.outcome import PositionRecord, Status, TopicRecord
from orchestrator.text import digest, fold, slug

T = TypeVar("T")
Row = dict[str, object]

_QID = re.compile(r"(?:https?://www\.wikidata\.org/(?:wiki|entity)/)?(Q[1-9][0-9]*)")
_STATUSES: dict[Status, str] = {
    "accepted": "validated",
    "provisional": "proposed",
    "contested": "disputed",
    "held": "proposed",
    "rejected": "rejected",
    "superseded": "rejected",
}
_DATED = ("date", "sentence")
_VERDICTS = {"accepted": "support", "provisional": "support", "contested": "uncertain"}


class GraphRows(NamedTuple, Generic[T]):
    """One of something for each kind of row, in the order of loading."""

    claims: T
    updates: T  # of the positions that this export leaves out, in case an earlier one had them
    agents: T
    subjects: T
    winners: T
    syntheses: T
    reviews: T


def topic_rows(exported_topics: Iterable[ExportedTopic], config: Config) -> Iterator[GraphRows[list[Row]]]:
    qids = {fold(name): qid for name, others in config.aliases.items() if (qid := _qid({}, *others))}
    for topic, entries, left_out, winners, debates in exported_topics:
        claims = [_standing(entry.record, topic) | _content(entry, qids) for entry in entries]
        yield GraphRows(
            claims=claims,
            updates=[_standing(record, topic) | {"reason": None} for record in left_out],
            agents=[{"claim_id": e.record.id, "agent_id": agent} for e in entries for agent in _agents(e)],
            subjects=[
                {"claim_id": row["claim_id"], "qid": row["subject_entity_qid"], "label": row["subject"]}
                | {key: getattr(entry.record, key) for key in ("entity", "names", "identifiers")}
                for row, entry in zip(claims, entries, strict=True)
                if row["subject"]
            ],
            winners=[{"claim_id": loser, "winner": winner} for loser, winner in winners.items()],
            syntheses=[{"synthesis_id": d.id, "text": d.summary, "panel": d.panel.name} for d in debates],
            reviews=[review for debate in debates for review in _reviews(debate)],
        )


def former_row(position: str) -> Row:
    state = {"status": "rejected", "ledger_status": "former", "leading": False}
    return {"claim_id": position, **state, "reason": "Its claims now belong to other positions."}


def _standing(record: PositionRecord, topic: TopicRecord) -> Row:
    return {
        "claim_id": record.id,
        "status": _STATUSES[record.status],
        "ledger_status": record.status,
        "confidence": record.score,
        "leading": record.leading,
        "marker": record.marker,
        "probability": record.probability,
        "notes": record.notes,
        "debate_id": topic.debate if topic.debate in record.debates else None,
    }


def _content(entry: ExportedPosition, qids: Mapping[str, str]) -> Row:
    """An absent property is null here, which removes what an earlier load gave it."""
    record, reading, period = entry.record, entry.reading, entry.period
    cited = [(source, work) for work in record.sources if not work.discounted for source in work.citations]
    cited = [(source, work) for source, work in cited if source.label]
    claims = [testimony.claim for testimony in entry.testimony]
    # The passage and the work go together, so the first source that is quoted speaks for the rest.
    source, work = max(cited, key=lambda pair: bool(pair[0].passage), default=(None, None))
    first, last = bounds(reading.span) if reading and reading.span and reading.kind in _DATED else (None, None)
    return {
        "text": record.text,
        "source_agent": _agents(entry)[0],
        "subject_entity_qid": record.subject and _subject_qid(record, qids),
        "relationship_type": record.predicate and slug(record.predicate).upper(),
        "object_entity_qid": _qid(qids, *(claim.identifier("object_id") for claim in claims), record.object),
        "source_work_qid": source and work and (_qid(qids, work.name, source.url) or _local(work.name)),
        "passage_text": source and source.passage,
        "provenance": list(dict.fromkeys(reference(source) for source, _ in cited)),
        **record.model_dump(include={"subject", "predicate", "object", "valid_from", "valid_to", "reason", "approach"}),
        "earliest_date": _date(first),
        "latest_date": _date(last),
        "start_date": _date(bounds(period.start)[0] if period and period.start else None),
        "end_date": _date(bounds(period.end)[1] if period and period.end else None),
        "premises": sorted({premise for claim in claims for premise in claim.premises}),
        "reasoning": sorted({claim.reasoning for claim in claims if claim.reasoning}),
        "conflicts_with": [rival for rival, relation in entry.rivals.items() if relation is Relation.CONFLICT],
        "perspectives": [rival for rival, relation in entry.rivals.items() if relation is Relation.PERSPECTIVE],
        "topic_id": record.topic,
        "ledger_claims": record.claims,
    }


def _agents(entry: ExportedPosition) -> list[str]:
    return sorted({said.claim.agent for said in entry.testimony if said.claim.agent}) or [UNNAMED]


def _reviews(debate: Proceedings) -> Iterator[Row]:
    for position, (score, standing) in debate.outcome.items():
        yield {
            "review_id": f"{debate.id}/{position}",
            "claim_id": position,
            "debate_id": debate.id,
            "agent_id": debate.panel.judge.model or debate.panel.name,
            "confidence": float(score),
            "verdict": _VERDICTS.get(standing.status, "challenge"),
            "reasoning_summary": standing.reason,
        }


def _subject_qid(record: PositionRecord, known: Mapping[str, str]) -> str:
    identifiers = [identifier.removeprefix("wikidata:") for identifier in record.identifiers]
    names = record.names or [record.subject or ""]
    return _qid(known, *identifiers, *names) or _local([*identifiers, *names][0])


def _qid(known: Mapping[str, str], *names: str | None) -> str | None:
    """The Wikidata id that one of the names is, or has as an alias."""
    qids = (found[1] if (found := _QID.fullmatch(name)) else known.get(fold(name)) for name in names if name)
    return next(filter(None, qids), None)


def _local(name: str) -> str:
    return f"local_entity_{digest(fold(name))[:20]}"


def _date(date: Date | None) -> str | None:
    return str(date.without_year_zero) if date else None
