"""Tells a path from a database's address, and names a PostgreSQL URL without its password."""

import re

from orchestrator.errors import LedgerError

_MALFORMED = (
    "the ledger's URL should read postgresql://USER:PASSWORD@HOST:PORT/DATABASE?NAME=VALUE, "
    "with any @ / % & = or space inside a part percent-encoded"
)
_TELL_LEDGERS_APART = ("host", "port", "dbname", "service", "options")
_SETTING = re.compile(  # libpq's key=value, and its like in ODBC, JDBC and a URL's query
    r"""(^|[\s;?&'"])(host|hostaddr|port|dbname|user|\w*password|passfile|service|options|ssl\w+|\w+_timeout"""
    r"|application_name|target_session_attrs|client_encoding|server|database|data source|dsn|uid|pwd)\s*=",
    re.IGNORECASE,
)
# `Path` makes one slash of two, and a scheme may be left out. One letter before a colon is a drive.
_ADDRESS = re.compile(r"://|^\s*[\w+.:-]{2,}:/|^(?![A-Za-z]:[/\\])[^/\\]*:.*@")


def require_path(location: str) -> None:
    """Refuses the address of a database, and quotes at most its scheme: the rest may hold a password."""
    if scheme := re.match(r"[A-Za-z][\w+.-]*://", location):
        raise LedgerError(f"{scheme[0]}: a ledger is the path of a SQLite file, or a postgresql:// URL")
    if _SETTING.search(location) or _ADDRESS.search(location):
        raise LedgerError(
            "the ledger's name reads as a connection string; write it as "
            "postgresql://USER:PASSWORD@HOST:PORT/DATABASE, or if it is a file, give it a plainer name"
        )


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
