"""Whole results. Rivals and advice are not stored, since any claim on the topic changes them."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache, partial
from typing import Any

from orchestrator.deciding.working_topic import TOPICS_PER_PAGE, WorkingTopic
from orchestrator.ledger import queries
from orchestrator.ledger.database import chunks
from orchestrator.ledger.kept_settings import ledger_settings
from orchestrator.ledger.ledger import Ledger
from orchestrator.ledger.topics import StoredTopic
from orchestrator.match.matcher import Matcher
from orchestrator.resolve.advice import find_rivals, sides_of, what_would_strengthen
from orchestrator.schema.base import Frozen
from orchestrator.schema.deferring import defer
from orchestrator.schema.result import Result, Rival, Strengthening
from orchestrator.schema.rubric import Rubric

RESULTS_PER_PAGE = 20_000
_CLAIMS_HELD = 3  # for each result, or a program that keeps its results would keep a topic once for each claim on it


class _Fields(Frozen):
    rivals: list[Rival]
    would_strengthen: list[Strengthening]


class Advice:
    """On some positions of one topic. It holds the topic as it was until it is asked, and so needs no ledger."""

    def __init__(self, stored: StoredTopic, positions: set[str], matcher: Matcher, rubric: Rubric) -> None:
        self._documents: dict[str, str] = {}  # JSON takes a fraction of the memory
        self._work: Callable[[], dict[str, str]] | None = partial(_advise, stored, positions, matcher, rubric)

    def work_out(self) -> None:
        if work := self._work:
            self._documents, self._work = work(), None

    def fields(self, position: str) -> dict[str, Any]:
        self.work_out()
        return vars(_Fields.model_validate_json(self._documents[position]))


def recall_results(ledger: Ledger, claims: Collection[str]) -> dict[str, Result]:
    """Under the ledger's own settings."""
    settings = ledger_settings(ledger)
    with ledger.db.transaction():
        return _advised(
            ledger, claims, advise(ledger, claims, Matcher(settings.config, settings.rubric), settings.rubric)
        )


def advise(
    ledger: Ledger, claims: Iterable[str], matcher: Matcher, rubric: Rubric, *, at_once: bool = False
) -> dict[str, Advice]:
    """For the position of each claim. With `at_once`, only a page of topics is in memory at a time."""
    asked, wanted, found = Counter[str](), set[str](), dict[str, Advice]()
    for page in chunks(claims, RESULTS_PER_PAGE):
        for topic, position in queries.places_of(ledger, page):
            asked[topic] += 1
            wanted.add(position)
    for page in chunks(sorted(asked), TOPICS_PER_PAGE):
        for stored in ledger.load_topics(page):
            positions = wanted.intersection(stored.positions)
            advice = Advice(stored, positions, matcher, rubric)
            if at_once or len(stored.claims) > _CLAIMS_HELD * asked[stored.id]:
                advice.work_out()
            found |= dict.fromkeys(positions, advice)
    return found


def each_result(ledger: Ledger, entries: Sequence[str | Result], advice: Mapping[str, Advice]) -> Iterator[Result]:
    """In order, with only a page of them in memory. An entry is a claim's id, or the result of what was not stored."""
    for page in chunks(entries, RESULTS_PER_PAGE):
        found = _advised(ledger, {entry for entry in page if isinstance(entry, str)}, advice)
        yield from (found[entry] if isinstance(entry, str) else entry for entry in page)


def _advised(ledger: Ledger, claims: Iterable[str], advice: Mapping[str, Advice]) -> dict[str, Result]:
    results, names = queries.results(ledger, claims), tuple(_Fields.model_fields)
    positions = advice.keys() & {result.position for result in results.values()}
    shared = {position: cache(partial(advice[position].fields, position)) for position in positions}
    for result in results.values():
        if result.position in shared:
            defer(result, names, shared[result.position])
    return results


def _advise(stored: StoredTopic, wanted: set[str], matcher: Matcher, rubric: Rubric) -> dict[str, str]:
    records, rivals, sides = stored.positions, {}, None
    if len(records) > 1 or any(record.debates for record in records.values()):  # or else matching can be spared
        topic = WorkingTopic.of(stored, matcher).topic
        rivals, sides = find_rivals(topic, records, wanted), sides_of(topic, records, rubric)
    documents = {}
    for key in wanted:
        own = rivals.get(key, [])
        advice = what_would_strengthen(records[key], own, rubric, sides)
        documents[key] = _Fields(rivals=own, would_strengthen=advice).model_dump_json()
    return documents
