"""A cache for functions of frozen models, which are slow to hash or have no hash at all."""

from collections.abc import Callable
from functools import wraps
from typing import TypeVar, TypeVarTuple

Given = TypeVarTuple("Given")
T = TypeVar("T")


def by_identity(most: int) -> Callable[[Callable[[*Given], T]], Callable[[*Given], T]]:
    """Remembers up to `most` results, each for the very objects that it was worked out from."""

    def decorate(function: Callable[[*Given], T]) -> Callable[[*Given], T]:
        known: dict[tuple[int, ...], tuple[T, object]] = {}

        @wraps(function)
        def remembered(*given: *Given) -> T:
            key = tuple(map(id, given))
            if (found := known.get(key)) is None:
                if len(known) >= most:
                    known.clear()
                found = known[key] = function(*given), given  # while they are kept, nothing else gets their ids
            return found[0]

        return remembered

    return decorate
