"""A model with fields that are worked out when they are first read."""

from collections.abc import Callable, Collection, Mapping
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel

from orchestrator.schema.base import Frozen

_STORAGE = vars(BaseModel)["__dict__"]
_WORK = "_work"


def defer(model: "Deferring", names: Collection[str], work: Callable[[], Mapping[str, object]]) -> None:
    """For a model that nobody else has seen yet. `work` gives these fields, the same whenever it is called."""
    stored = _STORAGE.__get__(model)
    for name in names:
        del stored[name]
    stored[_WORK] = work
    model.model_fields_set.update(names)


def _all_fields(model: "Deferring") -> dict[str, Any]:
    stored: dict[str, Any] = _STORAGE.__get__(model)
    if work := stored.get(_WORK):
        stored.update(work())
        stored.pop(_WORK, None)  # last, since another thread may be reading too
    return stored


class Deferring(Frozen):
    # Pydantic reads `__dict__` to dump, compare, copy, pickle or print a model. To read one attribute does not.
    if not TYPE_CHECKING:
        __dict__ = property(_all_fields, _STORAGE.__set__)

        def __getattr__(self, name: str) -> Any:
            return _all_fields(self)[name] if name in self.__pydantic_fields__ else super().__getattr__(name)
