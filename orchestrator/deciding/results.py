"""Whole results. Rivals and advice are worked out on reading, since any claim on the topic changes them."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

from orchestrator.deciding.working_topic import TOPICS_PER_PAGE, WorkingTopic
from orchestrator.ledger import queries
from orchestrator.ledger.database import chunks
from orchestrator.ledger.kept_settings import ledger_settings
from orchestrator.ledger.ledger import Ledger
from orchestrator.ledger.topics import StoredTopic
from orchestrator.match.matcher import Matcher
from orchestrator.resolve.advice import find_rivals, sides_of, what_would_strengthen
from orchestrator.schema.base import Frozen
from orchestrator.schema.result import Result, Rival, Strengthening
from orchestrator.schema.rubric import Rubric

_RESULTS_PER_PAGE = 20_000


class _Advice(Frozen):
    rivals: list[Rival]
    would_strengthen: list[Strengthening]


def recall_results(ledger: Ledger, claims: Collection[str]) -> dict[str, Result]:
    """Under the ledger's own settings."""
    settings = ledger_settings(ledger)
    with ledger.db.transaction():
        return _advised(
            ledger, claims, advise(ledger, claims, Matcher(settings.config, settings.rubric), settings.rubric)
        )


def advise(ledger: Ledger, claims: Iterable[str], matcher: Matcher, rubric: Rubric) -> dict[str, str]:
    """For the position of each claim. It is kept as JSON, which takes a fraction of the memory."""
    topics, wanted = set(), set()
    for page in chunks(claims, _RESULTS_PER_PAGE):
        for topic, position in queries.places_of(ledger, page):
            topics.add(topic)
            wanted.add(position)
    stored = (topic for page in chunks(sorted(topics), TOPICS_PER_PAGE) for topic in ledger.load_topics(page))
    return {
        key: advice.model_dump_json() for topic in stored for key, advice in _advise(topic, wanted, matcher, rubric)
    }


def each_result(ledger: Ledger, entries: Sequence[str | Result], advice: Mapping[str, str]) -> Iterator[Result]:
    """In order, with only a page of them in memory. An entry is a claim's id, or the result of what was not stored."""
    for page in chunks(entries, _RESULTS_PER_PAGE):
        found = _advised(ledger, {entry for entry in page if isinstance(entry, str)}, advice)
        yield from (found[entry] if isinstance(entry, str) else entry for entry in page)


def _advised(ledger: Ledger, claims: Iterable[str], advice: Mapping[str, str]) -> dict[str, Result]:
    results = queries.results(ledger, claims)
    if not advice:
        return results
    positions = {result.position for result in results.values()}
    fields = {key: dict(_Advice.model_validate_json(advice[key])) for key in positions if key and key in advice}
    return {claim: result.model_copy(update=fields.get(result.position or "")) for claim, result in results.items()}


def _advise(stored: StoredTopic, wanted: set[str], matcher: Matcher, rubric: Rubric) -> Iterator[tuple[str, _Advice]]:
    records, rivals, sides = stored.positions, {}, None
    if len(records) > 1 or any(record.debates for record in records.values()):  # or else matching can be spared
        topic = WorkingTopic.of(stored, matcher).topic
        rivals, sides = find_rivals(topic, records, wanted), sides_of(topic, records, rubric)
    for key in filter(wanted.__contains__, records):
        own = rivals.get(key, [])
        yield key, _Advice(rivals=own, would_strengthen=what_would_strengthen(records[key], own, rubric, sides))
