"""A claim as a tool's arguments, in the part of JSON Schema that every provider takes: no references, no unions."""

from collections.abc import Iterable

from orchestrator.schema.rubric import MULTIPLE_SOURCES, Rubric
from orchestrator.settings.load import Settings
from orchestrator.text import figure, listing
from orchestrator.tools.tool import JsonSchema

_PREDICATES_LISTED = 30


def claim_schema(settings: Settings, *, with_agent: bool) -> JsonSchema:
    rubric = settings.rubric
    facets = [name for name, expert in settings.experts.items() if expert.role == "advocate"]
    fields = {
        "subject": _text("Who or what the claim is about, by full name, as look_up spells it if it is known."),
        "predicate": _text(f"The property, such as 'date of death'.{_declared_predicates(settings)}"),
        "object": _text("Its one value, with any unit or era: '15 March 44 BCE', '183 cm'."),
        "text": _text("One sentence that stands alone, for a claim that does not fit subject, predicate and object."),
        "valid_from": _text("The date from which it holds, if it holds only for a time."),
        "valid_to": _text("The date until which it holds."),
        "sources": _list(_source(rubric), "The works that say so. Name only those that you have seen."),
        "tier": _choice(rubric.tiers, _tier_guide(rubric)),
        "modifiers": _list({"type": "string", "enum": list(rubric.modifiers)}, _modifier_guide(rubric)),
        "confidence": {"type": "number", "description": "From 0 to 1. Leave it out if you give a tier, which wins."},
        "exclusive": _flag("True if no other value of this predicate can hold at the same time."),
        "facet": _text(f"The field of expertise, which picks its advocate in a debate: {', '.join(facets)}."),
        "premises": _list({"type": "string"}, "The ids of earlier claims that it follows from."),
        "reasoning": _text("How it follows, or why you believe it."),
        "explicit_reasoning": _flag("True to have it exported with its chain of reasoning."),
        "id": _text("Your own name for the claim. Best left out: it is then made from the content."),
        **({"agent": _text("Your name, as the claim's author.")} if with_agent else {}),
        "preview": _flag("True to see the result without storing anything."),
    }
    return {"type": "object", "properties": fields, "required": []}


def _source(rubric: Rubric) -> JsonSchema:
    fields = {
        "author": {"type": "string"},
        "title": {"type": "string"},
        "year": {"type": "integer", "description": "When it was written; negative for BCE."},
        "date": _text("The day on which it was written, if the claim gives a date such as 'yesterday'."),
        "locator": _text("The page, chapter or section."),
        "url": {"type": "string"},
        "name": _text("What to call a source that has no author and title."),
        "tier": _choice(rubric.tiers, "The kind of source: see the claim's `tier`."),
        "passage": _text("The source's exact words that bear the claim out. They are checked against it."),
        "paraphrase": _flag("True if the passage is in your words."),
        "derived_from": _list({"type": "string"}, "The works that it only repeats."),
    }
    return {"type": "object", "properties": fields}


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
    )
    return "\n".join(["Each that your evidence shows, whether it raises or lowers the score. Often none.", *lines])


def _declared_predicates(settings: Settings) -> str:
    """Values meet only under one predicate, so a model has to know how this ledger spells them."""
    names = listing((f"'{name}'" for name in settings.config.predicates), _PREDICATES_LISTED)
    return f" Where one fits, use one of this ledger's: {names}." if names else ""


def _text(description: str) -> JsonSchema:
    return {"type": "string", "description": description}


def _flag(description: str) -> JsonSchema:
    return {"type": "boolean", "description": description}


def _choice(names: Iterable[str], description: str) -> JsonSchema:
    return _text(description) | {"enum": list(names)}


def _list(items: JsonSchema, description: str) -> JsonSchema:
    return {"type": "array", "items": items, "description": description}
