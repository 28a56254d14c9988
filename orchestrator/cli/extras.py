"""Says what to install, before an import can fail."""

from importlib.util import find_spec

from orchestrator.errors import SettingsError, needs_extra


def require_cluster_extra() -> None:
    if find_spec("temporalio") is None:
        raise SettingsError(f"a cluster {needs_extra('cluster')}")
