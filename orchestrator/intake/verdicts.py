"""Which verdicts a change of settings has moved."""

from typing import NamedTuple

from orchestrator.ledger import queries
from orchestrator.ledger.ledger import Ledger
from orchestrator.schema.outcome import PUSHED_OUT
from orchestrator.schema.run import ChangedVerdict, PositionVerdict

_PLACES = "SELECT id, position FROM claims WHERE position IS NOT NULL"


class Verdicts(NamedTuple):
    """Those of a ledger at one time. A position's id may change with the settings, so its claims identify it."""

    of_position: dict[str, PositionVerdict]
    position_of: dict[str, str]  # by claim


def verdicts_now(ledger: Ledger) -> Verdicts:
    with ledger.db.transaction():
        rows = ledger.db.stream("SELECT id, status, is_leading, score FROM positions")
        verdicts = {
            key: PositionVerdict(status=status, leading=leading, score=score) for key, status, leading, score in rows
        }
        return Verdicts(verdicts, dict(ledger.db.stream(_PLACES)))


def changed_since(before: Verdicts, ledger: Ledger) -> list[ChangedVerdict]:
    """Changes of status come first, then those of the lead, then those of the score alone."""
    now = verdicts_now(ledger)
    moves = {(old, now.position_of[claim]) for claim, old in before.position_of.items() if claim in now.position_of}
    pairs = [
        (new, was, is_now)
        for old, new in sorted(moves)
        if (was := before.of_position.get(old)) and (is_now := now.of_position.get(new)) and _gist(was) != _gist(is_now)
    ]
    records = queries.position_records(ledger, {position for position, _, _ in pairs})
    changes = [ChangedVerdict(position=key, text=records[key].text, before=was, after=now) for key, was, now in pairs]
    return sorted(changes, key=_gravity)


def _gist(verdict: PositionVerdict) -> tuple[str, bool, float]:
    return "rejected" if verdict.status in PUSHED_OUT else verdict.status, verdict.leading, verdict.score


def _gravity(change: ChangedVerdict) -> tuple[bool, bool, str]:
    was, now = _gist(change.before), _gist(change.after)
    return was[0] == now[0], was[1] == now[1], change.text
