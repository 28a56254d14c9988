"""Does reading the passages keep an extractor's inventions out of the graph? Each figure has a plain baseline.

python benchmarks/evidence.py [extractions] [rivals] [openie] [fever] [sick]
"""

import argparse
import json
import os
import runpy
import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import mean
from typing import Any

import sentences

from orchestrator import Orchestrator

Rows = list[dict[str, Any]]
Line = tuple[str, float, float, str]  # what is measured, its baseline, our figure, and what the baseline is


def read(path: Path) -> Rows:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").split("\n") if line]


def decide(claims: Rows) -> list[Any]:
    """Every position, standing or not."""
    with Orchestrator(":memory:", config={}) as orchestrator:
        orchestrator.submit_many(claims)
        return list(orchestrator.positions(all=True))


def extractions(data: Path) -> Iterator[Line]:
    claims, gold = (read(data / "extractions" / name) for name in ("claims.jsonl", "gold.jsonl"))
    key = runpy.run_path(str(data / "extractions/score.py"))
    started = time.monotonic()
    standing = [p for p in decide(claims) if p.status in ("accepted", "provisional", "contested")]
    seconds = time.monotonic() - started
    ours = key["score"](claims, gold, {claim for position in standing for claim in position.claims})
    words = key["words"]
    found = (c for c in claims if words(c["subject"]) | words(c["object"]) <= words(c["source"]["passage"]))
    for kept, baseline in ((claims, "keep everything"), (found, "subject and value are in the passage")):
        theirs = key["score"](claims, gold, {claim["id"] for claim in kept})
        for what, *figures in zip(("precision", "recall", "F1"), theirs, ours, strict=True):
            yield what, *figures, baseline
    yield "minutes", 0, seconds / 60, "no reading"


def rivals(data: Path) -> Iterator[Line]:
    """The questions with several values, of which one is right. Their claims say that only one can be."""
    claims, gold = (read(data / "extractions" / name) for name in ("claims.jsonl", "gold.jsonl"))
    key = runpy.run_path(str(data / "extractions/score.py"))
    right, triple = key["right_triples"](claims, gold), key["triple"]
    asked = defaultdict(list)
    for claim in claims:
        asked[claim["subject"].casefold(), claim["predicate"].casefold()].append(claim)
    questions = [
        rows for rows in asked.values() if len(given := set(map(triple, rows))) > 1 and len(given & right) == 1
    ]
    positions = decide([claim | {"exclusive": True} for rows in questions for claim in rows])
    leading = {claim for position in positions if position.leading for claim in position.claims}

    def share(chosen: set[Any]) -> float:
        """A tie counts in part, and no answer as a wrong one."""
        return len(chosen & right) / max(1, len(chosen))

    votes = [Counter(map(triple, rows)) for rows in questions]
    vote = mean(share({value for value, n in tally.items() if n == max(tally.values())}) for tally in votes)
    ours = mean(share({triple(claim) for claim in rows if claim["id"] in leading}) for rows in questions)
    yield f"the leader is right, of {len(questions)}", vote, ours, "a vote"


def openie(data: Path) -> Iterator[Line]:
    """Nearly all of these are true, and compatible."""
    claims = read(data / "openie/claims.jsonl")
    statuses = [position.status for position in decide(claims)]
    lacking = mean(
        any(claim[part].casefold() not in claim["source"]["passage"].casefold() for part in ("subject", "object"))
        for claim in claims
    )
    yield "positions held", lacking, statuses.count("held") / len(statuses), "subject or value is not in the passage"
    opposed = mean(status in ("contested", "rejected", "superseded") for status in statuses)
    yield "positions in conflict", 0, opposed, "keep everything"


def pairs(name: str, data: Path) -> Iterator[Line]:
    measure, file = sentences.SETS[name]
    by_words, by_models = sentences.both_ways(measure, read(data / "pairs" / f"{file}.jsonl"))
    return ((what, baseline, by_models[what], "words alone") for what, baseline in by_words.items())


SETS = {
    "extractions": extractions,
    "rivals": rivals,
    "openie": openie,
    "fever": lambda data: pairs("fever", data),
    "sick": lambda data: pairs("sick", data),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sets", nargs="*", default=list(SETS))
    parser.add_argument("--data", type=Path, default=os.environ.get("DEBATE_DATA", "../shared/data"))
    options = parser.parse_args()
    if unknown := set(options.sets) - set(SETS):
        parser.error(f"no set {min(unknown)}; there are {', '.join(SETS)}")
    if not (options.data / "extractions").is_dir():
        parser.error(f"no extractions in {options.data}; pass --data, or set DEBATE_DATA")

    print(f"{'':<44}{'ours':>8}{'baseline':>10}")
    for name in options.sets:
        for what, baseline, ours, how in SETS[name](options.data):
            print(f"{f'{name}: {what}':<44}{ours:>8.3f}{baseline:>10.3f}  {how}", flush=True)


if __name__ == "__main__":
    main()
