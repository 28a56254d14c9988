"""A topic as the rows that make its nodes and edges in Chrystallum's schema."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Generic, NamedTuple, TypeVar

from orchestrator.explain.topics import reference
from orchestrator.export.dates import Date, bounds
from orchestrator.export.exported_topic import UNNAMED, ExportedPosition, ExportedTopic, Proceedings
from orchestrator.export.network.edges import Edge, Network, Node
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
_UNTYPED = "RELATED_TO"
_LONGEST_TYPE = 100
_DATED = ("date", "sentence")
_VERDICTS = {"accepted": "support", "provisional": "support", "contested": "uncertain"}


class GraphRows(NamedTuple, Generic[T]):
    """One of something for each kind of row, in the order of loading."""

    claims: T
    updates: T  # of the positions that this export leaves out, in case an earlier one had them
    kept_edges: T  # a position's other edges are retired
    kept_links: T  # and so are the other links to its own node
    entities: T
    values: T
    agents: T
    subjects: T
    winners: T
    syntheses: T
    reviews: T
    edges: T


def topic_rows(topics: Iterable[ExportedTopic], network: Network, config: Config) -> Iterator[GraphRows[list[Row]]]:
    qids = {fold(name): qid for name, others in config.aliases.items() if (qid := _qid({}, *others))}
    written: set[str] = set()
    for topic, entries, left_out, winners, debates in topics:
        rows: GraphRows[list[Row]] = GraphRows._make([] for _ in GraphRows._fields)
        for entry in entries:
            edges = list(network.edges(entry))
            rows.claims.append(_standing(entry.record, topic) | _content(entry, edges[0], qids))
            _add_links(rows, entry, edges, winners.get(entry.record.id), qids)
            for node in (node for edge in edges for node in (edge.start, edge.end) if node.id not in written):
                written.add(node.id)
                _add_node(rows, node, qids)
        for record in left_out:
            rows.updates.append(_standing(record, topic) | {"reason": None})
            rows.kept_edges.append({"claim_id": record.id, "keep": []})
            keep = [winners[record.id]] if record.id in winners else []
            rows.kept_links.append({"claim_id": record.id, "types": ["SUPERSEDES"], "keep": keep})
        rows.winners.extend({"claim_id": loser, "winner": winner} for loser, winner in winners.items())
        rows.syntheses.extend({"synthesis_id": d.id, "text": d.summary, "panel": d.panel.name} for d in debates)
        rows.reviews.extend(review for debate in debates for review in _reviews(debate))
        yield rows


def _add_node(rows: GraphRows[list[Row]], node: Node, qids: Mapping[str, str]) -> None:
    if node.kind == "entity":
        known = {"entity": node.id, "names": node.names, "identifiers": node.identifiers}
        rows.entities.append({"qid": _key(node, qids), "label": node.label, **known})
    elif node.kind == "value":
        rows.values.append({"value_id": node.id, "label": node.label})


def _add_links(
    rows: GraphRows[list[Row]],
    entry: ExportedPosition,
    edges: Sequence[Edge],
    winner: str | None,
    qids: Mapping[str, str],
) -> None:
    own: Row = {"claim_id": entry.record.id}
    agents, subjects = _agents(entry), sorted({_key(edge.start, qids) for edge in edges if edge.start.kind == "entity"})
    typed = [_edge(edge, qids) for edge in edges if "sentence" not in (edge.start.kind, edge.end.kind)]
    rows.agents.extend(own | {"agent_id": agent} for agent in agents)
    rows.subjects.extend(own | {"qid": qid} for qid in subjects)
    rows.edges.extend(typed)
    rows.kept_edges.append(own | {"keep": [row["edge_id"] for row in typed]})
    keep = [*agents, *subjects, *filter(None, [winner])]
    rows.kept_links.append(own | {"types": ["MADE_CLAIM", "SUBJECT_OF", "SUPERSEDES"], "keep": keep})


def _edge(edge: Edge, qids: Mapping[str, str]) -> Row:
    """An edge cannot change its type or its ends, so one that differs in those has another id."""
    kind = slug(edge.position.predicate or "").upper()[:_LONGEST_TYPE] or _UNTYPED
    shape = {"type": kind, "to": edge.end.kind, "subject": _key(edge.start, qids), "object": _key(edge.end, qids)}
    return {"edge_id": f"{edge.position.id}/{digest(shape)[:8]}", **shape, "fields": edge.properties()}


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


def _content(entry: ExportedPosition, edge: Edge, qids: Mapping[str, str]) -> Row:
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
        "subject_entity_qid": _key(edge.start, qids) if edge.start.kind == "entity" else None,
        "relationship_type": record.predicate and slug(record.predicate).upper(),
        "object_entity_qid": _key(edge.end, qids) if edge.end.kind == "entity" else _qid(qids, record.object),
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


def _key(node: Node, known: Mapping[str, str]) -> str:
    if node.kind != "entity":
        return node.id
    identifiers = [identifier.removeprefix("wikidata:") for identifier in node.identifiers]
    return _qid(known, *identifiers, node.label, *node.names) or _local([*identifiers, node.label][0])


def _qid(known: Mapping[str, str], *names: str | None) -> str | None:
    """The Wikidata id that one of the names is, or has as an alias."""
    qids = (found[1] if (found := _QID.fullmatch(name)) else known.get(fold(name)) for name in names if name)
    return next(filter(None, qids), None)


def _local(name: str) -> str:
    return f"local_entity_{digest(fold(name))[:20]}"


def _date(date: Date | None) -> str | None:
    return str(date.without_year_zero) if date else None
