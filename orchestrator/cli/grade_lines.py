"""A grade as lines of text."""

from collections.abc import Iterator

from orchestrator.schema.evidence import GradeReport
from orchestrator.text import clip

_MOST_REFS = 10


def grade_lines(report: GradeReport) -> Iterator[str]:
    if anchor := report.anchor_applied:
        band = f" (in {anchor.key})" * (anchor.key != str(report.score))
        yield f"{report.rubric}: {report.score}{band}, {anchor.description}"
    else:
        yield f"{report.rubric}: no score ({report.nulls_with_reasons['score']})"
    yield f"Confidence in this grade: {report.confidence}. Graded by {report.grader}."
    if report.rationale:
        yield report.rationale
    if report.extraction_notes:
        yield from ("", "Notes", *(f"  {note}" for note in report.extraction_notes))
    if report.evidence:
        yield from ("", "Evidence")
        for ref in report.evidence_refs[:_MOST_REFS]:
            yield "  " + clip(f"{ref}: {report.evidence[ref].removeprefix(f'Source: {ref}, ')}", 110)
        if (more := len(report.evidence) - _MOST_REFS) > 0:
            yield f"  and {more:,} more; --json lists them all"
