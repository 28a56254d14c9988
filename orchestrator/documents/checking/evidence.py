"""A marked analysis as evidence for a grade: its steps, as the check leaves them."""

from orchestrator.documents.analysis.leads import MARKER
from orchestrator.documents.analysis.outline import read_outline
from orchestrator.documents.analysis.support import SupportReader
from orchestrator.documents.checking.check import check_analysis
from orchestrator.errors import InputError
from orchestrator.schema.claim import Source
from orchestrator.schema.evidence import DocumentPart, GradedDocument
from orchestrator.settings.load import Settings


def checked_steps(text: str, settings: Settings) -> GradedDocument | None:
    """None if no step of the text is marked, or it cannot be checked."""
    try:
        outline = read_outline(text) if MARKER.search(text) else None
    except InputError:
        return None
    if not outline or not any(step.claimed for step in outline.steps):
        return None
    reader, checked = SupportReader(outline), check_analysis(text, settings).steps
    parts: list[DocumentPart] = []
    earlier: tuple[Source, ...] = ()
    paragraphs = 0
    for part in outline.parts:
        if isinstance(part, int):
            step, sources = checked[part], reader.read(outline.steps[part], part, earlier).sources
            earlier = sources or earlier
            doubts = ("speculative",) * step.marker.startswith("[~")
            parts.append(DocumentPart(f"step {step.number}", step.marker + step.body, sources, False, doubts))
        elif part.strip():
            paragraphs += 1
            parts.append(DocumentPart(f"paragraph {paragraphs}", part, needs_source=False))
    return GradedDocument(parts, [], is_prose=True)
