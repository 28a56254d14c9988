"""Learns the track records of a ledger's sources from its polls."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from orchestrator.match.works import name_key
from orchestrator.resolve.track.belief import Question, Trust
from orchestrator.resolve.track.tally import Share
from orchestrator.schema.track import (
    LEAST_DISPUTED,
    LEAST_QUESTIONS,
    LEAST_SOURCES,
    Copying,
    Poll,
    Rates,
    TrackRecord,
    TrackRecords,
)

if TYPE_CHECKING:
    from orchestrator.resolve.track.fitting import Fit


def learn(polls: Iterable[Poll]) -> TrackRecords:
    """The same polls give the same records, in any order."""
    asked = sorted((answers for poll in polls for answers in poll.questions), key=lambda answers: answers[0].positions)
    spellings = {name for answers in asked for answer in answers for name in answer.backers if name}
    names = {name_key(name): name for name in sorted(spellings, reverse=True)}
    questions = [question for question in map(Question, asked) if len(question.sources) > 1]
    answered = Counter(source for question in questions for source in question.sources)
    busiest = sorted(names, key=lambda source: (-answered[source], source))
    records = {source: TrackRecord(name=names[source], questions=answered[source]) for source in busiest}
    known = [source for source in busiest if answered[source] >= LEAST_QUESTIONS]
    disputed = sum(question.is_disputed for question in questions)
    if len(known) < LEAST_SOURCES or disputed < LEAST_DISPUTED:
        return TrackRecords(questions=len(questions), disputed=disputed, sources=tuple(records.values()))

    from orchestrator.resolve.track.fitting import Fitter  # it needs numpy

    fit = Fitter(questions, known).fit()
    records |= {source: _record(source, answered[source], names, fit) for source in known}
    return TrackRecords(
        enough_data=True,
        questions=len(questions),
        disputed=disputed,
        typical=Rates(**_rounded(fit.outlook.typical)),
        coincidence=round(fit.outlook.coincidence, 2),
        nearness=round(fit.outlook.nearness, 1),
        sources=tuple(records.values()),
    )


def _rounded(trust: Trust) -> dict[str, float]:
    return {name: round(rate, 2) for name, rate in trust._asdict().items()}


def _record(source: str, questions: int, names: Mapping[str, str], fit: "Fit") -> TrackRecord:
    tally = fit.tallies[source]
    rates = _rounded(fit.outlook.trust[source])
    has_lists = tally.omits.trials + tally.adds.trials > 0
    copies = fit.copies.rates.get(source, {})
    return TrackRecord(
        name=names[source],
        questions=questions,
        enough_data=True,
        reliability=round(fit.reliability[source], 2),
        accuracy=rates["accuracy"] if tally.accuracy.trials else None,
        omits=rates["omits"] if has_lists else None,
        adds=rates["adds"] if has_lists else None,
        vague=_plain(tally.vague),
        near_misses=_plain(tally.near_misses),
        copies=tuple(
            Copying(source=names[other], rate=round(rate, 2), shared_mistakes=round(fit.copies.mistakes[source, other]))
            for other, rate in copies.items()
        ),
    )


def _plain(share: Share) -> float | None:
    return round(share.hits / share.trials, 2) if share.trials else None
