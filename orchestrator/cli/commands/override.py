"""`debate override`: its options. The work is in `overriding`."""

from typing import Annotated

import typer

from orchestrator.cli.console import DEFAULT_LEDGER, JsonOption, LedgerOption
from orchestrator.cli.signing import WhoOption, WhyOption


def override(
    name: Annotated[
        str, typer.Argument(metavar="ID", help="A claim or stored step; or a position, for all its claims.")
    ],
    to: Annotated[str | None, typer.Option(metavar="V|S|~", help="The marker that it is to have.")] = None,
    why: WhyOption = None,
    who: WhoOption = None,
    undo: Annotated[bool, typer.Option("--undo", help="Take back its last override.")] = False,
    history: Annotated[bool, typer.Option("--history", help="Only list its overrides.")] = False,
    ledger: LedgerOption = DEFAULT_LEDGER,
    as_json: JsonOption = False,
) -> None:
    """Set a marker by hand, undo that, or see who did."""
    from orchestrator.cli.overriding import OverrideRequest, carry_out

    carry_out(OverrideRequest(name, to, why, who, undo, history), ledger, as_json=as_json)
