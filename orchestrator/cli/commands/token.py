"""`debate token`: its options. The work is in `tokens`."""

from typing import Annotated, Literal

import typer

from orchestrator.cli.console import DEFAULT_LEDGER, JsonOption, LedgerOption
from orchestrator.errors import InputError


def token(
    action: Annotated[Literal["create", "list", "revoke"], typer.Argument(metavar="ACTION", help="What to do.")],
    name: Annotated[
        str | None,
        typer.Argument(metavar="NAME", help="Whose it is: an agent's claims carry this name. To revoke, also an id."),
    ] = None,
    role: Annotated[
        Literal["reader", "agent", "reviewer"] | None,
        typer.Option(help="A reader looks, an agent also submits, and a reviewer can also overrule."),
    ] = None,
    ledger: LedgerOption = DEFAULT_LEDGER,
    as_json: JsonOption = False,
) -> None:
    """Make, list or revoke the tokens that open a server."""
    from orchestrator.cli import tokens

    if action == "create" and name is not None and role:
        tokens.create(ledger, name, role, as_json=as_json)
    elif action == "revoke" and name is not None and not role:
        tokens.revoke(ledger, name, as_json=as_json)
    elif action == "list" and name is None and not role:
        tokens.list_all(ledger, as_json=as_json)
    else:
        rest = {"create": " NAME --role reader|agent|reviewer", "revoke": " NAME_OR_ID", "list": ""}[action]
        raise InputError(f"write `debate token {action}{rest}`")
