"""How fast is a run on one machine, and how does that grow? Name the parts to run, or none for all.

pip install mem0ai langgraph-checkpoint-sqlite
python benchmarks/speed.py [batch] [tenfold] [million] [people] [crowd] [submit]
"""

import csv
import importlib.util
import json
import random
import re
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from datetime import date
from itertools import chain, islice
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory

from benchmarks.timing import DATA, DEBATE, PROJECT, RELEASED, Spent, at_commit, machine, show, timed
from orchestrator import Orchestrator
from tests.support.books import Row, read

BOOKS, CONFIG = DATA / "books/claims.csv", DATA / "books/debate.toml"
TIERS = ("primary", "secondary_academic", "secondary_populist", "tertiary", "inference")
SUBMISSIONS, TURNS = 300, 3


def run(claims: Path, ledger: Path, config: Path = CONFIG, tree: Path = PROJECT) -> Spent:
    """Into a new ledger."""
    ledger.unlink(missing_ok=True)
    spent = timed(*DEBATE, "run", claims, "--ledger", ledger, "--config", config, "--json", tree=tree)
    summary = json.loads(spent.output)
    print(
        f"  {summary['claims']:,} claims, {summary['debates']:,} debates: {spent.seconds:.1f} s, "
        f"{spent.cpu_seconds:.1f} s of processor time, "
        f"{spent.megabytes:,.0f} MB of memory, a ledger of {ledger.stat().st_size / 1e6:,.1f} MB"
    )
    return spent


def write(rows: Iterable[Row], path: Path) -> Path:
    first = next(rows := iter(rows))
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, first)
        writer.writeheader()
        writer.writerows(chain([first], rows))
    return path


def more_books(times: int) -> Iterator[Row]:
    """Each copy has books and names of its own, so that no cache knows them. The sellers are the same."""
    books = read(BOOKS)
    for copy in range(times):
        ending = "".join("bcdfgklmpt"[int(digit)] + "a" for digit in str(copy)) if copy else ""
        for row in books:
            authors = re.sub(r"[^\W\d]{5,}", lambda word: word[0] + ending, row["object"])  # noqa: B023 - used at once
            yield row | {"id": f"{row['id']}-{copy}", "subject": f"{row['subject']}-{copy}", "object": authors}


def rival(name: str, folder: Path) -> float:
    """Its seconds for one claim."""
    with TemporaryDirectory(dir=folder) as scratch:
        return float(timed(sys.executable, "-m", "benchmarks.rivals", name, BOOKS, scratch).output)


def batch(folder: Path) -> None:
    """Each takes its turn three times, and its median counts."""
    ours, released = folder / "ours.db", folder / "released.db"
    turns = [
        (run(BOOKS, ours).seconds, run(BOOKS, released, tree=at_commit(RELEASED)).seconds, rival("langgraph", folder))
        for _ in range(TURNS)
    ]
    seconds, released_seconds, langgraph = map(median, zip(*turns, strict=True))
    each = seconds / len(read(BOOKS))
    print(f"  {1000 * each:.3f} ms a claim, against {1000 * langgraph:.3f} for the plain LangGraph design")
    show("speed, against the release's", released_seconds / seconds, at_least=2.5)
    show("speed, against the plain LangGraph design's", langgraph / each, at_least=25)
    show("ledger, against the release's", ours.stat().st_size / released.stat().st_size, at_most=0.25)
    if importlib.util.find_spec("mem0"):
        show("speed, against mem0's", rival("mem0", folder) / each)
    show("time, against parsing, validating and inserting the rows", each / rival("floor", folder))


def tenfold(folder: Path) -> None:
    """The books are run before and after, and the mean counts."""
    files = {times: write(more_books(times), folder / f"{times}.csv") for times in (1, 10)}
    before, ten, after = (run(files[times], folder / f"{times}.db").seconds for times in (1, 10, 1))
    show("time for ten times the books", 2 * ten / (before + after), at_most=11)


def million(folder: Path) -> None:
    spent = run(write(islice(more_books(31), 1_001_000), folder / "million.csv"), folder / "million.db")
    show("memory for a million claims like the books', in GB", spent.megabytes / 1000, at_most=2)


def people(folder: Path) -> None:
    """A million claims on a third as many subjects. Three of 300 sources give each one's year, wrongly once in ten."""
    chance, config = random.Random(0), folder / "people.toml"
    syllables = [consonant + vowel for consonant in "bcdfgklmnprstv" for vowel in "aeiou"]

    def rows() -> Iterator[Row]:
        for _ in range(333_334):
            name = " ".join("".join(chance.choices(syllables, k=4)).title() for _ in range(2))
            year = chance.randint(1000, 1900)
            for source in chance.sample(range(300), 3):
                given = year + (chance.random() < 0.1) * chance.randint(1, 9)
                cited = {"source": f"Register {source}", "tier": TIERS[source % 4]}
                yield {"subject": name, "predicate": "born", "object": str(given)} | cited

    config.write_text('[predicates.born]\nvalues = "one"\nkind = "date"\n')
    spent = run(write(rows(), folder / "people.csv"), folder / "people.db", config)
    show("memory for a million claims, three to a subject, in GB", spent.megabytes / 1000, at_most=2)


def crowd(folder: Path) -> None:
    """Every value is on one topic, and has a source of its own."""
    kinds: dict[str, Callable[[int], str]] = {
        "text": lambda n: f"shelf {n}",
        "number": lambda n: f"{1000 + 7 * n}.5",
        "date": lambda n: date.fromordinal(400_000 + 3 * n).isoformat(),
        "names": lambda n: "Ada Lee; Bram " + "".join("bcdfgklmpt"[int(digit)] + "o" for digit in f"{n:05}").title(),
    }
    for kind, value in kinds.items():
        config = folder / f"{kind}.toml"
        config.write_text(f'[predicates.value]\nvalues = "one"\nkind = "{kind}"\n')
        spent = []
        for size in (1000, 10_000):
            rows = (
                {"subject": "It", "predicate": "value", "object": value(n), "source": f"s{n}", "tier": TIERS[n % 5]}
                for n in range(size)
            )
            spent.append(run(write(rows, folder / "crowd.csv"), folder / f"{kind}{size}.db", config).seconds)
        show(f"time for 10,000 values ({kind}), against 1,000", spent[1] / spent[0], at_most=15)


def submit(folder: Path) -> None:
    """The same claims go to both ledgers in turn. Each is a new seller's word on a book that both have."""
    rows = sorted(more_books(10), key=lambda row: (row["subject"].partition("-")[2], row["subject"]))
    small, large = folder / "small.db", folder / "10.db"
    run(write(rows[:3000], folder / "small.csv"), small)
    if not large.exists():
        run(write(rows, folder / "10.csv"), large)
    times: dict[Orchestrator, list[float]] = {Orchestrator(ledger, config=CONFIG): [] for ledger in (small, large)}
    for number, row in enumerate(random.Random(0).sample(rows[:2900], SUBMISSIONS)):
        for orchestrator, taken in times.items():
            started = time.perf_counter()
            orchestrator.submit(row | {"id": f"new-{number}", "source": f"Seller {number}"})
            taken.append(1000 * (time.perf_counter() - started))
    few, many = (quantiles(taken, n=20) for taken in times.values())
    print(f"  median {few[9]:.0f} and {many[9]:.0f} ms, 95th percentile {few[18]:.0f} and {many[18]:.0f} ms")
    show("one submission into 330,000 claims, against 3,000", many[18] / few[18], at_most=1.5)
    for orchestrator in times:
        orchestrator.close()


if __name__ == "__main__":
    parts = {part.__name__: part for part in (batch, tenfold, million, people, crowd, submit)}
    print(machine())
    with TemporaryDirectory() as scratch:
        for name in sys.argv[1:] or parts:
            parts[name](Path(scratch))
