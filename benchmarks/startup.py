"""How long `debate --help` and `debate show` take, beside `python -c "import langgraph.graph"`.

python benchmarks/startup.py [LEDGER]

Without a ledger it makes one: of the books if they are there, or else of generated claims.
"""

import json
import sqlite3
import sys
from contextlib import closing
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.timing import DATA, DEBATE, machine, show, timed

ROUNDS = 5
# The topic with the most claims among those that were debated: the dearest to show.
IDS = """
    SELECT min(claims.id), (SELECT min(id) FROM positions WHERE topic = claims.topic), claims.topic,
           (SELECT min(id) FROM debates WHERE topic = claims.topic)
    FROM claims WHERE topic IN (SELECT topic FROM debates) GROUP BY topic ORDER BY count(*) DESC, topic LIMIT 1
"""


def write_claims(path: Path, topics: int) -> Path:
    claims = (
        {"subject": f"Town {n}", "predicate": "date of foundation", "object": str(1200 + n % 500 + source % 2)}
        | {"exclusive": True, "sources": [{"name": f"Gazetteer {source}", "tier": "secondary_academic"}]}
        for n in range(topics)
        for source in range(4)
    )
    path.write_text("".join(json.dumps(claim) + "\n" for claim in claims))
    return path


def make_ledger(folder: Path) -> Path:
    books, ledger = DATA / "books", folder / "ledger.db"
    if books.is_dir():
        timed(*DEBATE, "run", books / "claims.csv", "--config", books / "debate.toml", "--ledger", ledger)
    else:
        timed(*DEBATE, "run", write_claims(folder / "towns.jsonl", 2000), "--ledger", ledger)
    return ledger


def main(folder: Path) -> None:
    ledger = Path(sys.argv[1]) if sys.argv[1:] else make_ledger(folder)
    with closing(sqlite3.connect(ledger)) as db:
        ids = dict(zip(("claim", "position", "topic", "debate"), db.execute(IDS).fetchone(), strict=True))
    commands = {
        "import": (sys.executable, "-c", "import langgraph.graph"),
        "debate --help": (*DEBATE, "--help"),
        **{f"debate show, a {kind}": (*DEBATE, "show", key, "--ledger", ledger) for kind, key in ids.items()},
        "debate run, one debate": (*DEBATE, "run", write_claims(folder / "town.jsonl", 1), "--ledger", ":memory:"),
    }
    rounds = [{name: timed(*command).seconds for name, command in commands.items()} for _ in range(ROUNDS)]
    print(f"{machine()}; importing LangGraph takes {median(seconds['import'] for seconds in rounds):.2f} s")
    for name in list(commands)[1:]:
        ratio = median(seconds[name] / seconds["import"] for seconds in rounds)
        show(f"{name} / the import", ratio, at_most=None if name.startswith("debate run") else 0.5)


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(Path(scratch))
