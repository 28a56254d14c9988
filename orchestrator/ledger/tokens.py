"""The tokens that open a server. Only their hashes are kept, and outside the log."""

import hashlib
import secrets
from datetime import UTC, datetime

from orchestrator.errors import InputError
from orchestrator.ledger.ledger import Ledger
from orchestrator.schema.access import AccessRole, Token

_PREFIX = "dbt_"  # so that a person, or a scanner of leaks, knows one on sight
_LONGEST_NAME = 100
_COLUMNS = ("id", "name", "role", "created", "revoked")


def create_token(ledger: Ledger, name: str, role: AccessRole) -> tuple[Token, str]:
    """The record, and the secret, which cannot be had again. Tokens may share a name, so one can replace another."""
    name = name.strip()
    if not 0 < len(name) <= _LONGEST_NAME or not name.isprintable():
        raise InputError(f"a token's name should be 1 to {_LONGEST_NAME} printable characters")
    secret = _PREFIX + secrets.token_urlsafe(32)
    token = Token(id=f"k-{secrets.token_hex(6)}", name=name, role=role, created=_now())
    with ledger.db.transaction(write=True):
        [(number,)] = ledger.db.rows("SELECT count(*) + 1 FROM tokens")
        row = (token.id, hash_of(secret), name, role, token.created, number)
        ledger.db.write("INSERT INTO tokens VALUES (?, ?, ?, ?, ?, NULL, ?)", [row])
    return token, secret


def revoke_tokens(ledger: Ledger, which: str) -> list[Token]:
    """By id, by the secret itself, or all of one name."""
    with ledger.db.transaction(write=True):
        found = _select(ledger, "id = ? OR hash = ?", which, hash_of(which)) or _select(ledger, "name = ?", which)
        if not found:
            named = "that secret" if which.startswith(_PREFIX) else f'the name or id "{which}"'
            raise InputError(f"{ledger.db.name}: no token has {named}; `debate token list` shows them")
        revoked = [token.model_copy(update={"revoked": token.revoked or _now()}) for token in found]
        ledger.db.write("UPDATE tokens SET revoked = ? WHERE id = ?", [(token.revoked, token.id) for token in revoked])
    return revoked


def all_tokens(ledger: Ledger) -> list[Token]:
    return _select(ledger, "TRUE")


def live_token(ledger: Ledger, hashed: str) -> Token | None:
    return next(iter(_select(ledger, "hash = ? AND revoked IS NULL", hashed)), None)


def ever_had_tokens(ledger: Ledger) -> bool:
    return bool(ledger.db.rows("SELECT 1 FROM tokens LIMIT 1"))


def hash_of(secret: str) -> str:
    # 256 random bits cannot be guessed, so a slow or salted hash would add nothing.
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


def _select(ledger: Ledger, condition: str, *values: str) -> list[Token]:
    rows = ledger.db.rows(f"SELECT {', '.join(_COLUMNS)} FROM tokens WHERE {condition} ORDER BY number", *values)
    return [Token(**dict(zip(_COLUMNS, row, strict=True))) for row in rows]


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")
