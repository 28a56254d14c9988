"""`debate library`: its commands and their options. The work is in `shelving`."""

from typing import Annotated

import typer

from orchestrator.cli.console import DEFAULT_LEDGER, ConfigOption, JsonOption, LedgerOption, summary_of
from orchestrator.cli.file_options import EncodingOption
from orchestrator.cli.model_options import BaseUrlOption, MaxCallsOption, MaxTokensOption, ModelOption


def add(
    files: Annotated[
        list[str],
        typer.Argument(
            metavar="FILE...",
            help="Text, Markdown, HTML, PDF, Word, TEI or JSON Lines, or a folder. BibTeX or RIS supplies citations.",
        ),
    ],
    author: Annotated[str | None, typer.Option(metavar="NAME", help="Who wrote them.")] = None,
    title: Annotated[str | None, typer.Option(metavar="TEXT", help="The title, if there is one document.")] = None,
    year: Annotated[str | None, typer.Option("--year", metavar="YEAR", help="When they were written.")] = None,
    tier: Annotated[str | None, typer.Option(metavar="NAME", help="Their tier, such as primary.")] = None,
    url: Annotated[str | None, typer.Option("--url", metavar="URL", help="An address. It is never fetched.")] = None,
    encoding: EncodingOption = None,
    ledger: LedgerOption = DEFAULT_LEDGER,
    config: ConfigOption = None,
    model: ModelOption = None,
    base_url: BaseUrlOption = None,
    max_calls: MaxCallsOption = None,
    max_tokens: MaxTokensOption = None,
    as_json: JsonOption = False,
) -> None:
    """Add documents. The contested topics that they bear on are researched."""
    from orchestrator.cli import shelving

    job = shelving.job(files, ledger, config, model, base_url, max_calls, max_tokens, as_json=as_json)
    citation = {"author": author, "title": title, "year": year, "tier": tier, "url": url}
    raise typer.Exit(shelving.add(job, citation, encoding))


def list_(ledger: LedgerOption = DEFAULT_LEDGER, as_json: JsonOption = False) -> None:
    """List the documents, with their citations."""
    from orchestrator.cli import browsing

    browsing.list_documents(ledger, as_json=as_json)


def search(
    words: Annotated[list[str], typer.Argument(metavar="WORDS...", help="A few words, or a question.")],
    limit: Annotated[int, typer.Option(metavar="N", min=1, max=1000, help="The most passages to give.")] = 10,
    whole: Annotated[bool, typer.Option("--whole", help="Print each passage whole, not its best sentences.")] = False,
    ledger: LedgerOption = DEFAULT_LEDGER,
    as_json: JsonOption = False,
) -> None:
    """Find the passages that hold some words."""
    from orchestrator.cli import browsing

    browsing.search(ledger, " ".join(words), limit, whole=whole, as_json=as_json)


def remove(
    ids: Annotated[list[str], typer.Argument(metavar="ID...", help="As `debate library list` gives it, or a title.")],
    ledger: LedgerOption = DEFAULT_LEDGER,
    config: ConfigOption = None,
    model: ModelOption = None,
    base_url: BaseUrlOption = None,
    max_calls: MaxCallsOption = None,
    max_tokens: MaxTokensOption = None,
    as_json: JsonOption = False,
) -> None:
    """Remove documents. What was found in them is withdrawn."""
    from orchestrator.cli import shelving

    job = shelving.job([], ledger, config, model, base_url, max_calls, max_tokens, as_json=as_json)
    raise typer.Exit(shelving.remove(job, ids))


library = typer.Typer(help="Keep the documents that the experts search.", no_args_is_help=True, rich_markup_mode=None)
for _command in (add, list_, search, remove):
    library.command(_command.__name__.rstrip("_"), short_help=summary_of(_command))(_command)
