"""Rules out, thousands at a time, the pairs of statements that a comparison is sure not to link, and ranks the rest.

Much may be said of one subject in one pattern, and then nearly every pair is near by its vectors. Each rule here
follows from `match.sentences.comparison.compare`, and a test holds them to it.
"""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from orchestrator.match.sentences.inquiry import NEAR
from orchestrator.match.sentences.traits import Traits
from orchestrator.models.text.models import Vector

# Added to a cosine, since a vector shows neither the dates of a statement nor the ends of an edge.
_SAME_YEAR = 0.05
_SAME_ENDS = 0.5
_STEPS = 2**20  # of a cosine; the bits below them break ties
_TIE_BITS = 40


class Sieve:
    """Over statements that are known by their places in these lists. An id is in hexadecimal."""

    def __init__(self, ids: Sequence[str], vectors: Sequence[bytes | None], filed: Mapping[int, Sequence[int]]) -> None:
        """A triple has no vector in the index, and is ruled out by none."""
        self._filed, self._arrays = filed, dict[int, NDArray[np.intp]]()
        self._lots = np.array([int(key[: _TIE_BITS // 4], 16) for key in ids], np.int64)
        self._traits = np.repeat(np.array(Traits(), np.int64)[:, None], len(ids), 1)
        self.is_triple = np.array([vector is None for vector in vectors])
        self.is_known = np.zeros(len(ids), bool)
        width = max(len(vector or b"") for vector in vectors)
        # Sums of whole numbers are exact up to 2**24 in 32 bits, so the order of adding cannot matter.
        self._vectors = np.zeros((len(ids), width), np.float32 if width * 127**2 < 2**24 else np.float64)
        self._squares = np.ones(len(ids))
        for place, vector in enumerate(vectors):
            if vector:
                self._point(place, np.frombuffer(vector, np.int8))

    def learn(self, place: int, traits: Traits, vector: Vector | None = None) -> None:
        """Until then nothing but its vector rules a statement out. `vector` is a triple's."""
        self._traits[:, place], self.is_known[place] = traits, True
        if vector is not None:
            self._point(place, vector)

    def filed_before(self, place: int, sought: Iterable[int]) -> NDArray[np.intp]:
        meets = np.zeros(len(self._lots), bool)
        for key in sought:
            if key in self._filed:
                if key not in self._arrays:
                    self._arrays[key] = np.array(self._filed[key], np.intp)
                meets[self._arrays[key]] = True
        return np.flatnonzero(meets[:place])

    def sift(self, place: int, others: NDArray[np.intp]) -> tuple[NDArray[np.intp], NDArray[np.int64]]:
        """Those that are worth comparing with it, and how close each is. That is the same from either side."""
        others = others[~_cannot_link(self._traits[:, place], self._traits.take(others, axis=1))]
        cosines = self._cosines(place, others)
        is_near = (cosines >= NEAR) | self.is_triple[others] | self.is_triple[place]
        others = others[is_near]
        closeness = 1 + cosines[is_near] + _kinship(self._traits[:, place], self._traits.take(others, axis=1))
        return others, (closeness * _STEPS).astype(np.int64) << _TIE_BITS | self._lots[others] ^ self._lots[place]

    def _point(self, place: int, vector: Vector) -> None:
        self._vectors[place] = vector
        self._squares[place] = self._vectors[place] @ self._vectors[place]

    def _cosines(self, place: int, others: NDArray[np.intp]) -> NDArray[np.float64]:
        own, is_most = self._vectors[place], 4 * len(others) > place  # picking rows costs more than multiplying them
        products = (self._vectors[:place] @ own)[others] if is_most else self._vectors[others] @ own
        cosines: NDArray[np.float64] = products / np.sqrt(self._squares[others] * self._squares[place])
        return cosines


def _kinship(own: NDArray[np.int64], others: NDArray[np.int64]) -> NDArray[np.float64]:
    a, b = Traits(*own), Traits(*others)
    by_date = (a.is_dated & b.is_dated) * _SAME_YEAR / (1 + abs(a.first_year - b.first_year))
    return np.asarray(by_date + ((a.ends != 0) & (a.ends == b.ends)) * _SAME_ENDS)


def _cannot_link(own: NDArray[np.int64], others: NDArray[np.int64]) -> NDArray[np.bool_]:
    a, b = Traits(*own), Traits(*others)  # each trait of `b` is a row of numbers
    are_one = (a.statement != 0) & (a.statement == b.statement)  # two spellings
    periods_apart = (a.valid_to < b.valid_from) | (b.valid_to < a.valid_from)

    # Within one pattern, the models are asked only where the words show a perspective.
    one_pattern, same_amounts = (a.pattern != 0) & (a.pattern == b.pattern), a.amounts == b.amounts
    same_date, dates_apart = (a.first == b.first) & (a.last == b.last), (a.last < b.first) | (b.last < a.first)
    has_other_date = dates_apart & a.is_decided & b.is_decided
    may_be_perspective = np.where(
        same_date, same_amounts | a.is_loose | b.is_loose, same_amounts & (has_other_date == 0)
    )

    # Two occasions of what recurs are unrelated. Years apart, what may recur is no more than the words show.
    days_apart = (a.day_to < b.day_from) | (b.day_to < a.day_from)
    years_apart = (abs(a.year - b.year) > 1) & (a.year + b.year != 1)
    other_occasion = days_apart & ((a.recurs & b.recurs) | (one_pattern & years_apart & a.may_recur & b.may_recur))

    # The same thing said of two parties is two facts. One value in two spellings might pass for a swap of roles.
    two_parties = (a.party_head != b.party_head) & (a.party_head != b.party_first) & (a.party_first != b.party_head)
    is_plain = (a.values != b.values) | (a.values_as_spelled == b.values_as_spelled)
    other_party = (a.form != 0) & (a.form == b.form) & two_parties & is_plain
    is_settled = one_pattern & (may_be_perspective == 0)
    return np.asarray(are_one | periods_apart | is_settled | other_occasion | other_party, bool)
