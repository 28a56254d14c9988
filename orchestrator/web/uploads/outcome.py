"""What became of an uploaded file, in words for someone who has no terminal."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from orchestrator.explain.summary import reading_lines
from orchestrator.export.rows import inert_rows
from orchestrator.graph.bound import Run
from orchestrator.ledger import queries
from orchestrator.ledger.ledger import Ledger
from orchestrator.read.columns import INIT_HINT
from orchestrator.read.places import Place
from orchestrator.read.rows import ColumnUse
from orchestrator.schema.acts import ActRecord
from orchestrator.schema.identity import AliasSuggestion
from orchestrator.services.run_notes import distinct_warnings, names_in_doubt, undeclared_predicates
from orchestrator.settings.load import Settings
from orchestrator.text import clip

_ROWS_SHOWN = 100
_NOTES_SHOWN = 20
# Advice for someone at a terminal, and what to say in its place.
_ADVICE = {
    re.escape(INIT_HINT): "give the columns those names, as the template file does",
    r'in a table, map it under \[columns\] as "source\.\w+", or run debate init': "ask whoever runs the server",
    r"\(in debate\.toml, under \[formats\], set dates [^)]*\)": "(write it as 3 April 1920, or as 1920-04-03)",
    r"\(in debate\.toml, under \[formats\], set decimal [^)]*\)": "(whoever runs the server can set the mark)",
    r'under \[columns\], map one of them to "meta"': "rename or remove one of them",
    r'run it with --replace --document (".*")': r"give it the name \1, and upload it with “Replace” ticked",
    "run it again with --replace": "upload it again with “Replace” ticked",
    "run it with --replace": "upload it with “Replace” ticked; if it is another file, give it another name",
}


class BadRow(NamedTuple):
    sheet: str | None
    line: int
    reason: str


@dataclass(frozen=True)
class Outcome:
    """Its lists are cut short, so that a kept job takes little memory."""

    decisions: Counter[str]  # `skipped` and `invalid` too
    new_claims: int
    debates: int
    contested: int
    pending: list[tuple[str, int]]  # why, and how many debates
    undeclared: list[tuple[str, int]]  # predicates on which sources differ, and on how many subjects
    reading: list[str]  # on the values that were skipped, and the columns
    replacements: list[ActRecord]
    warnings: list[str]
    aliases: list[AliasSuggestion]
    bad_rows: list[BadRow]

    @property
    def rows(self) -> int:
        return self.decisions.total()

    @property
    def claims(self) -> int:
        return self.rows - self.decisions["skipped"] - self.decisions["invalid"]


def outcome_of(
    ledger: Ledger, run: Run, places: Sequence[Place], notes: list[str], columns: ColumnUse, settings: Settings
) -> Outcome:
    topics = queries.topic_records(ledger, run.topics).values()
    warnings = [*notes, *run.warnings, *_on_rows(run, places)]
    if (more := len(warnings) - _NOTES_SHOWN) > 1:
        warnings[_NOTES_SHOWN:] = [f"{more:,} more warnings are on the pages of their claims"]
    return Outcome(
        decisions=run.tally.decisions,
        new_claims=run.new_claims,
        debates=run.debates,
        contested=sum(status == "contested" for _, status in queries.statuses(ledger, run.topics)),
        pending=Counter(topic.pending for topic in topics if topic.pending).most_common(_NOTES_SHOWN),
        undeclared=undeclared_predicates(topics)[:_NOTES_SHOWN],
        reading=list(reading_lines(dict(run.tally.skipped.most_common()), columns.read_as, columns.unused)),
        replacements=run.replacements,
        warnings=list(map(for_the_browser, warnings)),
        aliases=names_in_doubt(ledger, run.topics, settings)[1][:_NOTES_SHOWN],
        bad_rows=list(islice(_bad_rows(run, places), _ROWS_SHOWN)),
    )


def bad_rows_csv(run: Run, places: Sequence[Place]) -> Iterator[str]:
    return inert_rows(BadRow._fields, ((sheet or "", line, reason) for sheet, line, reason in _bad_rows(run, places)))


def for_the_browser(message: str) -> str:
    for advice, instead in _ADVICE.items():
        message = re.sub(advice, instead, message)
    return clip(message, 600)


def _bad_rows(run: Run, places: Sequence[Place]) -> Iterator[BadRow]:
    return (BadRow(places[n].sheet, places[n].line, for_the_browser(why)) for n, why in run.tally.invalid.items())


def _on_rows(run: Run, places: Sequence[Place]) -> Iterator[str]:
    """Each distinct warning once, at its first place."""
    for warning, first, others in distinct_warnings(run.tally, places):
        where = f'Sheet "{first.sheet}", row {first.line}' if first.sheet else f"Line {first.line}"
        yield f"{where}{f' and {others:,} more' if others else ''}: {warning}"
