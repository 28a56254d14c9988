"""An analysis as blocks of plain text, which the terminal, Markdown and LaTeX each set in their own way."""

from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from orchestrator.schema.topic import Marker

# Each step's marker and one-line reason, from which the warning and the summary are made.
Steps = list[tuple[Marker, str]]


class OutlineBlock(NamedTuple):
    """An item with a number is a step. A detail belongs to the item before it."""

    kind: Literal["title", "heading", "subheading", "text", "item", "detail"]
    text: str
    indent: int = 0  # in plain text
    marker: str = ""
    number: int | None = None


class AnalysisOutline(NamedTuple):
    steps: Steps
    blocks: Iterable[OutlineBlock]


def plain_lines(blocks: Iterable[OutlineBlock]) -> Iterator[str]:
    for block in blocks:
        if block.kind in ("heading", "text") and not block.indent:
            yield ""
        yield " " * block.indent + " ".join(
            filter(None, [f"{block.number}." * bool(block.number), block.marker, block.text])
        )
