"""`debate copy`."""

from typing import Annotated

import typer

from orchestrator.cli.console import Exit, JsonOption, complain, say, say_json
from orchestrator.text import count


def copy(
    source: Annotated[str, typer.Argument(metavar="FROM", help="A ledger: a file, or a postgresql:// URL.")],
    target: Annotated[str, typer.Argument(metavar="TO", help="A new file, or the URL of an empty database.")],
    as_json: JsonOption = False,
) -> None:
    """Copy a ledger between SQLite and PostgreSQL, and verify both."""
    from orchestrator.record.backends import backend_for
    from orchestrator.record.copying import copy_ledger
    from orchestrator.record.ledger import Ledger

    with Ledger(source) as opened:
        try:
            found = copy_ledger(opened, target)
        except KeyboardInterrupt:
            complain("interrupted", "nothing was copied; run the same command again")
            raise typer.Exit(Exit.INTERRUPTED) from None
    names = {"from": opened.db.name, "to": backend_for(target).name}
    if as_json:
        facts = {"events": found.events, "head": found.head, "problems": found.problems}
        say_json({"ok": not found.problems, **names, **facts})
    elif found.problems:
        problems = count(len(found.problems), "problem")
        say([f"Nothing was copied: {names['from']} has {problems}, which `debate verify` lists."])
    else:
        copied = f"Copied {count(found.events, 'event')} from {names['from']} to {names['to']}"
        say([f"{copied}. Both are sound.", f"Head: {found.head}"])
    raise typer.Exit(Exit.CHECK_FAILED if found.problems else Exit.DONE)
