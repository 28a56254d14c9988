"""Finds the claims that a withdrawal reaches."""

from collections import Counter
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple
from weakref import WeakKeyDictionary

from orchestrator.errors import CannotBeDone, UnknownId
from orchestrator.identify.citations import Citer
from orchestrator.identify.works import Identity, goes_by, may_be_short_for, name_key
from orchestrator.ledger import act_history, queries
from orchestrator.ledger.acts import acts_in_force
from orchestrator.ledger.kept_settings import ledger_settings
from orchestrator.ledger.ledger import Ledger
from orchestrator.match.withdrawals import is_from, source_names
from orchestrator.schema.acts import (
    SOURCES_LISTED,
    Reach,
    WithdrawAgent,
    WithdrawalByName,
    WithdrawClaim,
    WithdrawSource,
)
from orchestrator.schema.claim import Claim, Source
from orchestrator.text import clip, fold, nearest

_LONGEST_GUESSED = 200


class Reached(NamedTuple):
    out: set[str]
    weakened: set[str]  # they have other sources
    sources: tuple[str, ...] = ()  # by their labels
    not_included: tuple[str, ...] = ()

    @property
    def claims(self) -> set[str]:
        return self.out | self.weakened


# To find them takes a pass over every claim, and the checks before one act ask several times.
_last_found: WeakKeyDictionary[Ledger, tuple[object, Reached]] = WeakKeyDictionary()


def reached_by(ledger: Ledger, act: WithdrawalByName) -> Reached:
    """Claims that are out already are among them. Raises `UnknownId` if there are none."""
    if isinstance(act, WithdrawClaim):
        if not ledger.topics_of([act.claim]):
            raise UnknownId(f'there is no claim "{clip(act.claim, 80)}"')
        return Reached({act.claim}, set())
    find, name = (_made_by, act.agent) if isinstance(act, WithdrawAgent) else (_citing, act.source)
    with ledger.db.transaction():
        asked, last = (ledger.head(), act.action, name), _last_found.get(ledger)
        if not last or last[0] != asked:
            last = _last_found[ledger] = asked, find(ledger, name)
    return last[1]


def require_new(ledger: Ledger, act: WithdrawalByName) -> None:
    for signed in acts_in_force(ledger.db, act.action):
        if _key(signed.act) == _key(act):
            raise CannotBeDone(f"{signed.name} has already withdrawn that, in act {signed.number}")


def measure(ledger: Ledger, reached: Reached) -> Reach:
    """Of the claims that count now."""
    topics = ledger.topics_of(reached.claims)
    placed = queries.counted_claims(ledger, set(topics.values()))
    out, weakened = reached.out & placed.keys(), reached.weakened & placed.keys()
    left = Counter(placed.values()) - Counter(placed[claim] for claim in out)
    emptied = {placed[claim] for claim in out} - left.keys() - {None}
    touched = {topics[claim] for claim in out | weakened}
    return Reach(
        claims=len(out),
        weakened=len(weakened),
        positions=len(emptied),
        topics=len(touched),
        sources=reached.sources[:SOURCES_LISTED],
        not_included=reached.not_included[:SOURCES_LISTED],
    )


def _key(act: object) -> str | None:
    match act:
        case WithdrawClaim():
            return act.claim
        case WithdrawAgent():
            return fold(act.agent)
        case WithdrawSource():
            return name_key(act.source)
    return None


def _made_by(ledger: Ledger, name: str) -> Reached:
    out, others, wanted = set(), set(), fold(name)
    for claim, agent in act_history.agents(ledger):
        if fold(agent) == wanted:
            out.add(claim)
        else:
            others.add(agent)
    if not out:
        raise _unknown("agent", name, sorted(others))
    return Reached(out, set())


def _citing(ledger: Ledger, name: str) -> Reached:
    settings, earlier = ledger_settings(ledger), source_names(acts_in_force(ledger.db, "withdraw_source"))
    citer = Citer(settings.config, settings.rubric)
    labels: dict[Identity, str] = {}

    @cache  # few of a ledger's citations differ in more than their passage
    def judge(document: str | None, agent: str | None) -> tuple[bool, bool]:
        """Whether it is of this source, and whether it would be left."""
        sources = (Source.model_validate_json(document),) if document else ()
        [cited] = citer.cite(Claim.model_construct(agent=agent, sources=sources))
        if cited.source.label:
            labels[Identity.of(cited.source)] = cited.source.label
        return is_from(cited, name), not any(is_from(cited, other) for other in (name, *earlier))

    citing, supported = set(), set()
    for claim, document, agent in act_history.citations(ledger):
        is_of_it, is_left = judge(document, agent)
        if is_of_it:
            citing.add(claim)
        if is_left:
            supported.add(claim)
    if not citing:
        raise _unknown("source", name, labels.values())
    meant = {source for source in labels if goes_by(source, name)}
    staying = (source for source in labels.keys() - meant if not any(goes_by(source, other) for other in earlier))
    named = (tuple(sorted({labels[source] for source in some})) for some in (meant, may_be_short_for(staying, meant)))
    return Reached(citing - supported, citing & supported, *named)


def _unknown(kind: str, name: str, known: Iterable[str]) -> UnknownId:
    names = {fold(other): other for other in known}
    similar = nearest(fold(name), names, cutoff=0.6) if len(name) <= _LONGEST_GUESSED else None
    hint = f'; did you mean "{names[similar]}"?' if similar else ""
    return UnknownId(f'no claim comes from the {kind} "{clip(name, 80)}"{hint}')
