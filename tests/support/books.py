"""Reads and marks the books, and takes the vote that other methods are set beside."""

import csv
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from pathlib import Path

Row = dict[str, str]
Answer = frozenset[str]


def names(authors: str) -> Answer:
    """What has to equal the key's for an answer to be right."""
    return frozenset(re.findall(r"[^\W\d_]{2,}", authors.lower())) - {"and", "jr"}


def read(path: Path) -> list[Row]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def write_part(path: Path, is_wanted: Callable[[str], bool]) -> list[Row]:
    """The rows on some of the subjects, as `part.csv`."""
    rows = [row for row in read(path) if is_wanted(row["subject"])]
    with Path("part.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    return rows


def vote(claims: Iterable[Row], answer_of: Callable[[str], Answer]) -> dict[str, Answer]:
    """For each subject, the answer that most sources give. A tie goes to the first in the alphabet."""
    ballots: dict[str, Counter[Answer]] = defaultdict(Counter)
    for subject, answer, _ in {(row["subject"], answer_of(row["object"]), row["source"]) for row in claims}:
        if answer:
            ballots[subject][answer] += 1
    return {subject: min(votes, key=lambda a: (-votes[a], sorted(a))) for subject, votes in ballots.items()}
