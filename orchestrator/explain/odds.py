"""How probable each answer to a question is, and whose word that rests on."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from orchestrator.explain.positions import label
from orchestrator.explain.track_records import copies_one_of, how_often_right
from orchestrator.identify.works import name_key
from orchestrator.schema.outcome import STANDING, PositionRecord
from orchestrator.schema.track import Answer, TrackRecord, TrackRecords
from orchestrator.text import count, listing, percent

_ANSWERS_SHOWN, _QUESTIONS_SHOWN = 5, 3


class Chance(NamedTuple):
    label: str
    role: str
    probability: float
    backing: list[str]


class Odds(NamedTuple):
    chances: list[Chance]
    note: str


def odds_of(
    questions: Sequence[Sequence[Answer]], positions: Sequence[PositionRecord], records: TrackRecords
) -> list[Odds]:
    """For the first few questions that have rival answers, and probabilities for them."""
    by_id = {position.id: position for position in positions}
    known = {name_key(record.name): record for record in records.sources if record.enough_data}
    found = []
    for answers in questions:
        given = [[by_id[key] for key in answer.positions if key in by_id] for answer in answers]
        spokesmen = [max(alike, key=lambda position: position.leading) for alike in given if alike]
        leaders = {position.id for position in spokesmen if position.leading}
        has_rival = any(not (position.leading or _follows(position, leaders)) for position in spokesmen)
        if has_rival and len(spokesmen) > 1 and all(position.probability is not None for position in spokesmen):
            found.append(_odds(spokesmen, any(answer.finer for answer in answers), records, known))
    return found[:_QUESTIONS_SHOWN]


def _odds(
    positions: Sequence[PositionRecord], are_nested: bool, records: TrackRecords, known: Mapping[str, TrackRecord]
) -> Odds:
    ranked = sorted(positions, key=lambda p: (not p.leading, -(p.probability or 0), p.id))
    leaders = {position.id for position in ranked if position.leading}
    chances = [
        Chance(
            label(p), _role(p, leaders), p.probability or 0, list(_backing(p, known if records.tells_apart else None))
        )
        for p in ranked[:_ANSWERS_SHOWN]
    ]
    more = count(len(ranked) - len(chances), "more answer")
    notes = [] if records.tells_apart else ["Nothing in the ledger tells the sources apart, so they count equally."]
    if are_nested:
        notes.append("An answer is true if a more exact one inside it is, so these do not add up to 100%.")
        notes += [f"Not shown: {more}."] * (len(ranked) > len(chances))
    elif (rest := round(1 - sum(chance.probability for chance in chances), 2)) > 0:
        others = f"{more}, or one that" if len(ranked) > len(chances) else "an answer that"
        chances.append(Chance(f"{others} nobody gave", "", rest, []))
    return Odds(chances, " ".join(notes))


def _role(position: PositionRecord, leaders: set[str]) -> str:
    if position.leading:
        return ", leading"
    if position.status not in STANDING:
        return f", {position.status}"
    return ", true if the leader is" if _follows(position, leaders) else ""


def _follows(position: PositionRecord, leaders: set[str]) -> bool:
    return any(leaders.intersection(work.via) for work in position.sources)


def _backing(position: PositionRecord, known: Mapping[str, TrackRecord] | None) -> Iterator[str]:
    works = [work for work in position.sources if not work.discounted]
    if known is None:
        yield f"from {listing(work.name for work in works)}"
        return
    records = [known[key] for key in dict.fromkeys(name_key(work.name) for work in works) if key in known]
    records.sort(key=lambda record: (-(record.reliability or 0), record.name))
    names = {record.name for record in records}
    copiers = [record.name for record in records if copies_one_of(record, names)]
    if own := [f"{record.name} ({how_often_right(record)})" for record in records if record.name not in copiers]:
        yield f"from {listing(own)}"
    if copiers:
        yield f"discounted as copies: {listing(copiers)}"
    if unknown := [work.name for work in works if name_key(work.name) not in known]:
        yield f"counted as typical, for lack of a record: {listing(unknown)}"


def odds_lines(
    questions: Sequence[Sequence[Answer]], positions: Sequence[PositionRecord], records: TrackRecords
) -> Iterator[str]:
    if not records.enough_data and any(p.status in STANDING and not p.leading for p in positions):
        yield "  There is too little data for track records, so sources count equally."
    for chances, note in odds_of(questions, positions, records):
        yield "  Probability, going by who says what (it decides between equal scores):"
        for chance in chances:
            yield f"    {percent(chance.probability):>4} {chance.label}{chance.role}"
            yield from (f"         {line}" for line in chance.backing)
        if note:
            yield f"    {note}"
