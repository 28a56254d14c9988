"""Joins the topics that ask one question, or hold positions that a person called the same, and parts them again."""

from collections.abc import Collection, Iterable

from orchestrator.ledger.acts import acts_in_force
from orchestrator.ledger.events import TopicsRegrouped
from orchestrator.ledger.ledger import Ledger
from orchestrator.match.matcher import Matcher, statement_id
from orchestrator.partition import Partition
from orchestrator.schema.links import Link


def rejoin(ledger: Ledger, matcher: Matcher) -> set[str]:
    """A change of settings sends every claim back to its own topic. Returns the topics that are joined again."""
    if not _pairs(ledger):
        return set()
    with ledger.db.transaction(write=True):
        pairs = _pairs(ledger)
        topics = ledger.topics_of({claim for pair in pairs for claim in pair})
        apart = {topics[claim] for a, b in pairs if topics[a] != topics[b] for claim in (a, b)}
        return regroup(ledger, matcher, apart)


def regroup(ledger: Ledger, matcher: Matcher, topics: Collection[str]) -> set[str]:
    """Sort these topics' claims by links, entities and acts. Returns their topics, if any has moved."""
    stored = ledger.load_topics(sorted(topics))
    entries = [matcher.understand(claim) for topic in stored for claim in topic.claims]
    homes, statements = {e.id: e.home for e in entries}, {statement_id(e): e.home for e in entries}
    links = [link for topic in stored for link in topic.links if link.a in statements and link.b in statements]
    joined = Partition()
    for link in links:
        joined.join([statements[link.a], statements[link.b]])
    questions = {home: found.question for topic in stored for home, found in topic.identities.items() if found.question}
    for home in set(homes.values()) & questions.keys():
        joined.join([home, questions[home]])
    for pair in _pairs(ledger):
        joined.join(homes[claim] for claim in pair if claim in homes)
    now = {claim: joined.first(home) for claim, home in homes.items()}
    moved = {claim: now[claim] for claim, topic in sorted(ledger.topics_of(homes).items()) if topic != now[claim]}
    if not moved:
        return set()
    remaining = set(now.values())
    positions = {
        key: joined.first(statements[key]) if key in statements else now.get(record.claims[0], min(remaining))
        for topic in stored
        for key, record in sorted(topic.positions.items())
    }
    # Only what moves is recorded, and one home of each topic, which reopens it. Little may leave a large topic.
    listed = {*(homes[claim] for claim in moved), *{now[claim]: homes[claim] for claim in sorted(homes)}.values()}
    stayed = {key for topic in stored for key in topic.positions if positions[key] == topic.id}
    filed = {link.a: topic.id for topic in stored for link in topic.links}
    event = TopicsRegrouped(
        homes={home: joined.first(home) for home in sorted(listed)},
        claims=moved,
        positions={key: topic for key, topic in positions.items() if key not in stayed},
        links=links_by_topic((to, link) for link in links if (to := joined.first(statements[link.a])) != filed[link.a]),
        emptied=tuple(sorted(set(topics) - remaining)),
    )
    ledger.append([event])
    return remaining


def _pairs(ledger: Ledger) -> list[tuple[str, str]]:
    return [(signed.sides[0], signed.sides[1]) for signed in acts_in_force(ledger.db, "same")]


def links_by_topic(links: Iterable[tuple[str, Link]]) -> dict[str, list[Link]]:
    found: dict[str, list[Link]] = {}
    for topic, link in links:
        found.setdefault(topic, []).append(link)
    return found
