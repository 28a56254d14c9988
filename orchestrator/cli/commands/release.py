"""`debate release`."""

from typing import Annotated

import typer

from orchestrator.cli.console import DEFAULT_LEDGER, JsonOption, LedgerOption
from orchestrator.cli.signing import WhoOption, WhyOption


def release(
    names: Annotated[
        list[str], typer.Argument(metavar="ID...", help="A group of the review queue, or a topic, position or claim.")
    ],
    why: WhyOption = None,
    who: WhoOption = None,
    ledger: LedgerOption = DEFAULT_LEDGER,
    as_json: JsonOption = False,
) -> None:
    """Let claims that are held as misread into the graph."""
    from orchestrator.cli.acting import Desk, group_or_id
    from orchestrator.ledger.ledger import Ledger

    with Ledger(ledger) as opened:
        Desk(opened, why, who, as_json).act("release", ids=[group_or_id(opened, name) for name in names])
