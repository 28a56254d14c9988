"""Turns a model's reply into an argument, a verdict or a grade. A reply that is off the schema is none of them."""

import re
from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal
from typing import Any, TypeVar

from pydantic import (
    BaseModel,
    ValidationError,
)

from orchestrator.errors import BadReply
from orchestrator.panel.reply_models import (
    ArgumentReply,
    GradeReply,
    MotionReply,
    OpeningReply,
    ProposalsReply,
    VerdictReply,
)
from orchestrator.panel.reply_text import answers_in
from orchestrator.schema.anchored import AnchoredRubric, Grade, NullReason
from orchestrator.schema.argument import Answered, Argument, Motion, Reference, Ruling, Step, Verdict
from orchestrator.schema.base import explain
from orchestrator.schema.calls import Reply
from orchestrator.schema.case import CaseFile
from orchestrator.schema.research import MOST_REQUESTS
from orchestrator.schema.rubric import Rubric
from orchestrator.schema.topic import FIRST_EDITION
from orchestrator.score.grades import Proposal, grade_as_proposed, null_grade
from orchestrator.text import clip, fold, short

M = TypeVar("M", bound=BaseModel)


def _read(model: type[M], reply: Reply, key: str) -> M:
    """The one answer that fits. Prose may well show the empty shape first."""
    fitting, fault = [], ""
    for answer in answers_in(reply, key):
        try:
            fitting.append(model.model_validate(answer))
        except ValidationError as error:
            fault = clip(explain(error), 300)
    if len(fitting) != 1:
        raise BadReply("it held more than one answer" if fitting else f"it was off the schema ({fault})")
    return fitting[0]


def _full_ids(case: CaseFile) -> dict[str, str]:
    """Prompts show short ids."""
    return {short(key): key for key in (*case.by_id, *case.citations)}


def parse_proposals(reply: Reply) -> list[Any]:
    """Each is judged later by itself, so that a malformed one costs no other."""
    return _read(ProposalsReply, reply, "claims").claims


def parse_argument(reply: Reply, case: CaseFile, rubric: Rubric, last_round: int) -> Argument:
    """A speaker who has no answer to the `last_round` may say nothing. In an opening, that is 0."""
    said, ids = _read(ArgumentReply if last_round else OpeningReply, reply, "steps"), _full_ids(case)
    is_exchange = bool(last_round) and case.edition != FIRST_EDITION
    steps = tuple(
        Step(
            marker=step.marker,
            text=step.text,
            cites=tuple(Reference(ref=ids.get(cite.ref, cite.ref), quote=cite.quote) for cite in step.cites),
            premises=tuple(step.premises),
            doubt=step.doubt,
            to_verify=step.to_verify,
            answers=_answered(step.answers, last_round) if step.answers and is_exchange else None,
        )
        for step in said.steps
    )
    motions = tuple(_motion(motion, ids, rubric) for motion in said.motions)
    searches = tuple(filter(None, said.searches))[:MOST_REQUESTS] if case.may_be_searched and not last_round else ()
    return Argument(steps=steps, motions=motions, searches=searches)


def step_id(speaker: int, step: int) -> str:
    return f"A{speaker + 1}.{step}"


def _answered(given: str, last_round: int) -> Answered:
    """An id that cannot be read names no step, which the check then says."""
    found = re.fullmatch(r"A?(\d{1,4})\.(\d{1,4})", given)
    return Answered(round=last_round, speaker=int(found[1]) - 1 if found else 0, step=int(found[2]) if found else 0)


def _motion(said: MotionReply, ids: Mapping[str, str], rubric: Rubric) -> Motion:
    """Without the fields that its action has no use for, so that equal motions look equal."""
    modifier = said.modifier if said.action.endswith("_modifier") else None
    of_position = said.action == "concede" or (
        modifier in rubric.modifiers and rubric.modifiers[modifier or ""].scope == "position"
    )
    return Motion(
        action=said.action,
        position=ids.get(said.position, said.position),
        source=None if of_position or not said.source else ids.get(said.source, said.source),
        modifier=modifier,
        tier=said.tier if said.action == "retier" else None,
        steps=tuple(said.steps),
    )


def parse_verdict(
    reply: Reply,
    case: CaseFile,
    order: Sequence[str],
    motions: Sequence[Motion],
    anchored: Mapping[str, AnchoredRubric],
) -> Verdict:
    said, ids = _read(VerdictReply, reply, "grades"), _full_ids(case)
    numbered = {f"M{number}": motion for number, motion in enumerate(motions, 1)}
    missing = [f"a ruling on {key}" for key in numbered if key not in said.rulings]
    missing += [
        f"{name} for {short(p)}" for p in order for name in anchored if name not in said.grades.get(short(p), {})
    ]
    if missing:
        raise BadReply(f"it lacked {', '.join(missing[:6])}")

    def find(ref: str) -> str | None:
        ref = ids.get(ref, ref)
        return ref if ref in case.fact or ref in case.citations else None

    return Verdict(
        rulings=tuple(
            Ruling(motion=m, upheld=said.rulings[key].upheld, reason=said.rulings[key].reason)
            for key, m in numbered.items()
        ),
        grades={
            position: {
                name: _grade(said.grades[short(position)][name], scale, find) for name, scale in anchored.items()
            }
            for position in order
        },
    )


def parse_grade(reply: Reply, rubric: AnchoredRubric, refs: Sequence[str]) -> Grade:
    known = {fold(ref): ref for ref in refs} | {ref: ref for ref in refs}
    return _grade(_read(GradeReply, reply, "score"), rubric, lambda ref: known.get(ref) or known.get(fold(ref)))


def _grade(said: GradeReply, rubric: AnchoredRubric, find: Callable[[str], str | None]) -> Grade:
    """`find` gives what a reference stands for, if that is in the evidence."""
    if said.score is None:
        reasons: tuple[NullReason, ...] = ("ambiguous_in_evidence", "not_found_in_evidence", "not_applicable")
        reason = next((reason for reason in reasons if reason == said.null_reason), reasons[0])
        return null_grade(reason, said.rationale or "The judge gave no grade.")
    found = [find(ref) for ref in dict.fromkeys(said.evidence_refs)]
    real, score = list(dict.fromkeys(filter(None, found))), Decimal(repr(said.score))
    try:
        return grade_as_proposed(
            rubric, Proposal(score, said.confidence, real, found.count(None), said.rationale, said.extraction_notes)
        )
    except ValueError as error:
        raise BadReply(str(error)) from None
