"""`debate withdraw`."""

from typing import Annotated

import typer

from orchestrator.cli.console import DEFAULT_LEDGER, JsonOption, LedgerOption
from orchestrator.cli.signing import WhoOption, WhyOption
from orchestrator.errors import InputError


def withdraw(
    claim: Annotated[str | None, typer.Argument(metavar="[CLAIM]", help="The id of one claim.")] = None,
    agent: Annotated[str | None, typer.Option(metavar="NAME", help="All from this agent, now and later.")] = None,
    source: Annotated[str | None, typer.Option(metavar="NAME", help="All from this source, now and later.")] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only count what it would take out.")] = False,
    why: WhyOption = None,
    who: WhoOption = None,
    ledger: LedgerOption = DEFAULT_LEDGER,
    as_json: JsonOption = False,
) -> None:
    """Withdraw a claim, or all from an agent or a source. It stays in the ledger, and counts nowhere."""
    from orchestrator.cli.acting import Desk
    from orchestrator.ledger.ledger import Ledger

    named = {"claim": claim, "agent": agent, "source": source}
    given = [(kind, name) for kind, name in named.items() if name is not None]
    if len(given) != 1:
        raise InputError("pass one of CLAIM, --agent NAME and --source NAME")
    [(kind, name)] = given
    with Ledger(ledger) as opened:
        desk = Desk(opened, why, who, as_json)
        carry_out = desk.foresee if dry_run else desk.act
        carry_out(f"withdraw_{kind}", **{kind: desk.claim(name) if kind == "claim" else name})
