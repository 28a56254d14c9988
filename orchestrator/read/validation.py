"""Checks what was handed in, and makes a claim of it."""

import json
from collections.abc import Mapping

from pydantic import Field, ValidationError

from orchestrator.errors import ClaimError
from orchestrator.match.matcher import Matcher
from orchestrator.read.limits import MAX_CLAIM_BYTES, MAX_ID_LENGTH, MAX_NESTING
from orchestrator.read.plain import plain_claim
from orchestrator.schema.base import explain
from orchestrator.schema.claim import Claim, has_meta
from orchestrator.schema.result import Result
from orchestrator.text import NOT_TEXT, clip, content_id
from orchestrator.values.blanks import is_no_value, is_no_value_of

# Fields that hold no text, so that a word for "nothing" in them can only mean that.
_TYPED = ("confidence", "exclusive", "explicit_reasoning")


class Skipped(Result):
    """The result of what has no value."""

    spelling: str = Field(exclude=True)  # what stood in place of one


def skipped(given: object) -> Skipped:
    """For something of which `take` makes nothing."""
    assert isinstance(given, Mapping | Claim)
    fields = dict(given)
    spelling = clip(str(fields.get("object") or fields.get("text") or "").strip(), 60)
    cause = f'"{spelling}" stands for no value' if spelling else "It has no value"
    return Skipped(decision="skipped", reason=f"{cause}, so it was not stored.", spelling=spelling)


def take(given: object, matcher: Matcher | None = None) -> Claim | None:
    """The claim, with its id; None if it has no value. Raises ClaimError if it is not valid.

    The matcher knows what the configuration says of the claim's predicate and of its sources' tiers.
    """
    if type(given) is dict and (claim := plain_claim(given)):
        return claim
    if isinstance(given, ClaimError):
        raise given
    if isinstance(given, Mapping):
        _check_limits(given)
        if _lacks_value(given, matcher):
            return None
        if blank := [name for name in _TYPED if name in given and _says_nothing(given[name])]:
            given = {**given, **dict.fromkeys(blank)}
        given = _validated(given, matcher)
        if has_meta(given):  # which may have been JSON in a string
            _check_limits({"meta": given.meta, "sources": [source.meta for source in given.sources]})
    elif isinstance(given, Claim):
        _check_limits(fields := dict(given))
        if _lacks_value(fields, matcher):
            return None
    else:
        hint = '; a sentence goes in {"text": ...}' * isinstance(given, str)
        raise ClaimError(f"a claim is an object with fields, not {type(given).__name__}{hint}")

    if given.object and _is_mark(given.object, given.predicate, matcher):  # its text still says something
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


def _validated(fields: Mapping[str, object], matcher: Matcher | None) -> Claim:
    """A confidence that cannot be read is set aside under meta, if a tier leaves it with no use."""
    try:
        return Claim.model_validate(fields)
    except ValidationError as error:
        if all(mistake["loc"][:1] == ("confidence",) for mistake in error.errors()):
            claim = _validated({**fields, "confidence": None}, matcher)
            if _has_tier(claim, matcher):
                return claim.model_copy(update={"meta": claim.meta | {"confidence": str(fields["confidence"])}})
        raise ClaimError(explain(error) + _if_wrapped(fields)) from None


def _has_tier(claim: Claim, matcher: Matcher | None) -> bool:
    if matcher is None:
        return bool(claim.tier) or any(source.tier for source in claim.sources)
    cited = matcher.understand(claim.model_copy(update={"id": "unstored"})).sources
    return any(citation.source.tier for citation in cited)


def _if_wrapped(fields: Mapping[str, object]) -> str:
    wrapper = next((key for key in ("claim", "claims") if isinstance(fields.get(key), (dict, list))), None)
    return f'; send what is under "{wrapper}" with nothing around it' if wrapper else ""


def _says_nothing(value: object) -> bool:
    return isinstance(value, str) and (is_no_value(value) or value.strip().lower() in ("na", "nan", "none"))


def _is_mark(value: str, predicate: object, matcher: Matcher | None) -> bool:
    name = predicate if isinstance(predicate, str) else ""
    return is_no_value_of(name, matcher.vocabulary.meaning(name).settings.kind if matcher else None, value)


def _lacks_value(fields: Mapping[str, object], matcher: Matcher | None) -> bool:
    def blank(name: str) -> bool:
        if isinstance(value := fields.get(name), str):
            return _is_mark(value, fields.get("predicate") if name == "object" else None, matcher)
        return value is None or value != value  # NaN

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
