"""Track records as lines of text."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from orchestrator.identify.works import name_key
from orchestrator.schema.track import (
    LEAST_DISPUTED,
    LEAST_FOR_FIGURE,
    LEAST_QUESTIONS,
    LEAST_SOURCES,
    TrackRecord,
    TrackRecords,
)
from orchestrator.text import clip, count, listing

CLOSE_COPY = 0.5  # a weaker link is discounted too, but may be no more than a shared habit
_LEANINGS_SHOWN = 5
RATE_NAMES = {
    "reliability": "right",
    "vague": "vague",
    "near_misses": "near miss",
    "omits": "omits",
    "adds": "adds",
}
RATE_MEANINGS = {  # each follows a percentage
    "reliability": "of its answers seem right",
    "vague": "of its single values are right, but less exact than another source's, like a year for a full date",
    "near_misses": "of its single values are wrong, but close to the right one",
    "omits": "of the right names in a list, such as a book's authors, are missing from its lists",
    "adds": "of the wrong names that anyone put in a list are in its lists too",
}
INTERVAL_MEANING = "the range in which the true figure very probably lies (19 times in 20)"
HOW_JUDGED = "There is no answer key: each answer is judged by the other sources, or by a person's ruling."
COUNT_EQUALLY = "The sources differ no more than chance would make them, so they count equally."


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
    figured = [record for record in known if record.reliability is not None]
    ruled = f", {records.ruled:,} ruled on by a person" * bool(records.ruled)
    yield (
        f"Estimated from {count(records.questions, 'question')} that several sources answer "
        f"({records.disputed:,} disputed{ruled})."
    )
    yield HOW_JUDGED if records.tells_apart else COUNT_EQUALLY
    if figured:
        yield ""
        yield from _table(figured[:limit], len(figured))
    if few := [f"{r.name} ({r.questions})" for r in records.sources if r.reliability is None]:
        yield ""
        named = listing(few, 8 if limit else len(few))
        yield f"Too few questions for a figure, which takes {LEAST_FOR_FIGURE}: {named}."
    yield ""
    groups = copying_groups(known)
    yield "Seem to copy (which of them came first is a guess):" if groups else "No source seems to copy another."
    for original, copiers in list(groups.items())[:limit]:
        yield f"  {original}, by {listing(copiers, 8)}"


def too_little(records: TrackRecords) -> str:
    busy = sum(record.questions >= LEAST_QUESTIONS for record in records.sources)
    disputes = [f"{LEAST_DISPUTED} questions on which sources disagree (there are {records.disputed:,})"]
    shared = f"{LEAST_QUESTIONS} questions that another answers too"
    sources = [f"{LEAST_SOURCES} sources that each answer {shared} (there are {busy:,})"]
    lacking = disputes * (records.disputed < LEAST_DISPUTED) + sources * (busy < LEAST_SOURCES)
    needs = ", and ".join(lacking or disputes + sources)
    return f"Too little data for track records, so sources count equally. It takes {needs}."


def telling_rates(records: Sequence[TrackRecord]) -> list[str]:
    """The rates that are worth a column."""
    return [field for field in RATE_NAMES if field == "reliability" or any(getattr(r, field) for r in records)]


def _table(records: Sequence[TrackRecord], total: int) -> Iterator[str]:
    fields = telling_rates(records)
    width = max(len("source"), *(len(clip(record.name, 36)) for record in records))

    def line(name: str, cells: Sequence[str], original: str) -> str:
        return f"{clip(name, 36):<{width}}{''.join(f'{cell:>10}' for cell in cells)}  {clip(original, 30)}".rstrip()

    right, *others = (RATE_NAMES[field] for field in fields)
    yield line("source", [" questions", "disputed", right, "likely", *others], "seems to copy")
    for record in records:
        right, *others = ("-" if (rate := getattr(record, field)) is None else f"{rate:.0%}" for field in fields)
        cells = [f"{record.questions:,}", f"{record.disputed:,}", right, span(record.interval), *others]
        yield line(record.name, cells, original_of(record) or "")
    if total > len(records):
        yield f"and {total - len(records):,} more"
    yield ""
    yield "questions: those that another source answers too"
    yield from (f"{RATE_NAMES[field]}: this share {RATE_MEANINGS[field]}" for field in fields)
    yield f"likely: {INTERVAL_MEANING}"


def original_of(record: TrackRecord) -> str | None:
    return next((copying.source for copying in record.copies if copying.rate >= CLOSE_COPY), None)


def copies_one_of(record: TrackRecord, names: set[str]) -> bool:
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


def how_often_right(record: TrackRecord) -> str:
    return f"{span(record.interval)} right" if record.interval else f"only {count(record.questions, 'question')}"


def span(interval: tuple[float, float] | None) -> str:
    return f"{interval[0] * 100:.0f}–{interval[1]:.0%}" if interval else "–"


def what_was_counted(record: TrackRecord) -> str:
    ruled = f", and a person has ruled on {record.ruled:,}" * bool(record.ruled)
    shared = count(record.questions, "question")
    return f"It answers {shared} that another source answers too. They differ on {record.disputed:,}{ruled}."


def why_no_figure(record: TrackRecord, records: TrackRecords) -> str:
    if not records.enough_data:
        return too_little(records)
    typical = " It counts as a typical source." * (not record.enough_data)
    return f"That is too few to say how often it is right, which takes {LEAST_FOR_FIGURE}.{typical}"


def leaning_lines(record: TrackRecord) -> Iterator[str]:
    for leaning in sorted(record.leanings, key=lambda leaning: leaning.vote)[:_LEANINGS_SHOWN]:
        value = leaning.value.partition(" ")[2] or leaning.value  # without the name of its kind
        yield f'Often gives "{value}" where others do not, so its word for that counts for {1 - leaning.vote:.0%} less.'


def source_lines(record: TrackRecord, records: TrackRecords) -> Iterator[str]:
    """One source in detail."""
    yield record.name
    yield f"  {what_was_counted(record)}"
    if record.reliability is None:
        yield f"  {why_no_figure(record, records)}"
    for field, meaning in RATE_MEANINGS.items():
        if rate := getattr(record, field):
            yield f"  {rate:>4.0%}  {meaning}" + f" (likely {span(record.interval)})" * (field == "reliability")
    if record.reliability is not None:
        yield f"  {HOW_JUDGED if records.tells_apart else COUNT_EQUALLY}"
    for copying in record.copies:
        verb = "Seems to copy" if copying.rate >= CLOSE_COPY else "Often errs with"
        shared = count(copying.shared_mistakes, "shared mistake")
        yield f"  {verb} {copying.source} ({shared}): where they agree, its vote is cut by {copying.rate:.0%}."
    yield from (f"  {line}" for line in leaning_lines(record))
    if followers := [other.name for other in records.sources if copies_one_of(other, {record.name})]:
        yield f"  Seems to be copied by {listing(followers, 8)}."
