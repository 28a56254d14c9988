"""`debate extract`: its options. The work is in `extracting`."""

from pathlib import Path
from typing import Annotated

import typer

from orchestrator.cli.console import DEFAULT_LEDGER, ConfigOption, JsonOption, LedgerOption
from orchestrator.cli.file_options import DocumentOption, EncodingOption, ReplaceOption
from orchestrator.cli.model_options import BaseUrlOption, ConcurrencyOption, MaxCallsOption, MaxTokensOption


def extract(
    file: Annotated[str, typer.Argument(metavar="FILE", help="Plain text or Markdown; - is standard input.")],
    model: Annotated[
        str | None,
        typer.Option(metavar="PROVIDER:NAME", help="Reads the text, and sits in debates: openai, anthropic or ollama."),
    ] = None,
    base_url: BaseUrlOption = None,
    author: Annotated[str | None, typer.Option(metavar="NAME", help="Who wrote the text.")] = None,
    title: Annotated[str | None, typer.Option(metavar="TEXT", help="Its title.")] = None,
    year: Annotated[str | None, typer.Option("--year", metavar="YEAR", help="When it was written.")] = None,
    url: Annotated[str | None, typer.Option("--url", metavar="URL", help="Its address. It is never fetched.")] = None,
    locator: Annotated[
        str | None, typer.Option(metavar="TEXT", help="Which part of the work this is, such as 'ch. 3'.")
    ] = None,
    tier: Annotated[
        str | None, typer.Option(metavar="NAME", help="Its tier, such as primary. The model may only go lower.")
    ] = None,
    source: Annotated[
        str | None, typer.Option(metavar="NAME", help="Take the citation from [sources] in the configuration.")
    ] = None,
    agent: Annotated[str, typer.Option(metavar="NAME", help="The agent on its claims.")] = "extractor",
    ledger: LedgerOption = DEFAULT_LEDGER,
    config: ConfigOption = None,
    encoding: EncodingOption = None,
    replace: ReplaceOption = False,
    document: DocumentOption = None,
    results: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the submitted claims' results as JSON Lines.")
    ] = None,
    concurrency: ConcurrencyOption = None,
    max_calls: MaxCallsOption = None,
    max_tokens: MaxTokensOption = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Say how many calls and tokens to expect. Makes none, and stores nothing.")
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """Have a model find the claims in a text, and submit those whose passage is really there."""
    from orchestrator.cli.batch import Batch
    from orchestrator.cli.extracting import extract_batch
    from orchestrator.services.setup import ModelChoice

    choice = ModelChoice(model, base_url, concurrency, max_calls, max_tokens, dry_run)
    batch = Batch(
        [file], ledger, config, choice, None if dry_run else results, None, as_json, encoding, replace, document
    )
    given = {"name": source, "author": author, "title": title, "year": year, "url": url}
    raise typer.Exit(extract_batch(batch, given | {"locator": locator, "tier": tier}, agent))
