"""Gathers the summary of a run, and prints it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import get_args

from orchestrator.cli.console import Exit, complain, say, say_json
from orchestrator.explain.summary import (
    CONTESTS_SHOWN,
    SETTLED_SHOWN,
    Forecast,
    RowError,
    Summary,
    forecast_lines,
    summary_lines,
)
from orchestrator.graph.bound import Run
from orchestrator.ledger.ledger import Ledger
from orchestrator.ledger.queries import statuses, topic_positions
from orchestrator.read.places import Place, Places
from orchestrator.read.rows import ColumnUse
from orchestrator.schema.acts import ActRecord
from orchestrator.schema.calls import Usage, cost_of
from orchestrator.schema.outcome import PUSHED_OUT, Decision, Status, TopicRecord
from orchestrator.schema.transcript import BUILT_IN
from orchestrator.services.run_notes import distinct_warnings, names_in_doubt, undeclared_predicates
from orchestrator.services.setup import Setup
from orchestrator.text import count, listing

_WARNINGS_SHOWN = 20
_TIER_ADVICE = ". Add a column named tier, or give tiers under [sources] in debate.toml, which `debate init` drafts"


def summarise(
    ledger: Ledger,
    run: Run,
    topics: Mapping[str, TopicRecord],
    places: Places,
    file_warnings: Sequence[str],
    setup: Setup,
    columns: ColumnUse,
) -> Summary:
    decisions = run.tally.decisions
    by_status: Counter[str] = Counter()
    contested, settled = [], set()
    for (topic, status), number in statuses(ledger, topics).items():
        by_status[status] += number
        contested += [topic] * (status == "contested")
        settled.update([topic] * (status in PUSHED_OUT and len(topics[topic].seated) > 1))
    settled -= {*contested, *(topic for topic in settled if topics[topic].pending)}
    contested.sort(key=lambda topic: topics[topic].question)
    spent, (guessed, offers) = setup.meter.total(), names_in_doubt(ledger, topics, setup.settings)
    return Summary(
        claims=run.tally.claims,
        new_claims=run.new_claims,
        skipped=decisions["skipped"],
        skipped_values=dict(run.tally.skipped.most_common()),
        columns_read_as=columns.read_as,
        unused_columns=columns.unused,
        invalid=decisions["invalid"],
        pending=sum(bool(topic.pending) for topic in topics.values()),
        debates=run.debates,
        findings=run.findings,
        model_calls=spent.calls,
        input_tokens=spent.input_tokens,
        output_tokens=spent.output_tokens,
        cached_tokens=spent.cached_tokens,
        reasoning_tokens=spent.reasoning_tokens,
        cost=cost_of(setup.meter.usage, setup.settings.config.prices),
        dry_run=_forecast(setup),
        pending_reasons=dict(Counter(topic.pending for topic in topics.values() if topic.pending).most_common()),
        decisions={name: decisions[name] for name in get_args(Decision) if decisions[name]},
        statuses={name: by_status[name] for name in get_args(Status) if by_status[name]},
        topics=len(topics),
        contested_topics=len(contested),
        contests=contested[:CONTESTS_SHOWN],
        settled_topics=len(settled),
        settled=sorted(settled, key=lambda topic: topics[topic].question)[:SETTLED_SHOWN],
        review=sum(bool(topic.concerns) for topic in topics.values()),
        changed_verdicts=run.changed_verdicts,
        replacements=run.replacements,
        guessed_links=guessed,
        alias_suggestions=offers,
        warnings=[
            *file_warnings,
            *run.warnings,
            *_panel_warnings(setup, topics.values()),
            *_undeclared_warnings(topics.values()),
            *_claim_warnings(run, places),
        ],
        errors=problems(run, places),
    )


def problems(run: Run, places: Places) -> list[RowError]:
    return [RowError(**places[row]._asdict(), reason=reason) for row, reason in run.tally.invalid.items()]


def complain_of(errors: Iterable[RowError]) -> None:
    for problem in errors:
        complain("error", f"{Place(problem.file, problem.line, problem.sheet)}: {problem.reason}")


def report(
    ledger: Ledger,
    summary: Summary,
    topics: Mapping[str, TopicRecord],
    opening: Iterable[str],
    *,
    as_json: bool,
    warned: int = 0,
) -> Exit:
    """The first `warned` of the warnings have been printed already."""
    complain_of(summary.errors)
    for warning in summary.warnings[warned:_WARNINGS_SHOWN]:
        complain("warning", warning)
    if len(summary.warnings) > _WARNINGS_SHOWN:
        complain("warning", f"{len(summary.warnings) - _WARNINGS_SHOWN:,} more; --json lists them all")
    for reason, times in list(summary.pending_reasons.items())[:_WARNINGS_SHOWN]:
        complain("error", f"{count(times, 'topic')} pending: {reason}")

    if as_json:
        say_json(summary.model_dump(mode="json"))
    elif summary.dry_run:
        say(["Dry run: no model was called, and nothing was stored.", *opening, *forecast_lines(summary)])
    else:
        say(opening)
        say(replacement_lines(ledger, summary.replacements))
        shown = {topic: topic_positions(ledger, topic) for topic in (*summary.settled, *summary.contests)}
        say(summary_lines(summary, topics, shown))
        if topics:
            say(
                [
                    "",
                    "For the reasons: debate show ID_OR_SUBJECT. For every position: debate export --all --format csv.",
                ]
            )
    return Exit.PARTLY_DONE if summary.invalid or summary.pending else Exit.DONE


def replacement_lines(ledger: Ledger, replacements: Iterable[ActRecord]) -> Iterator[str]:
    for done in replacements:
        from orchestrator.cli.acting import how_to_undo  # it brings all of people's acts with it

        yield f"{done.summary} {how_to_undo(done.number, ledger)}"


def _forecast(setup: Setup) -> Forecast | None:
    if setup.dry_run_asker is None:
        return Forecast() if setup.dry_run else None
    expected = setup.dry_run_asker.expected
    cost = cost_of(expected, setup.settings.config.prices)
    return Forecast(
        **sum(expected.values(), Usage()).model_dump(), most_calls=setup.dry_run_asker.most_calls, cost=cost
    )


def _panel_warnings(setup: Setup, topics: Iterable[TopicRecord]) -> Iterator[str]:
    awaited = sorted({topic.panel for topic in topics if topic.pending and topic.panel} - {BUILT_IN})
    if awaited and not setup.panel_was_chosen:
        yield f"debates are waiting for {listing(awaited)}: pass --model to go on, or --model builtin to do without"
    yield from setup.notes
    prices = setup.settings.config.prices
    if prices and (unpriced := sorted(setup.meter.usage.keys() - prices.keys())):
        yield f"no cost is given, because [prices] lacks {listing(unpriced)}"


def _undeclared_warnings(topics: Iterable[TopicRecord]) -> Iterator[str]:
    if undeclared := undeclared_predicates(topics):
        names = listing((f'"{name}" ({count(times, "subject")})' for name, times in undeclared), 12)
        yield (
            f"sources give different values for {names}. Undeclared, these never conflict. To say whether one value "
            f'or many can hold, put [predicates."{undeclared[0][0]}"] in debate.toml, with values = "one" or "many"'
        )


def _claim_warnings(run: Run, places: Places) -> Iterator[str]:
    """Each distinct warning once, at its first place."""
    for warning, first, others in distinct_warnings(run.tally, places):
        advice = _TIER_ADVICE * warning.startswith("no tier given: that counts")
        yield f"{first}{f' and {others:,} more' if others else ''}: {warning}{advice}"
