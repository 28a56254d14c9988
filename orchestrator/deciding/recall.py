"""Reads a ledger's topics under its own settings, for the commands that take no configuration."""

from collections.abc import Iterable, Iterator, Sequence

from orchestrator.deciding.working_topic import TOPICS_PER_PAGE, WorkingTopic
from orchestrator.ledger import premises
from orchestrator.ledger.acts import acts_in_force
from orchestrator.ledger.database import chunks
from orchestrator.ledger.kept_settings import ledger_matcher
from orchestrator.ledger.ledger import Ledger
from orchestrator.ledger.overrides import in_force
from orchestrator.ledger.topics import StoredTopic
from orchestrator.match.withdrawals import source_names, without_sources
from orchestrator.resolve.marking import Shown, claim_marker
from orchestrator.schema.topic import Topic
from orchestrator.schema.track import Answer
from orchestrator.trust.polls import poll_of


def recall_topics(ledger: Ledger, ids: Iterable[str]) -> Iterator[tuple[StoredTopic, Topic]]:
    """Each topic as it is stored, and as it is matched: with the readings and relations of its positions."""
    matcher = ledger_matcher(ledger)
    for page in chunks(ids, TOPICS_PER_PAGE):
        found = {stored.id: stored for stored in ledger.load_topics(page)}
        for stored in (found[topic] for topic in page):
            yield stored, WorkingTopic.of(stored, matcher).topic


def claim_markers(ledger: Ledger, ids: Sequence[str]) -> dict[str, Shown]:
    """Each claim's own marker, which may be lower than that of its position."""
    matcher, claims = ledger_matcher(ledger), ledger.claims(ids)
    marks, placed, overrides = premises.marks(ledger, ids), premises.placed(ledger, ids), in_force(ledger, ids)
    placements = {claim: placement for claim, (placement, _) in placed.items()}
    sources_out = source_names(acts_in_force(ledger.db, "withdraw_source"))
    entries = (matcher.understand(claims[key]) for key in ids)
    return {
        e.id: claim_marker(
            without_sources(e, sources_out) or e, placements.get(e.id), marks.get(e.id), overrides.get(e.id)
        )
        for e in entries
    }


def recall_questions(ledger: Ledger, topic_id: str) -> tuple[tuple[Answer, ...], ...]:
    """The answers to each of a topic's questions that has only one."""
    [(_, topic)] = recall_topics(ledger, [topic_id])
    return poll.questions if (poll := poll_of(topic)) else ()
