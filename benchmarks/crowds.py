"""Crowded topics: 2,000 overlapping ranges on one question against 200, and then one claim more.

python -m benchmarks.crowds [--command] [SHAPE ...]

Times are CPU seconds in this process, on an open `Orchestrator`. With `--command` they are those of `debate run`.
"""

import argparse
import json
import sqlite3
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from random import Random
from statistics import mean
from tempfile import TemporaryDirectory
from typing import NamedTuple

from benchmarks.timing import DEBATE, machine, show, timed
from orchestrator import Orchestrator

FEW, MANY, MORE = 200, 2000, 5
TIERS = {
    "equal": ["tertiary"],
    "mixed": ["primary", "secondary_academic", "secondary_populist", "tertiary", "inference"],
}
Claim = dict[str, object]


def _around(middle: int, random: Random) -> tuple[int, int]:
    return middle - random.randint(1, 400), middle + random.randint(1, 400)


def _anywhere(random: Random) -> tuple[int, int]:
    first = random.randint(1000, 1600)
    return first, first + random.randint(1, 400)


SHAPES: dict[str, Callable[[int, Random], Claim]] = {
    "dates": lambda _, r: {"object": "between {} and {}".format(*_around(1500, r))},
    "scattered-dates": lambda _, r: {"object": "between {} and {}".format(*_anywhere(r))},
    "numbers": lambda _, r: {"object": "{}-{} m".format(*_around(500, r))},
    "nested-numbers": lambda n, _: {"object": f"{500_000 - 7 * n}-{500_001 + 7 * n} m"},
    "sliding-numbers": lambda n, _: {"object": f"{1001 + n}-{9001 + n} m"},
    "periods": lambda n, r: {"object": f"{n} m"} | _valid(*_anywhere(r)),
    "periods-of-one-value": lambda _, r: {"object": "12 m"} | _valid(*_around(1500, r)),
}


def _valid(first: int, last: int) -> Claim:
    return {"valid_from": str(first), "valid_to": str(last)}


class Cost(NamedTuple):
    seconds: float
    size: int


def claims_of(shape: str, tiers: str, number: int, seed: int = 0) -> list[Claim]:
    """Each seed gives other values and sources, so that a run gains little by the caches of the last."""
    random = Random(f"{tiers} {seed}")
    asked = {"subject": "The old wall", "predicate": "estimate", "exclusive": True}
    return [
        asked | SHAPES[shape](n, random) | {"tier": random.choice(TIERS[tiers]), "sources": [f"Survey {n:05}"]}
        for n in range(seed * FEW * 20, seed * FEW * 20 + number)
    ]


def size_of(ledger: Path) -> int:
    with closing(sqlite3.connect(ledger)) as db:
        return int(db.execute("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size").fetchone()[0])


def through_python(ledger: Path, batches: list[list[Claim]]) -> list[Cost]:
    costs = []
    with Orchestrator(ledger, config={}) as orchestrator:
        for batch in batches:
            started = time.process_time()
            orchestrator.submit_many(batch) if len(batch) > 1 else orchestrator.submit(batch[0])
            costs.append(Cost(time.process_time() - started, size_of(ledger)))
    return costs


def through_the_command(ledger: Path, batches: list[list[Claim]]) -> list[Cost]:
    costs = []
    for number, batch in enumerate(batches):
        file = ledger.with_name(f"{number}.jsonl")
        file.write_text("".join(f"{json.dumps(claim)}\n" for claim in batch))
        costs.append(Cost(timed(*DEBATE, "run", file, "--ledger", ledger).cpu_seconds, size_of(ledger)))
    return costs


def measure(shape: str, tiers: str, run: Callable[[Path, list[list[Claim]]], list[Cost]]) -> None:
    claims = claims_of(shape, tiers, MANY + MORE)
    with TemporaryDirectory() as folder:
        run(Path(folder, "warm.db"), [claims_of(shape, tiers, FEW, seed=1)])
        few = [run(Path(folder, f"{seed}.db"), [claims_of(shape, tiers, FEW, seed)])[0] for seed in (2, 3, 4)]
        many, *more = run(Path(folder, "many.db"), [claims[:MANY], *([claim] for claim in claims[MANY:])])
    one = mean(cost.seconds for cost in more)
    print(f"\n{shape}, {tiers} tiers: {many.seconds:.2f} s and {many.size / 1e6:.1f} MB; one more claim {one:.2f} s")
    show(f"  time, {MANY:,} against {FEW}", many.seconds / mean(cost.seconds for cost in few), at_most=12)
    show(f"  ledger, {MANY:,} against {FEW}", many.size / mean(cost.size for cost in few), at_most=12)
    show(f"  time of one more claim against its batch, mean of {MORE}", one / many.seconds, at_most=0.1)
    show(f"  ledger that it adds in percent, mean of {MORE}", 100 * (more[-1].size / many.size - 1) / MORE, at_most=1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shapes", nargs="*", metavar="SHAPE", help=f"of {', '.join(SHAPES)}; by default, all")
    parser.add_argument("--command", action="store_true")
    given = parser.parse_args()
    if unknown := set(given.shapes) - SHAPES.keys():
        parser.error(f"no such shape: {', '.join(sorted(unknown))}")
    print(machine())
    for shape in given.shapes or SHAPES:
        for tiers in TIERS:
            measure(shape, tiers, through_the_command if given.command else through_python)


if __name__ == "__main__":
    main()
