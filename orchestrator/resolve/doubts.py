"""What keeps a conflict from pushing a position out, though the scores would."""

from orchestrator.resolve.table import wins
from orchestrator.schema.rubric import Resolution
from orchestrator.schema.topic import FIRST_EDITION, Position
from orchestrator.score.position import Score, Scores
from orchestrator.values.dates.calendars import may_be_one_day


def find_doubt(winner: Position, loser: Position, scores: Scores, rules: Resolution) -> str | None:
    """The doubt, as a clause. None if there is nothing in doubt."""
    high, low = scores[winner.id], scores[loser.id]
    if high.edition == FIRST_EDITION:
        return None
    if may_be_one_day(winner.reading, loser.reading):
        return "they may be one day, in the Julian and the Gregorian calendar"
    if high.passages_are_silent:
        return f'no passage that is cited for "{winner.label}" says so'
    if is_label_against_citation(high, low, rules):
        return (
            f'"{loser.label}" is cited in full, and nothing but its own claim vouches for the rank of "{winner.label}"'
        )
    return None


def is_label_against_citation(high: Score, low: Score, rules: Resolution) -> bool:
    """Whether the weaker is verified, and the stronger is ahead only by a tier that a claim gave itself."""
    if not low.is_verified or high.is_verified or high.edition == FIRST_EDITION:
        return False
    vouched = (work for work in high.counted if any(citation.tier_is_configured for citation in work.citations))
    best = next(vouched, None)
    return best is None or (best is not high.counted[0] and not wins(best.value, low.value, rules))
