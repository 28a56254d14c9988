"""What the rules ask of the text models. They run no model themselves."""

from collections.abc import Hashable
from typing import NamedTuple, Protocol


class Inference(NamedTuple):
    """The chances that a hypothesis follows from a premise, and that it goes against it."""

    entails: float
    contradicts: float


class SentenceReader(Hashable, Protocol):
    @property
    def name(self) -> str: ...

    def infer(self, premise: str, hypothesis: str) -> Inference: ...

    def similarity(self, a: str, b: str) -> float: ...

    def knows(self, word: str) -> bool: ...

    def is_common(self, word: str) -> bool:
        """Whether it is an ordinary word, as against a name."""
