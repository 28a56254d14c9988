"""The commands that change the library or research in it, and so run the graph."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

import typer

from orchestrator.cli.batch import Batch, open_ledger
from orchestrator.cli.console import Exit, complain, say, say_json
from orchestrator.cli.progress import shown_progress
from orchestrator.errors import InputError, LedgerError
from orchestrator.explain.positions import topic_lines
from orchestrator.explain.research import search_lines
from orchestrator.graph.controls import Controls
from orchestrator.ledger import queries
from orchestrator.ledger.database import ledger_exists
from orchestrator.ledger.ledger import Ledger
from orchestrator.ledger.library import documents
from orchestrator.library.wording import change_sentences, entry_line, shown_id
from orchestrator.schema.library import DocumentEntry, LibraryChange
from orchestrator.services.engine import Engine
from orchestrator.services.library import Library
from orchestrator.services.library_files import deliver
from orchestrator.services.setup import ModelChoice, Setup
from orchestrator.text import count, fold, listing, mend

_LISTED = 10


def job(
    files: list[str],
    ledger: str,
    config: Path | None,
    model: str | None,
    base_url: str | None,
    max_calls: int | None,
    max_tokens: int | None,
    *,
    as_json: bool,
) -> Batch:
    return Batch(files, ledger, config, ModelChoice(model, base_url, None, max_calls, max_tokens), None, None, as_json)


def add(batch: Batch, citation: Mapping[str, object], encoding: str | None) -> Exit:
    # The files are read first, so that a run which can read none of them makes no ledger.
    setup = Setup(batch.settings(), batch.choice)
    with shown_progress() as progress:
        delivery = deliver(
            batch.files, setup.settings, _held(batch), citation, encoding, lambda *at: progress("documents", *at)
        )
    with open_ledger(batch) as ledger, _library(setup, ledger) as library:
        change = library.add_documents(delivery.read.documents)
    return _report(delivery.reported(change), as_json=batch.as_json)


def remove(batch: Batch, ids: Sequence[str]) -> Exit:
    setup = Setup(batch.settings(), batch.choice)
    with open_ledger(batch) as ledger, _library(setup, ledger) as library:
        entries = library.list()
        change = library.remove([_document_named(mend(name), entries) for name in ids])
    return _report(change, as_json=batch.as_json)


def research(batch: Batch, ids: Sequence[str]) -> Exit:
    setup = Setup(batch.settings(), batch.choice)
    with open_ledger(batch) as ledger:
        with _library(setup, ledger) as library:
            results = library.research(map(mend, ids))
        homes = queries.position_topics(ledger, {result.position for result in results if result.position})
        topics = queries.topic_records(ledger, sorted(set(homes.values())))
        if batch.as_json:
            searches = [search.model_dump(mode="json") for topic in topics.values() for search in topic.searches]
            say_json({"results": [result.model_dump(mode="json") for result in results], "searches": searches})
        else:
            for number, (key, topic) in enumerate(topics.items()):
                positions = queries.topic_positions(ledger, key)
                say([*[""] * bool(number), *topic_lines(topic, positions), "", "Looked for in the library:"])
                lines = search_lines(topic.searches, {position.id: position.label for position in positions})
                say([f"  {line}" for line in lines] or ["  Nothing yet."])
        return Exit.PARTLY_DONE if ledger.unfinished_among(topics) else Exit.DONE


def _document_named(name: str, entries: Sequence[DocumentEntry]) -> str:
    """An id in full or as it is listed, or else a title."""
    if any(entry.id == name for entry in entries):
        return name
    found = [e.id for e in entries if shown_id(e.id) == name or fold(e.source.title or e.source.label) == fold(name)]
    if len(found) > 1:
        raise InputError(f'"{name}" is more than one document; pass one of these ids: {listing(found, 10)}')
    return found[0] if found else name


def _held(batch: Batch) -> list[DocumentEntry]:
    if not ledger_exists(batch.ledger):
        return []
    with open_ledger(batch) as ledger:
        return list(documents(ledger).values())


@contextmanager
def _library(setup: Setup, ledger: Ledger) -> Iterator[Library]:
    try:
        with shown_progress() as progress:
            progress("documents", 0, None)
            yield Library(Engine(setup, ledger), Controls(progress, advise=False))
    except KeyboardInterrupt:
        complain("interrupted", "what was stored is safe; run the same command again, or `debate run`, to finish")
        raise typer.Exit(Exit.INTERRUPTED) from None
    except LedgerError as error:
        complain("error", f"{error}; what was stored is safe: run the same command again, and then `debate run`")
        raise typer.Exit(Exit.PARTLY_DONE) from None


def _report(change: LibraryChange, *, as_json: bool) -> Exit:
    for warning in change.warnings:
        complain("warning", warning)
    for problem in change.problems:
        complain("error", problem)
    if as_json:
        say_json(change.model_dump(mode="json"))
    else:
        entries = change.added or change.removed
        say(map(entry_line, entries[:_LISTED]))
        say([f"… and {count(len(entries) - _LISTED, 'more document')}"] * (len(entries) > _LISTED))
        say([*change_sentences(change), *["`debate run` finishes the work."] * bool(change.pending)])
    return Exit.PARTLY_DONE if change.problems or change.pending else Exit.DONE
