"""`debate run`: its options. The work is in `batch`."""

from pathlib import Path
from typing import Annotated

import typer

from orchestrator.cli.console import DEFAULT_LEDGER, JsonOption, LedgerOption


def run(
    files: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="FILE...",
            help="CSV, JSON or JSON Lines; - is standard input. With none, finishes what is pending.",
        ),
    ] = None,
    ledger: LedgerOption = DEFAULT_LEDGER,
    config: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="The configuration. [default: debate.toml, if there is one]"),
    ] = None,
    results: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write each claim's result as JSON Lines.")
    ] = None,
    transcripts: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write one JSON file for each debate.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Decide a batch of claims. Run again, it finishes what was left."""
    from orchestrator.cli.batch import Job, run_job

    raise typer.Exit(run_job(Job(files or [], ledger, config, results, transcripts, as_json)))
