"""`debate replay`: its options. The work is in `replaying`."""

from pathlib import Path
from typing import Annotated

import typer

from orchestrator.cli.console import DEFAULT_LEDGER, JsonOption, LedgerOption
from orchestrator.errors import InputError


def replay(
    names: Annotated[
        list[str] | None, typer.Argument(metavar="ID_OR_FILE", help="Transcript files, folders of them, or ids.")
    ] = None,
    everything: Annotated[bool, typer.Option("--all", help="Every debate in the ledger.")] = False,
    rubric: Annotated[Path | None, typer.Option(metavar="FILE", help="Show what this rubric would change.")] = None,
    ledger: LedgerOption = DEFAULT_LEDGER,
    as_json: JsonOption = False,
) -> None:
    """Drive recorded debates through the graph again, and compare. A file needs no ledger, model or network."""
    if not names and not everything:
        raise InputError("name a transcript file or a debate, or pass --all")
    from orchestrator.cli.replaying import compare, documents, what_if

    found = documents(names or [], ledger, everything=everything)
    raise typer.Exit(what_if(found, rubric, as_json=as_json) if rubric else compare(found, as_json=as_json))
