"""Grades on an anchored rubric, from conditions that code can check or as a model proposes them."""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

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
    plain,
)
from orchestrator.schema.rubric import DebateRules
from orchestrator.text import clip, count, listing

Measures = Mapping[Measure, int]

_MEASURE_NAMES: dict[Measure, str] = {
    "sources": "independent sources",
    "authoritative": "authoritative sources",
    "secondary": "secondary sources",
    "cited": "full citations",
    "stating": "passages that state it",
    "doubts": "doubts",
    "unsourced": "statements with no source",
    "words": "words",
}
_LESS: dict[Certainty, Certainty] = {"high": "medium", "medium": "low"}


class Witness(NamedTuple):
    """One independent source, as a grade counts it."""

    base: Decimal | None  # of its tier
    cited: bool
    stating: bool


class Proposal(NamedTuple):
    """A grade as a model gave it."""

    score: Decimal
    certainty: Certainty
    evidence: Sequence[str]
    invented: int  # how many more references it gave, which are not in the evidence
    rationale: str | None
    notes: Sequence[str]


def null_grade(reason: NullReason, note: str) -> Grade:
    return Grade(score=None, confidence="unknown", extraction_notes=(note,), nulls_with_reasons={"score": reason})


def applied(anchor: Anchor) -> AppliedAnchor:
    return AppliedAnchor(key=anchor.key, description=f"{anchor.label}. {anchor.description}")


def doubted(grade: Grade, note: str) -> Grade:
    """The grade with a note, and one step less confidence."""
    confidence = _LESS.get(grade.confidence, grade.confidence)
    return _explained(
        grade.model_copy(update={"confidence": confidence, "extraction_notes": (*grade.extraction_notes, note)})
    )


def _explained(grade: Grade) -> Grade:
    if grade.confidence != "low" or grade.rationale:
        return grade
    return grade.model_copy(update={"rationale": "No anchor fits clearly, and the grader gave no reason for this one."})


def count_sources(witnesses: Sequence[Witness], rules: DebateRules) -> dict[Measure, int]:
    bases = [witness.base for witness in witnesses if witness.base is not None]
    return {
        "sources": len(witnesses),
        "authoritative": sum(base >= rules.authoritative_from for base in bases),
        "secondary": sum(rules.secondary_from <= base < rules.authoritative_from for base in bases),
        "cited": sum(witness.cited for witness in witnesses),
        "stating": sum(witness.stating for witness in witnesses),
    }


def tally(measures: Measures) -> str:
    return "; ".join(f"{_MEASURE_NAMES[name]}: {number:,}" for name, number in measures.items())


def grade_by_conditions(rubric: AnchoredRubric, measures: Measures, evidence: Sequence[str]) -> Grade:
    """The highest anchor whose conditions hold, at the low end of its range."""
    grade = _by_conditions(rubric, tuple(measures.items()), bool(evidence))
    return grade if grade.score is None else grade.model_copy(update={"evidence_refs": tuple(evidence)})


@lru_cache(maxsize=4096)
def _by_conditions(rubric: AnchoredRubric, measured: tuple[tuple[Measure, int], ...], has_evidence: bool) -> Grade:
    anchors, measures = rubric.ascending, dict(measured)
    if not any(anchor.when for anchor in anchors):
        return null_grade("not_applicable", "The rubric has no conditions that code can check, so it needs a model.")
    if not has_evidence:
        return null_grade("not_found_in_evidence", "No source is named.")
    met = [index for index, anchor in enumerate(anchors) if any(not _unmet(c, measures) for c in anchor.when)]
    anchor, *higher = anchors[met[-1] if met else 0 :]
    unchecked = listing(above.key for above in higher if not above.when)
    if unchecked and not met:
        return null_grade("ambiguous_in_evidence", f"No condition holds, and only a model can judge {unchecked}.")
    grade = Grade(score=anchor.value, anchor_applied=applied(anchor), confidence="high")
    if not met:
        rationale = "The evidence fits no anchor clearly, so the lowest applies."
        grade = grade.model_copy(update={"confidence": "low", "rationale": rationale})
    if higher and higher[0].when:
        # It lies between two anchors if it has part of what the higher one asks for.
        partly = [c for c in higher[0].when if any(measures[name] >= least for name, least in c.at_least.items())]
        note = f"Not {higher[0].key}: {'; '.join(_unmet((partly or higher[0].when)[0], measures))}."
        grade = doubted(grade, note) if partly else grade.model_copy(update={"extraction_notes": (note,)})
    if unchecked:
        note = f"It may deserve more: only a model can judge {unchecked}."
        reason = grade.rationale or "This is the highest anchor whose conditions hold."
        grade = doubted(grade.model_copy(update={"rationale": reason}), note)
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


def grade_as_proposed(rubric: AnchoredRubric, said: Proposal) -> Grade:
    """A model's grade, held to the rules. Raises ValueError if it is off the scale."""
    anchors, score = rubric.ascending, said.score
    if not anchors[0].value <= score <= anchors[-1].top:
        raise ValueError(f"the grade {float(score):g} is off its scale, {anchors[0].value} to {anchors[-1].top}")
    if not said.evidence:
        return null_grade("not_found_in_evidence", "The grade cites nothing that is in the case file.")
    anchor = next(anchor for anchor in reversed(anchors) if anchor.value <= score)
    allowed = anchor.value + (min(score, anchor.top) - anchor.value) // rubric.precision * rubric.precision
    faults = []
    if score > anchor.top:
        higher = anchors[anchors.index(anchor) + 1]
        faults.append(f"Lowered from {plain(score)}, which falls short of {higher.key} ({higher.label}).")
    elif score != allowed:
        faults.append(f"Lowered from {plain(score)}, as the scale goes in steps of {plain(rubric.precision)}.")
    if said.invented:
        faults.append(f"Refused {count(said.invented, 'reference')} not in the case file.")
    notes = list(said.notes)
    if len(said.rationale or "") > RATIONALE_LIMIT:
        notes.append(f"The rationale was cut to {RATIONALE_LIMIT} characters.")
    grade = Grade(
        score=allowed,
        anchor_applied=applied(anchor),
        evidence_refs=tuple(said.evidence),
        confidence=said.certainty,
        rationale=clip(said.rationale, RATIONALE_LIMIT) if said.rationale else None,
        extraction_notes=tuple(notes),
    )
    return doubted(grade, " ".join(faults)) if faults else _explained(grade)
