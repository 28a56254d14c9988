"""Tells which claims may be slow to decide, so that no quick one is put in a group with them."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from orchestrator.debate.seating import in_dispute
from orchestrator.deciding.findings import needs_models
from orchestrator.errors import ClaimError
from orchestrator.ledger.crowding import topic_sizes
from orchestrator.ledger.index import Index
from orchestrator.ledger.ledger import Ledger
from orchestrator.ledger.library import has_documents
from orchestrator.match.matcher import Matcher
from orchestrator.read.validation import take
from orchestrator.schema.claim import Claim
from orchestrator.schema.rubric import Rubric
from orchestrator.score.position import score_topic
from orchestrator.settings.load import Settings

_CROWDED = 100  # claims on a topic, all of which are matched again for each new one


class Slow(NamedTuple):
    topic: str | None  # with whose other claims it can share the wait; None if the wait is its own


def find_slow(ledger: Ledger, matcher: Matcher, settings: Settings, given: Sequence[object]) -> dict[int, Slow]:
    """By their places among those given."""
    claims = {place: claim for place, item in enumerate(given) if (claim := _if_valid(item, matcher))}
    homes = {place: matcher.home(claim) for place, claim in claims.items()}
    topics, index = ledger.topics_at(set(homes.values())), Index(ledger)
    sizes = Counter(topic_sizes(ledger, set(topics.values()))) + Counter(topics[home] for home in homes.values())
    has_models = settings.text_models is not None
    has_prose, researches = has_models and index.is_needed(), has_models and has_documents(ledger)
    slow = {}
    for place, claim in claims.items():
        topic = topics[homes[place]]
        if has_models and (has_prose or claim.has_prose) and needs_models(claim, matcher, index):
            slow[place] = Slow(None)
        elif sizes[topic] > (1 if researches else _CROWDED) or (
            researches and _is_weak(claim, matcher, settings.rubric)
        ):
            slow[place] = Slow(topic)
    return slow


def _if_valid(item: object, matcher: Matcher) -> Claim | None:
    try:
        return take(item, matcher)
    except ClaimError:
        return None


def _is_weak(claim: Claim, matcher: Matcher, rubric: Rubric) -> bool:
    """Whether it is debated, and so looked up in the library, even with no rival."""
    topic = matcher.build_topic(matcher.home(claim), [matcher.understand(claim)])
    return bool(in_dispute(topic, score_topic(topic, rubric), rubric))
