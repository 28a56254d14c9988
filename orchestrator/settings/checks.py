"""Finds the checks that experts name: those that ship, and those that installed packages offer."""

from collections.abc import Iterator, Mapping
from functools import cache
from importlib.metadata import entry_points

from orchestrator.checks.check import Check
from orchestrator.checks.chronology import chronology
from orchestrator.checks.geography import geography
from orchestrator.checks.quantities import quantities
from orchestrator.checks.sources import SOURCE_CHECKS
from orchestrator.errors import SettingsError
from orchestrator.schema.expert import Expert

GROUP = "debate_orchestrator.checks"

_SHIPPED = {"chronology": chronology, "geography": geography, "quantities": quantities}


def checks_of(experts: Mapping[str, Expert]) -> dict[str, Check]:
    """By name, less those of source criticism."""
    return dict(sorted(_named(experts), key=lambda entry: entry[0]))


def _named(experts: Mapping[str, Expert]) -> Iterator[tuple[str, Check]]:
    for expert, who in experts.items():
        for name in (name for name in who.checks if name not in SOURCE_CHECKS):
            try:
                yield name, _SHIPPED.get(name) or _installed(name)
            except SettingsError as error:
                raise SettingsError(f"agents/{expert}.toml: checks: {error}") from error


@cache
def _installed(name: str) -> Check:
    """Only an entry point is loaded. A ledger keeps its experts, and must not be able to name code to run."""
    offered = entry_points(group=GROUP)
    if name not in offered.names:
        known = ", ".join(sorted({*_SHIPPED, *SOURCE_CHECKS, *offered.names}))
        raise SettingsError(f'no check "{name}" is installed as an entry point of {GROUP}; there are {known}')
    try:
        found = offered[name].load()
    except Exception as error:  # it runs the user's own code
        raise SettingsError(f'the check "{name}" cannot be loaded from {offered[name].value}: {error!r}') from error
    if not isinstance(found, Check):
        raise SettingsError(f"{offered[name].value} is not a check; decorate it with @orchestrator.checks.check(...)")
    return found
