"""How well are sentences and passages understood? Each figure stands beside that of matching by words alone.

python benchmarks/sentences.py [sick] [perspectrum] [fever] [--every N]
"""

import argparse
import json
import os
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import combinations
from pathlib import Path
from typing import Any

from orchestrator import Orchestrator

Rows = list[dict[str, Any]]
Figures = dict[str, float]

_AS_LABEL = {"duplicate": "entailment", "refines": "entailment", "conflict": "contradiction"}


def sick(orchestrator: Orchestrator, rows: Rows) -> Figures:
    found = Counter((orchestrator.compare(row["a"], row["b"]).relation.value, row["label"]) for row in rows)

    def times(test: Callable[[str, str], bool]) -> int:
        return sum(number for (relation, label), number in found.items() if test(relation, label))

    caught = found["conflict", "contradiction"]
    return {
        "three-way accuracy": times(lambda relation, label: _AS_LABEL.get(relation, "neutral") == label) / len(rows),
        "precision of conflict": caught / max(1, times(lambda relation, _: relation == "conflict")),
        "recall of conflict": caught / times(lambda _, label: label == "contradiction"),
        "merged without entailment": times(lambda relation, label: relation == "duplicate" and label != "entailment")
        / times(lambda _, label: label != "entailment"),
    }


def perspectrum(orchestrator: Orchestrator, rows: Rows) -> Figures:
    """Every two perspectives of one stance on a question, each in its first wording."""
    pairs = [
        (one["wordings"][0], other["wordings"][0])
        for row in rows
        for one, other in combinations(row["perspectives"], 2)
        if one["stance"] == other["stance"]
    ]
    return {"called a conflict": sum(orchestrator.compare(*pair).relation == "conflict" for pair in pairs) / len(pairs)}


def fever(orchestrator: Orchestrator, rows: Rows) -> Figures:
    claims = [{"text": row["claim"], "sources": [{"name": "Evidence", "passage": row["evidence"]}]} for row in rows]
    found = Counter(
        (result.passages[0], row["label"]) for result, row in zip(orchestrator.submit_many(claims), rows, strict=True)
    )
    supported = sum(row["label"] == "supports" for row in rows)
    right = found["supports", "supports"] + len(rows) - supported - found["supports", "refutes"]
    return {
        "supports or not": right / len(rows),
        "refuting, called contradicts": found["contradicts", "refutes"] / (len(rows) - supported),
        "supporting, called contradicts": found["contradicts", "supports"] / supported,
    }


SETS = {"sick": (sick, "sick"), "perspectrum": (perspectrum, "perspectrum"), "fever": (fever, "fever_symmetric")}


def both_ways(measure: Callable[[Orchestrator, Rows], Figures], rows: Rows) -> Iterator[Figures]:
    """By words alone, and then with the models."""
    for words_only in (True, False):
        with Orchestrator(":memory:", config={"sentences": {"words_only": words_only}}) as orchestrator:
            yield measure(orchestrator, rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sets", nargs="*", default=list(SETS))
    parser.add_argument("--data", type=Path, default=os.environ.get("DEBATE_DATA", "../shared/data"))
    parser.add_argument("--every", type=int, default=1, help="take only every Nth row")
    parser.add_argument("--skip", type=int, default=0, help="after leaving out so many")
    options = parser.parse_args()
    if unknown := set(options.sets) - set(SETS):
        parser.error(f"no set {min(unknown)}; there are {', '.join(SETS)}")
    if not (options.data / "pairs").is_dir():
        parser.error(f"no pairs in {options.data}; pass --data, or set DEBATE_DATA")

    print(f"{'':<48}{'words':>8}{'models':>8}")
    for name in options.sets:
        measure, file = SETS[name]
        lines = (options.data / "pairs" / f"{file}.jsonl").read_text(encoding="utf-8").split("\n")
        rows = [json.loads(line) for line in lines[options.skip :: options.every] if line]
        by_words, by_models = both_ways(measure, rows)
        for what, baseline in by_words.items():
            print(f"{f'{name}: {what}':<48}{baseline:>8.3f}{by_models[what]:>8.3f}", flush=True)


if __name__ == "__main__":
    main()
