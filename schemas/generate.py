"""Writes the JSON Schemas in this folder from the models: `python schemas/generate.py`.

A description is the docstring of a model, or the one under a field.
"""

import inspect
import json
from pathlib import Path
from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import GenerateJsonSchema

from orchestrator.read.limits import MAX_ID_LENGTH
from orchestrator.schema import claim
from orchestrator.schema.describing import field_docstrings
from orchestrator.schema.outcome import PositionRecord
from orchestrator.schema.result import Result
from orchestrator.schema.transcript import Transcript

FOLDER = Path(__file__).parent
Schema = dict[str, Any]

_SCALAR: Schema = {"type": ["string", "number", "boolean", "null"]}
_SOURCE: Schema = {"anyOf": [{"$ref": "#/$defs/Source"}, {"type": ["string", "integer", "boolean"]}]}
_SOURCES: Schema = {"anyOf": [{"type": "array", "items": _SOURCE}, *_SOURCE["anyOf"], {"type": "null"}]}
# What the function that reads each field of a claim takes.
_TAKEN_BY: dict[object, Schema] = {
    claim._text: _SCALAR,
    claim._year: _SCALAR,
    claim._flag_or_text: _SCALAR,
    claim._flag: {"anyOf": [{"type": ["boolean", "string", "null"]}, {"enum": [0, 1]}]},
    claim._share: {"type": ["number", "string", "null"], "minimum": 0, "maximum": 1},
    claim.as_list: {
        "type": ["array", "string", "integer", "boolean", "null"],
        "items": {"type": ["string", "number", "boolean"]},
    },
}
_UNCONVERTED = {"meta", "date"}


class _Written(GenerateJsonSchema):
    """For what we write. It stays open to the fields of later releases, and alike across those of pydantic."""

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def decimal_schema(self, schema: Any) -> Schema:
        return {"type": "string"}

    def model_schema(self, schema: Any) -> Schema:
        found, model = super().model_schema(schema), schema["cls"]
        found.pop("additionalProperties", None)
        for name, description in field_docstrings(model).items():
            found["properties"][name]["description"] = description
        return found


class _WrittenInFull(_Written):
    """For what is written with its defaults, as a transcript is not."""

    def field_is_required(self, field: Any, total: bool) -> bool:
        return field.get("serialization_exclude_if") is None


def documents() -> dict[str, str]:
    """Each file's name and text."""
    schemas = {
        "claim": _claim(),
        "result": Result.model_json_schema(mode="serialization", schema_generator=_WrittenInFull),
        "position": PositionRecord.model_json_schema(mode="serialization", schema_generator=_WrittenInFull),
        "transcript": Transcript.model_json_schema(mode="serialization", schema_generator=_Written),
    }
    dialect = {"$schema": GenerateJsonSchema.schema_dialect}
    return {
        f"{name}.schema.json": json.dumps(dialect | _top_first(schema), indent=2, ensure_ascii=False) + "\n"
        for name, schema in schemas.items()
    }


def _top_first(schema: Schema) -> Schema:
    order = {"title": 0, "description": 1, "type": 2, "$defs": 4}
    return dict(sorted(schema.items(), key=lambda entry: order.get(entry[0], 3)))


def _claim() -> Schema:
    """Pydantic would describe a claim as it is kept, which is narrower than what is taken."""
    schema = _taken(claim.Claim)
    fields = schema["properties"]
    fields["id"]["maxLength"] = MAX_ID_LENGTH
    fields["sources"] = {"description": fields["sources"]["description"], **_SOURCES}
    fields["source"] = {"description": "Short for `sources` with one item.", **_SOURCES}
    given = {"not": {"enum": [None, ""]}}
    schema["anyOf"] = [
        {"required": ["text"], "properties": {"text": given}},
        {"required": ["subject", "predicate", "object"], "properties": {"subject": given, "predicate": given}},
    ]
    return schema | {"$defs": {"Source": _taken(claim.Source)}}


def _taken(model: type[BaseModel]) -> Schema:
    fields = {}
    for name, field in model.model_fields.items():
        shape = {} if name in _UNCONVERTED else _TAKEN_BY[field.metadata[0].func]
        fields[name] = {"description": field_docstrings(model)[name], **shape}
    return {"title": model.__name__, "description": inspect.getdoc(model), "type": "object", "properties": fields}


if __name__ == "__main__":
    for name, text in documents().items():
        (FOLDER / name).write_text(text, encoding="utf-8", newline="\n")
