"""The options of the commands that listen on a port. Their defaults are those of `Policy`."""

from typing import Annotated

import typer

HostOption = Annotated[
    str, typer.Option(metavar="ADDRESS", help="Where to listen. Anywhere but loopback needs a token in the ledger.")
]
PortOption = Annotated[int, typer.Option(metavar="N", min=0, max=65535, help="The port; 0 takes a free one.")]
AllowHostOption = Annotated[
    list[str] | None,
    typer.Option(metavar="NAME", help="Also answer to this name, as behind a proxy. Needs a token. May be repeated."),
]
MaxBodyOption = Annotated[float, typer.Option(metavar="MB", help="The largest request.")]
RateOption = Annotated[int, typer.Option(metavar="N", min=1, help="Requests a minute, for each token or address.")]
