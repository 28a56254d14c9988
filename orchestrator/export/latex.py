"""An analysis as a LaTeX document, with each marker in the margin."""

from collections.abc import Iterator

from orchestrator.explain.outline import AnalysisOutline, OutlineBlock
from orchestrator.export.latex_text import END, PREAMBLE, escape, margin_note
from orchestrator.score.markers import preamble
from orchestrator.text import clip

_HEADINGS = {"title": "section", "heading": "subsection", "subheading": "subsubsection"}
_LONGEST_HEADING = 300  # a heading cannot break across pages


def latex(analysis: AnalysisOutline) -> Iterator[str]:
    yield f"{PREAMBLE}\n\n"
    for line in filter(None, preamble(analysis.steps)):
        yield f"{escape(line)}\n\n"
    for block in analysis.blocks:
        yield f"{_paragraph(block)}\n\n"
    yield f"{END}\n"


def _paragraph(block: OutlineBlock) -> str:
    if block.kind in _HEADINGS:
        return rf"\{_HEADINGS[block.kind]}*{{{escape(clip(block.text, _LONGEST_HEADING))}}}"
    if block.kind == "detail":
        return rf"{{\small\leftskip=2em\parskip=1pt {escape(block.text)}\par}}"
    note = margin_note(block.marker) if block.marker else ""
    return note + (rf"\textbf{{{block.number}.}} " if block.number else "") + escape(block.text)
