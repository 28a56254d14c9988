"""Personal names, and lists of them."""

from collections.abc import Collection

from orchestrator.schema.reading import Reading
from orchestrator.schema.topic import Relation
from orchestrator.text import words


def read_name(text: str) -> Reading | None:
    return read_names(text)


def read_names(text: str) -> Reading | None:
    parts = sorted(word for word in words(text) if word != "and")
    return Reading(kind="names", key="names " + " ".join(parts)) if parts else None


def relate_names(a: Reading, b: Reading) -> Relation:
    return Relation.DUPLICATE if a.key == b.key else Relation.CONFLICT


def finer_names(readings: Collection[Reading]) -> dict[str, list[str]]:
    """For the key of each reading, the keys of those that say the same more exactly."""
    return {}
