"""What all the models share."""

import operator
from contextlib import suppress
from decimal import Decimal
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, PlainSerializer, ValidationError

from orchestrator.text import clip

# Decimal inside, so that 0.80 - 0.65 is 0.15; a plain number in JSON.
Exact = Annotated[Decimal, PlainSerializer(float, return_type=float, when_used="json")]
Fraction = Annotated[Exact, Field(ge=0, le=1)]

# For a field that an earlier format lacks: left out while empty, so that what that format stored reads back the same.
SPARSE = Field(exclude_if=operator.not_)


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)


def explain(error: ValidationError) -> str:
    """The first few mistakes on one line, each with the key at fault."""
    mistakes: dict[str, str] = {}
    for detail in error.errors()[:3]:
        key = ".".join(f'"{part}"' if " " in str(part) else str(part) for part in detail["loc"])
        cause = detail["msg"].removeprefix("Value error, ").replace("Input should", "should")
        cause = cause.replace("valid tuple", "list")
        if detail["type"] == "extra_forbidden":
            cause = "no such key"
        elif detail["type"] == "missing":
            cause = "is missing"
        elif key and isinstance(detail["input"], str | int | float):
            with suppress(ValueError):  # a number too long to print
                cause += f" (got {clip(repr(detail['input']), 60)})"
        mistakes[key] = f"{key}: {cause}" if key else cause
    return "; ".join(mistakes.values())
