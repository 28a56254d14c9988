"""`debate review`."""

from typing import Annotated

import typer

from orchestrator.cli.console import DEFAULT_LEDGER, JsonOption, LedgerOption, say, say_json


def review(
    ledger: LedgerOption = DEFAULT_LEDGER,
    everything: Annotated[bool, typer.Option("--all", help="List every topic, with no grouping.")] = False,
    group: Annotated[str | None, typer.Option(metavar="ID", help="List the topics of one group.")] = None,
    as_json: JsonOption = False,
) -> None:
    """List the topics that need a person, most consequential first."""
    from orchestrator.cli.upkeep import bring_up_to_date
    from orchestrator.explain.queue import item_lines, queue_lines
    from orchestrator.ledger.ledger import Ledger
    from orchestrator.review.queue import one_group, review_queue

    with Ledger(ledger) as opened:
        bring_up_to_date(opened)
        queue = review_queue(opened)
    if group is not None:
        queue = one_group(queue, group)
    if as_json:
        say_json(queue.model_dump())
    elif not queue.items:
        say(["Nothing needs a look."])
    else:
        say(item_lines(queue.items) if everything or group else queue_lines(queue))
