"""Times the review queue on a ledger full of ties: `python benchmarks/review_queue.py [QUESTIONS]`."""

import sys
import time
from collections.abc import Iterator

from orchestrator.ledger.database import TEMPORARY
from orchestrator.review.queue import review_queue
from orchestrator.services.engine import Engine
from orchestrator.services.setup import ModelChoice


def ties(numbers: range) -> Iterator[dict[str, str]]:
    for number in numbers:
        for value, source in (("44 BCE", "Almanac"), ("40 BCE", "Primer")):
            statement = {"subject": f"Person {number}", "predicate": "date of death", "object": value}
            yield statement | {"source": f"{source} {number % 8}", "tier": "tertiary"}


def main(questions: int = 5_000) -> None:
    with Engine.open(TEMPORARY, None, ModelChoice()) as engine:
        started = time.process_time()
        engine.run(ties(range(questions)), finish=True)
        whole = time.process_time() - started
        print(f"deciding {questions:,} ties: {whole:.1f} s of CPU")
        for name, added in (("first ranking", 0), ("nothing changed", 0), ("one more question", 1)):
            engine.run(ties(range(questions, questions + added)))
            started = time.process_time()
            rows = review_queue(engine.ledger).rows
            took = time.process_time() - started
            print(f"{name}: {took:.3f} s, {took / whole:.2%} of that; {len(rows)} rows")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
