"""What the text models have found stays in force without them, and a claim that they have not read waits."""

from collections.abc import Iterable, Mapping, Sequence

from orchestrator.deciding.regrouping import links_by_topic
from orchestrator.ledger.events import StatementsCompared
from orchestrator.ledger.index import Index
from orchestrator.ledger.ledger import Ledger
from orchestrator.match.matcher import Matcher
from orchestrator.match.sentences.statements import Statement
from orchestrator.match.understood import Understood
from orchestrator.partition import Partition
from orchestrator.schema.claim import Claim
from orchestrator.schema.links import Bearing, Link
from orchestrator.schema.research import found_in


def findings_event(
    links: Sequence[tuple[Link, str, str]],
    bearings: dict[str, dict[str, Bearing]],
    topic_of: Mapping[str, str],
    dropped: Iterable[tuple[str, str]] = (),
) -> StatementsCompared:
    """Each link comes with the homes of its two statements. `topic_of` has the topic that each home is in now.

    `dropped` are the links that no longer hold, each as its pair and its topic.
    """
    joined = Partition()
    for _, *homes in links:
        joined.join(topic_of[home] for home in homes)
    by_topic = links_by_topic((joined.first(topic_of[home]), link) for link, home, _ in links)
    merged = {topic: joined.first(topic) for topic in sorted(topic_of.values()) if joined.first(topic) != topic}
    unlinked: dict[str, list[str]] = {}
    for pair, topic in sorted(dropped):
        unlinked.setdefault(joined.first(topic), []).append(pair)
    return StatementsCompared(links=by_topic, merged=merged, bearings=bearings, unlinked=unlinked)


def carry_over(ledger: Ledger, before: Matcher, after: Matcher) -> tuple[StatementsCompared, bool]:
    """The stored findings, for the statements that the same claims make under other settings.

    Also whether the models would be shown just what they were shown before.
    """
    now: dict[str, Statement] = {}  # by the id that it had
    are_alike = True
    for claim, _ in ledger.every_claim():
        old, new = before.understand(claim), after.understand(claim)
        was, is_now = before.statement(old), after.statement(new)
        now.setdefault(was.id, is_now)
        are_alike = are_alike and (was, _asked(old, before)) == (is_now, _asked(new, after))

    index, links = Index(ledger), []
    for link in index.links():
        a, b = now.get(link.a), now.get(link.b)
        if a and b and a.id != b.id:
            a, b, found = (a, b, link.comparison) if a.id < b.id else (b, a, link.comparison.reversed())
            links.append((Link(a=a.id, b=b.id, comparison=found, pair=link.pair), a.home, b.home))
    homes = {home: home for _, *both in links for home in both}
    return findings_event(links, index.bearings(), homes), are_alike


def _asked(entry: Understood, matcher: Matcher) -> object:
    return entry.quotations and (entry.quotations, matcher.query(entry), matcher.method)


def unread_claims(ledger: Ledger, matcher: Matcher, topics: Iterable[str]) -> set[str]:
    """The undecided claims of these topics that need the text models, and that those have not come to."""
    index = Index(ledger)
    if not index.is_needed():
        return set()
    claims = ledger.claims(index.beyond_reach(topics))
    return {key for key, claim in claims.items() if needs_models(claim, matcher, index)}


def needs_models(claim: Claim, matcher: Matcher, index: Index) -> bool:
    if found_in(claim):  # research has read its passage
        return False
    entry = matcher.understand(claim)
    if not claim.is_triple or entry.quotations:
        return True
    from orchestrator.models.text.keys import triple_keys  # NumPy is slow to import

    neighbours, _ = index.filed_under(triple_keys(entry.subject or "").sought)
    return any(neighbour.vector for neighbour in neighbours)
