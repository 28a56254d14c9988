"""`debate export`."""

import sys
from typing import Annotated

import typer

from orchestrator.cli.console import DEFAULT_LEDGER, JsonOption, LedgerOption
from orchestrator.errors import InputError
from orchestrator.export.formats import Format


def export(
    ledger: LedgerOption = DEFAULT_LEDGER,
    format: Annotated[Format, typer.Option(help="How to write it.")] = "jsonl",
    everything: Annotated[bool, typer.Option("--all", help="Also the positions that are held or pushed out.")] = False,
    leading: Annotated[bool, typer.Option("--leading", help="Only the leading answer to each question.")] = False,
    at: Annotated[str | None, typer.Option(metavar="DATE", help="Only what held on this date.")] = None,
    as_json: JsonOption = False,
) -> None:
    """Write the graph to standard output."""
    from orchestrator.cli.lookup import warn_if_unfinished
    from orchestrator.cli.upkeep import bring_up_to_date
    from orchestrator.export.ledger_export import Export
    from orchestrator.ledger.ledger import Ledger

    if as_json and format not in ("jsonl", "jsonld"):
        raise InputError(f"--json means --format jsonl, so it cannot go with --format {format}")
    with Ledger(ledger) as opened:
        bring_up_to_date(opened)
        with opened.db.transaction():
            warn_if_unfinished(opened)
            sys.stdout.writelines(Export(opened, everything, leading, at).written_as(format))
