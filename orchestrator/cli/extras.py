"""Says what to install, before an import can fail."""

from importlib.util import find_spec

from orchestrator.errors import SettingsError


def require_cluster_extra() -> None:
    if find_spec("temporalio") is None:
        raise SettingsError('a cluster needs the cluster extra: in the project\'s folder, pip install ".[cluster]"')
