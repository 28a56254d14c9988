"""Checks an act against the ledger, and finds the claims that it is anchored in."""

from typing import NamedTuple

from orchestrator.errors import UnknownId
from orchestrator.record.ledger import Ledger
from orchestrator.schema.interventions import Act


class Plan(NamedTuple):
    summary: str
    claims: tuple[str, ...]


def plan(ledger: Ledger, act: Act) -> Plan:
    given = act.model_dump(exclude={"action", "why", "marker"}).values()
    names = [name for value in given for name in ([value] if isinstance(value, str) else value)]
    claims = []
    for name in names:
        rows = ledger.db.rows(
            "SELECT id FROM claims JOIN events USING (seq) WHERE ? IN (id, topic, position) OR instr(body, ?)",
            name,
            f'"{name}"',
        )
        if not rows:
            raise UnknownId(f'there is no "{name}"')
        claims += [claim for (claim,) in rows]
    return Plan(f"{act.action}: {', '.join(names)}.", tuple(sorted(set(claims))))
