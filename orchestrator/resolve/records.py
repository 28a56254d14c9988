"""Puts a resolved topic into the form in which it is stored and exported."""

from orchestrator.match.matcher import Understood
from orchestrator.match.passages import bearing
from orchestrator.match.relations import can_relate, circles, overlapping
from orchestrator.schema.outcome import PositionRecord, Standing, Support, WorkRecord
from orchestrator.schema.rubric import Rubric
from orchestrator.schema.topic import Position, Topic
from orchestrator.score.approach import chain_reasons
from orchestrator.score.position import Score


def disputed(topic: Topic) -> set[str]:
    """The ids of the positions that overlap another, standing or not."""
    return {p.id for circle in circles(topic.positions) for p in circle if any(overlapping(p, circle))}


def position_record(
    topic: str,
    position: Position,
    score: Score,
    standing: Standing,
    rubric: Rubric,
    *,
    has_conflicting_views: bool,
    debates: tuple[str, ...],
) -> PositionRecord:
    reasons = chain_reasons(
        score.value, len(score.counted), has_conflicting_views, position.explicit_reasoning, rubric.approach
    )
    works = [*score.counted, *(work for work in score.works.values() if work.discounted)]
    return PositionRecord(
        id=position.id,
        topic=topic,
        subject=position.subject,
        predicate=position.predicate,
        object=position.object,
        text=position.text,
        label=position.label,
        valid_from=position.valid_from,
        valid_to=position.valid_to,
        sources=tuple(
            WorkRecord(
                id=work.id,
                name=work.name,
                tier=work.tier,
                discounted=work.discounted,
                via=() if position.id in work.lenders else tuple(sorted(set(work.lenders))),
                citations=tuple(citation.source for citation in work.citations),
            )
            for work in works
        ),
        score=float(score.value),
        breakdown=score.breakdown,
        status=standing.status,
        reason=standing.reason,
        leading=standing.leading,
        lead_reason=standing.lead_reason,
        marker=f"[{position.marker}]",
        marker_reason=position.marker_reason,
        approach="crminf" if reasons else "chrystallum",
        approach_reasons=reasons,
        claims=tuple(position.claims),
        debates=debates,
    )


def passage_support(entry: Understood, position: Position, rubric: Rubric) -> tuple[Support, ...]:
    passages = filter(None, (cited.source.passage for cited in entry.sources))
    extents = (bearing(passage, position, rubric.match.approximate_years).extent for passage in passages)
    return tuple("supports" if e == "states" else "contradicts" if e == "contradicts" else "unclear" for e in extents)


def sources_differ(topic: Topic) -> bool:
    """Whether different sources gave different values, none of which claims to be the only one."""
    if can_relate(topic.positions):
        return False
    backers = {frozenset(citation.work for citation in position.citations) for position in topic.positions}
    return len(backers) > 1 and len({position.reading.key for position in topic.positions}) > 1
