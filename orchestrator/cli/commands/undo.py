"""`debate undo`."""

from typing import Annotated

import typer

from orchestrator.cli.console import DEFAULT_LEDGER, JsonOption, LedgerOption
from orchestrator.cli.signing import WhoOption, WhyOption


def undo(
    number: Annotated[int, typer.Argument(metavar="NUMBER", help="As `debate history` lists it.")],
    why: WhyOption = None,
    who: WhoOption = None,
    ledger: LedgerOption = DEFAULT_LEDGER,
    as_json: JsonOption = False,
) -> None:
    """Take back a choice, correction, withdrawal or override."""
    from orchestrator.cli.acting import Desk
    from orchestrator.ledger.ledger import Ledger

    with Ledger(ledger) as opened:
        Desk(opened, why, who, as_json).undo(number)
