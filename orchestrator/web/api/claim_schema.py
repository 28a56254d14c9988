"""A claim as the OpenAPI document describes it. Nothing is checked against this: `read.validation` does that."""

from functools import reduce
from operator import or_
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, create_model

from orchestrator.read.limits import MAX_ID_LENGTH
from orchestrator.schema.claim import Claim, Source
from orchestrator.schema.describing import field_docstrings, field_types

_DEATH = {"subject": "Julius Caesar", "predicate": "date of death"}
_SUETONIUS = {"author": "Suetonius", "title": "Life of Caesar", "year": 121, "locator": "82", "tier": "primary"}
EXAMPLES = {
    "triple": _DEATH | {"object": "15 March 44 BCE", "sources": [_SUETONIUS]},
    "sentence": {"text": "The siege of Alesia was militarily decisive", "confidence": 0.88},
    "list": [
        _DEATH | {"object": "44 BCE", "source": "A school atlas", "tier": "tertiary"},
        _DEATH | {"object": "43 BCE", "source": "A quiz book", "tier": "tertiary"},
    ],
}


def _as_request(name: str, model: type[BaseModel], **wider: Any) -> Any:
    """The model with every field optional. `wider` has the types of those that take more than is stored."""
    docstrings = field_docstrings(model) | {"source": "Short for `sources` with one item."}
    types = {field: reduce(or_, field_types(info.annotation)) for field, info in model.model_fields.items()} | wider
    fields: dict[str, Any] = {
        key: (kind | None, Field(None, description=docstrings[key])) for key, kind in types.items()
    }
    return create_model(name, __doc__=model.__doc__, __config__=ConfigDict(extra="allow"), **fields)


NewSource = _as_request("NewSource", Source)
NewClaim = _as_request(
    "NewClaim",
    Claim,
    id=Annotated[str, Field(max_length=MAX_ID_LENGTH)],
    object=str | float | bool,
    valid_from=str | int,
    valid_to=str | int,
    sources=list[NewSource | str],  # type: ignore[valid-type]
    source=NewSource | str,
    confidence=Annotated[float, Field(ge=0, le=1)],
)
