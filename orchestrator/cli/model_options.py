"""The options of the commands that can seat a model, in the order of `ModelChoice`."""

from typing import Annotated

import typer

ModelOption = Annotated[
    str | None,
    typer.Option(metavar="PROVIDER:NAME", help="Seat a model, such as openai:NAME. Or: builtin."),
]
BaseUrlOption = Annotated[str | None, typer.Option(metavar="URL", help="Where that model is served.")]
ConcurrencyOption = Annotated[
    int | None, typer.Option(metavar="N", min=1, max=512, help="Model calls at once. [default: 8]")
]
MaxCallsOption = Annotated[
    int | None, typer.Option(metavar="N", min=0, help="Never make more calls than this, retries included.")
]
MaxTokensOption = Annotated[
    int | None, typer.Option(metavar="N", min=0, help="Make no call that could take the run past this many tokens.")
]
