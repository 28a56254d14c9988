"""Sets that grow by being joined."""

from collections.abc import Iterable


class Partition:
    """Each set is known by its least key, whatever the order of the joins."""

    def __init__(self) -> None:
        self._parent: dict[str, str] = {}

    def first(self, key: str) -> str:
        while (above := self._parent.setdefault(key, key)) != key:
            self._parent[key] = self._parent[above]
            key = above
        return key

    def join(self, keys: Iterable[str]) -> None:
        firsts = set(map(self.first, keys))
        self._parent.update(dict.fromkeys(firsts, min(firsts, default="")))
