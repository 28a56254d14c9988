"""How a server is exposed, and its limits. Light enough for the commands' options to import."""

import ipaddress
import re
from dataclasses import dataclass

from orchestrator.errors import SettingsError

MEGABYTE = 1_000_000

_AUTHORITY = re.compile(r"(?:(?P<name>[a-z0-9_.-]+)|\[(?P<address>[0-9a-f:.]+)\])(?::[0-9]{1,5})?")


@dataclass(frozen=True)
class Policy:
    host: str = "127.0.0.1"
    allowed_hosts: tuple[str, ...] = ()
    max_body: float = 10  # megabytes
    max_upload: float = 100
    rate: int = 30_000  # requests a minute, for each token or address

    def __post_init__(self) -> None:
        for allowed in self.allowed_hosts:
            if not host_name(allowed):
                raise SettingsError(f'--allow-host "{allowed}": write NAME or NAME:PORT, as in claims.example.org')
        for flag, megabytes in (("--max-body", self.max_body), ("--max-upload", self.max_upload)):
            if not 0 < megabytes < float("inf"):
                raise SettingsError(f"{flag} should be a number of megabytes above 0 (got {megabytes:g})")

    @property
    def is_private(self) -> bool:
        """Whether only this machine can reach it. A name is allowed for the sake of a proxy, which lets others in."""
        return is_loopback(self.host) and not self.allowed_hosts


def host_name(authority: str) -> str | None:
    """The host of `HOST[:PORT]`, or None if it is anything more."""
    found = _AUTHORITY.fullmatch(authority.lower())
    return (found["name"] or found["address"]) if found else None


def as_address(host: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(host)
    except ValueError:
        return None


def is_loopback(host: str) -> bool:
    """Judged by its spelling alone: what another name resolves to is up to whoever owns it."""
    address = as_address(host)
    return address.is_loopback if address else host.lower() == "localhost"
