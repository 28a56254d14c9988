"""Checks what was handed in, and makes a claim of it."""

import json
from collections.abc import Mapping

from pydantic import ValidationError

from orchestrator.errors import ClaimError
from orchestrator.match.blanks import is_no_value
from orchestrator.read.limits import MAX_CLAIM_BYTES, MAX_ID_LENGTH, MAX_NESTING
from orchestrator.schema.base import explain
from orchestrator.schema.claim import Claim, has_meta
from orchestrator.text import NOT_TEXT, content_id

# Fields that hold no text, so that a word for "nothing" in them can only mean that.
_TYPED = ("confidence", "exclusive", "explicit_reasoning")


def take(given: object) -> Claim | None:
    """The claim, with its id; None if it has no value. Raises ClaimError if it is not valid."""
    if isinstance(given, ClaimError):
        raise given
    if isinstance(given, Mapping):
        _check_limits(given)
        if _lacks_value(given):
            return None
        if blank := [name for name in _TYPED if name in given and _says_nothing(given[name])]:
            given = {**given, **dict.fromkeys(blank)}
        try:
            claim = Claim.model_validate(given)
        except ValidationError as error:
            raise ClaimError(explain(error) + _if_wrapped(given)) from None
        given = claim
        if has_meta(given):  # which may have been JSON in a string
            _check_limits({"meta": given.meta, "sources": [source.meta for source in given.sources]})
    elif isinstance(given, Claim):
        _check_limits(fields := dict(given))
        if _lacks_value(fields):
            return None
    else:
        hint = '; a sentence goes in {"text": ...}' * isinstance(given, str)
        raise ClaimError(f"a claim is an object with fields, not {type(given).__name__}{hint}")

    if given.object and is_no_value(given.object):  # its text still says something
        given = given.model_copy(update={"object": None, "meta": {"object": given.object} | given.meta})
    try:
        size = len(given.model_dump_json(exclude_defaults=True, exclude={"id"}).encode())
        if has_meta(given):
            json.dumps(given.content(), allow_nan=False)
    except ValueError as error:
        raise ClaimError(f"cannot be stored as JSON: {error}") from None
    if size > MAX_CLAIM_BYTES:
        raise ClaimError(f"the claim is over the limit of {MAX_CLAIM_BYTES:,} bytes")
    if given.id and len(given.id) > MAX_ID_LENGTH:
        raise ClaimError(f"id: longer than {MAX_ID_LENGTH} characters")
    return given if given.id else given.model_copy(update={"id": content_id("c", given.content())})


def _if_wrapped(fields: Mapping[str, object]) -> str:
    wrapper = next((key for key in ("claim", "claims") if isinstance(fields.get(key), (dict, list))), None)
    return f'; send what is under "{wrapper}" with nothing around it' if wrapper else ""


def _says_nothing(value: object) -> bool:
    return isinstance(value, str) and (is_no_value(value) or value.strip().lower() in ("na", "nan", "none"))


def _lacks_value(fields: Mapping[str, object]) -> bool:
    def blank(name: str) -> bool:
        value = fields.get(name)
        return value is None or (isinstance(value, str) and is_no_value(value)) or value != value  # NaN

    if fields.get("subject") and fields.get("predicate") and "object" in fields:
        return blank("object") and blank("text")
    return bool(fields.get("text")) and blank("text") and blank("object")


def _check_limits(value: object, depth: int = 0, key: object = "claim") -> None:
    if isinstance(value, str):
        if NOT_TEXT.search(value):
            raise ClaimError(f"{key!a}: holds bytes that are not text; save the file as UTF-8")
    elif depth > MAX_NESTING:
        raise ClaimError(f"{key!a}: nested more than {MAX_NESTING} levels deep")
    elif isinstance(value, Mapping):
        for name, item in value.items():
            if isinstance(name, str) and not name.isprintable():
                _check_limits(name, depth, key)
            if not (isinstance(item, str) and item.isprintable()):  # which most are, and that is quick to tell
                _check_limits(item, depth + 1, key if depth else name)
    elif isinstance(value, list | tuple):
        for item in value:
            _check_limits(item, depth + 1, key)
