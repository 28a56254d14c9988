"""`debate export`."""

import sys
from typing import Annotated, Literal

import typer

from orchestrator.cli.console import DEFAULT_LEDGER, JsonOption, LedgerOption
from orchestrator.errors import InputError


def export(
    ledger: LedgerOption = DEFAULT_LEDGER,
    format: Annotated[Literal["jsonl", "csv"], typer.Option(help="How to write it.")] = "jsonl",
    everything: Annotated[bool, typer.Option("--all", help="Also the positions that are held or pushed out.")] = False,
    leading: Annotated[bool, typer.Option("--leading", help="Only the leader of each question.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Write the graph to standard output, one position to a row."""
    from orchestrator.cli.lookup import warn_if_unfinished
    from orchestrator.record.ledger import Ledger
    from orchestrator.record.queries import position_documents
    from orchestrator.render.exports import EXPORTS

    if as_json and format != "jsonl":
        raise InputError(f"--json means --format jsonl, so it cannot go with --format {format}")
    with Ledger(ledger) as opened, opened.db.transaction():
        warn_if_unfinished(opened)
        EXPORTS[format](position_documents(opened, everything=everything, leading=leading), sys.stdout)
