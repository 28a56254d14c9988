"""Most rows hold nothing but printable text, which validation would only trim. They are made into claims directly."""

from typing import Any

from orchestrator.read.limits import MAX_CLAIM_BYTES, MAX_ID_LENGTH
from orchestrator.schema.claim import TEXT_FIELDS, Claim, is_a_name
from orchestrator.text import content_id
from orchestrator.values.blanks import may_be_no_value

_LONGEST = MAX_CLAIM_BYTES // 100  # characters, which no way of writing them as JSON takes past the limit


def plain_claim(given: dict[Any, Any]) -> Claim | None:
    """The claim that validation would make, with its id. None if there is anything for validation to look into."""
    fields: dict[str, Any] = {}
    texts = []
    for name, value in given.items():
        if type(value) is str and name in TEXT_FIELDS:
            texts.append(value)
            if value := value.strip():
                fields[name] = value
        elif name == "source" and "sources" not in given and is_a_name(value):
            texts.append(value)
            fields["sources"] = [{"name": value.strip()}]
        elif name == "sources" and type(value) is list and len(value) == 1 and is_a_name(value[0]):
            texts.append(value[0])
            fields["sources"] = [{"name": value[0].strip()}]
        elif not (type(value) is str and not value and type(name) is str and name.isprintable()):
            return None
    whole = "".join(texts)
    if not whole.isprintable() or len(whole) > _LONGEST or len(fields.get("id", "")) > MAX_ID_LENGTH:
        return None
    if not ("subject" in fields and "predicate" in fields and "object" in fields) or may_be_no_value(fields["object"]):
        return None
    if "id" not in fields:
        if "subject_id" in fields or "object_id" in fields:  # which a claim's content has elsewhere
            return None
        fields["id"] = content_id("c", fields)
    return Claim.restored(fields)
