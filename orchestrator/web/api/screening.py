"""Turns away a claim that passes intake and yet could not be stored, or not be read back."""

from pydantic import ValidationError
from pydantic_core import PydanticSerializationError

from orchestrator.errors import ClaimError
from orchestrator.read.intake import take
from orchestrator.read.limits import MAX_NESTING
from orchestrator.record.events import ClaimSubmitted


def screened(given: object) -> object:
    """What was given, or the error that is to be its result."""
    try:
        if claim := take(given):
            ClaimSubmitted.model_validate_json(ClaimSubmitted(topic="", claim=claim).model_dump_json())
    except ClaimError as error:
        return error
    except PydanticSerializationError:
        return ClaimError("meta: a key holds bytes that are not text")
    except ValidationError:  # by way of JSON inside a string
        return ClaimError(f"meta: nested more than {MAX_NESTING} levels deep")
    return given
