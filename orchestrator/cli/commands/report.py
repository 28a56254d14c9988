"""`debate report`."""

import sys

from orchestrator.cli.console import DEFAULT_LEDGER, JsonOption, LedgerOption
from orchestrator.cli.output_file import OutputOption
from orchestrator.errors import InputError


def report(ledger: LedgerOption = DEFAULT_LEDGER, output: OutputOption = None, as_json: JsonOption = False) -> None:
    """Write one page of HTML on the duplicates, the conflicts and what to look at first."""
    from orchestrator.cli.cleaning import write_report

    if not (output or as_json) and sys.stdout.isatty():
        raise InputError("the report is a page for a browser; name a file, as with --output report.html")
    write_report(ledger, output, as_json=as_json)
