"""The entry point, and the one place where errors become messages and exit statuses."""

import atexit
import gc
import io
import pkgutil
import sys
from importlib import import_module
from typing import Annotated

import typer
from typer.core import TyperGroup

from orchestrator.cli import commands
from orchestrator.cli.console import Exit, complain, summary_of
from orchestrator.errors import OrchestratorError
from orchestrator.ledger.damage import reporting_damage


class _Alphabetical(TyperGroup):
    """Typer would list the commands that have commands of their own last."""

    def list_commands(self, ctx: object) -> list[str]:
        return sorted(self.commands)


app = typer.Typer(
    cls=_Alphabetical,
    help="Score claims from their sources, debate the close calls, and keep a record that anyone can replay.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for module in pkgutil.iter_modules(commands.__path__):
    command = getattr(import_module(f"{commands.__name__}.{module.name}"), module.name)
    if isinstance(command, typer.Typer):
        app.add_typer(command, name=module.name)
    else:
        app.command(short_help=summary_of(command))(command)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"debate-orchestrator {version('debate-orchestrator')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[bool, typer.Option("--version", callback=_print_version, help="Print the version.")] = False,
) -> None:
    pass


def main() -> None:
    # A batch makes millions of short-lived objects and next to no cycles.
    gc.set_threshold(2_000_000, 20, 100)
    atexit.register(gc.freeze)  # or else Python goes over every object, several times, on its way out
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
    try:
        with reporting_damage("the ledger"):
            app(prog_name="debate")
    except OrchestratorError as error:
        complain("error", str(error))
        sys.exit(Exit.NOTHING_DONE)
    except OSError as error:
        complain("error", f"{error.filename or 'output'}: {error.strerror}")
        sys.exit(Exit.NOTHING_DONE)
