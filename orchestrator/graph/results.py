"""Whole results. Rivals and advice are worked out on reading, since any claim on the topic changes them."""

from collections.abc import Collection, Iterator
from typing import Any

from orchestrator.graph.matter import TOPICS_PER_PAGE, Matter
from orchestrator.graph.recall import ledger_settings
from orchestrator.match.matcher import Matcher
from orchestrator.record import queries
from orchestrator.record.database import chunks
from orchestrator.record.ledger import Ledger
from orchestrator.record.topics import StoredTopic
from orchestrator.resolve.advice import find_rivals, sides_of, what_would_strengthen
from orchestrator.schema.outcome import Result
from orchestrator.schema.rubric import Rubric

_Fields = dict[str, Any]


def recall_results(ledger: Ledger, claims: Collection[str]) -> dict[str, Result]:
    """Under the ledger's own settings."""
    settings = ledger_settings(ledger)
    return advised_results(ledger, claims, Matcher(settings.config, settings.rubric), settings.rubric)


def advised_results(ledger: Ledger, claims: Collection[str], matcher: Matcher, rubric: Rubric) -> dict[str, Result]:
    advice: dict[str, _Fields] = {}
    with ledger.db.transaction():
        results = queries.results(ledger, claims)
        wanted = {result.position for result in results.values() if result.position}
        for page in chunks(sorted(set(ledger.topics_of(claims).values())), TOPICS_PER_PAGE):
            for stored in ledger.load_topics(page):
                advice |= _advise(stored, wanted, matcher, rubric)
    return {claim: result.model_copy(update=advice.get(result.position or "")) for claim, result in results.items()}


def _advise(stored: StoredTopic, wanted: set[str], matcher: Matcher, rubric: Rubric) -> Iterator[tuple[str, _Fields]]:
    records, rivals, sides = stored.positions, {}, None
    if len(records) > 1 or any(record.debates for record in records.values()):  # or else matching can be spared
        topic = Matter.of(stored, matcher).topic
        rivals, sides = find_rivals(topic, records, wanted), sides_of(topic, records, rubric)
    for key in records.keys() & wanted:
        own = rivals.get(key, [])
        yield key, {"rivals": own, "would_strengthen": what_would_strengthen(records[key], own, rubric, sides)}
