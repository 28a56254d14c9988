"""Which places lie in which, by a ledger's own undisputed claims."""

from collections import defaultdict
from collections.abc import Iterable

from orchestrator.schema.identity import Dossier
from orchestrator.values.places.gazetteer import place_key

_MOST_AROUND = 30


class Containment:
    def __init__(self, dossiers: Iterable[Dossier]) -> None:
        self._directly_in: dict[str, set[str]] = defaultdict(set)
        for dossier in dossiers:
            if dossier.places and not (dossier.is_one_valued and len(dossier.values) > 1):
                subject = place_key(dossier.subjects[0].meant)
                for value in (place_key(given.value) for given in dossier.values if given.is_sound):
                    inner, outer = (subject, value) if dossier.places == "in" else (value, subject)
                    self._directly_in[inner].add(outer)

    def around(self, values: Iterable[str]) -> dict[str, tuple[str, ...]]:
        """By key, for those of these values that the claims put somewhere."""
        keys = sorted(set(map(place_key, values))) if self._directly_in else ()
        return {key: tuple(sorted(outer)) for key in keys if (outer := self._outward(key))}

    def _outward(self, key: str) -> list[str]:
        reached = [key]
        for place in reached:
            reached += sorted(self._directly_in.get(place, set()).difference(reached))[: _MOST_AROUND - len(reached)]
        return reached[1:]
