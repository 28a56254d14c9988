"""What a run prints when it ends."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated

from pydantic import Field

from orchestrator.explain.concerns import concern_lines
from orchestrator.explain.positions import backers
from orchestrator.explain.toml_text import alias_line
from orchestrator.schema.acts import ActRecord
from orchestrator.schema.base import SPARSE, Frozen
from orchestrator.schema.calls import Usage
from orchestrator.schema.identity import AliasSuggestion
from orchestrator.schema.outcome import PUSHED_OUT, PositionRecord, TopicRecord
from orchestrator.schema.rubric import KNOWN_FACTS
from orchestrator.schema.run import ChangedVerdict, PositionVerdict
from orchestrator.text import count, figure, listing, short

CONTESTS_SHOWN = 25
SETTLED_SHOWN = 8
_ALIASES_SHOWN = 30
_ITEMS_SHOWN = 8
_NAMES_SHOWN = 50
_VALUES_SHOWN = 3


class RowError(Frozen):
    file: str
    line: int
    sheet: Annotated[str | None, SPARSE] = None
    reason: str


class Forecast(Usage):
    """What a dry run expects of the real one."""

    most_calls: int = 0
    cost: float | None = None


class Summary(Frozen):
    """The counts are for this run. Statuses are of the topics that it touched."""

    claims: int
    new_claims: int
    skipped: int
    skipped_values: dict[str, int]  # by spelling, the commonest first
    columns_read_as: dict[str, str]
    unused_columns: list[str]
    invalid: int
    pending: int
    debates: int
    findings: int  # passages that research entered
    model_calls: int
    input_tokens: int
    output_tokens: int
    cached_tokens: int = 0  # of the input
    reasoning_tokens: int = 0  # of the output
    cost: float | None
    dry_run: Forecast | None
    pending_reasons: dict[str, int]
    decisions: dict[str, int]
    statuses: dict[str, int]
    topics: int
    contested_topics: int
    contests: list[str] = Field(exclude=True)  # those of them that are printed
    settled_topics: int  # on which a debate has pushed a position out, and left no contest
    settled: list[str] = Field(exclude=True)
    review: int
    changed_verdicts: list[ChangedVerdict]
    replacements: list[ActRecord]
    guessed_links: int  # pairs of names that are taken for one entity
    alias_suggestions: list[AliasSuggestion]
    warnings: list[str]
    errors: list[RowError]


def summary_lines(
    summary: Summary, topics: Mapping[str, TopicRecord], positions: Mapping[str, list[PositionRecord]]
) -> Iterator[str]:
    yield from _counts(summary)
    if settled := summary.settled:
        shown = f", {len(settled)} shown" if len(settled) < summary.settled_topics else ""
        yield ""
        yield f"Settled in debate: {count(summary.settled_topics, 'topic')}{shown}"
        yield from (_settled(topics[topic], positions[topic]) for topic in settled)
    if contested := summary.contests:
        shown = f", {len(contested)} shown" if len(contested) < summary.contested_topics else ""
        yield ""
        yield f"Contested: {count(summary.contested_topics, 'topic')}{shown} (the leader comes first)"
        for topic in contested:
            yield from _contest(topics[topic], positions[topic])
    if summary.review:
        yield ""
        yield f"Needs a look: {count(summary.review, 'topic')}"
        yield from concern_lines(topics.values(), _ITEMS_SHOWN)
    if summary.guessed_links:
        yield ""
        pairs = count(summary.guessed_links, "pair")
        yield f"Taken for one entity on a guess: {pairs} of names, which `debate entities` lists."
    if summary.alias_suggestions:
        yield ""
        yield from _alias_offers(summary.alias_suggestions)
    if summary.pending:
        yield ""
        yield f"Pending: {count(summary.pending, 'topic')}. Nothing is lost: run again to finish."
        for reason, times in list(summary.pending_reasons.items())[:_ITEMS_SHOWN]:
            questions = sorted(topic.question for topic in topics.values() if topic.pending == reason)
            yield f"  {times:,} because {reason}"
            yield f"      {listing(questions, 3)}"


def opening_lines(summary: Summary) -> Iterator[str]:
    """What was read and, in a dry run, what to expect."""
    yield _rows(summary)
    yield from reading_lines(summary.skipped_values, summary.columns_read_as, summary.unused_columns)
    if forecast := summary.dry_run:
        yield f"Expect {count(summary.debates, 'debate')}, with about {calls_expected(forecast)}."
        if forecast.calls:
            yield f"If every debate ran all its rounds: {count(forecast.most_calls, 'call')}. Retries come on top."


def forecast_lines(summary: Summary) -> Iterator[str]:
    """What a real run would do to the claims that are stored already."""
    yield from (f"It would record this: {done.summary}" for done in summary.replacements)
    if changes := summary.changed_verdicts:
        yield f"Under these settings, {count(len(changes), 'verdict')} would change:"
        yield from (f"  {change.text}: {_verdict(change.before)} -> {_verdict(change.after)}" for change in changes)


def _verdict(verdict: PositionVerdict) -> str:
    return f"{verdict.status} at {figure(verdict.score)}{', leading' * verdict.leading}"


def reading_lines(skipped: Mapping[str, int], read_as: Mapping[str, str], unused: Sequence[str]) -> Iterator[str]:
    """What of the files was passed over, and what was read under another name."""
    if skipped:
        spellings = ((f'"{value}"' if value else "empty") + f" ({times:,})" for value, times in skipped.items())
        yield f"Skipped as no value: {listing(spellings, _NAMES_SHOWN)}."
    if read_as:
        pairs = (f'"{name}" as {field}' for name, field in read_as.items())
        yield f"Columns read by their names: {listing(pairs, _NAMES_SHOWN)}."
    if unused:
        names = listing((f'"{name}"' for name in unused), _NAMES_SHOWN)
        yield f"Columns not used, and only kept under meta: {names}."


def calls_expected(forecast: Forecast) -> str:
    return count(forecast.calls, "model call") + _spending(forecast.input_tokens, forecast.output_tokens, forecast.cost)


def _rows(summary: Summary) -> str:
    known = summary.claims - summary.new_claims
    parts = [count(summary.claims, "claim") + (f" ({known:,} seen before)" if known else "")]
    parts += [f"{summary.skipped:,} skipped for having no value"] * bool(summary.skipped)
    parts += [f"{summary.invalid:,} invalid"] * bool(summary.invalid)
    return f"Read {count(summary.claims + summary.skipped + summary.invalid, 'row')}: {', '.join(parts)}."


def _spending(tokens_in: int, tokens_out: int, cost: float | None) -> str:
    price = "" if cost is None else f", costing {cost:,.{2 if cost >= 1 else 4}f}"
    return f" ({tokens_in:,} tokens in, {tokens_out:,} out{price})" if tokens_in or tokens_out else ""


def _counts(summary: Summary) -> Iterator[str]:
    if summary.decisions:
        yield f"Decisions: {_tally(summary.decisions)}."
    if summary.findings:
        yield f"Research entered {count(summary.findings, 'passage')} from the library."
    spending = _spending(summary.input_tokens, summary.output_tokens, summary.cost)
    yield f"Held {count(summary.debates, 'debate')}, with {count(summary.model_calls, 'model call')}{spending}."
    if summary.statuses:
        yield f"Positions on {count(summary.topics, 'topic')}: {_tally(summary.statuses)}."


def _tally(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{number:,} {name}" for name, number in counts.items())


def _settled(topic: TopicRecord, positions: list[PositionRecord]) -> str:
    leaders = [position for position in positions if position.leading]
    out = [position for position in positions if position.status in PUSHED_OUT and position.id in topic.seated]
    grounds = {
        "the library": any(search.found for search in topic.searches),
        "a check": any(row.name == KNOWN_FACTS for position in out for row in position.breakdown.modifiers),
    }
    by = [name for name, holds in grounds.items() if holds]
    why = f", by {' and '.join(by)}" * bool(by)
    verdict = listing((p.label for p in leaders), 2) + f", and not {listing((p.label for p in out), 2)}" * bool(out)
    return f"  {topic.question} is {verdict}{why}  ({short(topic.debate or topic.id)})"


def _contest(topic: TopicRecord, positions: list[PositionRecord]) -> Iterator[str]:
    """The leader, then what stands against it. A coarser value that only backs another is left out."""
    contested = [position for position in positions if position.status == "contested"]
    backing = {position.id for position in contested if any(work.via for work in position.sources)}
    rivals = [position for position in contested if position.leading or position.id not in backing]
    values = [f"{p.marker} {p.label} [{figure(p.score)}, {backers(p, 2)}]" for p in rivals[:_VALUES_SHOWN]]
    more = f" | {len(rivals) - _VALUES_SHOWN:,} more" if len(rivals) > _VALUES_SHOWN else ""
    yield f"  {topic.question}  ({short(topic.id)})"
    yield f"      {' | '.join(values)}{more}"


def _alias_offers(offers: list[AliasSuggestion]) -> Iterator[str]:
    shown = f", {_ALIASES_SHOWN} shown" if len(offers) > _ALIASES_SHOWN else ""
    yield f"Perhaps one subject under two names: {len(offers):,}{shown}. Apart, they hide any disagreement."
    yield "Join those that are right with `debate join A B`, or paste their lines into debate.toml:"
    yield "  [aliases]"
    yield from (f"  {alias_line(offer.name, offer.aliases)}" for offer in offers[:_ALIASES_SHOWN])
