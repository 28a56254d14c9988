"""Grades on an anchored rubric, from conditions that code can check or as a model proposes them."""

from collections.abc import Mapping, Sequence
from decimal import Decimal

from orchestrator.schema.anchored import (
    RATIONALE_LIMIT,
    Anchor,
    AnchoredRubric,
    AppliedAnchor,
    Certainty,
    Condition,
    Grade,
    Measure,
    NullReason,
)
from orchestrator.text import clip, count

Measures = Mapping[Measure, int]

_MEASURE_NAMES: dict[Measure, str] = {
    "sources": "independent sources",
    "authoritative": "authoritative sources",
    "secondary": "secondary sources",
    "cited": "full citations",
    "stating": "passages that state it",
    "doubts": "doubts",
}


def null_grade(reason: NullReason, note: str) -> Grade:
    return Grade(score=None, confidence="unknown", extraction_notes=(note,), nulls_with_reasons={"score": reason})


def applied(anchor: Anchor) -> AppliedAnchor:
    return AppliedAnchor(key=anchor.key, description=f"{anchor.label}. {anchor.description}")


def grade_by_conditions(rubric: AnchoredRubric, measures: Measures, evidence: Sequence[str]) -> Grade:
    """The highest anchor whose conditions hold, at the low end of its range."""
    anchors = rubric.ascending
    if not any(anchor.when for anchor in anchors):
        return null_grade("not_applicable", "The rubric has no conditions that code can check.")
    if not evidence:
        return null_grade("not_found_in_evidence", "No source is named.")
    met = [index for index, anchor in enumerate(anchors) if any(not _unmet(c, measures) for c in anchor.when)]
    anchor = anchors[met[-1] if met else 0]
    grade = Grade(score=anchor.value, anchor_applied=applied(anchor), evidence_refs=tuple(evidence), confidence="high")
    if not met:
        rationale = "The evidence fits no anchor clearly, so the lowest applies."
        return grade.model_copy(update={"confidence": "low", "rationale": rationale})
    for higher in anchors[met[-1] + 1 : met[-1] + 2]:
        for condition in higher.when:
            if any(measures[name] >= least for name, least in condition.at_least.items()):
                note = f"Not {higher.key}: {'; '.join(_unmet(condition, measures))}."
                return grade.model_copy(update={"confidence": "medium", "extraction_notes": (note,)})
    return grade


def _unmet(condition: Condition, measures: Measures) -> list[str]:
    return [
        f"{_MEASURE_NAMES[name]}: {measures[name]}, not {least} or more"
        for name, least in condition.at_least.items()
        if measures[name] < least
    ] + [
        f"{_MEASURE_NAMES[name]}: {measures[name]}, more than {most}"
        for name, most in condition.at_most.items()
        if measures[name] > most
    ]


def grade_as_proposed(
    rubric: AnchoredRubric,
    score: Decimal,
    certainty: Certainty,
    evidence: Sequence[str],
    invented: int,
    rationale: str | None,
) -> Grade:
    """A model's grade, held to the rules. `invented` counts its references that are not in the evidence."""
    anchors = rubric.ascending
    if not anchors[0].value <= score <= anchors[-1].top:
        raise ValueError(f"the grade {float(score):g} is off its scale, {anchors[0].value} to {anchors[-1].top}")
    if not evidence:
        return null_grade("not_found_in_evidence", "The grade cites nothing that is in the case file.")
    anchor = next(anchor for anchor in reversed(anchors) if anchor.value <= score)
    allowed = anchor.value + (score - anchor.value) // rubric.precision * rubric.precision
    notes = [f"Lowered from {float(score):g}, which falls between two values of the scale."] * (allowed != score)
    notes += [f"Dropped {count(invented, 'reference')} not in the case file."] * bool(invented)
    lowered: dict[Certainty, Certainty] = {"high": "medium", "medium": "low"}
    return Grade(
        score=allowed,
        anchor_applied=applied(anchor),
        evidence_refs=tuple(evidence),
        confidence=lowered.get(certainty, certainty) if notes else certainty,
        rationale=rationale and clip(rationale, RATIONALE_LIMIT),
        extraction_notes=tuple(notes),
    )
