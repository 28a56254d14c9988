"""Puts a resolved topic into the form in which it is stored and exported."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from orchestrator.match.corrections import Anchored
from orchestrator.match.position_index import PositionIndex
from orchestrator.match.relations import can_relate, explain, related_groups
from orchestrator.match.understood import Understood
from orchestrator.resolve.marking import Shown
from orchestrator.schema.acts import NoConflict, Same
from orchestrator.schema.claim import Source
from orchestrator.schema.links import Bearing
from orchestrator.schema.marks import tag
from orchestrator.schema.notation import Translation
from orchestrator.schema.outcome import PositionRecord, RelationRecord, Standing, Support, WorkRecord
from orchestrator.schema.rubric import Rubric
from orchestrator.schema.topic import Citation, Position, Topic, quotation_key
from orchestrator.score.approach import chain_reasons
from orchestrator.score.position import Score, WeighedWork
from orchestrator.text import clip, listing, slug

_RELATIONS_LISTED = 20
_WARNINGS = {"denies": "contradicts the claim", "silent": "does not bear the claim out", "unread": "was not checked"}


def disputed(topic: Topic) -> set[str]:
    """The ids of the positions that overlap another, standing or not."""
    position_indexes = map(PositionIndex, related_groups(topic.positions))
    return {p.id for group in position_indexes for p in group.positions if any(group.overlapping(p))}


def position_record(
    topic: str,
    position: Position,
    score: Score,
    standing: Standing,
    rubric: Rubric,
    *,
    marker: Shown,
    translation: Translation,
    relations: tuple[RelationRecord, ...],
    has_conflicting_views: bool,
    debates: tuple[str, ...],
    corrections: tuple[str, ...] = (),
    ruled_by: str | None = None,
) -> PositionRecord:
    reasons = chain_reasons(
        score.value, len(score.counted), has_conflicting_views, position.explicit_reasoning, rubric.approach
    )
    works = [*score.counted, *(work for work in score.works.values() if work.discounted)]
    sources, against = _for_and_against(works, position)
    return PositionRecord(
        id=position.id,
        topic=topic,
        subject=position.subject,
        predicate=position.predicate,
        object=position.object,
        text=translation.text,
        label=position.label,
        valid_from=position.valid_from,
        valid_to=position.valid_to,
        sources=sources,
        against=against,
        score=float(score.value),
        breakdown=score.breakdown,
        status=standing.status,
        reason=standing.reason,
        leading=standing.leading,
        lead_reason=standing.lead_reason,
        marker=tag(marker.marker, overridden=bool(marker.override), translated=bool(translation.applied)),
        marker_reason=marker.reason,
        notes=marker.notes + ((f"Notation: {translation.note}",) if translation.applied else ()) + corrections,
        approach="crminf" if reasons else "chrystallum",
        approach_reasons=reasons,
        claims=tuple(position.claims),
        debates=debates,
        relations=relations,
        ruled_by=ruled_by,
    )


def _for_and_against(
    works: Iterable[WeighedWork], position: Position
) -> tuple[tuple[WorkRecord, ...], tuple[WorkRecord, ...]]:
    """A work may be on both sides, with different passages."""
    backing, against = [], []
    for work in works:
        cited = list(zip(work.citations, work.lenders, strict=True))
        found = [
            (c, by) for c, by in cited if by == position.id and c.is_finding and not position.is_backed_by(c.source)
        ]
        if found:
            against.append(_work_record(work, found, position, discounted=True))
        if rest := [entry for entry in cited if entry not in found]:
            backing.append(_work_record(work, rest, position, discounted=work.discounted))
    return tuple(backing), tuple(against)


def _work_record(
    work: WeighedWork, cited: Sequence[tuple[Citation, str]], position: Position, *, discounted: bool
) -> WorkRecord:
    lenders = {lender for _, lender in cited}
    return WorkRecord(
        id=work.id,
        name=work.name,
        tier=work.tier,
        discounted=discounted,
        via=() if position.id in lenders else tuple(sorted(lenders)),
        citations=tuple(citation.source for citation, _ in cited),
    )


def correction_notes(topic: Topic, acts: Iterable[Anchored]) -> dict[str, tuple[str, ...]]:
    """For each position, who has corrected how it relates to another, and why."""
    notes: dict[str, tuple[str, ...]] = defaultdict(tuple)
    for anchored in (anchored for anchored in acts if isinstance(anchored.signed.act, Same | NoConflict)):
        signed, (a, b) = anchored.signed, anchored.among(topic.positions)
        if a and b and len(set(anchored.claims)) > 1 and (a is b) == isinstance(signed.act, Same):
            what = signed.summary.removeprefix("Ruled").removesuffix(".")
            for key in {a.id, b.id}:
                notes[key] += (f"{signed.name} ruled{what}: {signed.reason}",)
    return dict(notes)


def tier_warnings(entry: Understood, score: Score) -> Iterator[str]:
    """For each of a claim's sources that the position's claims give several tiers, or the configuration another."""
    for given, cited in zip(entry.claim.sources, entry.sources, strict=False):
        if cited.tier_is_configured and given.tier and slug(given.tier) != cited.source.tier:
            yield f'"{clip(cited.source.label, 60)}" counts as {cited.source.tier}: the configured tier goes first'
    own = [cited.source for cited in entry.sources]
    for work in score.works_of_several_tiers:
        if any(citation.source in own for citation in work.citations):
            yield f'"{clip(work.name, 60)}" is cited as {listing(work.tiers)}: each citation keeps its own tier'


def bearings_of(entry: Understood, position: Position) -> tuple[Bearing, ...]:
    """One for each of a claim's sources that has a passage."""
    return tuple(filter(None, (position.bearing(cited.source) for cited in entry.sources)))


def passage_support(found: Iterable[Bearing]) -> tuple[Support, ...]:
    return tuple("supports" if b.bears_out else "contradicts" if b.extent == "denies" else "unclear" for b in found)


def passage_warnings(entry: Understood, position: Position) -> Iterator[str]:
    sources = [cited.source for cited in entry.sources]
    for extent, what in _WARNINGS.items():
        for name, why in passages_that(extent, sources, position):
            # Said alike of many claims, the last two take one line in a run's summary.
            is_named = extent == "denies" or len(entry.passages) > 1
            yield f"the passage from {name} {what}{why}" if is_named else f"its passage {what}{why}"
    for name in misquoted_works(sources, position):
        yield f"its quotation is not in the library's copy of {name}"


def misquoted_works(sources: Iterable[Source], position: Position) -> list[str]:
    return sorted(
        {source.label for source in sources if position.misquoted and quotation_key(source) in position.misquoted}
    )


def passages_that(extent: str, sources: Iterable[Source], position: Position) -> list[tuple[str, str]]:
    """For each passage with this reading: its source's name, and the reason, if that is known."""
    return sorted(
        {
            (source.label or "an unnamed source", f": {found.difference}" if found.difference else "")
            for source in sources
            if (found := position.bearing(source)) and found.extent == extent
        }
    )


def relation_records(topic: Topic) -> dict[str, tuple[RelationRecord, ...]]:
    """For each position, its relations that involve a sentence, and what found them."""
    if not any(position.reading.wording or position.links for position in topic.positions):
        return {}
    records = {}
    for group in map(PositionIndex, related_groups(topic.positions)):
        for position in group.positions:
            found = ((other.id, explain(position, other)) for other in group.may_relate(position))
            listed = (RelationRecord(position=other, **dict(why)) for other, why in found if why)
            records[position.id] = tuple(islice(listed, _RELATIONS_LISTED))
    return records


def sources_differ(topic: Topic) -> bool:
    """Whether different sources gave different values, none of which claims to be the only one."""
    if can_relate(topic.positions):
        return False
    backers = {frozenset(citation.work for citation in position.citations) for position in topic.positions}
    return len(backers) > 1 and len({position.reading.key for position in topic.positions}) > 1
