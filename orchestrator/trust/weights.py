"""The weight of support of each answer, by stored track records."""

from collections import deque
from collections.abc import Sequence
from decimal import Decimal

import numpy as np

from orchestrator.identify.works import name_key
from orchestrator.schema.track import Answer, ClosedPredicate, Rates, TrackRecords, Weights
from orchestrator.trust.belief import Outlook, Trust
from orchestrator.trust.calibration import probabilities
from orchestrator.trust.census import Census
from orchestrator.trust.closed import Confusions

_latest: deque[tuple[TrackRecords, Outlook]] = deque(maxlen=4)


def weights_of(questions: Sequence[Sequence[Answer]], records: TrackRecords) -> Weights:
    """Rounded, so that they do not depend on which other questions are weighed with them."""
    chances = probabilities(Census(questions), _outlook_of(records)).tolist()
    given = zip((answer for answers in questions for answer in answers), chances, strict=True)
    return {position: Decimal(f"{chance:.6g}") for answer, chance in given for position in answer.positions}


def _outlook_of(records: TrackRecords) -> Outlook:
    """Kept for the latest records of a few ledgers, by which one page of topics after another is weighed."""
    for known, outlook in _latest.copy():
        if known is records:
            return outlook
    typical = _trust(records.typical, Trust(0.5, 0.5, 0.5))
    learned = {name_key(record.name): record for record in records.sources}
    outlook = Outlook(
        trust={key: _trust(record, typical) for key, record in learned.items()},
        typical=typical,
        coincidence=records.coincidence,
        nearness=records.nearness,
        copies={key: {name_key(c.source): c.rate for c in r.copies} for key, r in learned.items() if r.copies},
        leanings={(key, (to.predicate, to.value)): to.vote for key, r in learned.items() for to in r.leanings},
        closed={(closed.predicate, closed.values): _confusions(closed) for closed in records.closed},
    )
    _latest.append((records, outlook))
    return outlook


def _trust(rates: Rates, otherwise: Trust) -> Trust:
    return Trust(rates.accuracy or otherwise.accuracy, rates.omits or otherwise.omits, rates.adds or otherwise.adds)


def _confusions(closed: ClosedPredicate) -> Confusions:
    sources = {name_key(name): np.array(table) for name, table in closed.sources.items()}
    return Confusions(np.array(closed.shares), np.array(closed.typical), sources)
