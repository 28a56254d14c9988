"""Short ways to write claims, and to look at what became of them."""

import json
import sys
from pathlib import Path

from orchestrator import Orchestrator

ROOT = Path(__file__).resolve().parents[2]
EXAMPLE = [ROOT / "examples/rome.jsonl", "--config", ROOT / "examples/debate.toml"]
COMMAND = [sys.executable, "-m", "orchestrator"]


def death(value, *sources, subject="Caesar", **fields):
    """A claim on a predicate that is one-valued out of the box."""
    return {"subject": subject, "predicate": "date of death", "object": value, "sources": list(sources), **fields}


def cited(name, tier="primary", **fields):
    return {"name": name, "tier": tier, **fields}


def close_calls(number):
    """Claims that make this many debates of two positions each."""
    return [
        death(value, cited(name, "tertiary"), subject=f"Person {index}")
        for index in range(number)
        for value, name in (("44 BCE", "Almanac"), ("40 BCE", "Primer"))
    ]


def decide(*claims, config=None, model=None):
    """The results of one batch on a fresh ledger."""
    with Orchestrator(":memory:", config=config, model=model) as orchestrator:
        return orchestrator.submit_many(claims)


def write_claims(claims, name="claims.jsonl"):
    Path(name).write_text("".join(json.dumps(claim) + "\n" for claim in claims), encoding="utf-8")
    return name


def outcome(positions):
    """The export less what is allowed to depend on order of arrival."""
    return [
        {**position, "debates": None, "status": position["status"].replace("superseded", "rejected")}
        for position in positions
    ]


def rulings(transcript):
    """Each ruling as (round, action, modifier, upheld)."""
    return [
        (number, ruling["motion"]["action"], ruling["motion"].get("modifier"), ruling["upheld"])
        for number, held in enumerate(transcript["rounds"], 1)
        for ruling in held.get("rulings", [])
    ]


def with_later_fields(export):
    """A released export, as it reads once its ledger is upgraded: the fields added since are null."""
    return export.replace("}\n", ',"entity":null,"object_entity":null,"probability":null}\n')
