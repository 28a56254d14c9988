"""`debate relate`."""

from typing import Annotated

import typer

from orchestrator.cli.console import DEFAULT_LEDGER, JsonOption, LedgerOption
from orchestrator.cli.signing import WhoOption, WhyOption
from orchestrator.errors import InputError


def relate(
    a: Annotated[str, typer.Argument(metavar="A", help="A position, or one of its claims.")],
    b: Annotated[str, typer.Argument(metavar="B", help="Another.")],
    same: Annotated[
        bool, typer.Option("--same", help="They say the same. A's wording is kept, unless B was ruled for.")
    ] = False,
    no_conflict: Annotated[bool, typer.Option("--no-conflict", help="Both can be true.")] = False,
    why: WhyOption = None,
    who: WhoOption = None,
    ledger: LedgerOption = DEFAULT_LEDGER,
    as_json: JsonOption = False,
) -> None:
    """Correct how two positions relate."""
    from orchestrator.cli.acting import Desk
    from orchestrator.ledger.ledger import Ledger

    if same == no_conflict:
        raise InputError("pass one of --same and --no-conflict; `debate compare` tells how two statements relate")
    with Ledger(ledger) as opened:
        desk = Desk(opened, why, who, as_json)
        desk.act("same" if same else "no_conflict", a=desk.position(a), b=desk.position(b))
