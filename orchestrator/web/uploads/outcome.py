"""What became of an uploaded file or a change of settings, or what would."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from orchestrator.explain.summary import reading_lines
from orchestrator.graph.bound import Run
from orchestrator.intake.verdicts import Verdicts, changed_since
from orchestrator.ledger import queries
from orchestrator.read.places import Place, Places
from orchestrator.read.rows import ColumnUse
from orchestrator.schema.acts import ActRecord
from orchestrator.schema.identity import AliasSuggestion
from orchestrator.schema.outcome import PUSHED_OUT, TopicRecord
from orchestrator.schema.run import ChangedVerdict
from orchestrator.services.engine import Engine
from orchestrator.services.run_notes import distinct_warnings, names_in_doubt, undeclared_predicates
from orchestrator.web.uploads.advice import for_the_browser
from orchestrator.web.uploads.bad_rows import BadRow, place_name

_ROWS_SHOWN = 20
_NOTES_SHOWN = 10
_EXAMPLES = 5
_PARTICULARS = re.compile(r'"[^"]*"|\d[\d.,/:-]*|;.*|its passage|the passage from .+?(?= (?:was|does|denies|gives) )')


@dataclass
class Reading:
    """What is noted while a file's rows are read."""

    rows: int = 0
    places: Places = field(default_factory=Places)  # of each claim
    stored: list[str] = field(default_factory=list)  # the ids of those that are in the ledger
    notes: list[str] = field(default_factory=list)
    columns: ColumnUse = field(default_factory=ColumnUse)


class WarningGroup(NamedTuple):
    claims: int
    examples: list[tuple[str, str]]  # a place and a wording, the commonest first
    wordings: int


@dataclass(frozen=True)
class Outcome:
    """Its lists are cut short, so that a kept job takes little memory."""

    rows: int
    decisions: Counter[str]  # `skipped` and `invalid` too
    new_claims: int
    debates: int
    questions: int
    contested: int
    outweighed: int  # questions on which an answer is pushed out
    first_contested: list[TopicRecord]
    moved: int  # verdicts, by a change of settings
    first_moved: list[ChangedVerdict]
    rescored: int  # of those, the ones whose score alone has changed
    pending: list[tuple[str, int]]  # why, and how many debates
    undeclared: list[tuple[str, int]]  # predicates on which sources differ, and on how many subjects
    reading: list[str]  # on the values that were skipped, and the columns
    replacements: list[ActRecord]
    notes: list[str]  # on the file as a whole
    warnings: list[WarningGroup]
    aliases: list[AliasSuggestion]
    bad: int
    first_bad: list[BadRow]

    @property
    def claims(self) -> int:
        return self.decisions.total() - self.decisions["skipped"] - self.decisions["invalid"]


def outcome_of(engine: Engine, run: Run, before: Verdicts | None, read: Reading, bad: Sequence[BadRow]) -> Outcome:
    settings = engine.settings
    with engine.reading() as ledger:
        # After a change of settings, a run takes up every topic.
        own = set(ledger.topics_of(read.stored).values()) if read.places else run.topics
        topics = queries.topic_records(ledger, own)
        statuses = queries.statuses(ledger, own)
        moved = changed_since(before, ledger) if before else run.changed_verdicts
        aliases = names_in_doubt(ledger, own, settings)[1]
    contested = sorted(topic for topic, status in statuses if status == "contested")
    return Outcome(
        rows=read.rows,
        decisions=run.tally.decisions,
        new_claims=run.new_claims,
        debates=run.debates,
        questions=len(topics),
        contested=len(contested),
        outweighed=len({topic for topic, status in statuses if status in PUSHED_OUT}),
        first_contested=[topics[key] for key in contested if key in topics][:_EXAMPLES],
        moved=len(moved),
        first_moved=moved[:_ROWS_SHOWN],
        rescored=sum(
            (change.before.status, change.before.leading) == (change.after.status, change.after.leading)
            for change in moved
        ),
        pending=Counter(topic.pending for topic in topics.values() if topic.pending).most_common(_NOTES_SHOWN),
        undeclared=undeclared_predicates(topics.values())[:_NOTES_SHOWN],
        reading=list(reading_lines(dict(run.tally.skipped.most_common()), read.columns.read_as, read.columns.unused)),
        replacements=run.replacements,
        notes=list(map(for_the_browser, [*read.notes, *run.warnings][:_NOTES_SHOWN])),
        warnings=_grouped(distinct_warnings(run.tally, read.places)),
        aliases=aliases[:_NOTES_SHOWN],
        bad=len(bad),
        first_bad=list(bad[:_ROWS_SHOWN]),
    )


def _grouped(warnings: Iterable[tuple[str, Place, int]]) -> list[WarningGroup]:
    """Those that differ only in their quotations, figures or source are one."""
    groups: dict[str, list[tuple[int, Place, str]]] = {}
    for warning, first, others in warnings:
        groups.setdefault(_PARTICULARS.sub("", warning), []).append((others + 1, first, warning))
    found = []
    for alike in groups.values():
        commonest = sorted(alike, key=lambda entry: -entry[0])[:_EXAMPLES]
        examples = [(place_name(place), for_the_browser(warning)) for _, place, warning in commonest]
        found.append(WarningGroup(sum(claims for claims, _, _ in alike), examples, len(alike)))
    return sorted(found, key=lambda group: -group.claims)[:_ROWS_SHOWN]
