"""Topics, positions and claims as lines of text."""

from collections.abc import Iterator, Sequence

from orchestrator.schema.claim import Claim, Source
from orchestrator.schema.marks import Override
from orchestrator.schema.outcome import Breakdown, PositionRecord, TopicRecord
from orchestrator.schema.result import Result
from orchestrator.text import clip, figure, listing, percent, short


def backers(position: PositionRecord, limit: int = 3) -> str:
    return listing((work.name for work in position.sources if not work.discounted), limit)


def label(position: PositionRecord) -> str:
    """Only the text of a position is translated into the user's notation."""
    return position.text if position.marker.endswith("[NC]") else position.label


def how_probable(position: PositionRecord) -> str:
    """To follow its status."""
    return "" if position.probability is None else f", {percent(position.probability)} probable"


def topic_lines(topic: TopicRecord, positions: Sequence[PositionRecord], first: int = 1) -> Iterator[str]:
    """The positions are steps, numbered from `first`."""
    yield f"{topic.question}  ({short(topic.id)})"
    has_runners_up = not all(position.leading for position in positions)
    for number, position in enumerate(positions, first):
        state = f"{figure(position.score)} {position.status}{', leading' * (position.leading and has_runners_up)}"
        state += how_probable(position)
        yield f"  {number}. {position.marker} {label(position)}  {state}  ({short(position.id)})"
        yield f"      from {backers(position)}"
        if position.status not in ("accepted", "provisional") or position.ruled_by:
            yield f"      {position.reason}"
        yield from (f"      {line}" for line in (position.lead_reason, *position.notes) if line)
    if not positions:
        yield "  All its claims have been withdrawn."
    for concern in topic.concerns:
        yield f"  Needs a look: {concern.text}"
    if topic.pending:
        yield f"  Debate pending: {topic.pending}"
    elif topic.debate:
        yield f"  Debated: debate show {short(topic.debate)}"


def waterfall(breakdown: Breakdown, score: float) -> Iterator[str]:
    """One row for each contribution to a score."""
    yield f"   {figure(breakdown.base):<6} base: {breakdown.why}"
    for row in breakdown.modifiers:
        amount = f"{'-' if row.value < 0 else '+'}{figure(abs(row.value))}"
        yield f"  {amount:<7} {row.name} (by {listing(row.by)}): {row.why}"
    total = breakdown.base + sum(row.value for row in breakdown.modifiers)
    yield f"  ={figure(score):<6}" + ("" if 0 <= total <= 1 else " (a score stays within 0 and 1)")


def _citation(source: Source) -> Iterator[str]:
    details = [str(part) for part in (source.year, source.locator, source.url) if part and part != source.label]
    if source.derived_from:
        details.append(f"derived from {listing(source.derived_from)}")
    if details:
        yield f"      {', '.join([source.label, *details])}"
    if source.passage:
        yield f'      "{clip(source.passage, 500)}"'


def marker_lines(tag: str, reason: str, notes: Sequence[str], history: Sequence[Override] = ()) -> Iterator[str]:
    yield f"  Marked {tag} because {reason.rstrip('.')}."
    yield from (f"  {note}" for note in notes)
    for entry in history:
        what = f"set [{entry.marker}]" if entry.marker else f"undid {'an' if entry.undoes else 'the last'} override"
        yield f"  {entry.when}  {entry.who} {what}: {entry.why}"


def position_lines(position: PositionRecord, topic: TopicRecord) -> Iterator[str]:
    yield f"{position.marker} {position.text}  ({position.id})"
    yield f"  {position.status}{', leading' if position.leading else ''}{how_probable(position)}. {position.reason}"
    if position.lead_reason:
        yield f"  {position.lead_reason}"
    yield from marker_lines(position.marker, position.marker_reason, position.notes)
    yield f"  Recorded as {position.approach}: {'; '.join(position.approach_reasons) or 'a simple property will do'}."
    yield ""
    yield "Score"
    yield from waterfall(position.breakdown, position.score)
    yield ""
    yield "Sources"
    for work in position.sources:
        notes = [
            work.tier or "no tier",
            *["discounted"] * work.discounted,
            *["through a finer value"] * bool(work.via),
        ]
        yield f"  {work.name} ({', '.join(notes)})"
        yield from dict.fromkeys(line for source in work.citations for line in _citation(source))
    yield ""
    if position.against:
        yield "Found against it"
        yield from (line for work in position.against for source in work.citations for line in _citation(source))
        yield ""
    if position.relations:
        yield "Relations"
        yield from (
            f"  {r.relation}, {short(r.position)}: {r.reason} (found by {r.found_by})" for r in position.relations
        )
        yield ""
    yield f"Claims: {listing(position.claims, 12)}"
    yield f"Topic: {topic.question}  ({short(topic.id)})"
    for debate in position.debates:
        yield f"Debate: {short(debate)}" + ("" if debate == topic.debate else " (lapsed: the case has changed since)")


def statement(claim: Claim) -> str:
    return claim.text or f"{claim.subject}, {claim.predicate}: {claim.object}"


def claim_lines(claim: Claim, result: Result, marker: str) -> Iterator[str]:
    yield f"{marker} Claim {claim.id}{f' by {claim.agent}' if claim.agent else ''}: {statement(claim)}"
    yield f"  {result.reason}" if result.decision == "withdrawn" else f"  Decision on arrival: {result.decision}"
    if result.decision == "pending":
        yield f"  {result.reason}"
    if claim.premises:
        yield f"  Follows from: {', '.join(claim.premises)}"
    if claim.reasoning:
        yield f"  Reasoning: {claim.reasoning}"
    for warning in result.warnings:
        yield f"  Warning: {warning}"
