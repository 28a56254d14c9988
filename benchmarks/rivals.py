"""Other ways to take in the same rows. Each prints the seconds that it needs for one, its start left out.

python benchmarks/rivals.py langgraph|mem0|floor CLAIMS.csv FOLDER
"""

import csv
import json
import os
import random
import sqlite3
import sys
import time
from itertools import islice
from pathlib import Path
from types import SimpleNamespace
from typing import TypedDict

from tests.support.books import Row, read

SAMPLE = 500  # mem0 slows as it fills, so a short run is in its favour
DIMENSIONS = 32


def langgraph(path: Path, folder: Path) -> float:
    """Three nodes that do next to nothing, invoked once a claim, with a checkpoint after each."""
    from langgraph.checkpoint.sqlite import SqliteSaver
    from langgraph.graph import START, StateGraph

    class State(TypedDict, total=False):
        claim: Row
        score: float
        decision: str
        stored: bool

    graph = StateGraph(State)
    graph.add_sequence(
        [
            ("score", lambda state: {"score": 0.6 if state["claim"]["tier"] else 0.5}),
            ("decide", lambda state: {"decision": "accept" if state["score"] > 0.3 else "hold"}),
            ("record", lambda _: {"stored": True}),
        ]
    )
    graph.add_edge(START, "score")
    rows = read(path)[:SAMPLE]
    with SqliteSaver.from_conn_string(str(folder / "checkpoints.db")) as saver:
        compiled = graph.compile(checkpointer=saver)
        started = time.perf_counter()
        for row in rows:
            compiled.invoke({"claim": row}, {"configurable": {"thread_id": row["id"]}})
        return (time.perf_counter() - started) / len(rows)


def mem0(path: Path, folder: Path) -> float:
    """With its own local stores, and a model and an embedder that answer at once."""
    os.environ |= {"MEM0_TELEMETRY": "false", "MEM0_DIR": str(folder)}
    from mem0 import Memory

    def embed(text: str, *_: object) -> list[float]:
        draw = random.Random(text)
        return [draw.uniform(-1, 1) for _ in range(DIMENSIONS)]

    never_called = {"provider": "openai", "config": {"api_key": "none"}}
    store = {"provider": "qdrant", "config": {"path": str(folder / "vectors"), "embedding_model_dims": DIMENSIONS}}
    memory = Memory.from_config({"llm": never_called, "embedder": never_called, "vector_store": store})
    memory.embedding_model = SimpleNamespace(embed=embed, embed_batch=lambda texts, _: list(map(embed, texts)))
    memory.llm = SimpleNamespace(generate_response=lambda **_: json.dumps({"memory": [{"text": fact}]}))
    facts = [
        f"{row['source']} gives the {row['predicate']} of {row['subject']} as {row['object']}" for row in read(path)
    ]
    started = time.perf_counter()
    for fact in islice(dict.fromkeys(facts), SAMPLE):
        assert memory.add(fact, user_id="reader")["results"]
    return (time.perf_counter() - started) / SAMPLE


def floor(path: Path, folder: Path) -> float:
    """Parse every row, validate it as a claim, and insert them all in one transaction."""
    from pydantic import ValidationError

    from orchestrator import Claim

    started, rows = time.perf_counter(), []
    with path.open(encoding="utf-8", newline="") as file, sqlite3.connect(folder / "floor.db") as database:
        for row in csv.DictReader(file):
            try:
                rows.append((row["id"], Claim.model_validate(row).model_dump_json(exclude_defaults=True)))
            except ValidationError:
                continue
        database.execute("CREATE TABLE claims (id TEXT PRIMARY KEY, body TEXT)")
        database.executemany("INSERT OR IGNORE INTO claims VALUES (?, ?)", rows)
    return (time.perf_counter() - started) / len(rows)


if __name__ == "__main__":
    rival = {"langgraph": langgraph, "mem0": mem0, "floor": floor}[sys.argv[1]]
    print(rival(Path(sys.argv[2]), Path(sys.argv[3])))
