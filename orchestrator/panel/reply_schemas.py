"""JSON Schemas of the replies, for servers that can hold a model to one."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, get_args, get_origin

from pydantic import BaseModel

from orchestrator.panel.reply_models import ArgumentReply, Ask, GradeReply, OpeningReply, RulingReply
from orchestrator.schema.anchored import AnchoredRubric, NullReason
from orchestrator.schema.argument import MOST_STEPS
from orchestrator.schema.describing import field_types
from orchestrator.schema.rubric import Rubric
from orchestrator.text import short

Schema = dict[str, Any]

_STEP_NUMBER = {"type": "integer", "minimum": 1, "maximum": MOST_STEPS}


def _object(required: Schema, **optional: Schema) -> Schema:
    return {
        "type": "object",
        "properties": required | optional,
        "required": list(required),
        "additionalProperties": False,
    }


def _list(item: Schema, most: int, least: int = 0) -> Schema:
    return {"type": "array", "items": item, "minItems": least, "maxItems": most}


def _text(longest: int) -> Schema:
    return {"type": "string", "minLength": 1, "maxLength": longest}


def _one_of(choices: Iterable[str]) -> Schema:
    return {"type": "string", "enum": list(choices)}


def _ref(refs: Sequence[str]) -> Schema:
    """Left free, a small model writes names and dates where an id belongs."""
    return _one_of(refs) if refs else _text(12)


def _schema_of(model: type[BaseModel], **given: Schema) -> Schema:
    """`given` has the schemas, by field and at any depth, that depend on the case. For a list it is that of an item."""
    required: Schema = {}
    optional: Schema = {}
    for name, field in model.model_fields.items():
        ask = next((entry for entry in field.metadata if isinstance(entry, Ask)), Ask())
        [kind] = field_types(field.annotation)
        if get_origin(kind) is list:
            shape = _list(_item(name, field_types(get_args(kind)[0])[0], ask, given), ask.most, ask.least)
        else:
            shape = _item(name, kind, ask, given)
        (required if ask.required or field.is_required() else optional)[name] = shape
    return _object(required, **optional)


def _item(name: str, kind: Any, ask: Ask, given: Mapping[str, Schema]) -> Schema:
    if name in given:
        return given[name]
    if get_origin(kind) is Literal:
        return _one_of(get_args(kind))
    if issubclass(kind, BaseModel):
        return _schema_of(kind, **given)
    return {str: _text(ask.most), bool: {"type": "boolean"}, int: _STEP_NUMBER}[kind]


def argument_schema(
    positions: Sequence[str], refs: Sequence[str], rubric: Rubric, answerable: Sequence[str] | None, *, may_search: bool
) -> Schema:
    """`answerable` has the ids of the steps that a rebuttal may answer, and is None for an opening."""
    schema = _schema_of(
        OpeningReply if answerable is None else ArgumentReply,
        answers=_ref(answerable or ()),
        searches=_text(100),
        ref=_ref(refs),
        position=_one_of(map(short, positions)),
        source=_ref([ref for ref in refs if ref.startswith("s-")]),
        modifier=_one_of(rubric.modifiers),
        tier=_one_of(rubric.tiers),
    )
    if not answerable:
        del schema["properties"]["steps"]["items"]["properties"]["answers"]
    if not may_search:
        del schema["properties"]["searches"]
    return schema


def verdict_schema(
    positions: Sequence[str], refs: Sequence[str], motions: int, anchored: Mapping[str, AnchoredRubric]
) -> Schema:
    ruling = _schema_of(RulingReply)
    grades = _object({name: grade_schema(rubric, refs) for name, rubric in anchored.items()})
    return _object(
        {
            "rulings": _object({f"M{number}": ruling for number in range(1, motions + 1)}),
            "grades": _object({short(position): grades for position in positions}),
        }
    )


def grade_schema(rubric: AnchoredRubric, refs: Sequence[str]) -> Schema:
    whole = rubric.precision % 1 == 0 and all(anchor.value % 1 == 0 for anchor in rubric.anchors)
    number = int if whole else float
    low, high = number(rubric.ascending[0].value), number(rubric.ascending[-1].top)
    score = {"anyOf": [{"type": "integer" if whole else "number", "minimum": low, "maximum": high}, {"type": "null"}]}
    schema = _schema_of(
        GradeReply,
        evidence_refs=_ref(refs),
        score=score,
        extraction_notes=_text(300),
        null_reason=_one_of(get_args(NullReason)),
    )
    schema["properties"]["evidence_refs"]["maxItems"] = max(1, len(refs))
    return schema


def claims_schema(tiers: Iterable[str], facets: Iterable[str]) -> Schema:
    """The passage comes first, so that a claim is written from it. A reply may hold any number."""
    name, tier = _text(200), {"tier": _one_of(tiers)}
    opening = {"passage": _text(1000), "subject": name}
    optional = {"valid_from": _text(40), "valid_to": _text(40), "facet": _one_of(facets)}
    triple = _object(opening | {"predicate": name, "object": name} | tier, **optional)
    sentence = _object(opening | {"text": _text(400)} | tier, **optional)
    return _object({"claims": {"type": "array", "items": {"anyOf": [triple, sentence]}}})
