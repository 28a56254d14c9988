"""`debate join`."""

from orchestrator.cli.console import DEFAULT_LEDGER, JsonOption, LedgerOption
from orchestrator.cli.signing import NamesArgument, WhoOption, WhyOption


def join(
    names: NamesArgument,
    why: WhyOption = None,
    who: WhoOption = None,
    ledger: LedgerOption = DEFAULT_LEDGER,
    as_json: JsonOption = False,
) -> None:
    """Say that names are of one entity."""
    from orchestrator.cli.acting import Desk
    from orchestrator.ledger.ledger import Ledger

    with Ledger(ledger) as opened:
        Desk(opened, why, who, as_json).act("join", names=names)
