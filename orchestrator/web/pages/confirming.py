"""The pages on the way to an act: a choice from a list, a confirmation, or a refusal that keeps what was typed."""

from collections.abc import Iterable
from contextlib import suppress

from fastapi import APIRouter, HTTPException, Request, Response

from orchestrator.errors import InputError
from orchestrator.explain.positions import statement
from orchestrator.ledger import queries
from orchestrator.ledger.ledger import Ledger
from orchestrator.ledger.search import subjects_like
from orchestrator.ledger.versions import version
from orchestrator.review.acts import reach
from orchestrator.review.queue import review_queue
from orchestrator.schema.acts import Reach, WithdrawAgent, WithdrawSource
from orchestrator.schema.outcome import PositionRecord
from orchestrator.text import clip, mend
from orchestrator.web.access.roles import Reviewer
from orchestrator.web.html.seen import group_seen
from orchestrator.web.pages.forms import ActForm
from orchestrator.web.pages.rendering import PageNumber, page
from orchestrator.web.pages.staleness import news_for, scope_of_form
from orchestrator.web.site import Site, ThisSite

router = APIRouter(prefix="/act")

_TOPICS_OFFERED = 12
_TOPICS_RANKED = 500
_TOPICS_SHOWN = 3
_CLAIMS_PER_PAGE = 50


def reach_shown(found: Reach) -> str:
    return f"{found.claims}.{found.weakened}"


def confirmation(request: Request, site: Site, form: ActForm, problem: str = "", status: int = 200) -> Response:
    """The same form again, beside the ledger as it is now and all that has happened since the form was drawn."""
    chosen, found = {"a": form.a, "b": form.b} | form.chosen, None
    with site.engine.reading() as ledger:
        members = review_queue(ledger).members.get(form.group, []) if form.group else []
        scope = scope_of_form(ledger, form, members)
        news, seen = news_for(ledger, form, members, scope), version(ledger)
        is_shown = len(scope.topics) <= _TOPICS_SHOWN and (news or scope.claims is None)
        topics = queries.topic_records(ledger, sorted(scope.topics) if is_shown else [])
        positions = queries.positions_by_topic(ledger, list(topics))
        named = {key: statement(claim) for key, claim in ledger.claims(list(chosen.values())).items()}
        records = queries.position_records(ledger, chosen.values())
        named |= {key: position.text for key, position in records.items()}
        pair = [records[chosen[side]] for side in "ab" if chosen.get("action") == "same" and chosen[side] in records]
        with suppress(InputError):
            if isinstance(act := form.act(members, "unsaid"), WithdrawAgent | WithdrawSource):
                found = reach(ledger, act)
    now = {
        "seen": seen,
        "members": group_seen(members) if members else "",
        "reach": reach_shown(found) if found else "",
    }
    return page(
        request,
        "acts/confirm.html",
        status,
        problem=problem,
        form=form.model_copy(update=now),
        chosen=chosen,
        named=named,
        news=news,
        topics=topics,
        positions=positions,
        members=members,
        reach=found,
        to_join=pair if status == 409 and not news and pair and _other_entities(pair[0], pair) else None,
        seen=seen,
    )


@router.get("/same")
def choose_the_same(
    request: Request, site: ThisSite, _: Reviewer, position: str, q: str | None = None, seen: str = ""
) -> Response:
    """`seen` comes from the topic's page, since this one shows only a part of the topic."""
    with site.engine.reading() as ledger:
        own = _position(ledger, position)
        words = mend((own.subject or "") if q is None else q).strip()
        names = [words, *subjects_like(ledger, words)] if words else []
        topics = (topic for name in names for topic in queries.find_topics(ledger, name) if topic != own.topic)
        # The same question under another name is the likeliest, however many topics the position's own name has.
        found = list(dict.fromkeys(topics))
        asking = queries.topic_records(ledger, found[:_TOPICS_RANKED])
        alike = {key for key, topic in asking.items() if own.predicate and topic.question.endswith(own.predicate)}
        found.sort(key=lambda topic: topic not in alike)
        offered, seen = queries.positions_by_topic(ledger, found[:_TOPICS_OFFERED]), seen or version(ledger)
    candidates = [other for topic in found[:_TOPICS_OFFERED] for other in offered[topic]]
    more = len(found) > _TOPICS_OFFERED
    context = {"words": words, "candidates": candidates, "more": more, "others": _other_entities(own, candidates)}
    return page(request, "acts/same.html", 200, seen=seen, position=own, **context)


def _other_entities(own: PositionRecord, candidates: Iterable[PositionRecord]) -> list[PositionRecord]:
    """One position for each subject that might be another name for its own."""
    others = (other for other in candidates if own.entity and other.entity not in (None, own.entity))
    return list({other.entity: other for other in others}.values())


@router.get("/withdraw")
def choose_a_claim(
    request: Request, site: ThisSite, _: Reviewer, position: str, number: PageNumber = 1, seen: str = ""
) -> Response:
    with site.engine.reading() as ledger:
        own, number = _position(ledger, position), max(1, number)
        left = own.claims[(number - 1) * _CLAIMS_PER_PAGE :]
        claims, seen = ledger.claims(left[:_CLAIMS_PER_PAGE]), seen or version(ledger)
    more = len(left) > _CLAIMS_PER_PAGE
    return page(request, "acts/withdraw.html", seen=seen, position=own, claims=claims, number=number, more=more)


def _position(ledger: Ledger, position: str) -> PositionRecord:
    if found := queries.position_records(ledger, [position]).get(position):
        return found
    raise HTTPException(404, f"This ledger has no position “{clip(position, 80)}”")
