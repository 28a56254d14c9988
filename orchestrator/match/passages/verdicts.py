"""How stances and a model's chances become readings."""

from collections.abc import Iterable
from typing import NamedTuple, get_args

from orchestrator.match.passages.stance import Stance
from orchestrator.match.reader import SentenceReader
from orchestrator.schema.links import BY_WORDS, Bearing, Extent, Lack
from orchestrator.text import clip
from orchestrator.values.style import Style

# Chances that a model gives.
LIKELY = 0.5
SURE = 0.9
TOO_HARD = Bearing(extent="unread", difference="it is too hard to tell whether it says so")
NEEDS_A_MODEL = Bearing(extent="unread", difference="its words alone do not show whether it says so")


class Method(NamedTuple):
    """All that a reading depends on, besides the statement and the passage."""

    style: Style
    hedges: tuple[str, ...]
    models: SentenceReader | None


def judged(stance: Stance, quote: str, chance: float | None = None, found_by: str = BY_WORDS) -> Bearing:
    """Of a sentence that tells the statement, for certain or with this chance."""
    strength = None if chance is None else min(99, max(1, round(100 * chance)))
    if stance.kind == "asks" or (chance is not None and chance < LIKELY):
        return Bearing(extent="silent", sentence=quote, strength=strength, found_by=found_by)
    if stance.kind == "refutes":
        return Bearing(extent="denies", sentence=quote, difference="it tells it only to refute it", found_by=found_by)
    extent: Extent = "states" if stance.kind == "asserts" else "reports"
    return Bearing(extent=extent, sentence=quote, strength=strength, found_by=found_by)


def lacking(lacks: Lack, what: str) -> Bearing:
    return Bearing(extent="silent", lacks=lacks, difference=f'it does not hold "{clip(what, 80)}"')


def best(found: Iterable[Bearing]) -> Bearing:
    """The one that counts, whatever their order. A ledger of format 4 has `contradicts` for `denies`."""
    order = get_args(Extent)
    return min(
        (each.model_copy(update={"extent": "denies"}) if each.extent == "contradicts" else each for each in found),
        key=lambda each: (order.index(each.extent), -(each.strength or 0), not each.sentence, each.model_dump_json()),
        default=Bearing(extent="silent"),
    )
