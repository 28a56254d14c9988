"""What a position says, and where it stands."""

import re
from collections.abc import Iterator

from orchestrator.explain.topics import found_against, question
from orchestrator.export.dates import bounds
from orchestrator.export.exported_topic import ExportedPosition, ExportedTopic
from orchestrator.export.rdf.terms import IRI, Node, Properties, Typed, Value, date, decimal, flag, name, node
from orchestrator.schema.links import Relation
from orchestrator.schema.outcome import STANDING, PositionRecord
from orchestrator.schema.reading import Span
from orchestrator.text import fold
from orchestrator.values.dates.spans import describe

_NUMBER = re.compile(r"-?\d+(\.\d+)?", re.ASCII)
_FIGURES = re.compile(r"[+-]?[\d.,]+")  # with no unit, which a number would lose


def is_simple(record: PositionRecord) -> bool:
    """Whether to state it as a fact."""
    return record.approach == "chrystallum" and record.status in STANDING


def topic_node(exported: ExportedTopic) -> Node:
    topic, shown = exported.topic, [entry.record for entry in exported.entries]
    about = {"rdfs:label": question(topic, shown), "crm:P3_has_note": topic.pending and "Its debate is pending."}
    return node(name("topic", topic.id), "crm:E89_Propositional_Object", about)


def position_nodes(entry: ExportedPosition, winner: str | None) -> Iterator[Node]:
    record = entry.record
    types = "dbt:Position prov:Entity crm:E89_Propositional_Object"
    yield node(name("position", record.id), types, {**_standing(entry, winner), **_period(entry)})
    if record.subject:
        yield _subject(record)
    is_triple = record.subject and record.predicate and record.object
    yield from _triple(entry) if is_triple else _sentence(entry)


def _standing(entry: ExportedPosition, winner: str | None) -> Properties:
    record = entry.record
    rivals = [(name("position", rival), relation) for rival, relation in entry.rivals.items()]
    return {
        "rdfs:label": record.text,
        "dbt:marker": record.marker,
        "dbt:score": decimal(record.score),
        "dbt:probability": None if record.probability is None else decimal(record.probability),
        "dbt:status": record.status,
        "dbt:leading": flag(record.leading),
        "dbt:approach": record.approach,
        "crm:P3_has_note": [
            record.reason,
            record.lead_reason,
            f"Marker: {record.marker_reason}.",
            *record.notes,
            *found_against(record),
        ],
        "crm:P129_is_about": _subject(record).name if record.subject else None,
        "crm:P148i_is_component_of": name("topic", record.topic),
        "dbt:conflictsWith": [rival for rival, relation in rivals if relation is Relation.CONFLICT],
        "dbt:perspectiveOf": [rival for rival, relation in rivals if relation is Relation.PERSPECTIVE],
        "dbt:pushedOutBy": name("position", winner) if winner else None,
        "prov:wasDerivedFrom": [name("claim", claim) for claim in record.claims],
        "prov:wasInfluencedBy": [name("debate", debate) for debate in record.debates],
    }


def _period(entry: ExportedPosition) -> Properties:
    """An end that is no date is kept as it was written."""
    start, end = (entry.period.start, entry.period.end) if entry.period else (None, None)
    return {
        "dbt:validFrom": date(bounds(start)[0]) if start else entry.record.valid_from,
        "dbt:validTo": date(bounds(end)[1]) if end else entry.record.valid_to,
    }


def _triple(entry: ExportedPosition) -> Iterator[Node]:
    record, reading = entry.record, entry.reading
    position, subject = name("position", record.id), _subject(record).name
    predicate = name("property", fold((record.predicate or "").replace("_", " ")))
    yield node(predicate, "rdf:Property crm:E55_Type", {"rdfs:label": record.predicate})
    span = reading.span if reading and reading.kind == "date" else None
    thing = _time_span(span) if span else _entity(record.object or "")
    value = _literal(entry, span) or thing.name
    parts = {"rdf:subject": subject, "rdf:predicate": predicate, "rdf:object": value, "dbt:value": record.object}
    yield node(position, "rdf:Statement", parts)
    if is_simple(record):
        yield node(subject, "", {predicate.prefixed: value})
    else:
        ends = {"crminf:J30_has_domain": subject, "crminf:J32_has_property_type": predicate}
        yield node(
            position,
            "crminf:I4_Proposition_Set crminf:I17_One-Proposition_Set",
            ends | {"crminf:J31_has_range": thing.name},
        )
    if isinstance(value, IRI) or not is_simple(record):
        yield thing


def _literal(entry: ExportedPosition, span: Span | None) -> Value | None:
    """None for a range of dates, which no literal can hold."""
    if span:
        first, last = bounds(span)
        return date(first) if first == last else None
    reading, written = entry.reading, entry.record.object or ""
    is_number = reading and reading.kind == "number" and _FIGURES.fullmatch(written)
    if reading and is_number and (number := _NUMBER.fullmatch(reading.key)):
        return Typed(reading.key, "xsd:decimal" if number[1] else "xsd:integer")
    return written


def _sentence(entry: ExportedPosition) -> Iterator[Node]:
    record, position = entry.record, name("position", entry.record.id)
    if is_simple(record):
        about = _subject(record).name if record.subject else name("topic", record.topic)
        yield node(about, "", {"crm:P3_has_note": record.text})
    else:
        yield node(position, "crminf:I4_Proposition_Set", {})
    if entry.reading and entry.reading.span:
        yield (when := _time_span(entry.reading.span))
        yield node(position, "", {"crm:P67_refers_to": when.name})


def _subject(record: PositionRecord) -> Node:
    """It is named after its identifier, since namesakes share a name, or else after the first of its names."""
    label = record.names[0] if record.names else record.subject or ""
    known_as = {
        "rdfs:label": label,
        "dbt:entity": record.entity,
        "dbt:name": [*record.names[1:]],
        "dbt:identifier": [*record.identifiers],
    }
    return node(
        name("entity", record.identifiers[0] if record.identifiers else fold(label)), "crm:E1_CRM_Entity", known_as
    )


def _entity(label: str) -> Node:
    return node(name("entity", fold(label)), "crm:E1_CRM_Entity", {"rdfs:label": label})


def _time_span(span: Span) -> Node:
    first, last = bounds(span)
    ends = {"crm:P82a_begin_of_the_begin": date(first), "crm:P82b_end_of_the_end": date(last)}
    return node(name("span", f"from {first} to {last}"), "crm:E52_Time-Span", {"rdfs:label": describe(span), **ends})
