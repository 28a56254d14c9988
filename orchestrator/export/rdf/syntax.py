"""Nodes as Turtle, or as JSON-LD that needs no network."""

import json
from collections.abc import Iterable, Iterator

from orchestrator.export.rdf.terms import IRI, PREFIXES, Node, Typed, Value
from orchestrator.export.rows import json_line

_ENCODER = json.JSONEncoder(ensure_ascii=False)


def turtle(nodes: Iterable[Node]) -> Iterator[str]:
    for prefix, iri in PREFIXES.items():
        yield f"@prefix {prefix}: <{iri}> .\n"
    for name, types, properties in nodes:
        lines = [f"a {', '.join(types)}"] * bool(types)
        lines += [f"{key} {', '.join(map(_turtle_value, values))}" for key, values in properties]
        yield f"\n{name.prefixed} " + " ;\n    ".join(lines) + " .\n"


def _turtle_value(value: Value) -> str:
    if isinstance(value, IRI):
        return value.prefixed
    if isinstance(value, Typed):
        return value.text if value.datatype == "xsd:boolean" else f'"{value.text}"^^{value.datatype}'
    return _json(value)  # every escape in it is one of Turtle's too


def jsonld(nodes: Iterable[Node]) -> Iterator[str]:
    yield f'{{"@context": {json.dumps(PREFIXES, indent=1)},\n"@graph": ['
    for index, (name, types, properties) in enumerate(nodes):
        document: dict[str, object] = {"@id": name.prefixed, **({"@type": types} if types else {})}
        for key, values in properties:
            document[key] = _json_value(values[0]) if len(values) == 1 else [_json_value(value) for value in values]
        yield f"{',' * bool(index)}\n{_json(document)}"
    yield "\n]}\n"


def _json_value(value: Value) -> object:
    if isinstance(value, IRI):
        return {"@id": value.prefixed}
    if isinstance(value, Typed):
        return (
            value.text == "true" if value.datatype == "xsd:boolean" else {"@value": value.text, "@type": value.datatype}
        )
    return value


def _json(data: object) -> str:
    return json_line(_ENCODER.encode(data)).rstrip("\n")
