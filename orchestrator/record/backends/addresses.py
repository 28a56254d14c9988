"""PostgreSQL's URLs, and how to name one without its password."""

from orchestrator.errors import LedgerError

_MALFORMED = (
    "the ledger's URL should read postgresql://USER:PASSWORD@HOST:PORT/DATABASE?NAME=VALUE, "
    "with any @ / % & = or space inside a part percent-encoded"
)
_TELL_LEDGERS_APART = ("host", "port", "dbname", "service", "options")


def is_postgresql(location: str) -> bool:
    return location.lower().startswith(("postgresql:", "postgres:"))


def malformed() -> LedgerError:
    """It quotes nothing, since in such a URL any part may be the password."""
    return LedgerError(_MALFORMED)


def public_name(url: str) -> str:
    scheme, separator, rest = url.partition("://")
    credentials, at, place = rest.rpartition("@")
    user = credentials.partition(":")[0]
    # libpq would take a piece of such a password for the host, and quote it.
    if not separator or ":" in scheme or "@" in credentials or "/" in credentials or "?" in user:
        raise malformed()
    place, _, query = place.partition("?")
    kept = "&".join(pair for pair in query.split("&") if pair.partition("=")[0] in _TELL_LEDGERS_APART)
    return f"{scheme}://{user}{at}{place}{'?' * bool(kept)}{kept}"
