"""Generates claims from independent sources and a block that repeats one source's mistakes."""

import random
from dataclasses import dataclass

KINDS = ("text", "number", "date", "time", "name", "names")
_GIVEN = ("Ada", "Bram", "Cleo", "Dov", "Edda", "Finn", "Gita", "Hugo", "Ines", "Joel", "Kira", "Lars")
_WRONG_VALUES = 10


@dataclass(frozen=True)
class World:
    independent: tuple[float, ...] = (0.85,) * 5  # the accuracy of each
    original: float = 0.6  # the accuracy of the source that is copied, and of a copier that answers for itself
    copiers: int = 8
    fidelity: float = 1  # the share of its answers that a copier copies
    original_is_seen: bool = True
    coverage: float = 1  # the share of the questions that each source answers
    questions: int = 100
    wrong_values: int | None = None  # to which the mistakes on a question are confined

    def generate(self, kind: str, seed: int) -> tuple[list[dict[str, str]], dict[str, str]]:
        """The claims, and the true value of each subject."""
        chance = random.Random(seed)
        claims, key = [], {}
        for number in range(self.questions):
            subject = f"Case {number}"
            key[subject], *wrong = _values(kind, chance)
            claims += [
                {"subject": subject, "predicate": "value", "object": value, "source": source, "tier": "tertiary"}
                for source, value in self._answers(key[subject], wrong[: self.wrong_values], chance).items()
                if chance.random() < self.coverage
            ]
        return claims, key

    def _answers(self, true: str, wrong: list[str], chance: random.Random) -> dict[str, str]:
        def answer(accuracy: float) -> str:
            return true if chance.random() < accuracy else chance.choice(wrong)

        copied = answer(self.original)
        answers = {f"independent-{index}.example": answer(rate) for index, rate in enumerate(self.independent)}
        for index in range(self.copiers):
            answers[f"copier-{index}.example"] = copied if chance.random() < self.fidelity else answer(self.original)
        return answers | {"original.example": copied} if self.original_is_seen else answers


def config(kind: str) -> dict[str, object]:
    return {"predicates": {"value": {"values": "one", "kind": kind}}}


def _values(kind: str, chance: random.Random) -> list[str]:
    """The true value, then the wrong ones."""
    people = [f"{given} {chance.choice(_GIVEN)}{chance.choice('bdklmt')}son" for given in chance.sample(_GIVEN, 11)]
    if kind == "name":
        return people
    if kind == "names":
        size = chance.randint(2, 4)
        true = people[:size]
        lacking = ([person for person in true if person != missing] for missing in true)
        return ["; ".join(persons) for persons in (true, *lacking, *([*true, extra] for extra in people[size:]))]
    forms = {
        "text": lambda n: f"gate {n}",
        "number": lambda n: f"{n}.{n % 9 + 1}1",
        "date": lambda n: f"{1000 + n}-03-{n % 19 + 10}",
        "time": lambda n: f"{13 + n // 60}:{n % 60:02}",
    }
    return [forms[kind](n) for n in chance.sample(range(1, 600), 1 + _WRONG_VALUES)]
