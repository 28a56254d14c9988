"""Track records as lines of text."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from orchestrator.identify.works import name_key
from orchestrator.schema.outcome import STANDING, PositionRecord
from orchestrator.schema.track import LEAST_DISPUTED, LEAST_QUESTIONS, LEAST_SOURCES, TrackRecord, TrackRecords, Weights
from orchestrator.text import clip, count, listing

CLOSE_COPY = 0.5  # a weaker link is discounted too, but may be no more than a shared habit
RATE_NAMES = {
    "reliability": "right",
    "vague": "vague",
    "near_misses": "near miss",
    "omits": "omits",
    "adds": "adds",
}
RATE_MEANINGS = {
    "reliability": "its answers that seem true",
    "vague": "its single values that are true, but less exact than another source's",
    "near_misses": "its single values that are wrong, but close",
    "omits": "the true words of a list of names that it leaves out",
    "adds": "the false words of a list of names that it puts in",
}


def find_source(records: TrackRecords, name: str) -> TrackRecord | None:
    return next((record for record in records.sources if name_key(record.name) == name_key(name)), None)


def sources_lines(records: TrackRecords, limit: int | None = None) -> Iterator[str]:
    """A table of the sources, busiest first, and who copies whom."""
    if not records.enough_data:
        yield too_little(records)
        shown = records.sources[:limit]
        yield from (f"  {record.name}: {count(record.questions, 'question')}" for record in shown)
        if more := len(records.sources) - len(shown):
            yield f"  and {more:,} more"
        return
    known = [record for record in records.sources if record.enough_data]
    yield (
        f"Estimated from {count(records.questions, 'question')} that several sources answer "
        f"({records.disputed:,} disputed), with no answer key."
    )
    yield ""
    yield from _table(known[:limit], len(known))
    if unknown := len(records.sources) - len(known):
        yield ""
        yield f"Counted as typical, with fewer than {LEAST_QUESTIONS} questions: {count(unknown, 'source')}."
    yield ""
    groups = copying_groups(known)
    yield "Seem to copy (which of them came first is a guess):" if groups else "No source seems to copy another."
    for original, copiers in list(groups.items())[:limit]:
        yield f"  {original}, by {listing(copiers, 8)}"


def too_little(records: TrackRecords) -> str:
    busy = sum(record.questions >= LEAST_QUESTIONS for record in records.sources)
    return (
        f"Too little data for track records, so sources count equally. It takes {LEAST_DISPUTED} disputed questions "
        f"(there are {records.disputed:,}), and {LEAST_SOURCES} sources that each share {LEAST_QUESTIONS} questions "
        f"with another (there are {busy:,})."
    )


def telling_rates(records: Sequence[TrackRecord]) -> list[str]:
    """The rates that are worth a column."""
    return [field for field in RATE_NAMES if field == "reliability" or any(getattr(r, field) for r in records)]


def _table(records: Sequence[TrackRecord], total: int) -> Iterator[str]:
    fields = telling_rates(records)
    width = max(len("source"), *(len(clip(record.name, 36)) for record in records))
    yield f"{'source':<{width}}  questions{''.join(f'{RATE_NAMES[field]:>11}' for field in fields)}  seems to copy"
    for record in records:
        rates = "".join(f"{'-' if (rate := getattr(record, field)) is None else f'{rate:.0%}':>11}" for field in fields)
        yield f"{clip(record.name, 36):<{width}}  {record.questions:>9,}{rates}  {clip(original_of(record) or '', 30)}"
    if total > len(records):
        yield f"and {total - len(records):,} more"
    yield ""
    yield from (f"{RATE_NAMES[field]}: the share of {RATE_MEANINGS[field]}" for field in fields)


def original_of(record: TrackRecord) -> str | None:
    return next((copying.source for copying in record.copies if copying.rate >= CLOSE_COPY), None)


def _copies(record: TrackRecord, names: set[str]) -> bool:
    return any(copying.source in names and copying.rate >= CLOSE_COPY for copying in record.copies)


def copying_groups(records: Sequence[TrackRecord]) -> dict[str, list[str]]:
    """For each source that is copied and copies none, all who follow it at any remove. The largest group is first."""
    originals = {record.name: original for record in records if (original := original_of(record))}
    groups = defaultdict(list)
    for copier, first in originals.items():
        while first in originals:
            first = originals[first]
        groups[first].append(copier)
    return dict(sorted(groups.items(), key=lambda group: -len(group[1])))


def source_lines(record: TrackRecord, records: TrackRecords) -> Iterator[str]:
    """One source in detail."""
    yield f"{record.name}: answers {count(record.questions, 'question')} that another source answers too"
    if not record.enough_data:
        typical = f"Too few for a record (it takes {LEAST_QUESTIONS}), so it counts as a typical source."
        yield f"  {typical if records.enough_data else too_little(records)}"
        return
    for field, meaning in RATE_MEANINGS.items():
        if rate := getattr(record, field):
            yield f"  {rate:>4.0%}  {meaning}"
    for copying in record.copies:
        verb = "Seems to copy" if copying.rate >= CLOSE_COPY else "Often errs with"
        shared = count(copying.shared_mistakes, "shared mistake")
        yield f"  {verb} {copying.source} ({shared}): where they agree, its vote is cut by {copying.rate:.0%}."
    if followers := [other.name for other in records.sources if _copies(other, {record.name})]:
        yield f"  Seems to be copied by {listing(followers, 8)}."


def support_lines(positions: Sequence[PositionRecord], support: Weights, records: TrackRecords) -> Iterator[str]:
    """Why the leader leads: the weight of a topic's standing positions, as `weigh` gives it, and who lends it."""
    standing = [position for position in positions if position.status in STANDING]
    if all(position.leading for position in standing):
        return
    if not records.enough_data:
        yield "  There is too little data for track records, so sources count equally."
    weighed = sorted((p for p in standing if p.id in support), key=lambda p: (not p.leading, -support[p.id], p.id))
    if weighed:
        yield "  Weight of support, by the sources' track records (it decides between equal scores):"
    known = {name_key(record.name): record for record in records.sources if record.enough_data}
    leaders = {position.id for position in standing if position.leading}
    for position in weighed[:5]:
        weight = support[position.id]
        figure = "<0.01" if weight < 0.005 else ">0.99" if weight > 0.995 else f"{weight:.2f}"
        yield f"    {figure:>5} {position.label}{role_of(position, leaders)}"
        yield from (f"          {line}" for line in backing_of(position, known))
    if len(weighed) > 5:
        yield f"    and {len(weighed) - 5:,} more, with less"


def role_of(position: PositionRecord, leaders: set[str]) -> str:
    if position.leading:
        return ", leading"
    return ", true if the leader is" if any(leaders.intersection(work.via) for work in position.sources) else ""


def backing_of(position: PositionRecord, known: Mapping[str, TrackRecord]) -> Iterator[str]:
    works = [work for work in position.sources if not work.discounted]
    records = [known[key] for key in dict.fromkeys(name_key(work.name) for work in works) if key in known]
    records.sort(key=lambda record: (-(record.reliability or 0), record.name))
    names = {record.name for record in records}
    copiers = [record.name for record in records if _copies(record, names)]
    own = [f"{record.name} ({record.reliability:.0%} right)" for record in records if record.name not in copiers]
    if own:
        yield f"from {listing(own)}"
    if copiers:
        yield f"discounted as copies: {listing(copiers)}"
    if unknown := [work.name for work in works if name_key(work.name) not in known]:
        yield f"counted as typical, for lack of a record: {listing(unknown)}"
