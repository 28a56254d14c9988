"""`debate run`: its options. The work is in `batch`, or for a cluster in `clustered`."""

from pathlib import Path
from typing import Annotated

import typer

from orchestrator.cli.console import DEFAULT_LEDGER, ConfigOption, JsonOption, LedgerOption
from orchestrator.cli.extras import require_cluster_extra
from orchestrator.cli.file_options import DocumentOption, EncodingOption, ReplaceOption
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
            help="A table, JSON, GraphML, RDF, or a GraphRAG or LightRAG folder; - is standard input. "
            "With none, finishes what is pending.",
        ),
    ] = None,
    ledger: LedgerOption = DEFAULT_LEDGER,
    config: ConfigOption = None,
    encoding: EncodingOption = None,
    replace: ReplaceOption = False,
    document: DocumentOption = None,
    results: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write JSON Lines: a result for each valid row with a value.")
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
    cluster: Annotated[
        str | None,
        typer.Option(metavar="ADDRESS", help="Have workers do it, through the Temporal server at this HOST:PORT."),
    ] = None,
    detach: Annotated[bool, typer.Option("--detach", help="With --cluster: do not wait for the job.")] = False,
    cancel: Annotated[bool, typer.Option("--cancel", help="With --cluster: stop the ledger's job.")] = False,
    takeover: Annotated[
        float,
        typer.Option(
            metavar="SECONDS",
            min=1,
            max=3600,
            help="With --cluster: how long a worker may be silent and keep its share.",
        ),
    ] = 20,
    as_json: JsonOption = False,
) -> None:
    """Decide a batch of claims. Run again, it finishes what was left."""
    from orchestrator.cli.batch import Batch, run_batch
    from orchestrator.services.setup import ModelChoice

    choice = ModelChoice(model, base_url, concurrency, max_calls, max_tokens, dry_run)
    outputs = (None, None) if dry_run else (results, transcripts)
    batch = Batch(files or [], ledger, config, choice, *outputs, as_json, encoding, replace, document)
    if (replace or document) and not files:
        raise typer.BadParameter("--replace and --document need a file")
    if (detach or cancel) and (cluster is None or dry_run):
        raise typer.BadParameter("--detach and --cancel need --cluster, and do not go with --dry-run")
    if cluster is None or dry_run:
        raise typer.Exit(run_batch(batch))
    require_cluster_extra()
    from orchestrator.cli.clustered import cancel_job, run_on_cluster

    if cancel and (files or detach):
        raise typer.BadParameter("--cancel takes no file, and no --detach")
    raise typer.Exit(cancel_job(batch, cluster) if cancel else run_on_cluster(batch, cluster, takeover, detach=detach))
