"""Options of the commands that read a user's text files."""

from typing import Annotated

import typer

EncodingOption = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="For text that is not UTF-8, such as windows-1252 or utf-16."),
]
ReplaceOption = Annotated[
    bool, typer.Option("--replace", help="Also withdraw what the file's earlier version claimed and this one does not.")
]
DocumentOption = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="What the ledger calls the file, if it was renamed or is standard input."),
]
