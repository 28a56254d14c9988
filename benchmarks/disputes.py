"""Settles disputes of two equal claims with a library, and shows what research, checks and debate each add.

    python benchmarks/disputes.py
    python benchmarks/disputes.py --first 10 --model openai:NAME --base-url URL --config FILE

A side wins if it scores higher. It wins outright if it pushes the other out. With equal scores the dispute is open.
"""

import argparse
import json
import os
import re
import statistics
import tempfile
import time
from collections import Counter
from decimal import Decimal
from pathlib import Path

from orchestrator import Orchestrator
from orchestrator.resolve.table import wins
from orchestrator.settings.files import SHIPPED
from orchestrator.settings.load import default_rubric

SEARCHES = 200


def lines_of(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def scores_of(claims: list[dict], library: Path | None, ledger: Path, **options: object) -> list[dict[tuple, float]]:
    """Of each claim: as the debates ended, and as they opened."""
    opening: dict[str, float] = {}
    with Orchestrator(ledger, **options) as o:
        if library:
            o.library.add(library)
        results = []
        for event in o.stream(claims):
            if event.type == "convened":
                opening |= {position: float(score) for position, score in event.scores.items()}
            elif event.type == "decided":
                results.append(event.result)
        if o.usage.calls:
            print(f"{o.usage.calls} model calls; {sum(r.decision == 'pending' for r in results)} claims are pending")
    keys = [(claim["subject"], claim["predicate"], claim["object"]) for claim in claims]
    before = [opening.get(result.position, result.score) for result in results]
    return [dict(zip(keys, scores, strict=True)) for scores in ([result.score for result in results], before)]


def report(name: str, scores: dict[tuple, float], gold: list[dict]) -> None:
    won = {True: Counter[str](), False: Counter[str]()}
    for row in gold:
        true, false = (scores[row["subject"], row["predicate"], row[side]] for side in ("true", "false"))
        won[row["kind"] != "absent"]["true" if true > false else "false" if false > true else "open"] += 1
        won[row["kind"] != "absent"]["out"] += wins(Decimal(str(true)), Decimal(str(false)), default_rubric().resolve)
    answered = sum(row["kind"] != "absent" for row in gold)
    figures = [
        *((won[True][side], answered) for side in ("true", "out", "false")),
        (won[False]["open"], len(gold) - answered),
    ]
    print(f"{name:<22}" + "".join(f"{part / max(1, whole):>9.1%} ({part:>3})" for part, whole in figures), flush=True)


def without_checks(folder: Path) -> dict[str, str]:
    (folder / "agents").mkdir()
    for path in (SHIPPED / "agents").glob("*.toml"):
        (folder / "agents" / path.name).write_text(re.sub(r"(?m)^checks = .*", "", path.read_text(encoding="utf-8")))
    return {"folder": str(folder)}


def search_times(documents: list[dict], gold: list[dict], folder: Path) -> None:
    """The larger library has nine more copies, whose names and figures are changed and whose other words are not."""

    def changed(text: str, copy: int) -> str:
        return re.sub(r"\b[A-Z]\w{3,}|\d{3,}", lambda found: found[0] + "qxzjkvwyb"[copy - 1], text) if copy else text

    questions = [f"{row['subject']} {row['predicate']}" for row in gold if row["kind"] != "absent"][:SEARCHES]
    libraries = []
    for size in (1, 10):
        copies = (
            {"id": f"{d['id']}-{copy}", "title": changed(d["title"], copy), "text": changed(d["text"], copy)}
            for copy in range(size)
            for d in documents
        )
        (path := folder / f"library-{size}.jsonl").write_text("\n".join(map(json.dumps, copies)))
        libraries.append(Orchestrator(folder / f"library-{size}.db", config={}))
        libraries[-1].library.add(path)
    spent: list[list[float]] = [[], []]
    for question in questions:
        for o, times in zip(libraries, spent, strict=True):
            started = time.process_time()
            o.library.search(question)
            times.append(time.process_time() - started)
    small, large = (1000 * statistics.mean(times) for times in spent)
    print(f"A search takes {small:.1f} ms, and {large:.1f} ms in ten times the library: {large / small:.2f} times.")
    for o in libraries:
        o.close()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, default=os.environ.get("DEBATE_DATA", "../shared/data"))
    parser.add_argument("--first", type=int, help="only so many disputes")
    parser.add_argument("--model", help="PROVIDER:NAME, to hold the disputes with it too")
    parser.add_argument("--base-url")
    parser.add_argument("--config", type=Path, help="for the model, to set [calls]")
    parser.add_argument("--ledger", type=Path, default="disputes.db", help="the model's; a rerun resumes from it")
    options = parser.parse_args()
    data = options.data / "disputes"
    if not data.is_dir():
        parser.error(f"no disputes in {options.data}; pass --data, or set DEBATE_DATA")

    gold, library = lines_of(data / "gold.jsonl")[: options.first], data / "library.jsonl"
    asked = {(row["subject"], row["predicate"]) for row in gold}
    claims = [claim for claim in lines_of(data / "claims.jsonl") if (claim["subject"], claim["predicate"]) in asked]
    print(f"{'':<22}{'true side wins':>15}{'and outright':>15}{'false side':>15}{'no answer: open':>16}")
    with tempfile.TemporaryDirectory() as name:
        folder, started = Path(name), time.monotonic()
        debated, undebated = scores_of(claims, library, folder / "all.db", config={})
        seconds = time.monotonic() - started
        report("built-in panel", debated, gold)
        report("without debate", undebated, gold)
        unchecked, _ = scores_of(claims, library, folder / "unchecked.db", config=without_checks(folder))
        report("without checks", unchecked, gold)
        report("without research", scores_of(claims, None, folder / "unread.db", config={})[0], gold)
        if options.model:
            chosen = {"model": options.model, "base_url": options.base_url, "config": options.config or {}}
            report(options.model, scores_of(claims, library, options.ledger, **chosen)[0], gold)
        print(f"The {len(gold)} disputes took the built-in panel {seconds:.0f} s.")
        if not options.first:
            search_times(lines_of(library), gold, folder)


if __name__ == "__main__":
    main()
