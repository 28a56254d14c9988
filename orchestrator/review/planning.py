"""Checks an act against the ledger, finds the claims that it is anchored in, and puts it into words."""

from collections.abc import Sequence
from typing import NamedTuple

from orchestrator.deciding.working_topic import WorkingTopic
from orchestrator.errors import CannotBeDone, UnknownId
from orchestrator.explain.acts import sources_reached
from orchestrator.explain.positions import statement
from orchestrator.ledger import queries
from orchestrator.ledger.kept_settings import ledger_matcher
from orchestrator.ledger.ledger import Ledger
from orchestrator.match.anchors import side_of
from orchestrator.match.relations import relate
from orchestrator.resolve.records import disputed
from orchestrator.review.joining import try_joining
from orchestrator.review.naming import plan_naming
from orchestrator.review.releasing import held_among
from orchestrator.review.withdrawing import measure, reached_by, require_new
from orchestrator.schema import acts as acts
from orchestrator.schema.links import Relation
from orchestrator.schema.topic import Position
from orchestrator.text import clip, count, fold, listing
from orchestrator.values.periods import periods_overlap

_MARKERS = {"V": "verified", "S": "suggested", "~": "speculative"}


class ActPlan(NamedTuple):
    summary: str
    claims: Sequence[str]
    sides: tuple[str, ...] = ()


def plan(ledger: Ledger, act: acts.Act | acts.Replace) -> ActPlan:
    match act:
        case acts.Replace():
            return _replace(ledger, act)
        case acts.Rule():
            working, [position] = _find(ledger, [act.position])
            return _choice(f"Ruled for {_quoted(position)}.", working, [position])
        case acts.BothStand():
            return _both_stand(ledger, act.ids)
        case acts.Same():
            return _same(ledger, act)
        case acts.NoConflict():
            return _no_conflict(ledger, act)
        case acts.Join() | acts.Part():
            return ActPlan(*plan_naming(ledger, act))
        case acts.Release():
            held = held_among(ledger, act.ids)
            what = f'"{clip(held[0].text, 200)}"' if len(held) == 1 else count(len(held), "position")
            return ActPlan(f"Released {what}, held as misread.", [claim for record in held for claim in record.claims])
        case acts.Keep():
            return _keep(ledger, act.topics)
        case acts.SetMarker():
            return _override(ledger, act)
    return _withdrawal(ledger, act)


def _choice(summary: str, working: WorkingTopic, positions: Sequence[Position]) -> ActPlan:
    sides = tuple(side_of(position, working.claims) for position in positions)
    return ActPlan(summary, [entry.id for entry in working.claims], sides)


def _both_stand(ledger: Ledger, ids: Sequence[str]) -> ActPlan:
    if len(set(ids)) == 1 and not queries.position_topics(ledger, ids):
        working = _working_topic(ledger, _topics(ledger, ids)[0])
        opposed = disputed(working.topic)
        positions = [position for position in working.topic.positions if position.id in opposed]
        if not positions:
            raise CannotBeDone(f'"{working.topic.question}" has no positions that are rivals')
    else:
        working, positions = _find(ledger, list(dict.fromkeys(ids)))
        if len(positions) < 2:
            raise CannotBeDone("it takes two or more positions, or their topic, for both to stand")
    named = listing(sorted(f'"{clip(position.label, 80)}"' for position in positions))
    on = f', on "{working.topic.question}"' * (not positions[0].reading.wording)
    return _choice(f"Ruled that {named} {'both' if len(positions) == 2 else 'all'} stand{on}.", working, positions)


def _same(ledger: Ledger, act: acts.Same) -> ActPlan:
    (here, [a]), (there, [b]) = _find(ledger, [act.a]), _find(ledger, [act.b])
    both = f"{_quoted(a)} and {_quoted(b)}"
    if a.id == b.id:
        raise CannotBeDone(f"{_quoted(a)} is one position already")
    if not periods_overlap(a.period, b.period):
        raise CannotBeDone(f"{both} are said of different times, so they cannot be one position")
    is_one_question = (here.topic.id, a.home) == (there.topic.id, b.home)
    if not (is_one_question or a.reading.wording or b.reading.wording or _could_be_one(a, b)):
        names = listing(f'"{clip(side.subject or "", 80)}"' for side in (a, b))
        hint = f"; if {names} are one entity, join the names instead" * (fold(a.subject or "") != fold(b.subject or ""))
        raise CannotBeDone(
            f"{both} give different answers to different questions, so they cannot be one position{hint}"
        )
    sides = (side_of(a, here.claims), side_of(b, there.claims))
    joined = try_joining(here, there, act, sides, ledger_matcher(ledger)).topic.by_id
    kept = ", in the words of the second, which has a choice" * (b.id in joined and a.id not in joined)
    return ActPlan(f"Ruled that {both} are the same{kept}.", sides, sides)


def _could_be_one(a: Position, b: Position) -> bool:
    """Of two triples: one value under two names for the question, or two spellings of it on one subject."""
    is_spelled = not any(side.reading.kind in ("date", "number") for side in (a, b))
    return a.reading.key == b.reading.key or (is_spelled and fold(a.subject or "") == fold(b.subject or ""))


def _no_conflict(ledger: Ledger, act: acts.NoConflict) -> ActPlan:
    (here, [a]), (there, [b]) = _find(ledger, [act.a]), _find(ledger, [act.b])
    both = f"{_quoted(a)} and {_quoted(b)}"
    if a.id == b.id:
        raise CannotBeDone(f"{_quoted(a)} is named twice; it takes two positions")
    if here.topic.id != there.topic.id or relate(a, b) is not Relation.CONFLICT:
        raise CannotBeDone(f"{both} are not taken to conflict, so there is nothing to correct")
    sides = (side_of(a, here.claims), side_of(b, here.claims))
    return ActPlan(f"Ruled that {both} do not conflict.", sides, sides)


def _keep(ledger: Ledger, ids: Sequence[str]) -> ActPlan:
    topics = _topics(ledger, ids)
    summary = f"Looked at {count(len(topics), 'topic')} and left them as they are."
    if len(topics) == 1:
        summary = f'Looked at "{_working_topic(ledger, topics[0]).topic.question}" and left it as it is.'
    return ActPlan(summary, list(queries.counted_claims(ledger, topics)))


def _override(ledger: Ledger, act: acts.SetMarker) -> ActPlan:
    marked = f"as {_MARKERS[act.marker]} [{act.marker}]"
    if claim := ledger.claims([act.target]).get(act.target):
        return ActPlan(f'Marked the claim "{clip(statement(claim), 200)}" {marked}.', [act.target])
    if not queries.position_topics(ledger, [act.target]):
        raise UnknownId(f'there is no claim or position "{clip(act.target, 80)}"')
    _, [position] = _find(ledger, [act.target])
    return ActPlan(f"Marked {_quoted(position)} {marked}.", list(position.claims))


def _withdrawal(ledger: Ledger, act: acts.WithdrawalByName) -> ActPlan:
    reached = reached_by(ledger, act)
    require_new(ledger, act)
    if isinstance(act, acts.WithdrawClaim):
        [stored] = ledger.load_topics(list(ledger.topics_of([act.claim]).values()))
        claim = next(claim for claim in stored.claims if claim.id == act.claim)
        summary = f'Withdrew the claim "{clip(statement(claim), 200)}"{f", made by {claim.agent}" * bool(claim.agent)}.'
        return ActPlan(summary, [claim.id for claim in stored.claims if claim.id])
    reach = measure(ledger, reached)
    what = f'agent "{act.agent}"' if isinstance(act, acts.WithdrawAgent) else f'source "{act.source}"'
    others = f", and its support for {count(reach.weakened, 'claim')} with other sources" * bool(reach.weakened)
    summary = f"Withdrew all from the {what}: {count(reach.claims, 'claim')}{others}."
    if isinstance(act, acts.WithdrawSource):
        summary = " ".join([summary, *sources_reached(reach, act.source)])
    return ActPlan(summary, list(reached.claims))


def _replace(ledger: Ledger, act: acts.Replace) -> ActPlan:
    out, back = set(act.claims), set(act.restored)
    if not (named := out | back):
        raise CannotBeDone(f"replacing {act.name} would neither withdraw nor restore a claim")
    if both := out & back:
        raise CannotBeDone(f'the claim "{clip(min(both), 80)}" cannot be both withdrawn and restored')
    if unknown := named - ledger.topics_of(named).keys():
        raise UnknownId(f'there is no claim "{clip(min(unknown), 80)}"')
    withdrew = [f"withdrew {count(len(out), 'claim')} that its new version no longer makes"] * bool(out)
    restored = [f"restored {count(len(back), 'claim')} that an earlier replacement withdrew"] * bool(back)
    return ActPlan(f"Replaced {clip(act.name, 200)}: {', and '.join(withdrew + restored)}.", list(named))


def _topics(ledger: Ledger, ids: Sequence[str]) -> list[str]:
    """As they are known now."""
    now = ledger.topics_at(ids)
    known = ledger.revisions(now.values())
    if unknown := [f'"{clip(key, 80)}"' for key, topic in now.items() if topic not in known]:
        raise UnknownId(f"there is no topic {listing(unknown)}")
    return sorted(known)


def _working_topic(ledger: Ledger, topic: str) -> WorkingTopic:
    return WorkingTopic.of(ledger.load_topics([topic])[0], ledger_matcher(ledger))


def _find(ledger: Ledger, ids: Sequence[str]) -> tuple[WorkingTopic, list[Position]]:
    """Positions of one topic, as its claims are matched now."""
    topics = queries.position_topics(ledger, ids)
    if unknown := [f'"{clip(key, 80)}"' for key in ids if key not in topics]:
        raise UnknownId(f"there is no position {listing(unknown)}")
    if len(set(topics.values())) > 1:
        raise CannotBeDone("these positions are in different topics, so none of them can push out another")
    working, found = _working_topic(ledger, topics[ids[0]]), {}
    for key in ids:
        record = working.stored.positions[key]
        heirs = (p for p in working.topic.positions if not p.claims.keys().isdisjoint(record.claims))
        if (position := working.topic.by_id.get(key) or next(heirs, None)) is None:
            raise CannotBeDone(f'the claims of "{record.label}" have just been withdrawn, or matched differently')
        found[position.id] = position
    return working, list(found.values())


def _quoted(position: Position) -> str:
    return f'"{clip(position.text, 200)}"'
