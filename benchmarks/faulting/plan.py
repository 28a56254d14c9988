"""All that a seed decides about a round: who works on which ledger, on what claims, and what goes wrong when."""

import random
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from tests.support.copiers import World

Claim = dict[str, Any]

CONFIG = '[predicates.value]\nvalues = "one"\nkind = "text"\n'


class Setup(StrEnum):
    COMMAND_SQLITE = "command, SQLite"
    COMMAND_POSTGRES = "command, PostgreSQL"
    AGENT_SQLITE = "agent, SQLite"
    AGENT_POSTGRES = "agent, PostgreSQL"
    CLUSTER = "cluster, PostgreSQL"

    @property
    def is_agent(self) -> bool:
        return self in (Setup.AGENT_SQLITE, Setup.AGENT_POSTGRES)

    @property
    def is_sqlite(self) -> bool:
        return self in (Setup.COMMAND_SQLITE, Setup.AGENT_SQLITE)


class Fault(StrEnum):
    KILL = "kill -9"
    KILL_WORKER = "kill -9 a worker"
    RESTART = "restart PostgreSQL"
    FULL_DISK = "full disk"
    SIZE_LIMIT = "file size limit"


FAULTS = {
    Setup.COMMAND_SQLITE: (Fault.KILL, Fault.FULL_DISK, Fault.SIZE_LIMIT),
    Setup.AGENT_SQLITE: (Fault.KILL, Fault.FULL_DISK),
    Setup.COMMAND_POSTGRES: (Fault.KILL, Fault.RESTART),
    Setup.AGENT_POSTGRES: (Fault.KILL, Fault.RESTART),
    Setup.CLUSTER: (Fault.KILL, Fault.KILL_WORKER, Fault.RESTART),
}
KINDS = [(setup, fault) for setup, faults in FAULTS.items() for fault in faults]


@dataclass(frozen=True)
class Blow:
    fault: Fault
    at: float  # as a share of the time that the undisturbed run took
    is_harsh: bool  # PostgreSQL's immediate mode and not its fast one; every worker and not one


@dataclass(frozen=True)
class Plan:
    seed: int
    setup: Setup
    blows: list[Blow]
    has_model: bool
    earlier: list[Claim]  # a batch that has finished before the trouble starts
    claims: list[Claim]
    per_call: int  # of an agent, which calls `submit` if this is 1 and otherwise `submit_many`


def plan_for(seed: int) -> Plan:
    """Consecutive seeds take the kinds in turn. A kind names the first blow, and up to two more may follow."""
    chance = random.Random(seed)
    setup, first = KINDS[seed % len(KINDS)]
    faults = [first, *chance.choices(FAULTS[setup], k=chance.choice([0, 0, 0, 1, 1, 2]))]
    moments = sorted(chance.random() for _ in faults)
    blows = [Blow(fault, at, chance.random() < 0.5) for fault, at in zip(faults, moments, strict=True)]
    has_model = chance.random() < 0.35
    claims = _claims(chance, questions=chance.randint(8, 14) if has_model else chance.randint(40, 180))
    cut, per_call = chance.choice([0, len(claims) // 5]), 1
    if setup.is_agent and chance.random() < 0.5:  # one at a time is slow, so the earlier batch has the bulk
        cut = len(claims) - (12 if has_model else 50)
    elif setup.is_agent:
        per_call = len(claims) // (3 if has_model else 5)
    return Plan(seed, setup, blows, has_model, claims[:cut], claims[cut:], per_call)


def _claims(chance: random.Random, questions: int) -> list[Claim]:
    """Disputes among sources of which some copy; chains of premises that start from guesses; and sentences."""
    world = World(independent=(0.85,) * 4, copiers=3, coverage=0.9, questions=questions, wrong_values=2)
    disputes, _ = world.generate("text", chance.getrandbits(32))
    claims: list[Claim] = [{"id": f"c{number}", **claim} for number, claim in enumerate(disputes)]
    for chain in range(1 + questions // 10):
        claims.append({"id": f"p{chain}-0", "text": f"Harbour {chain} silted up early"})
        claims += [
            {"id": f"p{chain}-{step}", "subject": f"Pier {chain}-{step}", "predicate": "length", "object": f"{step} m"}
            | {"sources": [{"name": "Survey", "tier": "primary"}], "premises": [f"p{chain}-{step - 1}"]}
            for step in range(1, chance.randint(3, 7))
        ]
        claims += [
            {"id": f"s{chain}-{source}", "text": f"The lighthouse of Port {chain} was built in {year}."}
            | {"source": source, "tier": "secondary_populist"}
            for source, year in (("Gazetteer", 1700 + chain), ("Pilot", 1700 + chain + chance.choice([0, 40])))
        ]
    chance.shuffle(claims)
    return claims
