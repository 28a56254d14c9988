"""`debate entities`."""

from typing import Annotated

import typer

from orchestrator.cli.console import DEFAULT_LEDGER, JsonOption, LedgerOption, complain, say, say_json

_SHOWN = 25


def entities(
    everything: Annotated[bool, typer.Option("--all", help="Every entity, also those with one name.")] = False,
    ledger: LedgerOption = DEFAULT_LEDGER,
    as_json: JsonOption = False,
) -> None:
    """List the entities with their names, and the names that may be of one entity."""
    from orchestrator.cli.upkeep import bring_up_to_date
    from orchestrator.explain.entities import directory_lines, suggestions_among
    from orchestrator.ledger.entities import entities as stored
    from orchestrator.ledger.ledger import Ledger

    with Ledger(ledger) as opened:
        if not bring_up_to_date(opened):
            complain("warning", "this ledger is from an earlier release: `debate run` identifies its entities")
        found = stored(opened)
    if as_json:
        pairs = [pair.model_dump() for pair in suggestions_among(found)]
        say_json({"entities": [entity.model_dump(exclude={"suggestions"}) for entity in found], "suggestions": pairs})
    else:
        say(directory_lines(found, None if everything else _SHOWN))
