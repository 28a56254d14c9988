"""The review queue as lines of text."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from orchestrator.explain.concerns import HEADINGS
from orchestrator.schema.review import ReviewGroup, ReviewItem, ReviewQueue, Row, by_reason
from orchestrator.text import count, short

_ROWS_SHOWN = 25  # for each reason
_ALSO_SHOWN = 3


def heading(row: Row, size: int | None = None) -> str:
    counted = "" if size is None else f" ({size:,})"
    is_aside = not row.touches_leader and row.kind not in ("held", "misread")
    return f"{HEADINGS[row.kind]}{counted}{', away from the leading answer' * is_aside}"


def other_concerns(item: ReviewItem) -> list[str]:
    return [concern.text for concern in item.concerns if not item.reason.startswith(concern.text)]


def queue_lines(queue: ReviewQueue) -> Iterator[str]:
    """Grouped, and of bounded length."""
    yield from _lines(queue.rows, _ROWS_SHOWN)
    lesser = Counter[str](kind for item in queue.items for kind in {c.kind for c in item.concerns} - {item.kind})
    if lesser:
        yield "Further reasons among these"
        yield from (f"  {text} ({lesser[kind]:,})" for kind, text in HEADINGS.items() if kind in lesser)
    if any(group.cause for group in queue.groups):
        yield "`debate release ID --why TEXT` lets a group of misread claims into the graph."
    if queue.groups:
        yield "`debate review --group ID` lists a group, and `debate review --all` every topic."


def item_lines(items: Sequence[ReviewItem]) -> Iterator[str]:
    return _lines(by_reason(items), None)


def _lines(rows: Sequence[Row], limit: int | None) -> Iterator[str]:
    yield f"Needs a look: {count(_size(rows), 'topic')}"
    for _, run in groupby(rows, heading):
        alike = list(run)
        yield f"  {heading(alike[0], _size(alike))}"
        for row in alike[:limit]:
            if isinstance(row, ReviewItem):
                yield f"    {row.question}  ({short(row.topic)}): {row.reason}"
                yield from (f"      Also: {text}" for text in other_concerns(row)[: limit and _ALSO_SHOWN])
            else:
                yield f"    {count(row.count, 'topic')} {row.likeness}  ({short(row.id)}), such as:"
                yield from (f"      {question}" for question in row.examples)
        if limit and len(alike) > limit:
            yield f"    and {_size(alike[limit:]):,} more, which `debate review --all` lists"


def _size(rows: Sequence[Row]) -> int:
    return sum(row.count if isinstance(row, ReviewGroup) else 1 for row in rows)
