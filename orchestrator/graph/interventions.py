"""Carries out and undoes a person's acts. Only the commands and a signed-in reviewer lead here: no claim or model does.

The topics that an act bears on are left unfinished in the ledger, for the caller to have resolved again.
"""

from datetime import UTC, datetime
from typing import NamedTuple

from pydantic import ValidationError

from orchestrator.errors import CannotBeDone, InvalidAct, UnknownId
from orchestrator.graph.acts import plan
from orchestrator.graph.overriding import overriding, taking_back
from orchestrator.graph.upkeep import is_matched_as_today
from orchestrator.record import interventions, queries
from orchestrator.record.events import Event, Intervened, InterventionUndone
from orchestrator.record.ledger import Ledger
from orchestrator.schema.base import explain
from orchestrator.schema.interventions import (
    Act,
    Deed,
    History,
    Intervention,
    Reach,
    SetMarker,
    Signature,
    Undoing,
    Withdrawal,
)
from orchestrator.text import mend


class Done(NamedTuple):
    intervention: Intervention
    topics: set[str]  # to be resolved again


def carry_out(ledger: Ledger, act: Act, who: str) -> Done:
    """Raises `UnknownId`, `InvalidAct` or `CannotBeDone`, and then writes nothing."""
    signed = sign(ledger, who, act.why)
    with ledger.db.transaction(write=True):
        planned, number = plan(ledger, act), interventions.last_number(ledger) + 1
        deed = Deed(number=number, act=act, who=signed.who, when=signed.when, summary=planned.summary)
        events: list[Event] = [Intervened(deed=deed, claims=planned.claims)]
        if isinstance(act, SetMarker):
            events += overriding(ledger, planned.claims, act.marker, signed)
        ledger.append(events)
        return Done(find(ledger, number), set(interventions.topics_touched(ledger, number)))


def undo(ledger: Ledger, number: int, who: str, why: str = "undone") -> Done:
    """Later interventions stay in force. Raises as `carry_out` does."""
    signed = sign(ledger, who, why)
    with ledger.db.transaction(write=True):
        done = find(ledger, number)
        if done.undone:
            raise CannotBeDone(f"intervention {number} has already been undone, by {done.undone.who}")
        if isinstance(done.act, SetMarker):
            ledger.append(taking_back(ledger, number, signed))
        else:
            ledger.append([InterventionUndone(number=number, undoing=signed)])
        return Done(find(ledger, number), set(interventions.topics_touched(ledger, number)))


def find(ledger: Ledger, number: int) -> Intervention:
    with ledger.db.transaction():
        if not 1 <= number <= interventions.last_number(ledger):
            raise UnknownId(f"there is no intervention {number}")
        return interventions.read(ledger, [number])[0]


def history(ledger: Ledger, *, topic: str | None = None, limit: int | None = None, offset: int = 0) -> History:
    """Of the whole ledger or of one topic, newest first, with those that were undone."""
    with ledger.db.transaction():
        if topic is None:
            numbers = list(range(interventions.last_number(ledger), 0, -1))
        else:
            now = ledger.topics_at([mend(topic)])[mend(topic)]
            if not ledger.revisions([now]):
                raise UnknownId(f'there is no topic "{mend(topic)}"')
            numbers = interventions.numbers_on(ledger, now)
        return History(total=len(numbers), interventions=interventions.read(ledger, numbers[offset:][:limit]))


def reach(ledger: Ledger, act: Withdrawal) -> Reach:
    """What a withdrawal would take out. It writes nothing, and raises as `carry_out` would."""
    with ledger.db.transaction():
        claims = plan(ledger, act).claims
        return Reach(claims=len(claims), weakened=0, positions=0, topics=len(set(ledger.topics_of(claims).values())))


def sign(ledger: Ledger, who: str, why: str) -> Undoing:
    """Who, why and when, if the ledger can take a person's word."""
    try:
        given = Signature(who=who, why=why)
    except ValidationError as error:
        raise InvalidAct(explain(error)) from None
    if not is_matched_as_today(ledger) and queries.has_model_debates(ledger):
        raise CannotBeDone(
            f"{ledger.db.name}: an earlier release matched these claims, and matching them again may reopen debates "
            "that a model held; bring it up to date first, with `debate run --model PROVIDER:NAME`"
        )
    return Undoing(who=given.who, why=given.why, when=datetime.now(UTC).isoformat(timespec="seconds"))
