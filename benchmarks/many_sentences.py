"""How `debate run` grows with the sentences on one subject, and what one more claim costs after them.

python benchmarks/many_sentences.py [--words-only] [--size 200] [SHAPE_OR_FILE ...]

Each shape is run at that size and at ten times it. A shape is a way to generate sentences. A file holds your own
claims as JSON Lines, of which the first are taken.
"""

import argparse
import json
import os
import random
from collections.abc import Iterator
from itertools import count, islice
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory
from uuid import uuid4

from benchmarks.timing import DEBATE, machine, show, timed

SYLLABLES = [a + b + c for a in "bdfgklmnprstv" for b in "aeiou" for c in ("", "l", "n", "r")]
TRADES = ("baker", "judge", "painter", "sailor", "surgeon", "teacher", "weaver")
GOODS = ("barley", "copper", "linen", "salt", "timber", "wine", "wool")
DEEDS = (
    "built", "repaired", "taxed", "sold", "defended", "enlarged", "neglected", "rebuilt", "leased", "surveyed",
    "closed", "guarded", "bought", "lost", "praised", "inspected",
)  # fmt: skip
THINGS = (
    "harbour", "granary", "north gate", "wool market", "stone bridge", "mint", "fishing fleet", "law court", "school",
    "salt works", "aqueduct", "library", "hospital", "shipyard", "vineyards", "watchtower", "river locks", "theatre",
)  # fmt: skip
TROUBLES = (
    "a long drought", "the plague", "heavy debts", "a quarrel among its guilds", "raids from the sea", "a great fire",
    "poor harvests", "the loss of its trade", "a flood", "high taxes", "a war with its neighbours", "weak rulers",
)  # fmt: skip


def name(chance: random.Random) -> str:
    return "".join(chance.choices(SYLLABLES, k=3)).capitalize()


def lives(chance: random.Random) -> Iterator[dict]:
    """A few sentences on each of many people, with paraphrases and disagreements, in the same few patterns."""
    while True:
        who, town, born = f"{name(chance)} {name(chance)}", name(chance), chance.randrange(1200, 1900)
        died = born + chance.randrange(30, 80)
        texts = [
            f"{who} was born in {born}.",
            f"{who} was born in {town} in {born}.",
            f"{who} worked as a {chance.choice(TRADES)}.",
            f"{who} married {name(chance)} in {born + 25}.",
            f"{who} sold {chance.choice(GOODS)} in {town}.",
            f"{who} died in {died}.",
            f"{who} passed away in {died + chance.randrange(2)}.",
        ]
        yield from ({"text": text} for text in chance.sample(texts, 5))


def annals(chance: random.Random) -> Iterator[dict]:
    """One subject and one pattern, told of one day after another."""
    for day in count():
        date = f"{day % 28 + 1} {('March', 'June', 'October')[day // 28 % 3]} {1200 + day // 84}"
        yield {"text": f"Velmora held a market on {date}."}


def periods(chance: random.Random) -> Iterator[dict]:
    """One subject, with a period for each sentence."""
    for month in count():
        when = f"{300 + month // 12:04}-{month % 12 + 1:02}"
        yield {"text": f"Velmora had {chance.randrange(900, 9000)} inhabitants.", "valid_from": when, "valid_to": when}


def visitors(chance: random.Random) -> Iterator[dict]:
    """Many subjects, who all have to do with one place."""
    while True:
        yield {"text": f"{name(chance)} {name(chance)} visited Velmora in {chance.randrange(1200, 1900)}."}


def partners(chance: random.Random) -> Iterator[dict]:
    """One subject and one pattern, with another name each time."""
    while True:
        yield {"text": f"Velmora traded with {name(chance)}."}


def prose(chance: random.Random) -> Iterator[dict]:
    """One subject in varied words, so that most sentences are near many others and no pattern rules them out."""
    while True:
        deed, thing, trouble = map(chance.choice, (DEEDS, THINGS, TROUBLES))
        other, goods, year = chance.choice(THINGS), chance.choice(GOODS), chance.randrange(1200, 1900)
        texts = [
            f"Velmora {deed} its {thing} after {trouble}.",
            f"In {year} Velmora {deed} the {thing}.",
            f"The {thing} of Velmora was {deed} with money from {goods}.",
            f"During {trouble}, Velmora {deed} both the {thing} and the {other}.",
            f"Travellers to Velmora wrote of its {thing}, which stood beside the {other}.",
            f"A {chance.choice(TRADES)} of Velmora {deed} the {thing} in {year}.",
        ]
        yield {"text": chance.choice(texts)}


def causes(chance: random.Random) -> Iterator[dict]:
    """One question, to which every sentence is another answer."""
    while True:
        trouble, thing, deed = map(chance.choice, (TROUBLES, THINGS, DEEDS))
        yield {"text": f"Velmora declined because of {trouble}, and because it {deed} the {thing}."}


SHAPES = {shape.__name__: shape for shape in (prose, causes, lives, visitors, annals, periods, partners)}


def lines(source: str, size: int) -> list[str]:
    if source not in SHAPES:
        found = Path(source).read_text(encoding="utf-8").splitlines()[:size]
        if len(found) < size:
            raise SystemExit(f"{source} has fewer than {size:,} lines; lower --size")
        return found
    chance = random.Random(0)
    return [
        json.dumps(claim | {"sources": [{"name": f"Chronicle {chance.randrange(50)}", "tier": "secondary_academic"}]})
        for claim in islice(SHAPES[source](chance), size)
    ]


def run(folder: str, claims: list[str]) -> tuple[float, int]:
    """The seconds that it took, and the bytes that the ledger then has."""
    file = Path(folder, f"{uuid4()}.jsonl")  # under an earlier name, it would pass for a new version
    file.write_text("\n".join(claims), encoding="utf-8")
    spent = timed(*DEBATE, "run", file, "--ledger", Path(folder, "ledger.db"))
    return spent.seconds, sum(path.stat().st_size for path in Path(folder).glob("ledger.db*"))


def measure(source: str, size: int) -> None:
    *claims, first, second, third = lines(source, 10 * size + 3)
    with TemporaryDirectory() as small, TemporaryDirectory() as large:
        (few_seconds, few_bytes), (seconds, stored) = run(small, claims[:size]), run(large, claims)
        more = [run(large, [claim]) for claim in (first, second, third)]
    more_seconds, more_bytes = mean(spent for spent, _ in more), (more[-1][1] - stored) / len(more)
    show(f"  time, {seconds:.1f} s / {few_seconds:.1f} s", seconds / few_seconds, at_most=12)
    show(f"  ledger, {stored / 1e6:.1f} MB / {few_bytes / 1e6:.1f} MB", stored / few_bytes, at_most=12)
    show(f"  one more sentence, {more_seconds:.1f} s / {seconds:.1f} s", more_seconds / seconds, at_most=0.1)
    show(f"  its {more_bytes / 1e3:.0f} kB, in percent of the ledger", 100 * more_bytes / stored, at_most=1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sources", nargs="*", default=list(SHAPES))
    parser.add_argument("--size", type=int, default=200)
    parser.add_argument("--words-only", action="store_true")
    options = parser.parse_args()
    os.environ["DEBATE_WORDS_ONLY"] = str(int(options.words_only))
    print(machine())
    for source in options.sources:
        print(f"{source}: {10 * options.size:,} sentences against {options.size:,}")
        measure(source, options.size)


if __name__ == "__main__":
    main()
