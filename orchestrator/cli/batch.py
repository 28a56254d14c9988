"""The batch job: opens its files, drives the graph, and writes what was asked for."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

from pydantic_core import to_json

from orchestrator.cli.console import Exit, complain
from orchestrator.cli.progress import shown_progress
from orchestrator.cli.report import report, summarise
from orchestrator.errors import InputError, LedgerError
from orchestrator.explain.summary import opening_lines
from orchestrator.export import json_line
from orchestrator.graph.bound import Run
from orchestrator.graph.controls import Controls
from orchestrator.ledger.database import TEMPORARY, Database, ledger_exists
from orchestrator.ledger.kept_settings import settings_for
from orchestrator.ledger.ledger import Ledger
from orchestrator.ledger.queries import topic_records, transcript_document
from orchestrator.read.origin import NO_ORIGIN, Origin
from orchestrator.read.places import Places
from orchestrator.read.rows import ColumnUse, open_rows
from orchestrator.schema.config import Config
from orchestrator.schema.outcome import TopicRecord
from orchestrator.schema.result import Result
from orchestrator.services.engine import Engine
from orchestrator.services.setup import ModelChoice, Setup
from orchestrator.settings.load import DEFAULT_CONFIG, Settings, load_settings
from orchestrator.text import listing, mend


@dataclass(frozen=True)
class Batch:
    files: list[str]
    ledger: str
    config: Path | None
    choice: ModelChoice
    results: Path | None
    transcripts: Path | None
    as_json: bool
    encoding: str | None = None
    replace: bool = False
    document: str | None = None  # the name of the one file's earlier version, if that is not where it lies now

    def origin(self, file: str) -> Origin:
        if self.document is not None and len(self.files) != 1:
            raise InputError("--document names one file's earlier version, so it goes with exactly one file")
        if file != "-":
            return Origin.of_file(file, replace=self.replace, name=self.document)
        if self.replace and self.document is None:
            raise InputError("--replace with standard input needs --document NAME, to tell what it replaces")
        return NO_ORIGIN if self.document is None else Origin.of_name(self.document, replace=self.replace)

    def settings(self) -> Settings:
        """Those that it was given, and else those that its ledger has."""
        own = load_settings(self.config)
        if own.is_given or not ledger_exists(self.ledger):
            return own
        with self.to_look_at() if self.choice.dry_run else Ledger(self.ledger, create=bool(self.files)) as ledger:
            return settings_for(ledger, own)

    def to_look_at(self) -> Ledger:
        """For a dry run, after which an older release should still be able to open the ledger."""
        return Ledger(Database(self.ledger, create=False, may_upgrade=False))


class Rows:
    """The contents of the files, to be read once. It keeps the place of each row, and the readers' warnings."""

    def __init__(self, batch: Batch, config: Config) -> None:
        self.places = Places()
        self.notes: list[str] = []
        self.columns = ColumnUse()
        read = partial(open_rows, config=config, warn=self.notes.append, encoding=batch.encoding, use=self.columns)
        self._files = [(read(name), batch.origin(name)) for name in batch.files]

    def __iter__(self) -> Iterator[object]:
        for rows, origin in self._files:
            yield origin
            for row in rows:
                self.places.append(row.place)
                yield row.content


def run_batch(batch: Batch) -> Exit:
    # Whatever can be found wrong beforehand is, so that such a run leaves no trace.
    setup = Setup(batch.settings(), batch.choice)
    rows = Rows(batch, setup.settings.config)
    check_outputs(batch)
    with open_ledger(batch) as ledger:

        def work(controls: Controls) -> Run:
            return Engine(setup, ledger).run_batch(name_of(batch), rows, controls)

        if isinstance(done := drive(batch, ledger, work), Exit):
            return done
        return conclude(batch, ledger, *done, rows, setup)


def conclude(batch: Batch, ledger: Ledger, run: Run, topics: dict[str, TopicRecord], rows: Rows, setup: Setup) -> Exit:
    idle = [] if run.tally.rows or run.topics else ["there was nothing to do: no rows, and nothing pending"]
    summary = summarise(ledger, run, topics, rows.places, [*rows.notes, *idle], setup, rows.columns)
    return report(ledger, summary, topics, opening_lines(summary), as_json=batch.as_json)


def drive(
    batch: Batch, ledger: Ledger, work: Callable[[Controls], Run], *, keep: bool = False
) -> tuple[Run, dict[str, TopicRecord]] | Exit:
    """The run and its topics, once the job's files are written; or how to exit, if it was cut short.

    Only with `keep` does the run hold its results, of which a batch may have millions.
    """
    try:
        with _results_file(batch.results) as write, shown_progress() as progress:
            done = work(Controls(progress, only_count=not (keep or batch.results), receive=None if keep else write))
            for result in done.results:
                write(result)
        topics = topic_records(ledger, done.topics)
        if batch.transcripts:
            _write_transcripts(ledger, topics.values(), batch.transcripts)
    except KeyboardInterrupt:
        complain("interrupted", "what was stored is safe; run the same command again to finish")
        return Exit.INTERRUPTED
    except (LedgerError, OSError) as error:
        complain("error", f"{error}; what was stored is safe, and the same command will finish the job")
        return Exit.PARTLY_DONE
    return done, topics


def name_of(batch: Batch) -> str:
    """Without folders, which are no business of whoever is sent the ledger."""
    return (
        mend(
            listing(
                "standard input" if name == "-" else Path(name).name or Path(name).resolve().name
                for name in batch.files
            )
        )
        if batch.files
        else "pending work"
    )


def open_ledger(batch: Batch) -> Ledger:
    if not batch.choice.dry_run:
        return Ledger(batch.ledger, create=bool(batch.files))
    scratch = Ledger(TEMPORARY, create=True)
    if ledger_exists(batch.ledger) or not batch.files:
        with batch.to_look_at() as real:
            real.db.copy_to(scratch.db)
    return scratch


def check_outputs(batch: Batch) -> None:
    if batch.results:
        inputs = [
            path.resolve() for path in (*map(Path, batch.files), Path(batch.ledger), batch.config or DEFAULT_CONFIG)
        ]
        if batch.results.resolve() in inputs:
            raise InputError(f"{batch.results}: --results would overwrite a file that this run needs")
        if batch.results.is_dir():
            raise InputError(f"{batch.results}: --results needs a file, and this is a folder")
        batch.results.parent.mkdir(parents=True, exist_ok=True)
    if batch.transcripts:
        if batch.transcripts.is_file():
            raise InputError(f"{batch.transcripts}: --transcripts needs a folder, and this is a file")
        batch.transcripts.mkdir(parents=True, exist_ok=True)


@contextmanager
def _results_file(path: Path | None) -> Iterator[Callable[[Result], None]]:
    """An earlier file is replaced only once there are results, or the run has ended without any."""
    if path is None:
        yield lambda _: None
        return
    with ExitStack() as stack:
        opened = cache(lambda: stack.enter_context(path.open("w", encoding="utf-8", newline="\n")))

        def write(result: Result) -> None:
            if result.decision not in ("skipped", "invalid"):
                opened().write(json_line(result.model_dump_json()))

        yield write
        opened()


def _write_transcripts(ledger: Ledger, topics: Iterable[TopicRecord], folder: Path) -> None:
    """Also those of earlier runs on these topics, which may have been cut short before writing them."""
    for topic in topics:
        if topic.debate and not topic.pending:
            draft = folder / f".{topic.debate}.part"
            draft.write_bytes(to_json(transcript_document(ledger, topic.debate), indent=1) + b"\n")
            draft.replace(folder / f"{topic.debate}.json")
