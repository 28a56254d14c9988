"""`debate copy`."""

from typing import Annotated

import typer

from orchestrator.cli.console import DEFAULT_LEDGER, Exit, JsonOption, LedgerOption, complain, say, say_json
from orchestrator.errors import InputError
from orchestrator.text import count


def copy(
    source: Annotated[
        str, typer.Argument(metavar="FROM", help="A file, or a postgresql:// URL. Given alone, it is taken for TO.")
    ],
    target: Annotated[
        str | None, typer.Argument(metavar="TO", help="A new file, or the URL of an empty database.")
    ] = None,
    ledger: LedgerOption = DEFAULT_LEDGER,
    as_json: JsonOption = False,
) -> None:
    """Copy a ledger between SQLite and PostgreSQL, and verify both."""
    from orchestrator.ledger.backends import backend_for
    from orchestrator.ledger.copying import copy_ledger
    from orchestrator.ledger.ledger import Ledger

    if target is None:
        source, target = ledger, source
    elif ledger not in (DEFAULT_LEDGER, source):
        raise InputError("name the ledger to copy once: as FROM, or with --ledger")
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
