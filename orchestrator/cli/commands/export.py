"""`debate export`."""

import sys
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

import typer

from orchestrator.cli.console import DEFAULT_LEDGER, JsonOption, LedgerOption
from orchestrator.errors import InputError
from orchestrator.export.formats import Format, format_of


def export(
    ledger: LedgerOption = DEFAULT_LEDGER,
    format: Annotated[
        Format | None, typer.Option(help="How to write it. [default: by the ending of --output, or else jsonl]")
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="FILE", readable=False, help="Write this file, whole or not at all."),
    ] = None,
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
    from orchestrator.whole_file import whole_file

    output = None if output == Path("-") else output
    format = format or (output and format_of(output.suffix)) or "jsonl"
    if as_json and format not in ("jsonl", "jsonld"):
        raise InputError(f"--json means --format jsonl, so it cannot go with --format {format}")
    if format == "xlsx" and not output and sys.stdout.isatty():
        raise InputError("a workbook cannot be shown on a terminal; name a file with --output")
    with Ledger(ledger) as opened:
        if output:
            _check_output(output, opened.db.path)
        bring_up_to_date(opened)
        with whole_file(output) if output else nullcontext(sys.stdout.buffer) as file, opened.db.transaction():
            warn_if_unfinished(opened)
            file.writelines(Export(opened, everything, leading, at).written_as(format, as_file=bool(output)))


def _check_output(output: Path, ledger: Path | None) -> None:
    if output.is_dir():
        raise InputError(f"{output}: --output needs a file, and this is a folder")
    own = [Path(f"{ledger}{side}") for side in ("", "-wal", "-shm")] if ledger and output.exists() else []
    if any(file.exists() and file.samefile(output) for file in own):
        raise InputError(f"{output}: --output would overwrite the ledger")
    output.parent.mkdir(parents=True, exist_ok=True)
