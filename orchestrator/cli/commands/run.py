"""`debate run`: its options. The work is in `batch`."""

from pathlib import Path
from typing import Annotated

import typer

from orchestrator.cli.console import DEFAULT_LEDGER, ConfigOption, JsonOption, LedgerOption
from orchestrator.cli.model_options import (
    BaseUrlOption,
    ConcurrencyOption,
    MaxCallsOption,
    MaxTokensOption,
    ModelOption,
)


def run(
    files: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="FILE",
            help="CSV, TSV, xlsx, JSON or JSON Lines; - is standard input. With none, finishes what is pending.",
        ),
    ] = None,
    ledger: LedgerOption = DEFAULT_LEDGER,
    config: ConfigOption = None,
    results: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write each claim's result as JSON Lines.")
    ] = None,
    transcripts: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write one JSON file for each debate.")
    ] = None,
    model: ModelOption = None,
    base_url: BaseUrlOption = None,
    concurrency: ConcurrencyOption = None,
    max_calls: MaxCallsOption = None,
    max_tokens: MaxTokensOption = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Say what to expect. Calls no model and stores nothing.")
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """Decide a batch of claims. Run again, it finishes what was left."""
    from orchestrator.cli.batch import Job, run_job
    from orchestrator.graph.assembly import ModelChoice

    choice = ModelChoice(model, base_url, concurrency, max_calls, max_tokens, dry_run)
    outputs = (None, None) if dry_run else (results, transcripts)
    raise typer.Exit(run_job(Job(files or [], ledger, config, choice, *outputs, as_json)))
