"""The claims of a ledger, as the edges of the graphs that they came from."""

from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from orchestrator.deciding.working_topic import TOPICS_PER_PAGE
from orchestrator.identify.names import mention_key
from orchestrator.ledger import entities, files
from orchestrator.ledger.database import chunks
from orchestrator.ledger.kept_settings import ledger_matcher
from orchestrator.ledger.ledger import Ledger
from orchestrator.ledger.topics import StoredTopic
from orchestrator.match.matcher import Matcher
from orchestrator.match.passages.reader import read_passage
from orchestrator.match.understood import Understood
from orchestrator.schema.claim import Claim
from orchestrator.schema.identity import Mention, Referent
from orchestrator.schema.links import Bearing
from orchestrator.schema.outcome import Concern, Placement, PositionRecord
from orchestrator.schema.patch import LITERAL, EdgeIds
from orchestrator.schema.research import found_in


class End(NamedTuple):
    """A node of the caller's graph."""

    id: str
    name: str
    type: str | None
    referent: Referent | None  # None for a value, such as a date


class StoredEdge(NamedTuple):
    file: files.FileName | None
    claim: Claim
    id: str
    key: str | None
    source: End | None
    target: End | None
    placement: Placement | None  # None while it is unresolved
    position: PositionRecord | None
    concerns: tuple[Concern, ...]  # of its topic
    faults: list[Bearing]  # the readings of its passages that give it no support

    @property
    def statement(self) -> str:
        claim = self.claim
        return claim.text or f"{claim.subject}, {claim.predicate}: {claim.object}"

    @property
    def is_borne_out(self) -> bool:
        return bool(self.placement and "supports" in self.placement.passages)

    @property
    def is_unsupported(self) -> bool:
        """Whether it has passages, and each denies it or is silent."""
        placed = self.placement
        if not placed or not placed.passages:
            return False
        return bool(placed.misread) or placed.passages.count("contradicts") + len(placed.silent) == len(placed.passages)


def stored_edges(ledger: Ledger, only: Collection[str] | None = None) -> list[StoredEdge]:
    """One for each file that makes a claim now. With `only`, one for each of those claims, as if they were one file."""
    topics = ledger.topics_of(only).values() if only is not None else (topic for _, topic in ledger.every_claim())
    if not (wanted := sorted(set(topics))):
        return []
    matcher, referents = ledger_matcher(ledger), entities.referents(ledger)
    makers = files.makers(ledger) if only is None else {}
    return [
        _edge(file, matcher.understand(claim), topic, referents, matcher)
        for topic in _topics(ledger, wanted)
        for claim in topic.claims
        if (only is None or claim.id in only) and not found_in(claim)  # what research found is in nobody's graph
        for file in makers.get(claim.id or "", [None])
    ]


def _topics(ledger: Ledger, ids: list[str]) -> Iterator[StoredTopic]:
    for page in chunks(ids, TOPICS_PER_PAGE):
        yield from ledger.load_topics(page)


def _edge(
    file: files.FileName | None,
    entry: Understood,
    topic: StoredTopic,
    referents: Mapping[str, Referent],
    matcher: Matcher,
) -> StoredEdge:
    def end(key: str, name: str | None, kind: str | None, mention: Mention | None) -> End | None:
        referent = referents.get(mention_key(mention)) if mention and kind != LITERAL else None
        return End(key, name or key, kind, referent) if key else None

    claim, placement = entry.claim, topic.placements.get(entry.id)
    # A claim that came from no graph has its names for ids.
    ids = EdgeIds.of(claim) or EdgeIds(source=claim.subject or "", target=claim.object or "")
    return StoredEdge(
        file,
        claim,
        ids.id or (entry.id.removeprefix(f"{file.name}:") if file else entry.id),  # as it was before it was kept apart
        ids.key,
        end(ids.source, claim.subject, ids.source_type, entry.subject_mention),
        end(ids.target, claim.object, ids.target_type, entry.object_mention),
        placement,
        topic.positions.get(placement.position) if placement and not placement.withdrawn else None,
        topic.record.concerns if topic.record else (),
        _faults(entry, topic, matcher),
    )


def _faults(entry: Understood, topic: StoredTopic, matcher: Matcher) -> list[Bearing]:
    placement = topic.placements.get(entry.id)
    if not placement or not (placement.silent or "contradicts" in placement.passages):
        return []
    # The ledger keeps only what a model has read.
    by_words = (read_passage(matcher.query(entry), passage, matcher.method) for passage in entry.passages)
    return [found for found in topic.bearings.get(entry.id, {}).values() or by_words if found.gives_no_support]
