"""Reaches Temporal, and names the queue of a ledger there."""

import asyncio

from temporalio.api.workflowservice.v1 import DescribeNamespaceRequest
from temporalio.client import Client
from temporalio.envconfig import ClientConfig
from temporalio.runtime import LoggingConfig, Runtime, TelemetryConfig, TelemetryFilter
from temporalio.service import RPCError, RPCStatusCode

from orchestrator.errors import JobError
from orchestrator.ledger.jobs import ledger_identity
from orchestrator.ledger.ledger import Ledger
from orchestrator.text import clip

_CONNECT_SECONDS = 10


async def connect(address: str) -> Client:
    """The namespace, TLS and API key come from Temporal's own variables and profiles."""
    # By default the SDK logs each retry as a warning, in a format of its own.
    runtime = Runtime(telemetry=TelemetryConfig(logging=LoggingConfig(TelemetryFilter("ERROR", "ERROR"))))
    try:
        options = ClientConfig.load_client_connect_config()
        options["target_host"] = address
        async with asyncio.timeout(_CONNECT_SECONDS):
            client = await Client.connect(**options, runtime=runtime)
            await _find_namespace(client)
    except TimeoutError:
        raise JobError(f"{address}: Temporal did not answer in {_CONNECT_SECONDS} s") from None
    except (RuntimeError, ValueError, OSError, RPCError) as error:
        cause = "connection refused" if "ConnectionRefused" in str(error) else clip(str(error), 200)
        raise JobError(f"{address}: cannot reach Temporal at this HOST:PORT: {cause}") from None
    return client


def queue_of(ledger: Ledger) -> str:
    """Also the id of its workflow, so a ledger has one job at a time, and no worker of another ledger sees it."""
    return f"debate-{ledger_identity(ledger)}"


async def _find_namespace(client: Client) -> None:
    try:
        await client.workflow_service.describe_namespace(DescribeNamespaceRequest(namespace=client.namespace))
    except RPCError as error:
        if error.status is not RPCStatusCode.NOT_FOUND:
            raise
        raise JobError(f'Temporal has no namespace "{client.namespace}"; TEMPORAL_NAMESPACE names another') from None
