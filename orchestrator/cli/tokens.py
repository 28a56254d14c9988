"""Makes, lists and revokes tokens."""

from collections.abc import Iterator, Sequence

from orchestrator.cli.console import complain, say, say_json
from orchestrator.ledger.ledger import Ledger
from orchestrator.ledger.tokens import all_tokens, create_token, ever_had_tokens, revoke_tokens
from orchestrator.schema.access import AccessRole, Token
from orchestrator.text import mend


def create(location: str, name: str, role: AccessRole, *, as_json: bool) -> None:
    with Ledger(location, create=True) as ledger:
        is_first = not ever_had_tokens(ledger)
        token, secret = create_token(ledger, name, role)
    if as_json:
        say_json(token.model_dump() | {"token": secret})
    else:
        print(secret)  # alone on standard output, for a shell to capture
        complain("note", f"that is the {role} token of {token.name} ({token.id}); it cannot be shown again")
    if is_first:
        complain("note", f"from now on a server of {ledger.db.name} asks every caller for a token, on loopback too")


def revoke(location: str, which: str, *, as_json: bool) -> None:
    with Ledger(location) as ledger:
        _show(revoke_tokens(ledger, mend(which)), as_json)


def list_all(location: str, *, as_json: bool) -> None:
    with Ledger(location) as ledger:
        _show(all_tokens(ledger), as_json)


def _show(tokens: Sequence[Token], as_json: bool) -> None:
    if as_json:
        say_json([token.model_dump() for token in tokens])
    else:
        say(_table(tokens) if tokens else ["No tokens. `debate token create NAME --role agent` makes one."])


def _table(tokens: Sequence[Token]) -> Iterator[str]:
    yield f"{'Id':14}  {'Role':8}  {'Created':10}  {'Revoked':10}  Name"
    for token in tokens:
        yield f"{token.id:14}  {token.role:8}  {token.created:.10}  {token.revoked or '-':10.10}  {token.name}"
