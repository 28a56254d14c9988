"""`debate history`."""

from typing import Annotated

import typer

from orchestrator.cli.console import DEFAULT_LEDGER, JsonOption, LedgerOption, say, say_json


def history(
    name: Annotated[
        str | None, typer.Argument(metavar="[ID]", help="Only those on this topic, or on that of a position or claim.")
    ] = None,
    limit: Annotated[int | None, typer.Option(min=1, metavar="N", help="Only the latest N.")] = None,
    ledger: LedgerOption = DEFAULT_LEDGER,
    as_json: JsonOption = False,
) -> None:
    """List what people have ruled, corrected, withdrawn and overridden, newest first."""
    from orchestrator.cli.acting import topic_named
    from orchestrator.explain.acts import act_lines
    from orchestrator.ledger.ledger import Ledger
    from orchestrator.review import acts

    with Ledger(ledger) as opened:
        found = acts.history(opened, topic=None if name is None else topic_named(opened, name), limit=limit)
    if as_json:
        say_json(found.model_dump(mode="json"))
    elif not found.total:
        say(["No one has intervened. `debate review` lists what needs a person."])
    else:
        say(line for done in found.interventions for line in act_lines(done))
        if earlier := found.total - len(found.interventions):
            say([f"And {earlier:,} earlier."])
