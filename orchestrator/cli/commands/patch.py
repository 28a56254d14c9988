"""`debate patch`."""

from orchestrator.cli.console import DEFAULT_LEDGER, JsonOption, LedgerOption
from orchestrator.cli.output_file import OutputOption


def patch(ledger: LedgerOption = DEFAULT_LEDGER, output: OutputOption = None, as_json: JsonOption = False) -> None:
    """Say which edges to keep, drop or review, and which nodes to merge. It is always JSON, by your own ids."""
    from orchestrator.cli.cleaning import write_patch

    write_patch(ledger, output)
