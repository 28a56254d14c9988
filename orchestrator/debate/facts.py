"""What code can confirm of the evidence. An argument cites these facts by their ids."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence

from orchestrator.checks.sources import SOURCE_CHECKS
from orchestrator.debate.differences import difference, slip
from orchestrator.identify.works import surnames
from orchestrator.match.passages.mentions import find_name
from orchestrator.match.passages.verdicts import best
from orchestrator.match.passages.windows import split
from orchestrator.match.position_index import PositionIndex
from orchestrator.resolve.standing import strongest_first
from orchestrator.schema.case import Fact
from orchestrator.schema.claim import Source
from orchestrator.schema.links import Bearing
from orchestrator.schema.reading import Span
from orchestrator.schema.rubric import Rubric, Tier
from orchestrator.schema.topic import Position, Topic
from orchestrator.score.position import Score, Scores, WeighedWork
from orchestrator.text import clip, count, figure, has_phrase, listing, words
from orchestrator.values.dates.spans import parse_date, year_name, year_of

_FINER_NAMED = 3
_DOES = {
    "states": "states",
    "reports": "gives only as hearsay, or with doubt,",
    "denies": "contradicts",
    "silent": "does not bear out",
    "unread": "was not checked for",
}


def find_facts(
    topic: Topic,
    seated: Sequence[Position],
    scores: Scores,
    rubric: Rubric,
    checks: Collection[str],
    objections: Sequence[Fact],
) -> tuple[Fact, ...]:
    ranked = PositionIndex(strongest_first(seated, scores))
    giving = defaultdict(list)
    for position in ranked.positions:
        for work in scores[position.id].named:
            if work.backing and work.backing[0][1] == position.id:  # its own citations come first
                giving[work.id].append(position)
    divided = {work: PositionIndex(positions) for work, positions in giving.items() if len(positions) > 1}
    listed = [(name, tier) for name, tier in rubric.tiers.items() if tier.known_works]
    highest = min((tier.base for _, tier in listed), default=1)  # that a work may have and not be misfiled

    facts: list[Fact] = []
    for position in seated:
        score = scores[position.id]
        facts.append(_support(position, score))
        facts += _refinements(position, topic, scores)
        facts += _dependence(position, score, rubric)
        for work in score.works.values() if position.bearings or position.finer else ():
            facts += _of_passages(position, work, topic)
        event = _event(position)
        for work in score.named:
            if len(work.citations) > 1 or work.id in divided:
                facts += _of_work(position, work, divided)
            if work.base > highest:
                facts += _misfiled(position, work, listed)
            if event:
                facts += _distance(position, event, work)
        if rival := next(ranked.overlapping(position), None):
            facts.append(
                Fact(kind="difference", position=position.id, other=rival.id, text=difference(position, rival))
            )
            if shape := slip(position, rival):
                facts.append(Fact(kind="slip", position=position.id, other=rival.id, text=shape))
    unsought = {kind for name, kinds in SOURCE_CHECKS.items() if name not in checks for kind in kinds}
    facts += (objection for position in seated for objection in objections if objection.position == position.id)
    # Those from outside the topic come last, so that the page of a running debate can number the rest without them.
    sought = sorted((f for f in facts if f.kind not in unsought), key=lambda f: f.kind in ("misquoted", "objection"))
    return tuple(fact.model_copy(update={"id": f"F{number}"}) for number, fact in enumerate(sought, 1))


def _support(position: Position, score: Score) -> Fact:
    names = [f"{work.name} ({work.tier or 'no tier'})" for work in score.named]
    if len(names) > 1:
        backing = f"has {len(names)} independent sources: {listing(names)}"
    else:
        backing = f"rests on {names[0]} alone" if names else "names no source"
    basis = " on a declared confidence" if score.breakdown.declared else ""
    text = f'"{position.label}" {backing}. It opens at {figure(score.value)}{basis}.'
    return Fact(kind="support", position=position.id, text=text)


def _refinements(position: Position, topic: Topic, scores: Scores) -> Iterator[Fact]:
    for finer in strongest_first(topic.supporters(position)[1:], scores)[:_FINER_NAMED]:
        givers = listing(work.name for work in scores[finer.id].counted)
        text = f'"{finer.label}", from {givers}, falls within "{position.label}" and so supports it.'
        yield Fact(kind="refined", position=position.id, other=finer.id, text=text)


def _dependence(position: Position, score: Score, rubric: Rubric) -> Iterator[Fact]:
    """Separate works that are not separate witnesses. The fact is about the weaker of each pair."""
    first_with: dict[object, WeighedWork] = {}
    for work in score.named:
        if not work.quotable and len(work.citations) == 1 and not work.citations[0].source.author:
            continue
        traits: dict[object, str] = {}
        for citation in work.citations:
            source = citation.source
            if source.author and surnames(source.author):
                traits[frozenset(words(source.author))] = "has the same author as"
        for wording in (tuple(words(passage)) for passage in work.quotable):
            if len(wording) >= rubric.debate.copied_from_words:
                traits[wording] = "repeats, word for word, the passage from"
        shared = next((trait for trait in traits if trait in first_with), None)
        if shared is not None:
            text = f"{work.name} {traits[shared]} {first_with[shared].name}."
            yield Fact(kind="dependent", position=position.id, source=work.id, text=text)
        else:
            first_with.update(dict.fromkeys(traits, work))


def _of_work(position: Position, work: WeighedWork, divided: Mapping[str, PositionIndex]) -> Iterator[Fact]:
    """`divided` holds, for each work that gives several of the seated positions, those positions."""
    if len(entries := sorted({citation.source.label for citation in work.citations})) > 1:
        text = f"{listing(entries)} are one work, or derive from one, and count once."
        yield Fact(kind="one_work", text=text, position=position.id, source=work.id)
    gives_it = work.id in divided and any(lender == position.id for _, lender in work.backing)
    if gives_it and (rival := next(divided[work.id].conflicting(position), None)):
        text = f'{work.name} gives both "{position.label}" and "{rival.label}".'
        yield Fact(kind="both_sides", other=rival.id, text=text, position=position.id, source=work.id)


def _misfiled(position: Position, work: WeighedWork, listed: Sequence[tuple[str, Tier]]) -> Iterator[Fact]:
    for name, tier in listed:
        if work.tier and tier.base < work.base:
            for known in tier.known_works:
                if any(has_phrase(f"{c.source.label} {c.source.url or ''}", known) for c in work.citations):
                    text = f"{work.name} is filed as {work.tier}, but the rubric lists {known} under {name}."
                    yield Fact(kind="misfiled", position=position.id, source=work.id, tier=name, text=text)
                    return


def year_written(work: WeighedWork) -> int | None:
    """The earliest year given for a work. A negative number is a year BCE."""
    found = []
    for year in {citation.source.year for citation in work.citations}:
        if isinstance(year, int):
            found.append(year + 1 if year < 0 else year)
        elif year and (span := parse_date(year, 0)):
            found.append(year_of((span.first + span.last) // 2))
    return min(found, default=None)


def _event(position: Position) -> Span | None:
    """When it happened, if that is told."""
    event = position.reading.span if position.reading.kind != "number" else None
    return event or ((position.period.end or position.period.start) if position.period else None)


def _distance(position: Position, event: Span, work: WeighedWork) -> Iterator[Fact]:
    if (written := year_written(work)) is None:
        return
    first, last = year_of(event.first), year_of(event.last)
    years = written - min(max(written, first), last)
    gap = f"{count(abs(years), 'year')} {'after' if years > 0 else 'before'}" if years else "at the time of"
    text = f'{work.name} is dated {year_name(written)}, {gap} the event as "{position.label}" has it.'
    yield Fact(kind="distance", position=position.id, source=work.id, years=years, text=text)


def _of_passages(position: Position, work: WeighedWork, topic: Topic) -> Iterator[Fact]:
    """What the most telling of a work's passages does. Each was read for the position that it was cited for."""
    cited = work.backing or zip(work.citations, work.lenders, strict=True)
    read = {found: c for c, lender in cited if (found := topic.by_id[lender].bearing(c.source))}
    if read:
        found = best(read)
        detail = f": {found.difference}" if found.difference else ""
        passage = f"A passage found in {work.name}" if read[found].is_finding else f"The passage from {work.name}"
        text = f'{passage} {_DOES[found.extent]} "{position.label}"{detail}.'
        text += " It does not count as a source." * (work.discounted and not read[found].is_finding)
        quote = found.sentence and clip(found.sentence, 400)
        if read[found].is_finding and (naming := _naming_apart(position, read[found].source, found)):
            text += f' It names {position.subject} in another sentence: "{clip(naming, 300)}"'
        yield Fact(kind=found.extent, position=position.id, source=work.id, quote=quote, text=text)
    if read and all(found.is_misquoted for found in read):
        text = f"The words credited to {work.name} are not in the library's copy of it."
        yield Fact(kind="misquoted", position=position.id, source=work.id, text=text)


def _naming_apart(position: Position, source: Source, found: Bearing) -> str | None:
    """The sentence nearest to the telling one that names the subject, if that one does not."""
    sentences, name = split(source.passage or ""), str(source.meta.get("found_under") or position.subject or "")
    told = next((sentence.number for sentence in sentences if sentence.quote in (found.sentence or "")), None)
    naming = [sentence for sentence in sentences if name and (at := find_name(name, sentence.text)) and at.is_whole]
    if told is None or not naming or find_name(name, source.title or ""):
        return None
    nearest = min(naming, key=lambda sentence: abs(sentence.number - told))
    return None if nearest.number == told else nearest.quote
