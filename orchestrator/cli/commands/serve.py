"""`debate serve`: its options. The work is in `serving`."""

from typing import Annotated

import typer

from orchestrator.cli.console import DEFAULT_LEDGER, ConfigOption, JsonOption, LedgerOption
from orchestrator.cli.model_options import (
    BaseUrlOption,
    ConcurrencyOption,
    MaxCallsOption,
    MaxTokensOption,
    ModelOption,
)
from orchestrator.cli.server_options import AllowHostOption, HostOption, MaxBodyOption, PortOption, RateOption
from orchestrator.web.access.policy import Policy


def serve(
    host: HostOption = Policy.host,
    port: PortOption = 8000,
    ledger: LedgerOption = DEFAULT_LEDGER,
    config: ConfigOption = None,
    model: ModelOption = None,
    base_url: BaseUrlOption = None,
    concurrency: ConcurrencyOption = None,
    max_calls: MaxCallsOption = None,
    max_tokens: MaxTokensOption = None,
    allow_host: AllowHostOption = None,
    max_body: MaxBodyOption = Policy.max_body,
    max_upload: Annotated[float, typer.Option(metavar="MB", help="The largest upload.")] = Policy.max_upload,
    rate: RateOption = Policy.rate,
    as_json: JsonOption = False,
) -> None:
    """Serve the pages for review, and the HTTP API."""
    from orchestrator.cli.serving import serve_site
    from orchestrator.services.engine import Engine
    from orchestrator.services.setup import ModelChoice

    policy = Policy(host, tuple(allow_host or ()), max_body, max_upload, rate)
    with Engine.open(ledger, config, ModelChoice(model, base_url, concurrency, max_calls, max_tokens)) as engine:
        serve_site(engine, policy, port, as_json=as_json)
