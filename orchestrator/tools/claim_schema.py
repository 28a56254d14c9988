"""A claim as a tool's arguments, in the part of JSON Schema that every provider takes: no references, no unions."""

from typing import get_args, get_origin

from pydantic import BaseModel

from orchestrator.schema.claim import Claim, Source
from orchestrator.schema.describing import field_docstrings, field_types
from orchestrator.schema.rubric import KNOWN_FACTS, MULTIPLE_SOURCES, Rubric
from orchestrator.settings.load import Settings
from orchestrator.text import figure, listing
from orchestrator.tools.tool import JsonSchema

_PREDICATES_LISTED = 30
_JSON_TYPES: dict[object, str] = {str: "string", int: "integer", float: "number", bool: "boolean", Source: "object"}


def claim_schema(settings: Settings, *, with_agent: bool) -> JsonSchema:
    """The fields are those of `Claim`. A model is given advice where their own descriptions would not be enough."""
    rubric = settings.rubric
    source = _fields(
        Source,
        name="What to call a source that has no author and title.",
        year="When it was written; negative for BCE.",
        tier="The kind of source: see the claim's `tier`.",
        passage="The source's exact words that bear the claim out. They are checked against it.",
        paraphrase="True if the passage is in your words.",
    )
    fields = _fields(
        Claim,
        id="Your own name for the claim. Best left out: it is then made from the content.",
        text="One sentence that stands alone, for a claim that does not fit subject, predicate and object.",
        subject="Who or what the claim is about, by full name, as look_up spells it if it is known.",
        predicate=f"The property, such as 'date of death'.{_declared_predicates(settings)}",
        object="Its one value, with any unit or era: '15 March 44 BCE', '183 cm'.",
        valid_from="The date from which it holds, if it holds only for a time.",
        sources="The works that say so. Name only those that you have seen.",
        tier=_tier_guide(rubric),
        modifiers=_modifier_guide(rubric),
        confidence="From 0 to 1. Leave it out if you give a tier, which wins.",
        facet=f"The field of expertise, which picks its advocate in a debate: {', '.join(settings.facets)}.",
    )
    source["tier"]["enum"] = fields["tier"]["enum"] = list(rubric.tiers)
    fields["modifiers"]["items"]["enum"] = [name for name in rubric.modifiers if name != KNOWN_FACTS]
    fields["sources"]["items"]["properties"] = source
    fields["preview"] = {"type": "boolean", "description": "True to see the result without storing anything."}
    if not with_agent:
        del fields["agent"]
    return {"type": "object", "properties": fields, "required": []}


def _fields(model: type[BaseModel], **advice: str) -> dict[str, JsonSchema]:
    descriptions = field_docstrings(model) | advice
    return {
        name: _shape(field_types(field.annotation)[0]) | {"description": descriptions[name]}
        for name, field in model.model_fields.items()
        if name != "meta"
    }


def _shape(kind: object) -> JsonSchema:
    if get_origin(kind) is list:
        return {"type": "array", "items": _shape(get_args(kind)[0])}
    return {"type": _JSON_TYPES[kind]}


def _tier_guide(rubric: Rubric) -> str:
    tiers = sorted(rubric.tiers.items(), key=lambda entry: -entry[1].base)
    lines = (f"- {name} ({figure(tier.base)}){f': {tier.typical}' * bool(tier.typical)}" for name, tier in tiers)
    lead = (
        "The kind of source, for those that give no tier of their own. It sets the base score. "
        "Choose by what you read, not by what it cites or how sure you are."
    )
    return "\n".join([lead, *lines])


def _modifier_guide(rubric: Rubric) -> str:
    derived = f" (added for you at {rubric.score.sources_for_agreement} independent sources)"
    lines = (
        f"- {name} ({modifier.value:+}): {modifier.meaning}{derived * (name == MULTIPLE_SOURCES)}"
        for name, modifier in rubric.modifiers.items()
        if name != KNOWN_FACTS
    )
    return "\n".join(["Each that your evidence shows, whether it raises or lowers the score. Often none.", *lines])


def _declared_predicates(settings: Settings) -> str:
    """Values meet only under one predicate, so a model has to know how this ledger spells them."""
    names = listing((f"'{name}'" for name in settings.config.predicates), _PREDICATES_LISTED)
    return f" Where one fits, use one of this ledger's: {names}." if names else ""
