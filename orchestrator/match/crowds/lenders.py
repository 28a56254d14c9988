"""Chooses, in a crowd, the few finer values that lend a coarser one their sources.

They are chosen so that it scores as it would with them all: one for each sort of evidence, and enough works to agree.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from orchestrator.match.crowds.sieve import Mask, Sieve
from orchestrator.schema.reading import Reading
from orchestrator.schema.topic import Position
from orchestrator.values.kinds import finer_values
from orchestrator.values.numbers.amounts import amount_of, amount_refines, are_amounts

WORKS_SOUGHT = 4
_MOST_TRIED = 32  # for one sort of evidence, or for those works


def lenders_in(crowd: Sequence[Position], refines: Callable[[Position, Position], bool]) -> dict[str, list[str]]:
    """By position. `refines` has the last word on a coarser position and one whose value lies within its own."""
    ranked, sieve = sorted(crowd, key=_precedence), Sieve()
    sieve.extend(ranked)
    sorts, places = defaultdict(list), defaultdict(list)
    for place, position in enumerate(ranked):
        places[position.reading.key].append(place)
        for sort in _sorts_of_evidence(position):
            sorts[sort].append(place)
    by_sort = [np.array(members) for members in sorts.values()]
    listed = finer_values({p.reading.key: p.reading for p in ranked if not _is_a_range(p)}.values())

    def within(coarse: Position) -> Mask:
        if _is_a_range(coarse):
            return sieve.may_refine(coarse)
        found = np.zeros(len(ranked), dtype=bool)
        found[[place for key in listed.get(coarse.reading.key, ()) for place in places[key]]] = True
        return found

    def finer(coarse: Position, candidates: NDArray[np.intp]) -> Iterator[Position]:
        is_listed = not _is_a_range(coarse)
        for fine in map(ranked.__getitem__, candidates[:_MOST_TRIED].tolist()):
            if (is_listed or _is_within(fine.reading, coarse.reading)) and refines(coarse, fine):
                yield fine

    lenders: dict[str, list[str]] = {}
    for coarse in (p for p in ranked if _is_a_range(p) or p.reading.key in listed):
        if (inside := within(coarse)).any():
            chosen = [fine for members in by_sort for fine in islice(finer(coarse, members[inside[members]]), 1)]
            lenders[coarse.id] = _with_enough_works(chosen, finer(coarse, inside.nonzero()[0]))
    return lenders


def _with_enough_works(chosen: Sequence[Position], others: Iterator[Position]) -> list[str]:
    ids, works = {position.id for position in chosen}, {work for position in chosen for work in _works(position)}
    while len(works) < WORKS_SOUGHT and (other := next(others, None)):
        if not works >= _works(other):
            ids.add(other.id)
            works |= _works(other)
    return sorted(ids)


def _works(position: Position) -> set[str]:
    return {cited.work for cited in position.citations if cited.named and position.is_backed_by(cited.source)}


def _sorts_of_evidence(position: Position) -> set[object]:
    """Citations of one sort give the same score."""
    declares = position.confidence is not None
    backing = (cited for cited in position.citations if position.is_backed_by(cited.source))
    return {(cited.source.tier, cited.modifiers, declares, position.marker) for cited in backing}


def _is_a_range(position: Position) -> bool:
    """Any date or number is one, however narrow."""
    return position.reading.kind in ("date", "number") and not position.reading.clock


def _is_within(fine: Reading, coarse: Reading) -> bool:
    if are_amounts(fine, coarse):
        return amount_refines(amount_of(fine), amount_of(coarse))
    return bool(fine.span and coarse.span and coarse.span.contains(fine.span))


def _precedence(position: Position) -> tuple[Decimal, int, Decimal, str]:
    """The best backed, and then the widest. A wide range lies in few others, so a new one displaces few lenders."""
    reading, width = position.reading, Decimal(0)
    if reading.amount:
        width = reading.amount.high - reading.amount.low
    elif reading.span:
        width = Decimal(reading.span.last - reading.span.first)
    return -(position.confidence or Decimal(0)), -len(position.citations), -width, position.id
