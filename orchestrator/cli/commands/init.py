"""`debate init`: its options. The work is in `init.drafting`."""

from pathlib import Path
from typing import Annotated

import typer

from orchestrator.cli.console import DEFAULT_LEDGER, JsonOption, LedgerOption
from orchestrator.cli.file_options import EncodingOption


def init(
    files: Annotated[
        list[str], typer.Argument(metavar="FILE", help="CSV, TSV, xlsx, JSON or JSON Lines; - is standard input.")
    ],
    output: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="A new file to write; - for none. [default: debate.toml]"),
    ] = None,
    config: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Keep its columns, formats, sources and aliases. [default: debate.toml]"),
    ] = None,
    encoding: EncodingOption = None,
    ledger: LedgerOption = DEFAULT_LEDGER,
    as_json: JsonOption = False,
) -> None:
    """Draft a debate.toml from the data, with the evidence as comments. Overwrites nothing, and opens no ledger."""
    from orchestrator.cli.init.drafting import draft_config

    draft_config(files, config, output, encoding, as_json=as_json)
