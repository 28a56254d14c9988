"""Learns the track records of a ledger's sources from its polls."""

from collections import Counter
from collections.abc import Iterable, Mapping

from orchestrator.identify.works import name_key
from orchestrator.schema.track import (
    LEAST_DISPUTED,
    LEAST_QUESTIONS,
    LEAST_SOURCES,
    Answer,
    Copying,
    Poll,
    Rates,
    TrackRecord,
    TrackRecords,
)
from orchestrator.trust.belief import Trust
from orchestrator.trust.census import Census
from orchestrator.trust.fitting import Fit, Fitter
from orchestrator.trust.polls import backer_keys, is_disputed
from orchestrator.trust.tally import SourceShares


def learn(polls: Iterable[Poll]) -> TrackRecords:
    """The same polls give the same records, in any order."""
    asked = sorted((answers for poll in polls for answers in poll.questions), key=lambda answers: answers[0].positions)
    spellings = {name for answers in asked for answer in answers for name in answer.backers if name}
    names = {name_key(name): name for name in sorted(spellings, reverse=True)}
    questions: list[tuple[Answer, ...]] = []
    answered: Counter[str] = Counter()
    for answers in asked:
        if len(sources := {source for answer in answers for source in backer_keys(answer)} - {""}) > 1:
            questions.append(answers)
            answered.update(sources)
    busiest = sorted(names, key=lambda source: (-answered[source], source))
    records = {source: TrackRecord(name=names[source], questions=answered[source]) for source in busiest}
    known = [source for source in busiest if answered[source] >= LEAST_QUESTIONS]
    disputed = sum(map(is_disputed, questions))
    if len(known) < LEAST_SOURCES or disputed < LEAST_DISPUTED:
        return TrackRecords(questions=len(questions), disputed=disputed, sources=tuple(records.values()))

    census = Census(questions)
    fit = Fitter(census, known, answered).fit()
    records |= {source: _record(source, census.place[source], answered[source], names, fit) for source in known}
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


def _record(source: str, place: int, questions: int, names: Mapping[str, str], fit: Fit) -> TrackRecord:
    tally, rates = fit.tally, _rounded(fit.outlook.trust[source])
    has_lists = tally.omits.trials[place] + tally.adds.trials[place] > 0
    copies = fit.copies.rates.get(source, {})
    return TrackRecord(
        name=names[source],
        questions=questions,
        enough_data=True,
        reliability=round(fit.reliability[source], 2),
        accuracy=rates["accuracy"] if tally.accuracy.trials[place] else None,
        omits=rates["omits"] if has_lists else None,
        adds=rates["adds"] if has_lists else None,
        vague=_plain(tally.vague, place),
        near_misses=_plain(tally.near_misses, place),
        copies=tuple(
            Copying(source=names[other], rate=round(rate, 2), shared_mistakes=round(fit.copies.mistakes[source, other]))
            for other, rate in copies.items()
        ),
    )


def _plain(share: SourceShares, place: int) -> float | None:
    return round(float(share.hits[place] / share.trials[place]), 2) if share.trials[place] else None
