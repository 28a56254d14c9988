"""Carries out and undoes a person's acts. Only the commands and a signed-in reviewer lead here: no claim or model does.

The topics that an act bears on are left unfinished in the ledger, for the caller to have resolved again.
"""

from contextlib import suppress
from typing import NamedTuple

from orchestrator.deciding.identifying import identify_all
from orchestrator.deciding.regrouping import regroup
from orchestrator.errors import CannotBeDone, UnknownId
from orchestrator.ledger import act_history
from orchestrator.ledger.acts import acts_in_force
from orchestrator.ledger.events import ActMade, ActUndone, Event
from orchestrator.ledger.kept_settings import is_matched_as_today, ledger_matcher
from orchestrator.ledger.ledger import Ledger
from orchestrator.match.withdrawals import source_names
from orchestrator.review.meanwhile import require_seen, scope_of, scope_of_undo
from orchestrator.review.overriding import overriding, taking_back
from orchestrator.review.overruling import with_overrulings
from orchestrator.review.planning import plan
from orchestrator.review.signing import sign
from orchestrator.review.withdrawing import measure, reached_by, require_new
from orchestrator.schema.acts import (
    NO_REASON,
    Act,
    ActRecord,
    History,
    Join,
    Part,
    Reach,
    RecordedAct,
    Replace,
    Replacement,
    Same,
    SetMarker,
    SignedAct,
    WithdrawAgent,
    WithdrawalByName,
    WithdrawSource,
)
from orchestrator.text import mend


class Done(NamedTuple):
    act_record: ActRecord
    topics: set[str]  # to be resolved again


def carry_out(ledger: Ledger, act: Act | Replace, who: str, *, seen: str | None = None) -> Done:
    """Raises `UnknownId`, `InvalidAct` or `CannotBeDone`, and then writes nothing.

    `seen` is the version of the ledger that its author looked at, if the act is to be checked against that.
    """
    signature, recorded = sign(ledger, who, act.why), _recorded(act)
    with ledger.db.transaction(write=True):
        if seen:
            require_seen(ledger, seen, scope_of(ledger, recorded))
        planned, number = plan(ledger, act), act_history.last_number(ledger) + 1
        signed = SignedAct(
            number=number,
            act=recorded,
            who=signature.who,
            when=signature.when,
            summary=planned.summary,
            sides=planned.sides,
            sources_out=source_names(acts_in_force(ledger.db, "withdraw_source")),
            restored=tuple(sorted(set(act.restored))) if isinstance(act, Replace) else (),
        )
        claims = tuple(sorted(set(planned.claims)))
        events: list[Event] = [ActMade(signed=signed, claims=claims)]
        if isinstance(act, SetMarker):
            events += overriding(ledger, claims, act.marker, signature)
        ledger.append(events)
        return _done(ledger, number, signed.act)


def undo(ledger: Ledger, number: int, who: str, why: str = NO_REASON, *, seen: str | None = None) -> Done:
    """Later acts stay in force. Raises as `carry_out` does."""
    signature = sign(ledger, who, why)
    with ledger.db.transaction(write=True):
        done = find(ledger, number)
        if seen:
            require_seen(ledger, seen, scope_of_undo(ledger, done))
        if done.undone:
            raise CannotBeDone(f"act {number} has already been undone, by {done.undone.who}")
        if isinstance(done.act, SetMarker):
            ledger.append(taking_back(ledger, number, signature))
        else:
            reached = _reached_by_now(ledger, done.act)
            ledger.append([ActUndone(number=number, signature=signature, claims=reached)])
        return _done(ledger, number, done.act)


def find(ledger: Ledger, number: int) -> ActRecord:
    with ledger.db.transaction():
        if not 1 <= number <= act_history.last_number(ledger):
            raise UnknownId(f"there is no act {number}")
        return act_history.read(ledger, [number])[0]


def history(ledger: Ledger, *, topic: str | None = None, limit: int | None = None, offset: int = 0) -> History:
    """Of the whole ledger or of one topic, newest first, with those that were undone."""
    with ledger.db.transaction():
        if topic is None:
            numbers = list(range(act_history.last_number(ledger), 0, -1))
        else:
            now = ledger.topics_at([mend(topic)])[mend(topic)]
            if not ledger.revisions([now]):
                raise UnknownId(f'there is no topic "{mend(topic)}"')
            numbers = act_history.numbers_on(ledger, now)
        listed = act_history.read(ledger, numbers[offset:][:limit])
        return History(total=len(numbers), interventions=with_overrulings(ledger, listed))


def reach(ledger: Ledger, act: WithdrawalByName) -> Reach:
    """What a withdrawal would take out. It writes nothing, and raises as `carry_out` would."""
    with ledger.db.transaction():
        reached = reached_by(ledger, act)
        require_new(ledger, act)
        return measure(ledger, reached)


def _recorded(act: Act | Replace) -> RecordedAct:
    if not isinstance(act, Replace):
        return act
    withdrawn, restored = len(set(act.claims)), len(set(act.restored))
    return Replacement(action="replace", name=act.name, why=act.why, withdrawn=withdrawn, restored=restored)


def _done(ledger: Ledger, number: int, act: RecordedAct) -> Done:
    topics = set(act_history.topics_touched(ledger, number))
    if isinstance(act, Same) and is_matched_as_today(ledger):  # or else the next run matches them all again
        topics = regroup(ledger, ledger_matcher(ledger), topics) or topics
    if isinstance(act, Join | Part) and is_matched_as_today(ledger):
        topics |= identify_all(ledger, ledger_matcher(ledger))
    return Done(find(ledger, number), topics)


def _reached_by_now(ledger: Ledger, act: RecordedAct) -> tuple[str, ...]:
    """A withdrawal of an agent or a source has also taken out what they sent after it."""
    if isinstance(act, WithdrawAgent | WithdrawSource):
        with suppress(UnknownId):  # under new settings, no source may go by that name
            return tuple(sorted(reached_by(ledger, act).claims))
    return ()
