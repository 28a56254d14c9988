"""A question's answer, how sure it is, and why, for a reader who has never seen the rules."""

from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from typing import NamedTuple

from orchestrator.explain.positions import backers, label
from orchestrator.schema.anchored import AnchoredRubric, Grade, Grades, plain
from orchestrator.schema.outcome import PUSHED_OUT, Adjustment, Breakdown, PositionRecord
from orchestrator.schema.rubric import Resolution
from orchestrator.text import clip, figure, listing, percent

_ON_SCORES = "on the strength of its evidence"


class Answer(NamedTuple):
    leader: PositionRecord
    label: str
    how_sure: str
    why: str
    rival: PositionRecord | None  # the one that `why` compares it with


class Grading(NamedTuple):
    """What the judge of a debate gave, and on which scales."""

    grades: Grades
    scales: Mapping[str, AnchoredRubric]


def answer_of(
    leader: PositionRecord, positions: Sequence[PositionRecord], rules: Resolution, grading: Grading | None = None
) -> Answer:
    """`positions` are all those of its topic, the best first. `grading` is needed if `leads_on_grades`."""
    why, rival = _why(leader, [other for other in positions if other.id != leader.id], grading)
    return Answer(leader, label(leader), _how_sure(leader, rules), why + _likelier(leader, positions), rival)


def leads_on_grades(leader: PositionRecord) -> bool:
    return (leader.lead_reason or "").endswith("on the judge's grades.")


def grade_on_scale(grade: Grade, scale: AnchoredRubric) -> str:
    """Such as `4 (Good) on a scale of 1 to 5`."""
    if grade.score is None:
        return f"no grade ({listing(grade.nulls_with_reasons.values()).replace('_', ' ')})"
    return f"{_grade(grade)} on a scale of {plain(scale.ascending[0].value)} to {plain(scale.ascending[-1].top)}"


def _grade(grade: Grade) -> str:
    named = f" ({grade.anchor_applied.description.partition('.')[0]})" if grade.anchor_applied else ""
    return "no grade" if grade.score is None else plain(grade.score) + named


def _how_sure(leader: PositionRecord, rules: Resolution) -> str:
    states = {"accepted": "Well supported", "provisional": "Provisional", "contested": "Still in dispute"}
    is_chosen = leader.ruled_by and leader.status != "contested"
    state = "Decided by a person" if is_chosen else states[leader.status]
    bar = f", and acceptance takes {figure(rules.accepted_from)}" * (
        Decimal(str(leader.score)) < rules.accepted_from and leader.status == "provisional" and not is_chosen
    )
    sure = f"{state}: its evidence scores {figure(leader.score)} out of 1{bar}."
    if leader.probability is None or leader.ruled_by:
        return sure
    return f"{sure} Going by who says what, the chance that it is true is {percent(leader.probability)}."


def _why(
    leader: PositionRecord, others: Sequence[PositionRecord], grading: Grading | None
) -> tuple[str, PositionRecord | None]:
    reason = leader.lead_reason
    if reason and leader.ruled_by and reason.endswith("ruled for it."):
        return leader.reason, None
    if reason:
        rival = next((other for other in others if f'"{other.label}"' in reason), None)
        reason = f"It {reason[0].lower()}{reason[1:]}"
        if rival and _ON_SCORES in reason:
            return f"{reason} {_edge(leader, rival)}".strip(), rival
        if rival and grading and leads_on_grades(leader):
            return f"{reason} {next(_better_grades(leader, rival, grading), '')}".strip(), rival
        return reason, rival
    for other in others:
        if other.status in PUSHED_OUT and other.reason.startswith(f'Pushed out by "{leader.label}"'):
            scores = f"{figure(leader.score)} against {figure(other.score)}"
            ahead = f"It is far enough ahead of {_quoted(other)} to rule that out ({scores})."
            return f"{ahead} {_edge(leader, other)}".strip(), other
    alone = "Nothing that stands conflicts with it" if others else "Nobody has given another answer"
    return f"{alone}. It rests on {backers(leader)}.", None


def _likelier(leader: PositionRecord, positions: Sequence[PositionRecord]) -> str:
    """It looks like a mistake when an answer with a higher chance does not lead."""
    if leader.probability is None or leader.ruled_by:
        return ""
    likelier = (p for p in positions if p.status == "contested" and (p.probability or 0) > leader.probability)
    vaguer = next((p for p in likelier if any(leader.id in work.via for work in p.sources)), None)
    return f" {_quoted(vaguer)} has a higher chance only because it says less." if vaguer else ""


def _quoted(position: PositionRecord) -> str:
    return f'"{clip(label(position), 120)}"'


def _edge(leader: PositionRecord, rival: PositionRecord) -> str:
    """The one thing that does most to put the leader's score ahead."""
    mine, theirs = leader.breakdown, rival.breakdown
    shared = {row.name for row in mine.modifiers} & {row.name for row in theirs.modifiers}
    edges = [
        *((-row.value, _because("Against", rival, row)) for row in theirs.modifiers if row.name not in shared),
        *((row.value, _because("For", leader, row)) for row in mine.modifiers if row.name not in shared),
        (mine.base - theirs.base, _better_source(mine, theirs)),
    ]
    size, words = max(edges, key=lambda edge: edge[0])
    return words if size > 0 else ""


def _because(side: str, position: PositionRecord, row: Adjustment) -> str:
    why = row.why.rstrip(".")
    if why.startswith("declared: "):
        why = f"{why.removeprefix('declared: ')}, according to {listing(row.by)}"
    return f"{why}." if f'"{position.label}"' in why else f"{side} {_quoted(position)}: {why}."


def _better_source(mine: Breakdown, theirs: Breakdown) -> str:
    def kind(of: Breakdown) -> str:
        return "a confidence that its claim declared" if of.declared else (of.tier or "no known kind").replace("_", " ")

    return f"Its best source, {mine.source} ({kind(mine)}), counts for more than {theirs.source} ({kind(theirs)})."


def _better_grades(leader: PositionRecord, rival: PositionRecord, grading: Grading) -> Iterator[str]:
    theirs = grading.grades.get(rival.id, {})
    for name, grade in grading.grades.get(leader.id, {}).items():
        if name in theirs and grade.score != theirs[name].score:
            own, other = grade_on_scale(grade, grading.scales[name]), _grade(theirs[name])
            yield f"For {name.replace('_', ' ')}, the judge of the debate gave it {own}, and the other {other}."
