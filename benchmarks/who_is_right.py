"""Who is right? Compares the leading positions with a vote, on the books and on generated data with copying.

python benchmarks/who_is_right.py
"""

import argparse
import os
from collections.abc import Callable, Mapping
from pathlib import Path

from orchestrator import Orchestrator
from orchestrator.settings.load import ConfigSource
from tests.support.books import Answer, Row, names, read, vote
from tests.support.copiers import KINDS, World, config

WORLDS = {
    "no copying, mixed accuracy": World(independent=(0.9, 0.8, 0.5, 0.4, 0.3, 0.3), copiers=0),
    "8 exact copies, 5 independent": World(),
    "8 loose copies, 5 independent": World(fidelity=0.8),
    "the same, original unseen": World(fidelity=0.8, original_is_seen=False),
    "12 copies, all with gaps": World(copiers=12, fidelity=0.95, coverage=0.6),
    "3 copies, 7 independent": World(independent=(0.75,) * 7, copiers=3, original=0.3, fidelity=0.9),
    "8 copies, two wrong values": World(fidelity=0.95, wrong_values=2),
}


def whole(value: str) -> Answer:
    return frozenset([value])


def compare(
    claims: list[Row], key: Mapping[str, str], settings: ConfigSource, answer_of: Callable[[str], Answer]
) -> tuple[int, int]:
    """How many of the key the leaders get right, and how many a vote does."""
    with Orchestrator(":memory:", "builtin", settings) as orchestrator:
        orchestrator.submit_many(claims)
        leaders = {p.subject or "": answer_of(p.object or "") for p in orchestrator.positions(leading=True)}

    def right(answers: Mapping[str, Answer]) -> int:
        return sum(answers.get(subject) == answer_of(value) for subject, value in key.items())

    return right(leaders), right(vote(claims, answer_of))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, default=os.environ.get("DEBATE_DATA", "../shared/data"))
    parser.add_argument("--only", choices=["books", "generated"])
    parser.add_argument("--seed", type=int, default=0, help="for the generated data")
    options = parser.parse_args()

    if options.only != "generated":
        folder = options.data / "books"
        if not folder.is_dir():
            parser.error(f"no books in {options.data}; pass --data, set DEBATE_DATA, or pass --only generated")
        key = {row["subject"]: row["object"] for row in read(folder / "gold.csv")}
        leading, voted = compare(read(folder / "claims.csv"), key, folder / "debate.toml", names)
        print(f"books: the leading position is right for {leading} of {len(key)} (a vote: {voted})", flush=True)
    if options.only != "books":
        print(f"{'generated: right of 100 (a vote)':<34}" + "".join(f"{kind:>10}" for kind in KINDS))
        for number, (label, world) in enumerate(WORLDS.items()):
            cells = []
            for column, kind in enumerate(KINDS):
                claims, key = world.generate(kind, seed=100 * options.seed + 10 * number + column)
                cells.append("{} ({})".format(*compare(claims, key, config(kind), whole)))
            print(f"{label:<34}" + "".join(f"{cell:>10}" for cell in cells), flush=True)


if __name__ == "__main__":
    main()
