"""`debate export`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from orchestrator.cli.console import DEFAULT_LEDGER, JsonOption, LedgerOption
from orchestrator.cli.output_file import OutputOption, output_file
from orchestrator.errors import InputError
from orchestrator.export.formats import Format, format_of


def export(
    ledger: LedgerOption = DEFAULT_LEDGER,
    format: Annotated[
        Format | None, typer.Option(help="How to write it. [default: by the ending of --output, or else jsonl]")
    ] = None,
    output: OutputOption = None,
    everything: Annotated[bool, typer.Option("--all", help="Also the positions that are held or pushed out.")] = False,
    leading: Annotated[bool, typer.Option("--leading", help="Only the leading answer to each question.")] = False,
    at: Annotated[str | None, typer.Option(metavar="DATE", help="Only what held on this date.")] = None,
    as_json: JsonOption = False,
) -> None:
    """Write the graph to a file, or to standard output."""
    from orchestrator.cli.lookup import warn_if_unfinished
    from orchestrator.cli.upkeep import bring_up_to_date
    from orchestrator.export.ledger_export import Export
    from orchestrator.ledger.ledger import Ledger

    output = None if output == Path("-") else output
    format = format or (output and format_of(output.suffix)) or "jsonl"
    if as_json and format not in ("jsonl", "jsonld"):
        raise InputError(f"--json means --format jsonl, so it cannot go with --format {format}")
    if format == "xlsx" and not output and sys.stdout.isatty():
        raise InputError("a workbook cannot be shown on a terminal; name a file with --output")
    with Ledger(ledger) as opened, output_file(output, opened.db.path) as file:
        bring_up_to_date(opened)
        with opened.db.transaction():
            warn_if_unfinished(opened)
            file.writelines(Export(opened, everything, leading, at).written_as(format, as_file=bool(output)))
