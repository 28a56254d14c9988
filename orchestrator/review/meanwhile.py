"""What has happened, to all that an act bears on, since its author looked."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from orchestrator.errors import CannotBeDone, UnknownId
from orchestrator.explain.positions import statement
from orchestrator.ledger import act_history, entities, queries, timeline, versions
from orchestrator.ledger.ledger import Ledger
from orchestrator.review.releasing import held_among
from orchestrator.review.withdrawing import reached_by
from orchestrator.schema import acts as acts
from orchestrator.text import clip, count, listing

_LISTED = 10  # of each sort
_FEW_TOPICS = 2  # to compare a topic's standings takes a reading of its whole history


class Stale(CannotBeDone):
    """An act's author has not seen all that it bears on."""

    def __init__(self, news: Iterable[str]) -> None:
        super().__init__(" ".join(["this has changed since you looked, so nothing was recorded.", *news]))


class ActScope(NamedTuple):
    topics: set[str]
    claims: set[str] | None = None  # where only these would be news, of all that arrive on its topics


def scope_of(ledger: Ledger, act: acts.RecordedAct) -> ActScope:
    match act:
        case acts.WithdrawAgent() | acts.WithdrawSource():
            with suppress(UnknownId):  # the act itself is refused for that
                claims = reached_by(ledger, act).claims
                return ActScope(set(ledger.topics_of(claims).values()), claims)
        case acts.WithdrawClaim():
            return ActScope(set(ledger.topics_of([act.claim]).values()))
        case acts.SetMarker():
            return scope_of_target(ledger, act.target)
        case acts.Rule():
            return _holding(ledger, [act.position])
        case acts.Same() | acts.NoConflict():
            return _holding(ledger, [act.a, act.b])
        case acts.BothStand():
            return _holding(ledger, act.ids)
        case acts.Join() | acts.Part():
            return ActScope(
                set(entities.topics_about(ledger, {i for n in act.names for i in entities.ids_named(ledger, n)}))
            )
        case acts.Release():
            with suppress(UnknownId, CannotBeDone):
                return ActScope({position.topic for position in held_among(ledger, act.ids)})
        case acts.Keep():
            return ActScope(set(ledger.topics_at(act.topics).values()))
    return ActScope(set())


def scope_of_target(ledger: Ledger, claim_or_position: str) -> ActScope:
    topics = set(ledger.topics_of([claim_or_position]).values())
    return ActScope(topics) if topics else _holding(ledger, [claim_or_position])


def scope_of_undo(ledger: Ledger, done: acts.ActRecord) -> ActScope:
    topics = set(act_history.topics_touched(ledger, done.number))
    if isinstance(done.act, acts.WithdrawAgent | acts.WithdrawSource):
        reached = scope_of(ledger, done.act)
        return reached._replace(topics=topics | reached.topics)
    return ActScope(topics)


def meanwhile(ledger: Ledger, version: str, scope: ActScope) -> list[str]:
    """Sentences that say who did what and why, and which claims arrived; failing those, what stands differently."""
    news = doings(ledger, version, scope)
    if news or scope.claims is not None or len(scope.topics) > _FEW_TOPICS:
        return news
    seen = versions.read_version(ledger, version)
    return [change for topic in sorted(scope.topics) for change in _standings(ledger, seen, topic)]


def doings(ledger: Ledger, version: str, scope: ActScope) -> list[str]:
    """Only the acts and the claims."""
    if version == versions.version(ledger):
        return []
    seen = versions.read_version(ledger, version)
    return [*_acts(ledger, seen, scope.topics), *_arrivals(ledger, seen, scope)]


def acts_meanwhile(ledger: Ledger, version: str) -> list[str]:
    """On any topic."""
    return list(_acts(ledger, versions.read_version(ledger, version), None))


def require_seen(ledger: Ledger, version: str, scope: ActScope) -> None:
    """Call it in the transaction that writes the act."""
    if news := meanwhile(ledger, version, scope):
        raise Stale(news)


def _holding(ledger: Ledger, ids: Collection[str]) -> ActScope:
    """Each id is of a topic, of a position, or of one that has since been withdrawn or joined to another."""
    homes = queries.position_topics(ledger, ids)
    others = sorted(set(ids) - homes.keys())[:_LISTED]
    former = timeline.last_homes(ledger, others)
    topics = ledger.topics_at([former.get(key, key) for key in others])
    return ActScope({*homes.values(), *ledger.revisions(topics.values())})


def _acts(ledger: Ledger, seen: versions.Seen, topics: set[str] | None) -> Iterator[str]:
    def bears(touched: Iterable[str]) -> bool:
        return topics is None or not topics.isdisjoint(touched)

    is_new = versions.acts_since(ledger, seen)
    numbers = [number for number in is_new if bears(act_history.topics_touched(ledger, number))]
    if earlier := numbers[:-_LISTED]:
        yield f"People made or undid {count(len(earlier), 'act')} before these."
    for done in reversed(act_history.read(ledger, numbers[-_LISTED:])):
        if is_new[done.number]:
            yield f"{done.who} made act {done.number}: {done.summary}{_reason(done.why)}"
        if done.undone and not isinstance(done.act, acts.SetMarker):
            yield f"{done.undone.who} undid act {done.number}: {done.summary}{_reason(done.undone.why)}"
    undos = versions.overrides_undone_since(ledger, seen)
    homes = ledger.topics_of({undo.target for undo in undos})
    for undo in [undo for undo in undos if bears([homes[undo.target]])][-_LISTED:]:
        yield f'{undo.who} undid an override of the claim "{clip(undo.target, 80)}".{_reason(undo.why)}'


def _reason(why: str) -> str:
    return "" if why == acts.NO_REASON else f' The reason was: "{clip(why, acts.LONGEST_REASON)}"'


def _arrivals(ledger: Ledger, seen: versions.Seen, scope: ActScope) -> Iterator[str]:
    new = versions.claims_since(ledger, seen, scope.topics)
    new = [key for key in new if scope.claims is None or key in scope.claims]
    claims = ledger.claims(new[:_LISTED])
    for key in new[:_LISTED]:
        claim = claims[key]
        sources = listing([clip(source.label, 80) for source in claim.sources if source.label])
        origin = f", from {sources}" * bool(sources) + f", made by {clip(claim.agent or '', 80)}" * bool(claim.agent)
        yield f'The claim "{clip(statement(claim), 200)}" ({clip(key, 80)}) arrived{origin}.'
    if more := new[_LISTED:]:
        yield f"{count(len(more), 'more claim')} arrived."


def _standings(ledger: Ledger, seen: versions.Seen, topic: str) -> Iterator[str]:
    """A debate that ends, new settings, track records or a premise may change these with no claim or act here."""
    revision = ledger.revisions([topic]).get(topic, 0)
    if revision <= seen.last:
        return
    now: dict[str, str] = {}
    then = now
    for (seq, _), event in timeline.resolutions(ledger, topic):
        if seq > seen.last and then is now:
            then = dict(now)
        for position in event.get("dropped", ()):
            now.pop(position, None)
        now |= {position["id"]: _standing(position) for position in event.get("positions", ())}
    yield from sorted(set(now.values()) - set(then.values()))[:_LISTED]


def _standing(position: dict[str, Any]) -> str:
    label, claims = clip(position["label"], 200), count(len(position["claims"]), "claim")
    leads = ", and leads" * position["leading"]
    return f'"{label}" is now {position["status"]} and marked {position["marker"]}, on {claims}{leads}.'
