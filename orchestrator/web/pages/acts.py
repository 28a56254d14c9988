"""Where the forms of the last word are sent."""

import threading
from typing import Annotated, NamedTuple

from fastapi import APIRouter, Form, HTTPException, Request, Response

from orchestrator.errors import CannotBeDone, InputError, UnknownId
from orchestrator.graph.last_word import interventions
from orchestrator.graph.queue import review_queue
from orchestrator.record.ledger import Ledger
from orchestrator.record.queries import topic_positions, topic_records
from orchestrator.render.html.addresses import url
from orchestrator.render.html.seen import group_seen, topic_seen
from orchestrator.schema.interventions import Intervention, WithdrawAgent, WithdrawSource
from orchestrator.schema.review import ReviewItem
from orchestrator.text import digest
from orchestrator.web.access.roles import Reviewer
from orchestrator.web.pages.confirming import confirmation, reach_shown
from orchestrator.web.pages.forms import Decision, UndoForm, just_done, remember_name
from orchestrator.web.pages.rendering import page, redirect
from orchestrator.web.site import Site, ThisSite

router = APIRouter(prefix="/act")

_STATUSES: dict[type[InputError], int] = {UnknownId: 404, CannotBeDone: 409}
_FORMS_REMEMBERED = 1000


class _Landing(NamedTuple):
    done: Intervention
    back: str | None  # None for the queue
    row: str | None = None  # of the queue

    def response(self) -> Response:
        done, row = self.done, self.row
        if self.back is None:
            return redirect(url("/review", at=row, done=done.number) + (f"#{row}" if row else ""))
        if done.undone:
            return redirect(self.back, f"Undone: {done.summary}")
        return redirect(self.back, f"Decision {done.number}: {done.summary}", done.number)


# Held until an act has taken effect, so that the next is checked against what it left.
_acting = threading.Lock()
_sent: dict[str, _Landing] = {}  # by form


@router.post("/decide")
def decide(request: Request, site: ThisSite, visitor: Reviewer, form: Annotated[Decision, Form()]) -> Response:
    try:
        who = form.signer(request, visitor)
        with _acting:
            landing = _once(site, form, who)
    except InputError as error:
        return confirmation(request, site, form, str(error), _STATUSES.get(type(error), 422))
    return remember_name(landing.response() if landing else confirmation(request, site, form), visitor, who)


@router.post("/undo")
def undo(request: Request, site: ThisSite, visitor: Reviewer, form: Annotated[UndoForm, Form()]) -> Response:
    with _acting:
        with site.engine.reading() as ledger:
            done = just_done(ledger, form.number)
        if done is None:
            raise HTTPException(404, f"This ledger has no decision {form.number}")
        try:
            who = form.signer(request, visitor)
            if not done.undone:
                done, topics = interventions.undo(site.engine.ledger, form.number, who, form.reason)
                site.backlog.submit(reopened=topics)
        except InputError as error:
            status = _STATUSES.get(type(error), 422)
            return page(request, "acts/refused_undo.html", status, problem=str(error), form=form, done=done)
    landing = _Landing(done, None, _returned(site, done)) if form.is_from_queue else _Landing(done, form.way_back)
    return remember_name(landing.response(), visitor, who)


def _returned(site: Site, done: Intervention) -> str | None:
    """The row that an undo has put back in the queue."""
    with site.engine.reading() as ledger:
        item = next(filter(None, map(review_queue(ledger).by_topic.get, done.topics)), None)
    if item is None:
        return None
    return item.group if item.group and done.topic_count > 1 else item.topic


def _once(site: Site, form: Decision, who: str) -> _Landing | None:
    """A form that is sent twice lands in the same place, and acts once."""
    key = digest([who, form.model_dump()])
    if form.once and key in _sent:
        with site.engine.reading() as ledger:
            if (done := just_done(ledger, _sent[key].done.number)) and not done.undone:
                return _sent[key]
    if landing := _carry_out(site, form, who):
        _sent[key] = landing
        if len(_sent) > _FORMS_REMEMBERED:
            del _sent[next(iter(_sent))]
    return landing


def _carry_out(site: Site, form: Decision, who: str) -> _Landing | None:
    """None if it has yet to be confirmed."""
    with site.engine.reading() as ledger:
        is_queued = form.is_from_queue or _has_concerns(ledger, form.topic)
        following = review_queue(ledger).after(form.group or form.topic) if is_queued else None
    ledger = site.engine.ledger
    with ledger.db.transaction(write=True):  # no claim can arrive between the check and the act
        members = review_queue(ledger).members.get(form.group, []) if form.group else []
        _check_unchanged(ledger, form, members)
        act = form.act(members, form.reason)
        if isinstance(act, WithdrawAgent | WithdrawSource):
            if not form.reach:
                return None
            if form.reach != reach_shown(interventions.reach(ledger, act)):
                raise CannotBeDone("The numbers have changed since you were shown them. Please look again.")
        done, topics = interventions.carry_out(ledger, act, who)
    site.backlog.submit(reopened=topics)
    if form.is_from_queue or (is_queued and not _has_concerns(ledger, form.topic)):
        return _Landing(done, None, following)
    return _Landing(done, form.way_back)


def _has_concerns(ledger: Ledger, topic: str) -> bool:
    return any(record.concerns for record in topic_records(ledger, [topic]).values())


def _check_unchanged(ledger: Ledger, form: Decision, members: list[ReviewItem]) -> None:
    if form.group and not members:
        raise CannotBeDone("These questions are no longer one group. The queue shows what is left of them.")
    if form.group and form.seen != group_seen(members):
        raise CannotBeDone("This group has changed since your page was drawn. Please look again.")
    if form.topic and form.seen:
        topic = topic_records(ledger, [form.topic]).get(form.topic)
        if topic is None or form.seen != topic_seen(topic, topic_positions(ledger, form.topic)):
            raise CannotBeDone("This question has changed since your page was drawn. Please look again.")
