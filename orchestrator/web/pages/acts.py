"""Where the form of each act is sent."""

import threading
from typing import Annotated, NamedTuple

from fastapi import APIRouter, Form, HTTPException, Request, Response

from orchestrator.errors import CannotBeDone, InputError, UnknownId
from orchestrator.ledger.act_history import last_number, read
from orchestrator.ledger.ledger import Ledger
from orchestrator.ledger.queries import topic_records
from orchestrator.ledger.versions import version
from orchestrator.review import acts
from orchestrator.review.meanwhile import Stale, doings, meanwhile, scope_of_undo
from orchestrator.review.queue import review_queue
from orchestrator.schema.acts import ActRecord, WithdrawAgent, WithdrawSource
from orchestrator.text import digest
from orchestrator.web.access.roles import Reviewer
from orchestrator.web.html.addresses import url
from orchestrator.web.pages.confirming import confirmation, reach_shown
from orchestrator.web.pages.forms import ActForm, UndoForm, remember_name
from orchestrator.web.pages.rendering import JustDone, page, redirect
from orchestrator.web.pages.staleness import STALE, news_for, scope_of_form
from orchestrator.web.site import Site, ThisSite

router = APIRouter(prefix="/act")

_STATUSES: dict[type[InputError], int] = {UnknownId: 404, CannotBeDone: 409, Stale: 409}
_FORMS_REMEMBERED = 1000


class _Landing(NamedTuple):
    done: ActRecord
    seen: str  # the version of the ledger that it left
    back: str | None  # None for the queue
    row: str | None = None  # of the queue

    def response(self) -> Response:
        done, row = self.done, self.row
        address = self.back or url("/review", at=row) + (f"#{row}" if row else "")
        topic = done.topics[0] if self.back is None and done.topic_count == 1 else None
        name, undoable = ("Undone", None) if done.undone else (f"Act {done.number}", done.number)
        return redirect(address, f"{name}: {done.summary}", JustDone(undoable=undoable, seen=self.seen, topic=topic))


# Held until an act has taken effect, so that the next is checked against what it left.
_acting = threading.Lock()
_sent: dict[str, _Landing] = {}  # by form


@router.post("/decide")
def decide(request: Request, site: ThisSite, visitor: Reviewer, form: Annotated[ActForm, Form()]) -> Response:
    try:
        who = form.signer(request, visitor)
        with _acting:
            landing = _once(site, form, who)
    except InputError as error:
        return confirmation(request, site, form, _problem(error), _STATUSES.get(type(error), 422))
    return remember_name(landing.response() if landing else confirmation(request, site, form), visitor, who)


@router.post("/undo")
def undo(request: Request, site: ThisSite, visitor: Reviewer, form: Annotated[UndoForm, Form()]) -> Response:
    with _acting:
        with site.engine.reading() as ledger:
            if not 1 <= form.number <= last_number(ledger):
                raise HTTPException(404, f"This ledger has no act {form.number}")
            done = acts.find(ledger, form.number)
        try:
            who = form.signer(request, visitor)
            if not (done.undone and done.undone.who == who):  # or else the form was sent twice
                done, topics = acts.undo(site.engine.ledger, form.number, who, form.reason, seen=form.seen)
                site.backlog.submit(reopened=topics)
        except InputError as error:
            return _refused_undo(request, site, form, error)
    back, row = (None, _returned(site, done)) if form.is_from_queue else (form.way_back, None)
    return remember_name(_Landing(done, "", back, row).response(), visitor, who)


def _refused_undo(request: Request, site: Site, form: UndoForm, error: InputError) -> Response:
    with site.engine.reading() as ledger:
        done, seen = acts.find(ledger, form.number), version(ledger)
        news = meanwhile(ledger, form.seen, scope_of_undo(ledger, done)) if form.seen else []
    context = {"problem": _problem(error), "form": form, "done": done, "news": news, "seen": seen}
    return page(request, "acts/refused_undo.html", _STATUSES.get(type(error), 422), **context)


def _problem(error: InputError) -> str:
    """The page lists what happened meanwhile by itself."""
    return STALE if isinstance(error, Stale) else str(error)


def _returned(site: Site, done: ActRecord) -> str | None:
    """The row that an undo has put back in the queue."""
    with site.engine.reading() as ledger:
        item = next(filter(None, map(review_queue(ledger).by_topic.get, done.topics)), None)
    if item is None:
        return None
    return item.group if item.group and done.topic_count > 1 else item.topic


def _once(site: Site, form: ActForm, who: str) -> _Landing | None:
    """A form that is sent twice lands in the same place, and acts once."""
    key = digest([who, form.model_dump()])
    if form.once and key in _sent:
        with site.engine.reading() as ledger:
            if any(not done.undone for done in read(ledger, [_sent[key].done.number])):
                return _sent[key]
    if landing := _carry_out(site, form, who):
        _sent[key] = landing
        if len(_sent) > _FORMS_REMEMBERED:
            del _sent[next(iter(_sent))]
    return landing


def _carry_out(site: Site, form: ActForm, who: str) -> _Landing | None:
    """None if it has yet to be confirmed."""
    with site.engine.reading() as ledger:
        is_queued = form.is_from_queue or _has_concerns(ledger, form.topic)
        following = review_queue(ledger).after(form.group or form.topic) if is_queued else None
    ledger = site.engine.ledger
    with ledger.db.transaction(write=True):  # no claim can arrive between the check and the act
        members = review_queue(ledger).members.get(form.group, []) if form.group else []
        if news := news_for(ledger, form, members, scope_of_form(ledger, form, members)):
            raise Stale(news)
        act = form.act(members, form.reason)
        if isinstance(act, WithdrawAgent | WithdrawSource):
            if not form.reach:
                return None
            if form.reach != reach_shown(acts.reach(ledger, act)):
                raise CannotBeDone("The numbers have changed since you were shown them. Please look again.")
        done, topics = acts.carry_out(ledger, act, who)
        written = version(ledger)
    site.backlog.submit(reopened=topics)
    seen = _version_left(site, done, written)
    if form.is_from_queue or (is_queued and not _has_concerns(ledger, form.topic)):
        return _Landing(done, seen, None, following)
    return _Landing(done, seen, form.way_back)


def _version_left(site: Site, done: ActRecord, written: str) -> str:
    """The standings that an act itself changed are no news to its author. Anything else since it was `written` is."""
    with site.engine.reading() as ledger:
        return written if doings(ledger, written, scope_of_undo(ledger, done)) else version(ledger)


def _has_concerns(ledger: Ledger, topic: str) -> bool:
    return any(record.concerns for record in topic_records(ledger, [topic]).values())
