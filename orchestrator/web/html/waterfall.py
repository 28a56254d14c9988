"""A score as bars that lead from its base to its result."""

from collections.abc import Iterator
from decimal import Decimal
from typing import Literal, NamedTuple

from orchestrator.schema.outcome import Adjustment, Breakdown
from orchestrator.schema.rubric import Rubric
from orchestrator.text import figure, listing
from orchestrator.web.html.wording import spoken

Kind = Literal["base", "gain", "loss", "result"]


class Bar(NamedTuple):
    kind: Kind
    amount: str
    sentence: str
    left: float  # in hundredths of the width
    width: float


def waterfall(breakdown: Breakdown, rubric: Rubric) -> list[Bar]:
    rows = list(_rows(breakdown, rubric))
    levels = [Decimal(0), Decimal(1), *(end for *_, end in rows)]
    low, high = min(levels), max(levels)
    return [
        Bar(
            kind,
            {"gain": "+", "loss": "−"}.get(kind, "") + figure(abs(end - start)),
            spoken(sentence, rubric),
            round(float(100 * (min(start, end) - low) / (high - low)), 2),
            round(float(100 * abs(end - start) / (high - low)), 2),
        )
        for kind, sentence, start, end in rows
    ]


def _rows(breakdown: Breakdown, rubric: Rubric) -> Iterator[tuple[Kind, str, Decimal, Decimal]]:
    level = breakdown.base
    tier = rubric.tiers.get(breakdown.tier or "")
    typical = f" ({tier.typical})" if tier and tier.typical and breakdown.why.endswith(str(breakdown.tier)) else ""
    yield "base", f"Base: {breakdown.why.rstrip('.')}{typical}.", Decimal(0), level
    for row in breakdown.modifiers:
        yield "loss" if row.value < 0 else "gain", _modifier(row), level, level + row.value
        level += row.value
    score = max(Decimal(0), min(Decimal(1), level))
    if score != level:
        yield "loss" if score < level else "gain", "A score stays within 0 and 1.", level, score
    yield (
        "result",
        "The score." if breakdown.modifiers else "The score: nothing raises or lowers it.",
        Decimal(0),
        score,
    )


def _modifier(row: Adjustment) -> str:
    name, why = row.name.replace("_", " ").capitalize(), row.why.rstrip(".")
    if row.by == ("rules",):
        return f"{why}."
    if why.startswith("declared: "):
        return f"{name}, says {listing(row.by)}: {why.removeprefix('declared: ')}."
    return f"{name}{', upheld in debate' * (row.by == ('debate',))}: {why}."
