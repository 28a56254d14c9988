"""What all the models share."""

import operator
from collections.abc import Callable, Mapping
from contextlib import suppress
from decimal import Decimal
from functools import lru_cache
from typing import Annotated, Any, Self

import msgspec
from pydantic import BaseModel, ConfigDict, Field, PlainSerializer, ValidationError

from orchestrator.text import clip

# Decimal inside, so that 0.80 - 0.65 is 0.15; a plain number in JSON.
Exact = Annotated[Decimal, PlainSerializer(float, return_type=float, when_used="json")]
Fraction = Annotated[Exact, Field(ge=0, le=1)]

# For a field that an earlier format lacks: left out while empty, so that what that format stored reads back the same.
SPARSE = Field(exclude_if=operator.not_)


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    @classmethod
    def unchecked(cls, fields: Mapping[str, Any]) -> Self:
        """From values that are valid and of their final types. It is `model_construct`, at a tenth of the cost."""
        defaults, factories, names = _layout(cls, tuple(fields))
        values = {**defaults, **fields}
        for name, factory in factories:
            values[name] = factory()
        model = _new(cls)
        _set_values(model, values)
        _set_names(model, names)
        _set_extra(model, None)
        _set_private(model, None)
        return model


class Light(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True, gc=False):
    """A record that only our own code makes, one or more for each topic. It takes a fraction of a model's memory."""

    def _asdict(self) -> dict[str, Any]:
        """By which LangGraph can write it out."""
        return msgspec.structs.asdict(self)


_new = object.__new__
_set_values, _set_names, _set_extra, _set_private = (
    vars(BaseModel)[slot].__set__
    for slot in ("__dict__", "__pydantic_fields_set__", "__pydantic_extra__", "__pydantic_private__")
)


@lru_cache(maxsize=1024)
def _layout(
    model: type[Frozen], given: tuple[str, ...]
) -> tuple[dict[str, Any], list[tuple[str, Callable[..., Any]]], set[str]]:
    """What all the instances with these fields share. The set of names alone would be half the size of each."""
    fields = model.model_fields
    required = {name for name, field in fields.items() if field.is_required()}
    if not required <= set(given) <= fields.keys():
        raise ValueError(f"{model.__name__} cannot be made of {', '.join(given)}")
    factories = [(name, f.default_factory) for name, f in fields.items() if f.default_factory and name not in given]
    return {name: field.default for name, field in fields.items()}, factories, set(given)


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
