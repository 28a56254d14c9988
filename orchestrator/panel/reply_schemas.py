"""JSON Schemas of the replies, for servers that can hold a model to one."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, get_args

from orchestrator.schema.anchored import MOST_NOTES, RATIONALE_LIMIT, AnchoredRubric, Certainty, NullReason
from orchestrator.schema.argument import MOST_MOTIONS, MOST_STEPS, Action
from orchestrator.schema.rubric import Rubric
from orchestrator.text import short

Schema = dict[str, Any]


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


_STEP_NUMBERS = _list({"type": "integer", "minimum": 1, "maximum": MOST_STEPS}, 4)


def argument_schema(positions: Sequence[str], refs: Sequence[str], rubric: Rubric) -> Schema:
    step = _object(
        {"marker": _one_of("VS~"), "text": _text(300)},
        cites=_list(_object({"ref": _ref(refs)}, quote=_text(300)), 3),
        premises=_STEP_NUMBERS,
        doubt=_text(200),
        to_verify=_text(200),
    )
    motion = _object(
        {"action": _one_of(get_args(Action)), "position": _one_of(map(short, positions)), "steps": _STEP_NUMBERS},
        source=_ref([ref for ref in refs if ref.startswith("s-")]),
        modifier=_one_of(rubric.modifiers),
        tier=_one_of(rubric.tiers),
    )
    return _object({"steps": _list(step, MOST_STEPS, 1), "motions": _list(motion, MOST_MOTIONS)})


def verdict_schema(
    positions: Sequence[str], refs: Sequence[str], motions: int, anchored: Mapping[str, AnchoredRubric]
) -> Schema:
    ruling = _object({"reason": _text(300), "upheld": {"type": "boolean"}})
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
    return _object(
        {
            "rationale": _text(RATIONALE_LIMIT),
            "evidence_refs": _list(_ref(refs), max(1, len(refs))),
            "score": score,
            "confidence": _one_of(get_args(Certainty)),
        },
        extraction_notes=_list(_text(300), MOST_NOTES),
        null_reason=_one_of(get_args(NullReason)),
    )


def claims_schema(tiers: Iterable[str], facets: Iterable[str]) -> Schema:
    """The passage comes first, so that a claim is written from it. A reply may hold any number."""
    name, tier = _text(200), {"tier": _one_of(tiers)}
    opening = {"passage": _text(1000), "subject": name}
    optional = {"valid_from": _text(40), "valid_to": _text(40), "facet": _one_of(facets)}
    triple = _object(opening | {"predicate": name, "object": name} | tier, **optional)
    sentence = _object(opening | {"text": _text(400)} | tier, **optional)
    return _object({"claims": {"type": "array", "items": {"anyOf": [triple, sentence]}}})
