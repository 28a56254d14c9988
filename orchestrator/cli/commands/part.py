"""`debate part`."""

from orchestrator.cli.console import DEFAULT_LEDGER, JsonOption, LedgerOption
from orchestrator.cli.signing import NamesArgument, WhoOption, WhyOption


def part(
    names: NamesArgument,
    why: WhyOption = None,
    who: WhoOption = None,
    ledger: LedgerOption = DEFAULT_LEDGER,
    as_json: JsonOption = False,
) -> None:
    """Say that names are of different entities."""
    from orchestrator.cli.acting import Desk
    from orchestrator.ledger.ledger import Ledger

    with Ledger(ledger) as opened:
        Desk(opened, why, who, as_json).act("part", names=names)
