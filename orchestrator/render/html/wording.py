"""The rules and their names, for a reader who has never seen the rubric."""

import re
from collections.abc import Iterator, Sequence

from orchestrator.schema.outcome import PUSHED_OUT, PositionRecord, TopicRecord
from orchestrator.schema.rubric import Resolution, Rubric
from orchestrator.text import figure, listing


def spoken(text: str, rubric: Rubric) -> str:
    """With spaces in the names of tiers and modifiers. A modifier is quoted, since it seldom fits the grammar."""

    def plainly(found: re.Match[str]) -> str:
        name, words = found[0], found[0].replace("_", " ")
        return f"“{words}”" if name in rubric.modifiers else words if name in rubric.tiers else name

    return re.sub(r"\b[^\W_]+_\w+", plainly, text)


def rules_applied(topic: TopicRecord, positions: Sequence[PositionRecord], rules: Resolution) -> Iterator[str]:
    """Those that gave the positions their statuses, in the order in which they act."""
    gap, floor = figure(rules.gap), figure(rules.held_up_to)
    statuses = {position.status for position in positions if not position.ruled_by}
    if people := sorted({position.ruled_by for position in positions if position.ruled_by}):
        yield f"A person’s ruling goes before the scores, and no debate undoes it. Here {listing(people)} ruled."
    if len(topic.seated) > 1:
        yield (
            f"Rivals go to debate when they are less than {gap} apart and each scores {figure(rules.debate_from)} or "
            "more. The motions that the judge upholds change their scores."
        )
    if len(topic.seated) == 1 or "held" in statuses:
        yield (
            f"A guess, or a position that scores {floor} or less, has to face a challenger in debate. "
            f"It is held aside unless it ends above {floor}."
        )
    if statuses.intersection(PUSHED_OUT) or "contested" in statuses:
        yield (
            f"In a conflict, the stronger pushes the weaker out if it is more than {gap} ahead and scores "
            f"{figure(rules.decisive_from)} or more; {figure(rules.winner_from)} is enough against one below "
            f"{figure(rules.credible_from)}.{' Otherwise both stand, as contested.' * ('contested' in statuses)}"
        )
    if statuses & {"accepted", "provisional"}:
        yield (
            f"With nothing standing against it, a position is accepted from {figure(rules.accepted_from)}, "
            "and is provisional below that."
        )
