"""Learns the track records of a ledger's sources from its polls."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import groupby

from orchestrator.identify.works import name_key
from orchestrator.schema.track import (
    LEAST_DISPUTED,
    LEAST_FOR_FIGURE,
    LEAST_QUESTIONS,
    LEAST_SOURCES,
    Answer,
    ClosedPredicate,
    Confusion,
    Copying,
    Leaning,
    Poll,
    Rates,
    TrackRecord,
    TrackRecords,
)
from orchestrator.trust.agents import learn_agents
from orchestrator.trust.belief import Outlook, Trust
from orchestrator.trust.census import Census
from orchestrator.trust.fitting import Fit, Fitter
from orchestrator.trust.groups import Figures
from orchestrator.trust.intervals import wilson_interval
from orchestrator.trust.polls import backer_keys, is_disputed
from orchestrator.trust.tally import SourceShares

_WEIGHED_BY = {"name", "enough_data", "copies", "leanings", *Rates.model_fields}
_FIGURES = ("reliability", "interval", "vague", "near_misses", *Rates.model_fields)


def learn(polls: Collection[Poll]) -> TrackRecords:
    """The same polls give the same records, in any order."""
    asked = sorted((answers for poll in polls for answers in poll.questions), key=lambda answers: answers[0].positions)
    spellings = {name for answers in asked for answer in answers for name in answer.backers if name}
    names = {name_key(name): name for name in sorted(spellings, reverse=True)}
    questions: list[tuple[Answer, ...]] = []
    answered, disputed, ruled = Counter[str](), Counter[str](), Counter[str]()
    for answers in asked:
        if len(sources := {source for answer in answers for source in backer_keys(answer)} - {""}) > 1:
            questions.append(answers)
            answered.update(sources)
            disputed.update(sources if is_disputed(answers) else ())
            ruled.update(sources if _is_ruled(answers) else ())
    records = {
        key: TrackRecord(name=names[key], questions=answered[key], disputed=disputed[key], ruled=ruled[key])
        for key in sorted(names, key=lambda source: (-answered[source], source))
    }
    counted = TrackRecords(
        questions=len(questions),
        disputed=sum(map(is_disputed, questions)),
        ruled=sum(map(_is_ruled, questions)),
        sources=tuple(records.values()),
        agents=learn_agents(tally for poll in polls for tally in poll.readings).agents,
    )
    known = [source for source in records if answered[source] >= LEAST_QUESTIONS]
    if len(known) < LEAST_SOURCES or counted.disputed < LEAST_DISPUTED:
        return counted

    census = Census(questions)
    fitter = Fitter(census, known)
    fit = fitter.fit()
    trust = fit.tally.trust(fit.outlook.typical)
    records |= {source: _marked(records[source], source, census.place[source], trust, names, fit) for source in known}
    for source, habits in groupby(sorted(fit.outlook.leanings.items()), lambda habit: habit[0][0]):
        leanings = tuple(Leaning(predicate=key, value=value, vote=vote) for (_, (key, value)), vote in habits)
        if source in known:
            records[source] = records[source].model_copy(update={"leanings": leanings})
    return counted.model_copy(
        update={
            "enough_data": True,
            "tells_apart": fitter.tells_apart,
            "typical": Rates(**_rounded(fit.outlook.typical)),
            "coincidence": round(fit.outlook.coincidence, 2),
            "nearness": round(fit.outlook.nearness, 1),
            "sources": tuple(records.values()),
            "closed": tuple(_closed(fit.outlook, names)),
        }
    )


def for_weighing(records: TrackRecords) -> TrackRecords:
    """Only what weights and the gate go by, so that it changes as seldom as they do."""
    if not records.enough_data:
        return TrackRecords(agents=records.agents)
    known = (source for source in records.sources if source.enough_data and records.tells_apart)
    bare = (TrackRecord(questions=0, **{field: getattr(source, field) for field in _WEIGHED_BY}) for source in known)
    in_order = tuple(sorted(bare, key=lambda source: source.name))
    return records.model_copy(update={"questions": 0, "disputed": 0, "ruled": 0, "sources": in_order})


def for_showing(records: TrackRecords) -> TrackRecords:
    """With no figure that rests on too few questions."""
    blank = dict.fromkeys(_FIGURES)
    sources = (s if s.questions >= LEAST_FOR_FIGURE else s.model_copy(update=blank) for s in records.sources)
    return records.model_copy(update={"sources": tuple(sources), "closed": ()})


def _is_ruled(answers: Iterable[Answer]) -> bool:
    return any(answer.ruled for answer in answers)


def _rounded(trust: Trust) -> dict[str, float]:
    return {name: round(rate, 2) for name, rate in trust._asdict().items()}


def _marked(
    record: TrackRecord, source: str, place: int, trust: Sequence[Trust], names: Mapping[str, str], fit: Fit
) -> TrackRecord:
    tally, rates = fit.tally, _rounded(trust[place])
    has_lists = tally.omits.trials[place] + tally.adds.trials[place] > 0
    copies = (
        Copying(source=names[other], rate=round(rate, 2), shared_mistakes=round(fit.copies.mistakes[source, other]))
        for other, rate in fit.copies.rates.get(source, {}).items()
    )
    return record.model_copy(
        update={
            "enough_data": True,
            "reliability": round(fit.reliability[source], 2),
            "interval": wilson_interval(fit.reliability[source], record.questions),
            "accuracy": rates["accuracy"] if tally.accuracy.trials[place] else None,
            "omits": rates["omits"] if has_lists else None,
            "adds": rates["adds"] if has_lists else None,
            "vague": _plain(tally.vague, place),
            "near_misses": _plain(tally.near_misses, place),
            "copies": tuple(copies),
        }
    )


def _plain(share: SourceShares, place: int) -> float | None:
    return round(float(share.hits[place] / share.trials[place]), 2) if share.trials[place] else None


def _closed(outlook: Outlook, names: Mapping[str, str]) -> Iterator[ClosedPredicate]:
    def row(chances: Figures) -> tuple[float, ...]:
        return tuple(chances.round(3).clip(min=0.001).tolist())

    def table(rows: Figures) -> Confusion:
        return tuple(map(row, rows))

    for (predicate, values), (shares, typical, sources) in outlook.closed.items():
        own = {names[source]: table(sources[source]) for source in sorted(sources)}
        yield ClosedPredicate(
            predicate=predicate, values=values, shares=row(shares), typical=table(typical), sources=own
        )
