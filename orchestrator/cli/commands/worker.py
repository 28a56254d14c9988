"""`debate worker`: its options. The work is in `working`."""

from typing import Annotated

import typer

from orchestrator.cli.console import DEFAULT_LEDGER, ConfigOption, JsonOption, LedgerOption
from orchestrator.cli.extras import require_cluster_extra
from orchestrator.cli.model_options import ConcurrencyOption


def worker(
    cluster: Annotated[str, typer.Option(metavar="ADDRESS", help="The Temporal server, as HOST:PORT.")],
    ledger: LedgerOption = DEFAULT_LEDGER,
    config: ConfigOption = None,
    base_url: Annotated[
        list[str] | None,
        typer.Option(metavar="URL", help="A model server that may be sent this worker's keys. Can be repeated."),
    ] = None,
    concurrency: ConcurrencyOption = None,
    as_json: JsonOption = False,
) -> None:
    """Do a share of the jobs that `debate run --cluster` starts on a ledger."""
    require_cluster_extra()
    from orchestrator.cli.working import work_for_cluster

    work_for_cluster(cluster, ledger, config, base_url or [], concurrency, as_json=as_json)
