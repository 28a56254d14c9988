"""Where the forms of the last word are sent."""

import threading
from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from orchestrator.errors import CannotBeDone, InputError, UnknownId
from orchestrator.graph import interventions
from orchestrator.graph.queue import review_queue
from orchestrator.record.ledger import Ledger
from orchestrator.record.queries import topic_positions, topic_records
from orchestrator.render.html.addresses import url
from orchestrator.schema.interventions import Intervention, WithdrawAgent, WithdrawSource
from orchestrator.schema.review import ReviewItem
from orchestrator.text import digest
from orchestrator.web.access.roles import Reviewer
from orchestrator.web.pages.confirming import confirmation, reach_shown
from orchestrator.web.pages.forms import Decision, UndoForm, form_page, group_seen, remember_name, topic_seen
from orchestrator.web.pages.rendering import redirect
from orchestrator.web.site import Site, ThisSite

router = APIRouter(prefix="/act")

_STATUSES: dict[type[InputError], int] = {UnknownId: 404, CannotBeDone: 409}
_FORMS_REMEMBERED = 1000

# Held until an act has taken effect, so that the next is checked against what it left.
_acting = threading.Lock()
_sent: dict[str, tuple[int, str | None]] = {}  # by form: its intervention, and the row of the queue that came next


@router.post("/decide")
def decide(request: Request, site: ThisSite, visitor: Reviewer, form: Annotated[Decision, Form()]) -> Response:
    try:
        who = form.signer(request, visitor)
        with _acting:
            outcome = _repeated(site, form, who) or _carry_out(site, form, who)
    except InputError as error:
        return confirmation(request, site, form, str(error), _STATUSES.get(type(error), 422))
    if outcome is None:
        return remember_name(confirmation(request, site, form), visitor, who)
    return remember_name(_landing(form.way_back, *outcome), visitor, who)


@router.post("/undo")
def undo(request: Request, site: ThisSite, visitor: Reviewer, form: Annotated[UndoForm, Form()]) -> Response:
    with _acting:
        with site.engine.reading() as ledger:
            done = interventions.find(ledger, form.number)
        try:
            who = form.signer(request, visitor)
            if not done.undone:
                done, topics = interventions.undo(site.engine.ledger, form.number, who, form.reason)
                site.backlog.submit(reopened=topics)
        except InputError as error:
            status = _STATUSES.get(type(error), 422)
            return form_page(request, "acts/refused_undo.html", status, problem=str(error), form=form, done=done)
    returned = None
    if form.way_back.startswith("/review"):
        with site.engine.reading() as ledger:
            item = next(filter(None, map(review_queue(ledger).by_topic.get, done.topics)), None)
        returned = item and ((done.topic_count > 1 and item.group) or item.topic)
    return remember_name(_landing(form.way_back, done, returned), visitor, who)


def _repeated(site: Site, form: Decision, who: str) -> tuple[Intervention, str | None] | None:
    """What came of this very form, if it has been sent before and that still stands."""
    if not form.once or (earlier := _sent.get(_key(form, who))) is None:
        return None
    with site.engine.reading() as ledger:
        done = interventions.find(ledger, earlier[0])
    return None if done.undone else (done, earlier[1])


def _carry_out(site: Site, form: Decision, who: str) -> tuple[Intervention, str | None] | None:
    """The intervention, and the next row of the queue. None if it has yet to be confirmed."""
    with site.engine.reading() as ledger:
        queue = review_queue(ledger) if form.way_back.startswith("/review") else None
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
    following = queue.after(form.group or form.topic) if queue else None
    _sent[_key(form, who)] = done.number, following
    if len(_sent) > _FORMS_REMEMBERED:
        del _sent[next(iter(_sent))]
    site.backlog.submit(reopened=topics)
    return done, following


def _check_unchanged(ledger: Ledger, form: Decision, members: list[ReviewItem]) -> None:
    if form.group and not members:
        raise CannotBeDone("These questions are no longer one group. The queue shows what is left of them.")
    if form.group and form.seen != group_seen(members):
        raise CannotBeDone("This group has changed since your page was drawn. Please look again.")
    if form.topic and form.seen:
        topic = topic_records(ledger, [form.topic]).get(form.topic)
        if topic is None or form.seen != topic_seen(topic, topic_positions(ledger, form.topic)):
            raise CannotBeDone("This question has changed since your page was drawn. Please look again.")


def _key(form: Decision, who: str) -> str:
    return digest([who, form.model_dump()])


def _landing(back: str, done: Intervention, row: str | None) -> Response:
    if back.startswith("/review"):
        return redirect(url("/review", at=row, done=done.number) + (f"#{row}" if row else ""))
    if done.undone:
        return redirect(back, f"Undone: {done.summary}")
    return redirect(back, done.summary)
