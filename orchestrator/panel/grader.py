"""Grades one piece of work outside a debate: by the rubric's conditions, or by a model."""

from collections.abc import Iterator, Sequence
from functools import partial

from orchestrator.debate.proceedings import Adjourned
from orchestrator.errors import OrchestratorError
from orchestrator.models.chat.meter import Meter
from orchestrator.models.chat.request import ModelRequest
from orchestrator.panel.exhibits import encode, fence, within
from orchestrator.panel.model import Asker
from orchestrator.panel.replies import parse_grade
from orchestrator.panel.reply_schemas import grade_schema
from orchestrator.schema.anchored import RATIONALE_LIMIT, AnchoredRubric, Grade
from orchestrator.schema.calls import Message
from orchestrator.schema.evidence import Evidence, Item
from orchestrator.score.grades import doubted, grade_by_conditions, null_grade, tally
from orchestrator.settings.load import Settings
from orchestrator.settings.prompts import render_grader
from orchestrator.text import clip, count, listing

_FRAME_CHARS = 500  # set aside for the task, the counts and the tags
_SHORTEST_EXCERPT = 200
NOTHING_TO_GRADE = null_grade("not_found_in_evidence", "The evidence is empty.")


def grade_by_counting(evidence: Evidence, rubric: AnchoredRubric) -> Grade:
    """The grade that the conditions give, with no more confidence than counting can earn."""
    grade = grade_by_conditions(rubric, evidence.measures, evidence.bearing)
    if grade.score is None:
        return grade
    used = {name for anchor in rubric.anchors for when in anchor.when for name in (*when.at_least, *when.at_most)}
    counted = tally({name: number for name, number in evidence.measures.items() if name in used})
    notes = [*grade.extraction_notes, *(evidence.doubts if "doubts" in used else ())]
    limits = list(_limits(evidence))
    confidence = "medium" if limits and grade.confidence == "high" else grade.confidence
    if evidence.untiered and used & {"authoritative", "secondary"}:
        guess = "One that is cited in full was taken as secondary. " * evidence.is_prose
        limits.append(f"No tier is known for {listing(evidence.untiered, 3)}. {guess}Give tiers under [sources].")
        confidence = "low"
    rationale = clip(grade.rationale or f"Counted {counted}.", RATIONALE_LIMIT)
    return grade.model_copy(
        update={"confidence": confidence, "rationale": rationale, "extraction_notes": (*notes, *limits)}
    )


def _limits(evidence: Evidence) -> Iterator[str]:
    if evidence.positions > 1:
        yield f"The counts of sources are the median of {evidence.positions:,} positions, and some may have fewer."
    elif not evidence.positions:
        yield "Code counts citations and quotations. It cannot tell if they are real, or the work true or complete."


class ModelGrader:
    def __init__(self, settings: Settings, name: str, caller: Asker, meter: Meter) -> None:
        self.name = name
        self._settings = settings
        self._caller = caller
        self._meter = meter

    def grade(self, key: str, evidence: Evidence, rubric: AnchoredRubric) -> Grade:
        shown = _fitted(evidence.items, self._settings.config.calls.prompt_chars - _FRAME_CHARS)
        whole = sum(len(item.text) for item in evidence.items)
        unseen = whole - sum(len(item["text"]) for item in shown)
        left_out = {"items": len(evidence.items) - len(shown), "characters": unseen} if unseen else {}
        brief = fence("evidence", {"items": shown, "counted": evidence.measures, "left_out": left_out})
        messages = (
            Message(role="system", content=render_grader(self._settings, rubric).text),
            Message(role="user", content=f"{brief}\n\n{fence('task', {'role': 'grader'})}"),
        )
        request = ModelRequest(key, "judge", self.name, messages, grade_schema(rubric, [item["ref"] for item in shown]))
        self._meter.halt(None)  # an earlier failure may have passed
        try:
            grade, _ = self._caller.ask(
                request, partial(parse_grade, rubric=rubric, refs=[item.ref for item in evidence.items])
            )
        except Adjourned as reason:
            raise OrchestratorError(f"no grade was given: {reason}") from None
        if unseen:
            seen = f"{whole - unseen:,} of {count(whole, 'character')}"
            return doubted(grade, f"The model was shown {seen}; [calls] prompt_chars allows more.")
        return grade


def _fitted(items: Sequence[Item], budget: int) -> list[dict[str, str]]:
    """The longest texts are cut first. If that is not enough, items are taken from all through the work."""
    limit = budget
    while True:
        shown = [{"ref": item.ref, "text": clip(item.text, limit)} for item in items]
        if (size := len(encode(shown))) <= budget:
            return shown
        if limit <= _SHORTEST_EXCERPT:
            return within(shown[:: -(-size // budget)], budget)
        limit = max(_SHORTEST_EXCERPT, min(limit, max(len(item.text) for item in items)) * 4 // 5)
