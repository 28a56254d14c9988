"""How well are names, predicates and places identified, with no configuration?

python benchmarks/identity.py [names] [places] [conflicts] [emperors] [scale]
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import combinations
from pathlib import Path
from typing import Any

from tests.support.books import read
from tests.support.keyed import Keyed

SYLLABLES = [start + vowel + end for start in "bdfghklmnprstvz" for vowel in "aeiou" for end in ("", "n", "r", "l")]


class Run:
    def __init__(self, claims: Path, config: str = "") -> None:
        self._folder = tempfile.TemporaryDirectory()
        Path(self._folder.name, "debate.toml").write_text(config, encoding="utf-8")
        started = time.perf_counter()
        self._debate("run", str(claims.resolve()))
        self.seconds = time.perf_counter() - started

    def positions(self) -> list[dict[str, Any]]:
        return [json.loads(line) for line in self._debate("export", "--all").splitlines()]

    def entities(self) -> Any:
        return json.loads(self._debate("entities", "--json"))

    def _debate(self, *arguments: str) -> str:
        command = [sys.executable, "-m", "orchestrator", *arguments]
        return subprocess.run(command, capture_output=True, encoding="utf-8", check=True, cwd=self._folder.name).stdout


def in_conflict(position: dict[str, Any]) -> bool:
    return position["status"] in ("contested", "rejected", "superseded")


def names(data: Path) -> Iterator[str]:
    """Pairs of two names from the index are left out, since the key is silent on them."""
    found = Run(data / "names/claims.csv").entities()
    index = {row["subject"] for row in read(data / "names/claims.csv") if row["source"] == "Index"}
    key = {frozenset(row.values()) for row in read(data / "names/gold.csv")}
    links = {frozenset(pair) for entity in found["entities"] for pair in combinations(entity["names"], 2)}
    offered = {frozenset(suggestion["names"]) for suggestion in found["suggestions"]}
    for what, pairs in (("links", links), ("links and suggestions", links | offered)):
        counted = {pair for pair in pairs if not pair <= index}
        right = len(counted & key)
        yield f"names, {what}: precision {right / len(counted):.3f}, recall {right / len(key):.3f}"


def places(data: Path) -> Iterator[str]:
    keyed, topics = Keyed(data / "birthplaces"), defaultdict(list)
    positions = Run(keyed.folder / "claims.csv").positions()
    for position in positions:
        topics[keyed.question(position)].append(position)
    given = defaultdict(set)
    for question, _, answer in keyed.ballots:
        given[question].add(answer)
    called = defaultdict(list)
    for question in (question for question in given if len(given[question]) > 1):
        called[given[question] <= set(keyed.true[question])].append(any(map(in_conflict, topics[question])))
    for are_true, what in ((True, "whose answers are all true"), (False, "with a false answer")):
        share = sum(called[are_true]) / len(called[are_true])
        yield f"birthplaces, {len(called[are_true])} questions {what}: {share:.1%} called a conflict"
    yield f"birthplaces: the leader is right in {keyed.share_right(p for p in positions if p['leading']):.3f}"


def conflicts(data: Path) -> Iterator[str]:
    for path in (data / "openie/claims.jsonl", data / "dprr/claims.csv"):
        positions = Run(path).positions()
        number = sum(map(in_conflict, positions))
        yield f"{path.parent.name}: {number} of {len(positions):,} positions in conflict, {number / len(positions):.2%}"


def emperors(data: Path) -> Iterator[str]:
    """Some disagreements show only once two names are joined."""
    run = Run(data / "emperors/claims.csv")
    found, disputed = run.entities(), {p["topic"]: p for p in run.positions() if in_conflict(p)}
    joined = [entity["names"] for entity in found["entities"] if len(entity["names"]) > 1]
    across = sum(bool(position.get("names")) for position in disputed.values())
    yield f"emperors: {len(joined)} entities have several names, and {len(found['suggestions'])} more are suggested"
    yield f"emperors: {len(disputed)} topics are in conflict, {across} of them on those entities"


def scale(_: Path) -> Iterator[str]:
    seconds = []
    for size in (10_000, 100_000):
        with tempfile.TemporaryDirectory() as folder:
            claims = Path(folder, "claims.jsonl")
            claims.write_text("".join(f"{json.dumps(claim)}\n" for claim in _generated(size)), encoding="utf-8")
            seconds.append(Run(claims).seconds)
    yield f"100,000 names against 10,000: {seconds[1]:.0f} and {seconds[0]:.0f} s, {seconds[1] / seconds[0]:.1f} times"


def _generated(size: int) -> Iterator[dict[str, str]]:
    """A few words are common and most are rare. One name in ten is a misspelling of the last, in another source."""
    chance, name = random.Random(0), ""
    words = ["".join(chance.choices(SYLLABLES, k=chance.randint(2, 3))).title() for _ in range(size // 2)]
    for number in range(size):
        is_variant = number % 10 == 9
        drawn = (words[int(len(words) * chance.random() ** 3)] for _ in range(chance.randint(2, 3)))
        name = name[:-1] if is_variant else " ".join(drawn)
        source = "Index" if is_variant else "Catalogue"
        yield {"subject": name, "predicate": "listed in", "object": source, "source": source, "tier": "tertiary"}


MEASURES: dict[str, Callable[[Path], Iterator[str]]] = {
    f.__name__: f for f in (names, places, conflicts, emperors, scale)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("measures", nargs="*", metavar="MEASURE", help="by default, all")
    parser.add_argument("--data", type=Path, default=os.environ.get("DEBATE_DATA", "../shared/data"))
    options = parser.parse_args()
    if unknown := set(options.measures) - MEASURES.keys():
        parser.error(f"there is no measure {min(unknown)}")
    for name in options.measures or MEASURES:
        for line in MEASURES[name](options.data):
            print(line, flush=True)


if __name__ == "__main__":
    main()
