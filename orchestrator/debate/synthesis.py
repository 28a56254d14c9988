"""The short marked account that closes a debate: what was found, what decided it, and what is still open."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal

from orchestrator.debate.contrast import contrast
from orchestrator.debate.proceedings import Debate, upheld
from orchestrator.match.relations import conflicting
from orchestrator.resolve.table import wins
from orchestrator.schema.argument import Reference, Step
from orchestrator.schema.case import FactKind
from orchestrator.schema.outcome import STANDING, Standing
from orchestrator.schema.research import cite_together
from orchestrator.schema.rubric import CONFLICTING, MULTIPLE_SOURCES, Rubric
from orchestrator.schema.topic import Position
from orchestrator.score.position import Score
from orchestrator.text import count, figure, listing

_POSITIONS_NAMED = 5
_QUOTED = 2  # of the passages of one kind, for one position
_FOUND: dict[FactKind, str] = {"states": "stating", "reports": "passing on with doubt", "denies": "going against"}


def synthesise(debate: Debate, outcome: Mapping[str, Standing]) -> tuple[Step, ...]:
    ranked = debate.ranked()
    ranked.sort(key=lambda p: (not outcome[p.id].leading, -debate.scores[p.id].value, -len(debate.scores[p.id].named)))
    # The leader's rivals come before its other wordings.
    rivals = {position.id for position in conflicting(ranked[0], ranked)}
    named = sorted(ranked, key=lambda p: not outcome[p.id].leading and p.id not in rivals)[:_POSITIONS_NAMED]
    steps = [_where_it_ends(p, named[:index], debate, outcome) for index, p in enumerate(named)]
    steps = [*_found(named, debate), *steps]
    premises = tuple(range(1, len(steps) + 1))
    conclusions = _conclusions(ranked, debate, outcome)
    return (*steps, *(Step(marker="S", text=text, premises=premises) for text in conclusions))


def _found(positions: Sequence[Position], debate: Debate) -> Iterator[Step]:
    """What the experts brought that the claims did not."""
    case, is_anything_found = debate.case, False
    for position in positions:
        works, read = debate.opening_scores[position.id].works, case.facts_on(position.id, *_FOUND)
        facts = [fact for fact in read if any(citation.is_finding for citation in works[fact.source or ""].citations)]
        is_anything_found |= bool(facts)
        for kind, does in _FOUND.items():
            if alike := [fact for fact in facts if fact.kind == kind]:
                works_named = listing(case.name(fact.source or "") for fact in alike)
                text = f'Found in the library, {does} "{position.label}": {works_named}.'
                yield Step(marker="V", text=text, cites=tuple(Reference(ref=fact.id) for fact in alike[:_QUOTED]))
        for fact in case.facts_on(position.id, "objection", "misquoted"):
            yield Step(marker="V", text=fact.text, cites=(Reference(ref=fact.id),))
    if case.searches and not is_anything_found:
        is_any_read = any(search.read for search in case.searches)
        why = "no passage was found to speak to the point" if is_any_read else "no passage has the words"
        yield Step(marker="V", text=f"The library was searched {count(len(case.searches), 'time')}, but {why}.")


def _where_it_ends(
    position: Position, above: Sequence[Position], debate: Debate, outcome: Mapping[str, Standing]
) -> Step:
    standing = outcome[position.id]
    before, after = debate.opening_scores[position.id], debate.scores[position.id]
    moved = f"moves from {figure(before.value)} to" if before.value != after.value else "stays at"
    status = "pushed out" if standing.status == "rejected" else standing.status
    sources = listing(work.name for work in after.counted)
    text = f'"{position.label}", from {sources}, {moved} {figure(after.value)} and is {status}'
    causes = "; ".join(_causes(before, after, debate.rubric))
    text += f": {causes}." if causes else "."
    if above and above[0].id in position.finer:
        text += f' It agrees with "{above[0].label}", but is less exact.'
    elif rival := next(conflicting(position, above), None):
        leaders = [other.id for other in above if outcome[other.id].leading]
        text += f" {contrast(position, rival, rival_leads=leaders == [rival.id])}"
    return Step(
        marker="V", text=text, cites=tuple(Reference(ref=f.id) for f in debate.case.facts_on(position.id, "support"))
    )


def _causes(before: Score, after: Score, rubric: Rubric) -> Iterator[str]:
    """What bears on the score besides the sources' tiers and number. A ruling that was undone is left out."""
    if unsound := [work.name for work in after.works.values() if not (work.backing or work.is_only_found)]:
        yield f"the passage from {listing(unsound)} does not bear it out"
    if discounted := [work.name for work in after.works.values() if work.discounted and work.backing]:
        yield f"the judge discounted {listing(discounted)}"
    if after.breakdown.tier != before.breakdown.tier:
        yield f"its best source counts as {after.breakdown.tier or 'having no tier'}"
    had, has = ({row.name: row.value for row in score.breakdown.modifiers} for score in (before, after))
    for name, value in has.items():
        if name != MULTIPLE_SOURCES:
            amount = f"{'+' * (value > 0)}{figure(value)}{', as claimed' * (name in had)}"
            yield f"{_meaning(name, after, rubric)} ({amount})"
    yield from (f"{name} no longer applies" for name in had if name not in has)


def _meaning(modifier: str, score: Score, rubric: Rubric) -> str:
    against = [work.name for work in score.works.values() if work.is_only_found and not work.backing]
    if modifier == CONFLICTING and against:
        return f"{listing(against)} {'goes' if len(against) == 1 else 'go'} against it"
    return rubric.modifiers[modifier].meaning or modifier


def _conclusions(ranked: Sequence[Position], debate: Debate, outcome: Mapping[str, Standing]) -> Iterator[str]:
    assert debate.seating
    standing = [position for position in ranked if outcome[position.id].status in STANDING]
    wanted = {seat.position: seat.looks_for for seat in debate.seating.speakers}

    def look_for(*sides: Position) -> str:
        evidence = dict.fromkeys(wanted[side.id] for side in sides if side.id in wanted)
        return f" Look for {'; or for '.join(evidence)}." if evidence else ""

    if debate.case.is_excerpt:
        yield "The topic is crowded, and this account leaves out its other positions, which may outrank these."
    if len(ranked) > _POSITIONS_NAMED:
        yield f"Of all {len(ranked)} positions seated, {len(standing)} stand."
    if not standing:
        way_back = "A source of a better tier would bring it back."
        yield f"Nothing seated here enters the graph. {way_back}{look_for(ranked[0])}"
    elif rival := next(conflicting(standing[0], standing), None):
        edge = _edge(standing[0], rival, debate)
        favours = f'The evidence favours "{standing[0].label}", but does not push out "{rival.label}": {edge}.'
        yield favours if edge else _undecided(debate)
        leader = next((position for position in debate.topic.positions if _leads(position, standing[0], outcome)), None)
        if leader and (reason := outcome[leader.id].lead_reason):
            yield f'"{leader.label}" {reason[0].lower()}{reason[1:]}'
        yield from _outnumbered(standing[0], standing, debate)
        still_open = f'Still open: whether it is "{standing[0].label}" or "{rival.label}". ' * (
            not standing[0].reading.wording
        )
        if doubt := outcome[rival.id].doubt or outcome[standing[0].id].doubt:
            yield f"{still_open}{doubt} A person can settle that."
        else:
            yield still_open + _what_would_decide(standing[0], rival, debate) + look_for(standing[0], rival)
            yield from _left_to_read(debate)
    elif len(standing) > 1 and all(outcome[position.id].status != "rejected" for position in ranked):
        yield "Nothing shows that they exclude each other, so each stands, with its own evidence and authors."
    elif loser := next((position for position in ranked if outcome[position.id].status == "rejected"), None):
        edge = _edge(standing[0], loser, debate)
        yield f'The evidence decides for "{standing[0].label}"{f": {edge}" if edge else ""}.'
        yield f'Nothing is left open. "{loser.label}" stays in the ledger, and comes back if the evidence for it grows.'
    else:
        yield f'"{standing[0].label}" has withstood the debate and enters the graph.'


def _left_to_read(debate: Debate) -> Iterator[str]:
    """The fewer passages have a value, the likelier each is to be about it."""
    searches = sorted((search for search in debate.case.searches if search.aim == "for"), key=lambda s: len(s.read))
    entered = {finding.passage for search in debate.case.searches for finding in search.found}
    if left := [*{passage: None for search in searches for passage in search.read if passage not in entered}]:
        some = cite_together(left[:_POSITIONS_NAMED])
        yield f"A person may make more of these passages, which have the subject and one of the values: {some}."


def _edge(winner: Position, loser: Position, debate: Debate) -> str:
    """What research and the rulings have done to set one above the other. Empty if they have done nothing."""
    ours, theirs = debate.scores[winner.id], debate.scores[loser.id]
    if ours.value <= theirs.value:
        return ""
    reasons = []
    if ours.counted[0].is_only_found and ours.breakdown.base > theirs.breakdown.base:
        reasons.append(f"it has the better source, which is {ours.counted[0].name}")
    for position, score, sign in ((winner, ours, 1), (loser, theirs, -1)):
        who, before = "it" if sign > 0 else f'"{position.label}"', debate.opening_scores[position.id]
        had = {row.name for row in before.breakdown.modifiers}
        for row in (row for row in score.breakdown.modifiers if row.name not in had and row.value * sign > 0):
            meaning = _meaning(row.name, score, debate.rubric)
            reasons.append(f"{who} {'gains' if sign > 0 else 'loses'} {figure(abs(row.value))}, since {meaning}")
        if sign < 0 and score.breakdown.base < before.breakdown.base:
            reasons.append(f"the best source of {who} is worth less than it seemed")
    return "; ".join(reasons)


def _leads(position: Position, favourite: Position, outcome: Mapping[str, Standing]) -> bool:
    return outcome[position.id].leading and (position.id == favourite.id or position.id in favourite.finer)


def _outnumbered(favourite: Position, standing: Sequence[Position], debate: Debate) -> Iterator[str]:
    """A reader should know when the lead goes against the count of sources."""
    mine = debate.scores[favourite.id]
    rival = max(conflicting(favourite, standing), key=lambda position: len(debate.scores[position.id].named))
    theirs = debate.scores[rival.id]
    if len(theirs.named) > len(mine.named) and mine.breakdown.base > theirs.breakdown.base:
        yield (
            f'More sources give "{rival.label}" ({len(theirs.named)} against {len(mine.named)}), '
            f"so the lead rests on the higher tier of {mine.counted[0].name}."
        )


def _undecided(debate: Debate) -> str:
    if all(debate.case.facts_on(position, "objection") for position in debate.case.seated):
        return (
            "Every answer fails a check, so the fault may lie in what was taken as undisputed. No score moves for it."
        )
    if rulings := upheld(debate.rounds):
        return f"With {count(len(rulings), 'motion')} upheld, the evidence still does not settle the conflict."
    citations = [citation.source for position in debate.case.positions for citation in position.citations]
    lacks = [
        what
        for what, given in (("quoted", any(s.passage for s in citations)), ("dated", any(s.year for s in citations)))
        if not given
    ]
    why = f"no source is {' or '.join(lacks)}" if lacks else "no motion was upheld"
    return f"The evidence decides nothing: {why}, so the scores stand as they came."


def _what_would_decide(favourite: Position, rival: Position, debate: Debate) -> str:
    tiers = sorted(debate.rubric.tiers.items(), key=lambda entry: entry[1].base)
    tiers = [entry for entry in tiers if not entry[0].startswith("llm_")]  # nobody goes in search of one
    ways = defaultdict(list)
    for side, other in ((favourite, rival), (rival, favourite)):
        extra = sum(row.value for row in debate.scores[side.id].modifiers.values())
        target = debate.scores[other.id].value
        enough = (
            name for name, tier in tiers if wins(min(tier.base + extra, Decimal(1)), target, debate.rubric.resolve)
        )
        if tier := next(enough, None):
            ways[tier].append(f'"{side.label}"')
    if ways:
        sources = (f"a {tier} source for {' or for '.join(sides)}" for tier, sides in ways.items())
        return f"What would settle it: {', or '.join(sources)}."
    return "No one new source could push either out: it would take a fault in the evidence for one of them."
