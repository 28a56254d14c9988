"""`debate research`: its options. The work is in `shelving`."""

from typing import Annotated

import typer

from orchestrator.cli.console import DEFAULT_LEDGER, ConfigOption, JsonOption, LedgerOption
from orchestrator.cli.model_options import BaseUrlOption, MaxCallsOption, MaxTokensOption, ModelOption


def research(
    ids: Annotated[list[str], typer.Argument(metavar="ID...", help="A claim, position or topic, or its id's start.")],
    ledger: LedgerOption = DEFAULT_LEDGER,
    config: ConfigOption = None,
    model: ModelOption = None,
    base_url: BaseUrlOption = None,
    max_calls: MaxCallsOption = None,
    max_tokens: MaxTokensOption = None,
    as_json: JsonOption = False,
) -> None:
    """Search the library for and against a claim. What is found enters as evidence."""
    from orchestrator.cli import shelving

    job = shelving.job([], ledger, config, model, base_url, max_calls, max_tokens, as_json=as_json)
    raise typer.Exit(shelving.research(job, ids))
