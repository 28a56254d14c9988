"""From what was read to its grade: the stored one, or a new one that is then stored."""

from typing import NamedTuple

from orchestrator.documents.article.parts import read_article
from orchestrator.documents.checking.evidence import checked_steps
from orchestrator.documents.grading.counts import evidence_of_document, evidence_of_positions
from orchestrator.documents.grading.evidence import ClaimRows
from orchestrator.errors import ModelsUnavailable
from orchestrator.graph.controls import Controls
from orchestrator.ledger.database import TEMPORARY
from orchestrator.ledger.events import GradeGiven
from orchestrator.ledger.grades import stored_grade
from orchestrator.ledger.ledger import Ledger
from orchestrator.ledger.queries import positions_in_order
from orchestrator.panel.grader import NOTHING_TO_GRADE, ModelGrader, grade_by_counting
from orchestrator.read.validation import take
from orchestrator.schema.anchored import AnchoredRubric
from orchestrator.schema.evidence import Evidence, GradedDocument, GradeReport
from orchestrator.schema.transcript import BUILT_IN
from orchestrator.services.setup import ModelChoice, Setup
from orchestrator.settings.load import Settings
from orchestrator.text import clip, digest

_EXCERPT = 200


class PreparedEvidence(NamedTuple):
    evidence: Evidence
    invalid: list[str]  # the claims that were left out, each with its place and the reason
    warnings: list[str]


def prepare(read: str | GradedDocument | ClaimRows, settings: Settings) -> PreparedEvidence:
    if isinstance(read, str):
        read = checked_steps(read, settings) or read_article(read, settings.config)
    if isinstance(read, GradedDocument):
        return PreparedEvidence(evidence_of_document(read, settings.config, settings.rubric), [], [])
    # Claims are decided as in any run, but apart, so that they are graded alone and the user's graph is not changed.
    with Ledger(TEMPORARY, create=True) as scratch:
        graph = Setup(settings, ModelChoice(BUILT_IN)).graph(scratch)
        done = graph.run([row.content for row in read.rows], controls=Controls(advise=False))
        if any(result.decision == "pending" for result in done.results):
            raise ModelsUnavailable(f"these claims cannot be graded yet: {' '.join(done.warnings)}")
        positions = list(positions_in_order(scratch, everything=True))
    stated: set[tuple[str | None, str]] = set()
    invalid = []
    for row, result in zip(read.rows, done.results, strict=True):
        if result.decision == "invalid":
            invalid.append(f"{row.place}: {result.reason}")
        elif result.passages and (claim := take(row.content)):
            found = zip(filter(None, (source.passage for source in claim.sources)), result.passages, strict=False)
            stated.update((result.position, passage) for passage, support in found if support == "supports")
    return PreparedEvidence(evidence_of_positions(positions, stated, settings.rubric), invalid, read.warnings)


def give_grade(
    prepared: PreparedEvidence, name: str, rubric: AnchoredRubric, ledger: Ledger, model: ModelGrader | None
) -> GradeReport:
    evidence, grader = prepared.evidence, model.name if model else BUILT_IN
    key = digest([evidence.model_dump(mode="json", exclude_defaults=True), rubric.model_dump(mode="json")])
    if not (given := _standing(ledger, key, grader)):
        if not evidence.items:
            grade = NOTHING_TO_GRADE
        else:
            grade = model.grade(key, evidence, rubric) if model else grade_by_counting(evidence, rubric)
        with ledger.db.transaction(write=True):
            if not (given := _standing(ledger, key, grader)):  # another writer may have been quicker
                given = GradeGiven(key=key, grader=grader, grade=grade)
                ledger.append([given])

    warnings = [*prepared.warnings, *prepared.invalid]
    if model and given.grader != grader:
        warnings.append(f"this is the stored grade, by {given.grader}; to ask {grader}, use another ledger")
    texts, score = {item.ref: item.text for item in evidence.items}, given.grade.score
    return GradeReport(
        **dict(given.grade) | {"score": None if score is None else float(score) if score % 1 else int(score)},
        rubric=name,
        grader=given.grader,
        measures=evidence.measures,
        evidence={ref: clip(texts[ref], _EXCERPT) for ref in given.grade.evidence_refs},
        warnings=warnings,
    )


def _standing(ledger: Ledger, key: str, grader: str) -> GradeGiven | None:
    """A stored score stands whoever asks. A null stands only until another model can try."""
    given = stored_grade(ledger, key)
    return given if given and (given.grade.score is not None or grader in (BUILT_IN, given.grader)) else None
