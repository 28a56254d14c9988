"""Finds the claims that a withdrawal reaches."""

from collections import Counter
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from orchestrator.errors import CannotBeDone, UnknownId
from orchestrator.graph.recall import ledger_settings
from orchestrator.match.citations import Citer
from orchestrator.match.withdrawals import is_from, source_names
from orchestrator.match.works import name_key
from orchestrator.record import interventions, queries
from orchestrator.record.acts import acts_in_force
from orchestrator.record.ledger import Ledger
from orchestrator.schema.claim import Claim, Source
from orchestrator.schema.interventions import Reach, WithdrawAgent, Withdrawal, WithdrawClaim, WithdrawSource
from orchestrator.text import clip, fold, nearest

_LONGEST_GUESSED = 200


class Reached(NamedTuple):
    out: set[str]
    weakened: set[str]  # they have other sources


def reached_by(ledger: Ledger, act: Withdrawal) -> Reached:
    """Claims that are out already are among them. Raises `UnknownId` if there are none."""
    match act:
        case WithdrawClaim():
            if not ledger.topics_of([act.claim]):
                raise UnknownId(f'there is no claim "{clip(act.claim, 80)}"')
            return Reached({act.claim}, set())
        case WithdrawAgent():
            agents = dict(interventions.agents(ledger))
            if out := {claim for claim, agent in agents.items() if fold(agent) == fold(act.agent)}:
                return Reached(out, set())
            raise _unknown("agent", act.agent, agents.values())
    return _citing(ledger, act.source)


def require_new(ledger: Ledger, act: Withdrawal) -> None:
    for signed in acts_in_force(ledger.db, act.action):
        if _key(signed.act) == _key(act):
            raise CannotBeDone(f"{signed.name} has already withdrawn that, in intervention {signed.number}")


def measure(ledger: Ledger, reached: Reached) -> Reach:
    """Of the claims that count now."""
    topics = ledger.topics_of(reached.out | reached.weakened)
    placed = queries.counted_claims(ledger, set(topics.values()))
    out, weakened = reached.out & placed.keys(), reached.weakened & placed.keys()
    left = Counter(placed.values()) - Counter(placed[claim] for claim in out)
    emptied = {placed[claim] for claim in out} - left.keys() - {None}
    touched = {topics[claim] for claim in out | weakened}
    return Reach(claims=len(out), weakened=len(weakened), positions=len(emptied), topics=len(touched))


def _key(act: object) -> str | None:
    match act:
        case WithdrawClaim():
            return act.claim
        case WithdrawAgent():
            return fold(act.agent)
        case WithdrawSource():
            return name_key(act.source)
    return None


def _citing(ledger: Ledger, name: str) -> Reached:
    settings, earlier = ledger_settings(ledger), source_names(acts_in_force(ledger.db, "withdraw_source"))
    citer, labels = Citer(settings.config, settings.rubric), set()

    @cache  # few of a ledger's citations differ in more than their passage
    def judge(document: str | None, agent: str | None) -> tuple[bool, bool]:
        """Whether it is of this source, and whether it would be left."""
        sources = (Source.model_validate_json(document),) if document else ()
        [cited] = citer.cite(Claim.model_construct(agent=agent, sources=sources))
        labels.add(cited.source.label)
        return is_from(cited, name), not any(is_from(cited, other) for other in (name, *earlier))

    citing, supported = set(), set()
    for claim, document, agent in interventions.citations(ledger):
        is_of_it, is_left = judge(document, agent)
        if is_of_it:
            citing.add(claim)
        if is_left:
            supported.add(claim)
    if not citing:
        raise _unknown("source", name, labels - {""})
    return Reached(citing - supported, citing & supported)


def _unknown(kind: str, name: str, known: Iterable[str]) -> UnknownId:
    names = {fold(other): other for other in known}
    similar = nearest(fold(name), names, cutoff=0.6) if len(name) <= _LONGEST_GUESSED else None
    hint = f'; did you mean "{names[similar]}"?' if similar else ""
    return UnknownId(f'no claim comes from the {kind} "{clip(name, 80)}"{hint}')
