"""How the time of `debate run` grows from 2,000 sentences to ten times as many.

python benchmarks/many_sentences.py [--words-only] [--size 2000] [SHAPE_OR_FILE ...]

A shape is a way to generate sentences. A file holds your own claims as JSON Lines, of which the first are taken.
With the text models, a shape takes minutes at the full size.
"""

import argparse
import json
import os
import random
from collections.abc import Iterator
from itertools import count, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.timing import DEBATE, Spent, machine, show, timed

SYLLABLES = [a + b + c for a in "bdfgklmnprstv" for b in "aeiou" for c in ("", "l", "n", "r")]
TRADES = ("baker", "judge", "painter", "sailor", "surgeon", "teacher", "weaver")
GOODS = ("barley", "copper", "linen", "salt", "timber", "wine", "wool")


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


SHAPES = {shape.__name__: shape for shape in (lives, visitors, annals, periods, partners)}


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


def run(source: str, size: int) -> Spent:
    with TemporaryDirectory() as folder:
        claims = Path(folder, "claims.jsonl")
        claims.write_text("\n".join(lines(source, size)), encoding="utf-8")
        return timed(*DEBATE, "run", claims, "--ledger", Path(folder, "ledger.db"))


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("sources", nargs="*", default=list(SHAPES))
    parser.add_argument("--size", type=int, default=2000)
    parser.add_argument("--words-only", action="store_true")
    options = parser.parse_args()
    print(machine())
    for words_only in (True,) if options.words_only else (True, False):
        os.environ["DEBATE_WORDS_ONLY"] = str(int(words_only))
        for source in options.sources:
            few, many = run(source, options.size), run(source, 10 * options.size)
            how = "words only" if words_only else "text models"
            what = f"{source}, {how}: {many.seconds:.1f} s ({many.megabytes:.0f} MB) / {few.seconds:.1f} s"
            show(what, many.seconds / few.seconds, at_most=12)


if __name__ == "__main__":
    main()
