"""Names, values and nodes, and the few terms that the ontologies lack."""

import re
from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal
from typing import Literal, NamedTuple

from orchestrator.export.dates import Date

_OURS = "urn:debate-orchestrator:"
_KINDS = (
    "adoption", "agent", "argument", "assessment", "belief", "citation", "claim", "conclusion", "debate", "entity",
    "expert", "logic", "model", "position", "property", "role", "seat", "source", "span", "synthesis", "topic",
)  # fmt: skip
PREFIXES = {
    "crm": "http://www.cidoc-crm.org/cidoc-crm/",
    "crminf": "http://www.cidoc-crm.org/extensions/crminf/",
    "prov": "http://www.w3.org/ns/prov#",
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "xsd": "http://www.w3.org/2001/XMLSchema#",
    "dbt": f"{_OURS}term:",
} | {kind: f"{_OURS}{kind}:" for kind in _KINDS}

_UNSAFE = re.compile(r"[^A-Za-z0-9 -]|^-")
# Each property's domain, range and meaning.
_TERMS = {
    "marker": ("prov:Entity", "xsd:string", "[V] verified, [S] suggested or [~] speculative."),
    "entity": ("crm:E1_CRM_Entity", "xsd:string", "Its id in the ledger."),
    "name": ("crm:E1_CRM_Entity", "xsd:string", "Another name that claims call it by."),
    "identifier": ("crm:E1_CRM_Entity", "xsd:string", "An outside identifier, as scheme:number."),
    "probability": ("dbt:Position", "xsd:decimal", "The chance that it is true, going by who says what."),
    "score": ("dbt:Position", "xsd:decimal", "The strength of its evidence, from 0 to 1."),
    "status": ("dbt:Position", "xsd:string", "accepted, provisional or contested; or held, rejected or superseded."),
    "leading": ("dbt:Position", "xsd:boolean", "Whether it stands, and nothing in conflict with it outranks it."),
    "approach": ("dbt:Position", "xsd:string", "chrystallum for a simple property, crminf for a reasoning chain."),
    "value": ("dbt:Position", "xsd:string", "Its object, as a claim spelled it."),
    "validFrom": ("dbt:Position", "rdfs:Literal", "When it begins to hold."),
    "validTo": ("dbt:Position", "rdfs:Literal", "When it last holds."),
    "conflictsWith": ("dbt:Position", "dbt:Position", "Both cannot be true."),
    "perspectiveOf": ("dbt:Position", "dbt:Position", "Both answer one question, and both can be true."),
    "pushedOutBy": ("dbt:Position", "dbt:Position", "The stronger position that keeps it out of the graph."),
    "discounted": ("dbt:Position", "crm:E31_Document", "A source that does not count, by a debate or its passage."),
    "tier": ("crm:E73_Information_Object", "xsd:string", "The class of source that a citation was given as."),
    "paraphrase": ("crm:E73_Information_Object", "xsd:boolean", "Whether a passage is not in the source's own words."),
    "lapsed": ("prov:Activity", "xsd:boolean", "Whether the case has changed since this debate."),
    "model": ("prov:Association", "prov:SoftwareAgent", "The language model, or built-in panel, that filled a seat."),
    "arguedFor": ("prov:Association", "dbt:Position", "The position that an advocate spoke for."),
}  # fmt: skip


class IRI(NamedTuple):
    """An IRI, in the prefixed form that Turtle and JSON-LD share."""

    prefixed: str


class Typed(NamedTuple):
    text: str
    datatype: Literal["xsd:boolean", "xsd:decimal", "xsd:integer", "xsd:gYear", "xsd:gYearMonth", "xsd:date"]


Value = IRI | Typed | str
Properties = Mapping[str, Value | Iterable[Value | None] | None]


class Node(NamedTuple):
    name: IRI
    types: tuple[str, ...]
    properties: tuple[tuple[str, tuple[Value, ...]], ...]


def name(kind: str, key: str | None) -> IRI:
    """Different keys get different names, whatever characters they hold."""
    escaped = _UNSAFE.sub(lambda found: "".join(f"%{byte:02X}" for byte in found[0].encode()), key or "")
    return IRI(f"{kind}:{escaped.replace(' ', '_')}")


def node(subject: IRI, types: str, properties: Properties) -> Node:
    """`types` are separated by spaces. A property may have one value, several or none."""
    given = {key: [v] if v is None or isinstance(v, Value) else v for key, v in properties.items()}
    values = {key: tuple(dict.fromkeys(filter(None, several))) for key, several in given.items()}
    return Node(subject, tuple(types.split()), tuple((key, some) for key, some in values.items() if some))


def flag(value: object) -> Typed:
    return Typed("true" if value else "false", "xsd:boolean")


def decimal(value: Decimal | float) -> Typed:
    return Typed(f"{Decimal(str(value)):f}", "xsd:decimal")


def date(day: Date) -> Value:
    if not day.is_gregorian:
        return str(day)
    return Typed(str(day), "xsd:date" if len(day.rest) == 2 else "xsd:gYearMonth" if day.rest else "xsd:gYear")


def vocabulary() -> Iterator[Node]:
    about = {"rdfs:subClassOf": IRI("prov:Entity"), "rdfs:comment": "All the claims that say the same thing."}
    yield node(IRI("dbt:Position"), "rdfs:Class", about)
    for term, (domain, range_, meaning) in _TERMS.items():
        about = {"rdfs:domain": IRI(domain), "rdfs:range": IRI(range_), "rdfs:comment": meaning}
        yield node(IRI(f"dbt:{term}"), "rdf:Property", about)
