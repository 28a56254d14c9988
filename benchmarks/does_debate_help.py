"""Does debate help? Compares a vote, the built-in panel and a panel of your model on the books.

    python benchmarks/does_debate_help.py --model openai:NAME --max-calls 1000

Only the books that have an answer key are run, so that no call is spent on one that cannot be marked. Track
records are then learned from those alone; `who_is_right.py` runs all the books.
"""

import argparse
import os
import sys
from collections.abc import Mapping
from pathlib import Path

from orchestrator import Orchestrator, OrchestratorError
from tests.support.books import Row, names, read, vote


def debate(orchestrator: Orchestrator, claims: list[Row]) -> tuple[dict[str, frozenset[str]], int]:
    """Each book's leading answer, and how many debates are still pending."""
    results = orchestrator.submit_many(claims)
    waiting = {result.debate: result.reason for result in results if result.decision == "pending"}
    for reason in sorted(set(waiting.values()))[:3]:
        print(reason, file=sys.stderr)
    return {p.subject or "": names(p.object or "") for p in orchestrator.positions(leading=True)}, len(waiting)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, default=os.environ.get("DEBATE_DATA", "../shared/data"))
    parser.add_argument("--books", type=int, help="only the first so many of the key")
    parser.add_argument("--model", help="PROVIDER:NAME; without it, the model's row is left out")
    parser.add_argument("--base-url")
    parser.add_argument("--concurrency", type=int)
    parser.add_argument("--max-calls", type=int)
    parser.add_argument("--max-tokens", type=int)
    parser.add_argument("--config", type=Path, help="in place of the books' debate.toml, to add [calls] or [models]")
    parser.add_argument("--ledger", default="books-benchmark.db", help="the model's ledger; a rerun resumes from it")
    options = parser.parse_args()

    folder = options.data / "books"
    if not folder.is_dir():
        parser.error(f"no books in {options.data}; pass --data, or set DEBATE_DATA")
    key = {row["subject"]: names(row["object"]) for row in read(folder / "gold.csv")[: options.books]}
    claims = [row for row in read(folder / "claims.csv") if row["subject"] in key]
    config = options.config or folder / "debate.toml"

    def show(method: str, answers: Mapping[str, frozenset[str]], pending: int = 0, calls: int = 0) -> None:
        right = sum(answers.get(book) == truth for book, truth in key.items())
        print(f"{method:<32}{f'{right} of {len(key)}':>12}{calls:>16}{pending:>10}", flush=True)

    print(f"{'method':<32}{'right':>12}{'calls this run':>16}{'pending':>10}")
    show("vote", vote(claims, names))
    with Orchestrator(":memory:", "builtin", config) as built_in:
        show("built-in panel", *debate(built_in, claims))
    if options.model:
        limits = {name: getattr(options, name) for name in ("base_url", "concurrency", "max_calls", "max_tokens")}
        with Orchestrator(options.ledger, options.model, config, **limits) as models:
            show(options.model, *debate(models, claims), models.usage.calls)


if __name__ == "__main__":
    try:
        main()
    except OrchestratorError as error:
        sys.exit(f"error: {error}")
