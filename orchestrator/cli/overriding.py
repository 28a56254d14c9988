"""Checks a request to override a marker, carries it out, and says how things then stand."""

from pathlib import Path
from typing import NamedTuple

from orchestrator.cli.acting import signer
from orchestrator.cli.console import say, say_json
from orchestrator.cli.lookup import identify
from orchestrator.deciding.recall import claim_markers
from orchestrator.errors import InputError
from orchestrator.explain.positions import marker_lines
from orchestrator.ledger import overrides, queries
from orchestrator.ledger.ledger import Ledger
from orchestrator.review import acts
from orchestrator.review.overriding import undo_last_override
from orchestrator.schema.acts import NO_REASON, read_act
from orchestrator.schema.topic import Marker
from orchestrator.services.upkeep import resolve_again
from orchestrator.text import mend

_MARKERS: dict[str, Marker] = {"v": "V", "verified": "V", "s": "S", "suggested": "S", "~": "~", "speculative": "~"}


class OverrideRequest(NamedTuple):
    name: str
    to: str | None
    why: str | None
    who: str | None
    undo: bool
    history: bool


def carry_out(request: OverrideRequest, location: str, *, as_json: bool) -> None:
    marker, why = _marker(request), mend(request.why or "").strip()
    if marker and not why:
        raise InputError("an override needs its reason: pass --why TEXT")
    with Ledger(location) as ledger:
        target, claims = _claims(ledger, request.name)
        if marker:
            act = read_act({"action": "override", "target": target, "marker": marker, "why": why})
            resolve_again(ledger, acts.carry_out(ledger, act, signer(request.who)).topics)
        elif request.undo:
            resolve_again(ledger, undo_last_override(ledger, claims, signer(request.who), why or NO_REASON))
        results, now = queries.results(ledger, claims), claim_markers(ledger, claims)
        past = {claim: overrides.history(ledger, [claim]) for claim in claims}
    if as_json:
        entries = [
            {"claim": claim, "marker": now[claim].tag, "notes": now[claim].notes, "position": results[claim].position}
            | {"position_marker": results[claim].marker, "history": [o.model_dump() for o in past[claim]]}
            for claim in claims
        ]
        say_json(entries[0] if len(entries) == 1 else {"claims": entries})
        return
    for claim in claims:
        say(
            [
                f"{now[claim].tag} {claim}",
                *marker_lines(now[claim].tag, now[claim].reason, now[claim].notes, past[claim]),
            ]
        )
        if (shown := results[claim].marker) and not shown.startswith(now[claim].tag):
            say([f"  Its position is {shown}, the marker of its best claim."])


def _marker(request: OverrideRequest) -> Marker | None:
    if (request.to is not None) + request.undo + request.history != 1:
        raise InputError("pass one of --to V|S|~, --undo and --history")
    if request.to is None:
        return None
    # A shell turns a bare ~ into the home folder.
    wanted = "~" if request.to == str(Path.home()) else request.to.strip("[]* ").lower()
    if wanted not in _MARKERS:
        raise InputError(f'--to should be V, S or ~ (got "{request.to}")')
    return _MARKERS[wanted]


def _claims(ledger: Ledger, name: str) -> tuple[str, list[str]]:
    """The whole id, and the claims that it stands for."""
    match identify(ledger, name):
        case ("claims", key):
            return key, [key]
        case ("positions", key):
            return key, list(queries.position_records(ledger, [key])[key].claims)
    hint = "the steps of a file get their ids from `debate check FILE --store`"
    raise InputError(f'{ledger.db.name} has no claim or position "{name}"; {hint}')
