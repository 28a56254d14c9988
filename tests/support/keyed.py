"""The data sets that have an answer key, and how each is marked."""

import re
from collections.abc import Hashable
from functools import cached_property
from pathlib import Path

from tests.support.books import names, read

SETS = ("flights", "ducks", "dogs", "birthplaces", "books")


def minutes(time: str) -> Hashable:
    if not (found := re.search(r"(\d{1,2}):(\d\d) ?([ap]?)", time.lower())):
        return time
    hour = int(found[1]) % 12 + 12 * (found[3] == "p") if found[3] else int(found[1])
    return hour * 60 + int(found[2])


class Keyed:
    """A question is a subject and a predicate. Its right answer is the most exact true one that a source gives."""

    def __init__(self, folder: Path):
        self.folder, self.config = folder, folder / "debate.toml"
        self.answer = {"books": names, "flights": minutes}.get(folder.name, str.casefold)
        self.claims = read(folder / "claims.csv")
        self.true = {}  # the most exact first
        for row in read(folder / "gold.csv"):
            values = row["object"].split("; ") if folder.name == "birthplaces" else [row["object"]]
            self.true[self.question(row)] = [self.answer(value) for value in values]

    @staticmethod
    def question(row):
        return row["subject"].casefold(), row["predicate"]

    @cached_property
    def ballots(self):
        """Each question, source and answer once."""
        cast = ((self.question(row), row["source"], self.answer(row["object"])) for row in self.claims)
        return [ballot for ballot in dict.fromkeys(cast) if ballot[2] not in ("", frozenset(), names("Not Available"))]

    @cached_property
    def right(self):
        given = {(question, answer) for question, _, answer in self.ballots}
        return {q: next((answer for answer in true if (q, answer) in given), None) for q, true in self.true.items()}

    def is_right(self, position):
        return self.answer(position["object"]) == self.right.get(self.question(position))

    def is_true(self, position):
        return self.answer(position["object"]) in self.true[self.question(position)]

    def share_right(self, leaders):
        return len({self.question(leader) for leader in leaders if self.is_right(leader)}) / len(self.right)


def calibration(forecasts, bins=5):
    """Of pairs of a probability and whether it came true: each bin's mean of the one and of the other."""
    ranked = sorted(forecasts, key=lambda forecast: forecast[0])
    parts = (ranked[len(ranked) * n // bins : len(ranked) * (n + 1) // bins] for n in range(bins))
    return [tuple(sum(column) / len(part) for column in zip(*part, strict=True)) for part in parts]


def calibration_error(forecasts):
    bins = calibration(forecasts)
    return sum(abs(said - found) for said, found in bins) / len(bins)
