"""`debate show`."""

from typing import Annotated, Literal

import typer

from orchestrator.cli.console import DEFAULT_LEDGER, JsonOption, LedgerOption, say, say_json


def show(
    name: Annotated[
        str, typer.Argument(metavar="ID", help="An id or its start, a subject, a few words, or a transcript file.")
    ],
    ledger: LedgerOption = DEFAULT_LEDGER,
    format: Annotated[Literal["text"], typer.Option(help="How to write it.")] = "text",
    as_json: JsonOption = False,
) -> None:
    """Show a claim, position, topic or debate: what stands, and why."""
    from orchestrator.cli.lookup import look_up

    found = look_up(name, ledger)
    if as_json:
        say_json(found.data)
    else:
        say(found.lines)
