"""Puts a resolved topic into the form in which it is stored and exported."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice

from orchestrator.match.corrections import Anchored
from orchestrator.match.position_index import PositionIndex
from orchestrator.match.relations import can_relate, explain, related_groups
from orchestrator.match.understood import Understood
from orchestrator.schema.acts import NoConflict, Same
from orchestrator.schema.claim import Source
from orchestrator.schema.links import Bearing
from orchestrator.schema.outcome import RelationRecord, Support, WorkRecord
from orchestrator.schema.topic import Citation, Position, Topic, quotation_key
from orchestrator.score.position import Score, WeighedWork
from orchestrator.text import clip, listing, slug

_RELATIONS_LISTED = 20
_WARNINGS = {"denies": "contradicts the claim", "silent": "does not bear the claim out", "unread": "was not checked"}


def disputed(topic: Topic) -> set[str]:
    """The ids of the positions that overlap another, standing or not."""
    position_indexes = map(PositionIndex, related_groups(topic.positions))
    return {p.id for group in position_indexes for p in group.positions if any(group.overlapping(p))}


def for_and_against(score: Score, position: Position) -> tuple[tuple[WorkRecord, ...], tuple[WorkRecord, ...]]:
    """Its works, best first. One may be on both sides, with different passages."""
    backing, against = [], []
    for work in (*score.counted, *(work for work in score.works.values() if work.discounted)):
        citations, lenders = work.citations, work.lenders
        if position.bearings:
            cited = list(zip(citations, lenders, strict=True))
            if found := [
                c for c, by in cited if by == position.id and c.is_finding and not position.is_backed_by(c.source)
            ]:
                against.append(_work_record(work, found, (), discounted=True))
                rest = [(c, by) for c, by in cited if by != position.id or c not in found]
                citations, lenders = [c for c, _ in rest], [by for _, by in rest]
        if citations:
            via = () if position.id in lenders else tuple(sorted(set(lenders)))
            backing.append(_work_record(work, citations, via, discounted=work.discounted))
    return tuple(backing), tuple(against)


def _work_record(work: WeighedWork, cited: Iterable[Citation], via: tuple[str, ...], *, discounted: bool) -> WorkRecord:
    sources = tuple([citation.source for citation in cited])
    return WorkRecord(id=work.id, name=work.name, tier=work.tier, discounted=discounted, via=via, citations=sources)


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


def tier_warnings(entry: Understood, of_several_tiers: Iterable[WeighedWork]) -> Iterator[str]:
    """For each of a claim's sources that the position's claims give several tiers, or the configuration another."""
    for given, cited in zip(entry.claim.sources, entry.sources, strict=False):
        if cited.tier_is_configured and given.tier and slug(given.tier) != cited.source.tier:
            yield f'"{clip(cited.source.label, 60)}" counts as {cited.source.tier}: the configured tier goes first'
    for work in of_several_tiers:
        if any(citation.source == cited.source for citation in work.citations for cited in entry.sources):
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
