"""`debate verify`."""

from typing import Annotated

import typer

from orchestrator.cli.console import DEFAULT_LEDGER, Exit, JsonOption, LedgerOption, say, say_json
from orchestrator.text import count

_PROBLEMS_SHOWN = 20
_MENDABLE = "The log itself is sound, so --rebuild can mend the views."


def verify(
    ledger: LedgerOption = DEFAULT_LEDGER,
    rebuild: Annotated[
        bool, typer.Option("--rebuild", help="If the log is sound and a view is not, rebuild the views.")
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """Check the log's hash chains, and every view against the log. For a transcript file, use `debate replay`."""
    from orchestrator.ledger import verify as checks
    from orchestrator.ledger.damage import RESTORE
    from orchestrator.ledger.database import Database
    from orchestrator.ledger.ledger import Ledger
    from orchestrator.ledger.views import rebuild_views

    with Ledger(Database(ledger, create=False, to_verify=True)) as opened:
        found = checks.verify(opened)
        if rebuilt := rebuild and bool(found.view_problems):
            rebuild_views(opened.db)
            found = checks.verify(opened)
    problems = found.problems
    if as_json:
        say_json(
            {"ok": not problems, "events": found.events, "head": found.head, "problems": problems, "rebuilt": rebuilt}
        )
    elif problems:
        say(
            [
                f"{opened.db.name} has {count(len(problems), 'problem')}:",
                *(f"  {p}" for p in problems[:_PROBLEMS_SHOWN]),
            ]
        )
        say([f"The log cannot be mended: {RESTORE}." if found.log_problems else _MENDABLE])
    else:
        say(["Rebuilt the views from the log."] * rebuilt)
        say(
            [
                f"{opened.db.name} is sound: {count(found.events, 'event')}, and the views match them.",
                f"Head: {found.head}",
            ]
        )
    raise typer.Exit(Exit.CHECK_FAILED if problems else Exit.DONE)
