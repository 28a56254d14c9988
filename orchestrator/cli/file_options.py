"""Options of the commands that read a user's text files."""

from typing import Annotated

import typer

EncodingOption = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="For text that is not UTF-8, such as windows-1252 or utf-16."),
]
