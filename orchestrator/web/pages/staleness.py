"""Holds an act's form against the ledger as it is now."""

from collections.abc import Sequence
from contextlib import suppress

from orchestrator.errors import InvalidAct
from orchestrator.ledger.ledger import Ledger
from orchestrator.review.meanwhile import ActScope, acts_meanwhile, meanwhile, scope_of
from orchestrator.schema.review import ReviewItem
from orchestrator.text import count
from orchestrator.web.html.seen import group_seen
from orchestrator.web.pages.forms import ActForm

STALE = "This has changed since your page was drawn. Please look again."


def scope_of_form(ledger: Ledger, form: ActForm, members: Sequence[ReviewItem]) -> ActScope:
    """`members` are those that its group has now."""
    with suppress(InvalidAct):  # which is reported when the form is carried out
        return scope_of(ledger, form.act(members, "unsaid"))
    return ActScope(set(ledger.topics_at([form.topic]).values()) if form.topic else set())


def news_for(ledger: Ledger, form: ActForm, members: Sequence[ReviewItem], scope: ActScope) -> list[str]:
    """What its author has not seen."""
    news = meanwhile(ledger, form.seen, scope) if form.seen else []
    if form.group and form.members != group_seen(members):
        # Which topics have left the group is not known, so any act may be the cause.
        acts = acts_meanwhile(ledger, form.seen) if form.seen else []
        now = f"The group now has {count(len(members), 'topic')}."
        gone = "These topics are no longer one group. The queue shows what is left of them."
        return list(dict.fromkeys([*acts, *news, now if members else gone]))
    return news
