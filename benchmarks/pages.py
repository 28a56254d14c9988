"""How much slower are the pages on a large ledger? Times each on generated ledgers of two sizes.

python benchmarks/pages.py
"""

import argparse
import os
import random
import time
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from fastapi.testclient import TestClient

from orchestrator.graph.controls import Controls
from orchestrator.ledger.attributions import file_more
from orchestrator.services.engine import Engine
from orchestrator.services.setup import ModelChoice
from orchestrator.web.app import create_app

PAGES = {
    "overview": "/",
    "sources": "/sources",
    "search: everything": "/search",
    "search: part of a subject": "/search?subject=bafla",
    "search: two words": "/search?q=birth+20",
    "search: status and marker": "/search?status=contested&marker=~",
    "search: one source of 200": "/search?source=Annals+17&whole=1",
    "search: one agent of 8": "/search?agent=reader-3",
    "search: a source and an agent": "/search?source=17&agent=reader-3",
    "search: a name in every claim": "/search?source=annals",
    "search: nothing found": "/search?subject=nobody",
}
_SYLLABLES = ("ba", "cor", "di", "fla", "gal", "lu", "mar", "no", "pe", "qui", "ru", "sé", "ti", "val")
_PREDICATES = ("date of birth", "date of death", "place of birth", "office", "legion")
_REPEATS = 5


def claims() -> Iterator[dict[str, str]]:
    """Without end. One in twenty is wrong, and most of those are too weak for a debate."""
    chance = random.Random(0)

    def name() -> str:
        return "".join(chance.choices(_SYLLABLES, k=3)).title() + "us"

    while True:
        subject = f"{name()} {name()}"
        for predicate in _PREDICATES:
            values = list(map(str, chance.sample(range(100, 900), 2))) if "date" in predicate else [name(), name()]
            for source in chance.sample(range(200), chance.choice((1, 1, 2, 4))):
                is_wrong, tier = chance.random() < 0.05, ("tertiary", "secondary_academic")[source % 2]
                yield {
                    "subject": subject,
                    "predicate": predicate,
                    "object": values[is_wrong],
                    "source": f"Annals {source}",
                    "tier": "inference" if is_wrong and chance.random() < 0.9 else tier,
                    "agent": f"reader-{chance.randrange(8)}",
                }


def measure(path: Path, size: int) -> dict[str, float]:
    """Milliseconds of CPU time."""
    with Engine.open(path, None, ModelChoice("builtin")) as engine:
        if not engine.ledger.head()[0]:
            engine.run_batch("generated", islice(claims(), size), Controls(advise=False))
        started = time.process_time()
        while file_more(engine.ledger):
            pass
        times = {"filing sources and agents, once": 1000 * (time.process_time() - started)}
        with TestClient(create_app(engine), base_url="http://127.0.0.1") as client:

            def once(address: str) -> float:
                started = time.process_time()
                client.get(address).raise_for_status()
                return 1000 * (time.process_time() - started)

            return {label: median(once(address) for _ in range(_REPEATS)) for label, address in PAGES.items()} | times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--sizes", type=int, nargs=2, default=(3000, 300_000), metavar="CLAIMS")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep the ledgers here, and use any that are there")
    options = parser.parse_args()
    os.environ["DEBATE_WORDS_ONLY"] = "1"

    with TemporaryDirectory() as temporary:
        folder = options.keep or Path(temporary)
        folder.mkdir(parents=True, exist_ok=True)
        small, large = (measure(folder / f"{size}.db", size) for size in options.sizes)
    print(f"{'ms of CPU time, by claims':<34}" + "".join(f"{size:>10,}" for size in options.sizes) + f"{'ratio':>8}")
    for label in small:
        print(f"{label:<34}{small[label]:>10,.0f}{large[label]:>10,.0f}{large[label] / small[label]:>8.1f}")


if __name__ == "__main__":
    main()
