"""`debate check`: its options. The work is in `checking`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from orchestrator.cli.console import DEFAULT_LEDGER, ConfigOption, JsonOption, LedgerOption
from orchestrator.cli.file_options import EncodingOption


def check(
    file: Annotated[str, typer.Argument(metavar="FILE", help="Markdown or plain text; - is standard input.")],
    kind: Annotated[
        Literal["analysis", "proof"] | None, typer.Option(help="What the warning calls it. [default: analysis]")
    ] = None,
    format: Annotated[Literal["text", "markdown", "latex"], typer.Option(help="How to write it.")] = "text",
    notation: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="The notation profile. [default: NOTATION.md, beside FILE or here]"),
    ] = None,
    store: Annotated[bool, typer.Option("--store", help="Store the steps as claims, and print their ids.")] = False,
    ledger: LedgerOption = DEFAULT_LEDGER,
    config: ConfigOption = None,
    encoding: EncodingOption = None,
    as_json: JsonOption = False,
) -> None:
    """Check the [V], [S] and [~] steps of a proof or analysis. Exits with 1 while a step is speculative."""
    from orchestrator.cli.checking import check_file

    raise typer.Exit(check_file(file, kind, format, notation, ledger, config, encoding, store=store, as_json=as_json))
