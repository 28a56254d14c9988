"""What `debate extract` prints before the summary of its run."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from pydantic import field_serializer

from orchestrator.explain.summary import Forecast, Summary, calls_expected
from orchestrator.schema.base import Frozen
from orchestrator.schema.claim import Claim, Source
from orchestrator.schema.result import Result
from orchestrator.text import clip, count, figure, listing, mend, short

Lines = tuple[int, int]  # the first and the last

_CLAIMS_SHOWN = 30
_DROPPED_SHOWN = 10
_RIVALS_SHOWN = 2
_WIDTH = 160
_DOUBTS = {"contradicts": "its passage contradicts it", "unclear": "its passage does not plainly state it"}


class Dropped(Frozen):
    lines: Lines  # of its piece, where its passage was not found
    statement: str
    passage: str | None
    reason: str


class Unread(Frozen):
    lines: Lines
    reason: str


class Submitted(Frozen):
    lines: Lines
    claim: Claim
    result: Result

    @field_serializer("claim")
    def _as_given(self, claim: Claim) -> dict[str, Any]:
        return claim.model_dump(exclude_defaults=True)


class Extraction(Frozen):
    """Each proposal is a repeat, dropped or submitted."""

    file: str
    source: Source
    pieces: int
    proposed: int
    repeats: int
    dropped: list[Dropped]
    unread: list[Unread]
    submitted: list[Submitted]

    @field_serializer("source")
    def _as_given(self, source: Source) -> dict[str, Any]:
        return source.model_dump(exclude_defaults=True)


class ExtractionSummary(Summary):
    extraction: Extraction


def line_range(first: int, last: int) -> str:
    return f"line {first}" if first == last else f"lines {first}-{last}"


def statement(fields: Mapping[str, Any]) -> str:
    """What a claim says, however malformed it is."""
    subject, predicate, value, text, start, end = (
        "" if fields.get(key) is None else str(fields[key])
        for key in ("subject", "predicate", "object", "text", "valid_from", "valid_to")
    )
    said = f"{subject}, {predicate}: {value}" if predicate and (value or not text) else text or subject
    period = " ".join(f"{word} {date}" for word, date in (("from", start), ("to", end)) if date)
    return mend(clip(f"{said} ({period})" if period else said, _WIDTH))


def unread_lines(extraction: Extraction) -> Iterator[str]:
    """Each reason once, with neighbouring pieces joined."""
    places: dict[str, list[Lines]] = defaultdict(list)
    for unread in extraction.unread:
        (first, last), ranges = unread.lines, places[unread.reason]
        ranges.append((ranges.pop()[0] if ranges and first <= ranges[-1][1] + 2 else first, last))
    for reason, ranges in places.items():
        yield f"{extraction.file}, {listing((line_range(*lines) for lines in ranges), 6)}: not read: {reason}"


def extraction_lines(extraction: Extraction, forecast: Forecast | None) -> Iterator[str]:
    source = extraction.source
    cited = ", ".join(filter(None, [source.author, source.title])) or source.label
    about = ", ".join(str(part) for part in (source.year, source.tier) if part)
    yield f"{extraction.file}: {count(extraction.pieces, 'piece')}, cited as {cited}{f' ({about})' * bool(about)}."
    if forecast:
        yield f"Expect about {calls_expected(forecast)}."
        yield "Retries come on top, and so do debates on the claims that are yet to be found."
        return
    parts = [f"{len(extraction.submitted):,} submitted", f"{len(extraction.dropped):,} dropped"]
    parts += [count(extraction.repeats, "repeat")] * bool(extraction.repeats)
    yield f"The model proposed {count(extraction.proposed, 'claim')}: {', '.join(parts)}."
    if extraction.unread:
        yield f"Not read: {count(len(extraction.unread), 'piece')}. Run again to finish; no answer is paid for twice."
    yield from _dropped(extraction.dropped)
    yield from _submitted(extraction.submitted)
    yield ""


def _dropped(dropped: Sequence[Dropped]) -> Iterator[str]:
    if dropped:
        yield ""
        yield _heading("Dropped", len(dropped), _DROPPED_SHOWN)
    for entry in dropped[:_DROPPED_SHOWN]:
        yield f"  {entry.statement or '(nothing)'}  ({line_range(*entry.lines)})"
        yield f"      {entry.reason}" + (f': "{clip(entry.passage, _WIDTH // 2)}"' if entry.passage else "")
    for reason, times in Counter(entry.reason for entry in dropped[_DROPPED_SHOWN:]).most_common(3):
        yield f"  {times:,} more because {reason}"


def _submitted(submitted: Sequence[Submitted]) -> Iterator[str]:
    """In the order of the text. If there are too many, those that met a rival are the ones shown."""
    if submitted:
        yield ""
        yield _heading("Submitted", len(submitted), _CLAIMS_SHOWN)
    telling = sorted(submitted, key=lambda entry: (not entry.result.rivals, entry.result.decision == "accept"))
    for entry in sorted(telling[:_CLAIMS_SHOWN], key=lambda entry: entry.lines):
        result, place = entry.result, f"{line_range(*entry.lines)}, {short(entry.claim.id or '')}"
        standing = f"{result.status} {figure(result.score or 0)}"
        yield f"  {result.decision:<9} {result.marker} {statement(entry.claim.content())}  [{standing}]  ({place})"
        yield from (f"{'':12}{_DOUBTS[support]}" for support in result.passages if support in _DOUBTS)
        for rival in result.rivals[:_RIVALS_SHOWN]:
            relation = "conflicts with" if rival.relation == "conflict" else "another view is"
            backing = f"{rival.status} {figure(rival.score)}, {listing(rival.sources, 2)}"
            yield f"{'':12}{relation} {clip(rival.text, _WIDTH)}  [{backing}]"
        if (more := len(result.rivals) - _RIVALS_SHOWN) > 0:
            yield f"{'':12}and {more} more"


def _heading(name: str, number: int, shown: int) -> str:
    return f"{name}: {number:,}" + f", {shown} shown (--json lists them all)" * (number > shown)
