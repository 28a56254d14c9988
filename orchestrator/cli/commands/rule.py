"""`debate rule`."""

from typing import Annotated

import typer

from orchestrator.cli.console import DEFAULT_LEDGER, JsonOption, LedgerOption
from orchestrator.cli.signing import WhoOption, WhyOption
from orchestrator.errors import InputError


def rule(
    names: Annotated[
        list[str], typer.Argument(metavar="ID...", help="A position, or one of its claims. See the options for more.")
    ],
    both_stand: Annotated[
        bool, typer.Option("--both-stand", help="Let these positions stand, or all the rivals of this topic.")
    ] = False,
    keep: Annotated[
        bool, typer.Option("--keep", help="Leave these topics as they are, and take them off the review queue.")
    ] = False,
    why: WhyOption = None,
    who: WhoOption = None,
    ledger: LedgerOption = DEFAULT_LEDGER,
    as_json: JsonOption = False,
) -> None:
    """Rule for a position, or that both stand. No debate undoes it."""
    from orchestrator.cli.acting import Desk, topic_named
    from orchestrator.ledger.ledger import Ledger

    if both_stand and keep:
        raise InputError("pass --both-stand or --keep, not both")
    if len(names) > 1 and not (both_stand or keep):
        raise InputError("a choice is for one position; to let several stand, pass --both-stand")
    with Ledger(ledger) as opened:
        desk = Desk(opened, why, who, as_json)
        if keep:
            desk.act("keep", topics=[topic_named(opened, name) for name in names])
        elif both_stand:
            desk.act("both_stand", ids=[desk.position(name, or_topic=len(names) == 1) for name in names])
        else:
            desk.act("rule", position=desk.position(names[0]))
