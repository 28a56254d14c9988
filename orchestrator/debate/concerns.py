"""The reasons for a person to look at a topic, that come of its outcome or its debate."""

from collections.abc import Iterator, Mapping

from orchestrator.debate.proceedings import Debate, upheld
from orchestrator.resolve.standing import settle
from orchestrator.schema.outcome import Concern, Standing
from orchestrator.schema.topic import Topic
from orchestrator.schema.transcript import Transcript
from orchestrator.score.position import score_topic
from orchestrator.text import listing


def find_concerns(
    topic: Topic, outcome: Mapping[str, Standing], debate: Debate | Transcript | None
) -> tuple[Concern, ...]:
    found = []
    if debate:
        case = debate.case if isinstance(debate, Debate) else debate.case_file
        slips = dict.fromkeys(fact.text for fact in case.facts if fact.kind == "slip")
        found += [Concern(kind="slip", text=text) for text in slips]
        if debate.stopped == "budget":
            found.append(Concern(kind="budget", text="The debate ran out of rounds while motions were still passing."))
        unsure = [
            f'"{case.by_id[position].label}"'
            for position, grades in debate.rounds[-1].grades.items()
            if any(grade.score is None or grade.confidence in ("low", "unknown") for grade in grades.values())
        ]
        if unsure:
            found.append(Concern(kind="grade", text=f"The judge could not grade {listing(unsure, 3)} with confidence."))
        found += _pushed_out(topic, outcome, debate)
    for position in topic.positions:
        if doubt := outcome[position.id].doubt:
            found.append(Concern(kind="doubt", text=doubt))
        if outcome[position.id].leading and position.reading.kind == "unreadable":
            text = f'"{position.label}" is the only answer, and it cannot be read as a value of its kind.'
            found.append(Concern(kind="unreadable", text=text))
        elif outcome[position.id].by_tie_break:
            found.append(Concern(kind="tie", text=f'"{position.label}" leads only by a fixed tie-break.'))
        elif outcome[position.id].status == "held":
            found.append(Concern(kind="held", text=f'"{position.label}" is held for want of evidence.'))
    return tuple(found)


def _pushed_out(topic: Topic, outcome: Mapping[str, Standing], debate: Debate | Transcript) -> Iterator[Concern]:
    """The positions that are out, and would not be on the scores with which the debate opened."""
    out = [position for position in topic.positions if outcome[position.id].status == "rejected"]
    if out and upheld(debate.rounds):
        opening = debate.opening_scores if isinstance(debate, Debate) else score_topic(topic, debate.rubric)
        undebated = settle(topic, opening, debate.rubric.resolve)
        for position in (position for position in out if undebated[position.id].status != "rejected"):
            yield Concern(kind="doubt", text=f'A debate pushed out "{position.label}", which would otherwise stand.')
