"""What keeps a conflict from pushing a position out, though the scores would."""

from collections.abc import Sequence

from orchestrator.resolve.table import wins
from orchestrator.schema.rubric import Resolution
from orchestrator.schema.topic import FIRST_EDITION, Position
from orchestrator.score.position import Score, Scores
from orchestrator.text import clip, listing
from orchestrator.values.dates.calendars import may_be_one_day


def find_doubt(winner: Position, loser: Position, scores: Scores, rules: Resolution) -> str | None:
    """The doubt, as a clause. None if there is nothing in doubt."""
    high, low = scores[winner.id], scores[loser.id]
    if high.edition == FIRST_EDITION:
        return None
    if namesakes := winner.namesakes or loser.namesakes:
        return f"they may be about namesakes: {namesakes}"
    if (names := sorted({*winner.guessed, *loser.guessed})) and (len(names) > 1 or winner.finer):
        return f"it is only a guess that {_one_entity(names)}"
    if not {"*", winner.reading.key}.isdisjoint(loser.reading.unsure_of):
        return "one of the two places may lie in the other"
    if may_be_one_day(winner.reading, loser.reading):
        return "they may be one day, in the Julian and the Gregorian calendar"
    if high.passages_are_silent:
        return f'no passage that is cited for "{winner.label}" says so'
    if is_label_against_citation(high, low, rules):
        return (
            f'"{loser.label}" is cited in full, and nothing but its own claim vouches for the rank of "{winner.label}"'
        )
    return None


def _one_entity(names: Sequence[str]) -> str:
    quoted = listing(f'"{clip(name, 80)}"' for name in names)
    return f"{quoted} are one entity" if len(names) > 1 else f"{quoted} is the subject of all these claims"


def is_label_against_citation(high: Score, low: Score, rules: Resolution) -> bool:
    """Whether the weaker is verified, and the stronger is ahead only by a tier that a claim gave itself."""
    if not low.is_verified or high.is_verified or high.edition == FIRST_EDITION:
        return False
    vouched = (work for work in high.counted if any(citation.tier_is_configured for citation in work.citations))
    best = next(vouched, None)
    return best is None or (best is not high.counted[0] and not wins(best.value, low.value, rules))
