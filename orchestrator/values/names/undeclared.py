"""Names where no kind is declared. Only initials or a title tell `Smith, J.` from `Paris, Texas`."""

import re
from collections import defaultdict
from collections.abc import Collection

from orchestrator.schema.links import Relation
from orchestrator.schema.reading import Reading
from orchestrator.text import fold
from orchestrator.values.names.reading import finer_names, read_names, relate_names

_NAME_LIKE = re.compile(r"(?:[^\W\d]|[ ,;.&'-]){4,200}")
_SIGN = re.compile(r"(?<![\w'])(?!v\. )\w\.(?: |\w\.)\w\w|\w\w, \w\.|^(?:dr|prof|mrs?|ms|sir|rev)\.? \w")


def detect_names(text: str) -> Reading | None:
    folded = fold(text)
    return read_names(text) if _NAME_LIKE.fullmatch(folded) and _SIGN.search(folded) else None


def relate_to_words(names: Reading, text: Reading) -> Relation:
    """Beside a name, plain words are taken for one too. `Dr. Ann Lee` refines `Ann Lee`."""
    relation = relate_names(names, _as_names(text))
    return Relation.REFINES if relation is Relation.DUPLICATE else relation


def finer_persons(readings: Collection[Reading]) -> dict[str, list[str]]:
    """As `finer_names`, with plain words among the names."""
    names = {reading.key: reading for reading in readings if reading.kind == "names"}
    if not names:
        return {}
    spellings = defaultdict(list, {key: [reading] for key, reading in names.items()})
    for text in (reading for reading in readings if reading.kind == "text"):
        named = _as_names(text)
        names.setdefault(named.key, named)
        spellings[named.key].append(text)
    inside = finer_names(names.values())
    finer = {}
    for key, alike in spellings.items():
        within = [reading for inner in inside.get(key, ()) for reading in spellings[inner]]
        for coarse in alike:
            found = within if coarse.kind == "names" else [r for r in (alike[0], *within) if r.kind == "names"]
            finer[coarse.key] = [reading.key for reading in found]
    return finer


def _as_names(text: Reading) -> Reading:
    return read_names(text.key.removeprefix("text ")) or text
