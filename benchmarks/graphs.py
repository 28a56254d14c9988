"""What becomes of a real GraphRAG graph and a real LightRAG graph, with no configuration?

python benchmarks/graphs.py [--keep FOLDER] [--list]
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import networkx

from orchestrator import Orchestrator
from orchestrator.read.rows import open_rows
from orchestrator.schema.config import Config

PLANTED = 200


def debate(ledger: Path, *arguments: object) -> str:
    command = [sys.executable, "-m", "orchestrator", *map(str, arguments), "--ledger", str(ledger)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=True, cwd=ledger.parent).stdout


def figures(graph: Path, ledger: Path, *, listed: bool) -> Iterator[str]:
    started, is_new = time.perf_counter(), not ledger.exists()
    edges = json.loads(debate(ledger, "run", graph, "--json"))["claims"]
    yield f"{edges:,} edges" + f", in {time.perf_counter() - started:.0f} s" * is_new
    patch, report = (json.loads(debate(ledger, command, "--json")) for command in ("patch", "report"))
    yield f"the patch has {len(patch['edges']):,}: {tally(edge['action'] for edge in patch['edges'])}"
    guessed = sum(node["guess"] and node["action"] == "merge" for node in patch["nodes"])
    yield f"nodes: {tally(node['action'] for node in patch['nodes'])}; {guessed} of the merges are guesses"
    [extractor] = report["extractors"]
    yield f"passages: {extractor['borne_out']} bear their edge out, {extractor['unsupported']} do not"
    yield f"conflicts: {len(report['conflicts'])}"
    yield round_trip(ledger)
    yield from planted(graph)
    if listed:
        yield from (f"{n['action']}: {n['name']} into {n['into_name']}. {n['reason']}" for n in patch["nodes"])
        yield from (f"{e['action']}: {e['statement']} {e['reason']}" for e in patch["edges"] if e["action"] != "keep")


def round_trip(ledger: Path) -> str:
    exported, second = ledger.with_suffix(".graphml"), ledger.with_suffix(".again")
    debate(ledger, "export", "--output", exported)
    debate(second, "run", exported)
    first = networkx.read_graphml(exported)
    again = networkx.parse_graphml(debate(second, "export", "--format", "graphml"))
    lost = claims_in(first) - claims_in(again)
    size = f"{first.number_of_nodes()} nodes and {first.number_of_edges()} edges"
    return f"GraphML: {size}; read back, {again.number_of_edges()} edges, with {len(lost)} claims lost"


def claims_in(graph: Any) -> set[str]:
    return {claim for *_, claims in graph.edges(data="claims") for claim in json.loads(claims)}


def planted(graph: Path) -> Iterator[str]:
    """Few real edges are wrong, so these show what is missed. Another chunk may by chance bear an edge out too."""
    claims: list[Any] = [row.content for row in open_rows(str(graph), Config(), lambda _: None)]
    chance = random.Random(0)
    sample = chance.sample([claim for claim in claims if len(claim["sources"]) == 1], PLANTED)
    sources = list({source["passage"]: source for claim in claims for source in claim["sources"]}.values())
    moved = [{**c, "sources": [chance.choice([s for s in sources if s not in c["sources"]])]} for c in sample]
    with Orchestrator(":memory:", config={"sentences": {"words_only": True}}) as orchestrator:
        held = sum(result.status == "held" for result in orchestrator.submit_many(moved))
    yield f"of {PLANTED} edges given another chunk of their document, {held} are held without the models"


def tally(kinds: Iterator[str]) -> str:
    return ", ".join(f"{number:,} {kind}" for kind, number in sorted(Counter(kinds).items()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="keep the ledgers here, and use those that are")
    parser.add_argument("--list", action="store_true", help="also list the merges, drops and holds")
    options = parser.parse_args()
    data = Path(os.environ.get("DEBATE_DATA", "../shared/data")).resolve()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(options.keep or scratch).resolve()
        folder.mkdir(parents=True, exist_ok=True)
        for name in ("graphrag", "lightrag"):
            for line in figures(data / "graphs" / name, folder / f"{name}.db", listed=options.list):
                print(f"{name}: {line}", flush=True)


if __name__ == "__main__":
    main()
