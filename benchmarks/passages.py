"""Passages read a second, and how well, against an earlier commit that is run beside this one.

python benchmarks/passages.py [--every 2] [--against COMMIT]

It takes the extractions of every second passage, and every second row of FEVER, starting with the second of each.
A rate is that of the whole command, on a new ledger.
"""

import argparse
import json
import runpy
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple
from zlib import crc32

from benchmarks.timing import DATA, DEBATE, PROJECT, at_commit, machine, show, timed

Rows = list[dict[str, Any]]

BASELINE = "6405863"


class Reading(NamedTuple):
    rate: float  # passages a second
    results: Rows  # one for each claim


def read(path: Path) -> Rows:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").split("\n") if line]


def run(claims: Rows, tree: Path) -> Reading:
    with TemporaryDirectory() as folder:
        file, results = Path(folder, "claims.jsonl"), Path(folder, "results.jsonl")
        file.write_text("\n".join(map(json.dumps, claims)), encoding="utf-8")
        spent = timed(*DEBATE, "run", file, "--ledger", Path(folder, "ledger.db"), "--results", results, tree=tree)
        return Reading(len(claims) / spent.seconds, read(results))


def extraction_f1(claims: Rows, results: Rows) -> float:
    score = runpy.run_path(str(DATA / "extractions/score.py"))["score"]
    standing = {result["claim"] for result in results if result["status"] in ("accepted", "provisional", "contested")}
    return score(claims, read(DATA / "extractions/gold.jsonl"), standing)[2]


def fever_accuracy(claims: Rows, results: Rows) -> float:
    """Whether a passage supports its claim or not."""
    supporting = {result["claim"] for result in results if result["passages"] == ["supports"]}
    return sum((claim["id"] in supporting) == claim["id"].startswith("supports") for claim in claims) / len(claims)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--every", type=int, default=2, help="take one passage in so many")
    parser.add_argument("--against", default=BASELINE)
    options = parser.parse_args()
    every, last = options.every, options.every - 1
    extractions = [
        claim
        for claim in read(DATA / "extractions/claims.jsonl")
        if crc32(claim["source"]["passage"].encode()) % every == last
    ]
    fever = [
        {
            "id": f"{row['label']} {number}",
            "text": row["claim"],
            "source": {"name": "FEVER", "passage": row["evidence"]},
        }
        for number, row in enumerate(read(DATA / "pairs/fever_symmetric.jsonl")[last::every])
    ]
    print(machine())
    run(fever[:1], PROJECT)  # so that neither side pays for downloading the models, or for reading them from disk
    for name, claims, measure, accuracy in (
        ("extractions", extractions, "F1", extraction_f1),
        ("FEVER", fever, "accuracy", fever_accuracy),
    ):
        then, now = run(claims, at_commit(options.against)), run(claims, PROJECT)
        print(f"{name}, {len(claims):,} claims, here and at {options.against}")
        show(f"  passages a second, {now.rate:.0f} / {then.rate:.0f}", now.rate / then.rate, at_least=3)
        print(f"  {measure}: {accuracy(claims, now.results):.3f} and {accuracy(claims, then.results):.3f}")
        for field in ("passages", "status"):
            differing = sum(a[field] != b[field] for a, b in zip(now.results, then.results, strict=True))
            print(f"  results whose `{field}` differs: {differing}", flush=True)


if __name__ == "__main__":
    main()
