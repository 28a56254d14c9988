"""Rules out, thousands at a time, the pairs of statements that a comparison is sure not to link.

Much may be said of one subject in one pattern, and then nearly every pair is near by its vectors. Each rule here
follows from `match.sentences.comparison.compare`, and a test holds them to it.
"""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from orchestrator.match.sentences.inquiry import NEAR
from orchestrator.match.sentences.traits import Traits
from orchestrator.models.text.models import cosines


class Sieve:
    """Over statements that are known by their places in these lists. A triple has no vector."""

    def __init__(
        self, vectors: Sequence[bytes | None], traits: Sequence[Traits], filed: Mapping[int, Sequence[int]]
    ) -> None:
        self._vectors, self._filed = vectors, filed
        self._traits = np.array(traits, np.int64).reshape(-1, len(Traits._fields)).T.copy()
        self._arrays: dict[int, NDArray[np.intp]] = {}

    def learn(self, place: int, traits: Traits) -> None:
        self._traits[:, place] = traits

    def earlier(self, place: int, sought: Iterable[int]) -> list[int]:
        """Those before it that are filed under these keys, and are worth comparing with it."""
        meets = np.zeros(len(self._vectors), bool)
        for key in sought:
            if key in self._filed:
                if key not in self._arrays:
                    self._arrays[key] = np.array(self._filed[key], np.intp)
                meets[self._arrays[key]] = True
        others = np.flatnonzero(meets[:place])
        if not others.size:
            return []
        others = others[~_cannot_link(self._traits[:, place], self._traits.take(others, axis=1))]
        return self._near(place, others.tolist())

    def _near(self, place: int, others: list[int]) -> list[int]:
        """Where there is no vector to go by, all are."""
        own, vectors = self._vectors[place], [vector for other in others if (vector := self._vectors[other])]
        if own is None or not vectors:
            return others
        rows = np.frombuffer(b"".join(vectors), np.int8).reshape(len(vectors), -1)
        is_near = iter((cosines(rows, np.frombuffer(own, np.int8)[None])[:, 0] >= NEAR).tolist())
        return [other for other in others if self._vectors[other] is None or next(is_near)]


def _cannot_link(own: NDArray[np.int64], others: NDArray[np.int64]) -> NDArray[np.bool_]:
    a, b = Traits(*own), Traits(*others)  # each trait of `b` is a row of numbers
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
    return np.asarray(periods_apart | (one_pattern & (may_be_perspective == 0)) | other_occasion | other_party, bool)
