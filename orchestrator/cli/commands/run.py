"""`debate run`: its options. The work is in `batch`."""

from pathlib import Path
from typing import Annotated

import typer

from orchestrator.cli.console import DEFAULT_LEDGER, ConfigOption, JsonOption, LedgerOption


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
    model: Annotated[
        str | None,
        typer.Option(metavar="PROVIDER:NAME", help="Seat a model: openai, anthropic or ollama. Or: builtin."),
    ] = None,
    base_url: Annotated[str | None, typer.Option(metavar="URL", help="Where that model is served.")] = None,
    concurrency: Annotated[
        int | None, typer.Option(metavar="N", min=1, max=512, help="Model calls at once. [default: 8]")
    ] = None,
    max_calls: Annotated[
        int | None, typer.Option(metavar="N", min=0, help="Never make more calls than this, retries included.")
    ] = None,
    max_tokens: Annotated[
        int | None, typer.Option(metavar="N", min=0, help="Make no call that could take the run past this many tokens.")
    ] = None,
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
