"""The options by which a person signs an act."""

from typing import Annotated

import typer

WhyOption = Annotated[str | None, typer.Option("--why", metavar="TEXT", help="The reason, which is kept.")]
WhoOption = Annotated[str | None, typer.Option("--who", metavar="NAME", help="Who says so. [default: your login name]")]
NamesArgument = Annotated[list[str], typer.Argument(metavar="NAME...", help="Two or more names, or identifiers.")]
