"""`debate sources`."""

from typing import Annotated

import typer

from orchestrator.cli.console import DEFAULT_LEDGER, JsonOption, LedgerOption, complain, say, say_json
from orchestrator.errors import InputError
from orchestrator.text import nearest

_SHOWN = 40


def sources(
    name: Annotated[str | None, typer.Argument(metavar="NAME", help="One source, in detail.")] = None,
    everything: Annotated[
        bool, typer.Option("--all", help=f"Every source, and not only the {_SHOWN} busiest.")
    ] = False,
    ledger: LedgerOption = DEFAULT_LEDGER,
    as_json: JsonOption = False,
) -> None:
    """Show each source's track record, and whom it seems to copy."""
    from orchestrator.cli.upkeep import bring_up_to_date
    from orchestrator.explain.track_records import find_source, source_lines, sources_lines
    from orchestrator.ledger.ledger import Ledger
    from orchestrator.ledger.track_records import full_report

    with Ledger(ledger) as opened:
        if not bring_up_to_date(opened):
            complain("warning", "this ledger is from an earlier release: `debate run` learns its track records")
        records = full_report(opened)
    record = find_source(records, name) if name else None
    if name and not record:
        similar = nearest(name, (source.name for source in records.sources), cutoff=0.6)
        hint = f'; did you mean "{similar}"?' if similar else ""
        raise InputError(f'no source "{name}" answers a question that has one answer{hint}')
    if as_json:
        say_json((record or records).model_dump(mode="json"))
    else:
        say(source_lines(record, records) if record else sources_lines(records, None if everything else _SHOWN))
