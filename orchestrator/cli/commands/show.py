"""`debate show`."""

import sys
from typing import Annotated, Literal

import typer

from orchestrator.cli.console import DEFAULT_LEDGER, JsonOption, LedgerOption, say, say_json
from orchestrator.errors import InputError


def show(
    name: Annotated[
        str, typer.Argument(metavar="ID", help="An id or its start, a subject, a question, or a transcript file.")
    ],
    ledger: LedgerOption = DEFAULT_LEDGER,
    format: Annotated[
        Literal["text", "markdown", "latex", "html"],
        typer.Option(help="How to write it. html is one file that needs nothing else, and can be mailed."),
    ] = "text",
    as_json: JsonOption = False,
) -> None:
    """Show a claim, position, topic or debate: what stands, and why."""
    from orchestrator.cli.lookup import look_up
    from orchestrator.export.latex import latex
    from orchestrator.export.markdown import markdown
    from orchestrator.score.markers import preamble

    if as_json and format != "text":
        raise InputError(f"--json cannot go with --format {format}")
    found = look_up(name, ledger)
    if as_json:
        say_json(found.data)
    elif format == "text":
        say([*preamble(found.analysis.steps), "", *found.lines])
    elif format == "html":
        from orchestrator.cli.html_file import as_html

        sys.stdout.write(as_html(found.data, name, ledger))
    else:
        sys.stdout.writelines({"markdown": markdown, "latex": latex}[format](found.analysis))
