"""Compares each new statement with its nearest in the index, and reads its passages."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from orchestrator.deciding.findings import findings_event
from orchestrator.deciding.pairing import Pairer, Pairing
from orchestrator.deciding.regrouping import regroup
from orchestrator.ledger.index import Index
from orchestrator.ledger.ledger import Ledger
from orchestrator.match.matcher import Matcher
from orchestrator.match.passages.reader import read_passage
from orchestrator.match.sentences.comparison import compare, compare_by_words
from orchestrator.match.sentences.statements import Statement
from orchestrator.match.understood import Understood
from orchestrator.models.text.batching import on_every_core
from orchestrator.models.text.models import text_models
from orchestrator.schema.links import Bearing, Link, Relation, passage_key
from orchestrator.schema.research import found_in

# A page is stored at once. The more it holds, the fewer pairs are compared only for the next page to push them out.
_CLAIMS_PER_PAGE = 4000
_TASKS_PER_REPORT = 50

_Linked = tuple[Link, str, str]  # with the homes of its two statements


class Comparer:
    def __init__(self, ledger: Ledger, matcher: Matcher, models: tuple[str, str], guard: Callable[[], None]) -> None:
        """`guard` raises if the ledger's settings are no longer those of `matcher`."""
        self._ledger, self._index = ledger, Index(ledger)
        self._matcher, self._models, self._guard = matcher, text_models(*models), guard

    def catch_up(self, progress: Callable[[int, int], None]) -> Iterator[set[str]]:
        """After each page, yields the topics that have to be resolved again. `progress` counts claims."""
        done, total = 0, self._index.backlog()
        while page := self._ledger.claims_after(reach := self._index.reach(), _CLAIMS_PER_PAGE):
            progress(done, total := max(total, done + len(page)))
            entries = [self._matcher.understand(claim) for _, claim in page]
            pairing = Pairer(self._ledger, self._matcher, self._models).pair(entries)
            links: list[_Linked] = []
            bearings: dict[str, dict[str, Bearing]] = {}
            tasks = [partial(self._link, key, *pair, links) for key, pair in pairing.gained.items()]
            tasks += [partial(self._read, entry, bearings) for entry in self._quoting(entries)]
            for finished, _ in enumerate(on_every_core(lambda task: task(), tasks), 1):
                if finished % _TASKS_PER_REPORT == 0:
                    progress(done + len(page) * finished // len(tasks), total)
            with self._ledger.db.transaction(write=True):
                self._guard()
                if self._index.reach() != reach:  # another writer has done these meanwhile
                    continue
                self._index.extend(page[-1][0], pairing.filings, pairing.nearest)
                changed = self._store(pairing, links, bearings)
            progress(done := done + len(page), total)
            waiting = self._ledger.unfinished_among(self._ledger.topics_of(entry.id for entry in entries).values())
            yield {*waiting, *changed, *self._ledger.topics_of(bearings).values()}

    def _store(self, pairing: Pairing, links: Sequence[_Linked], bearings: dict[str, dict[str, Bearing]]) -> set[str]:
        """Returns the topics whose links have changed. One may fall apart where a link is dropped."""
        dropped = self._index.linked_among(pairing.lost)
        topic_of = self._ledger.topics_at({home for _, *homes in links for home in homes})
        links = sorted(links, key=lambda linked: linked[0].pair or "")
        event = findings_event(links, dict(sorted(bearings.items())), topic_of, dropped)
        self._ledger.append([event] if links or bearings or dropped else [])
        parted = regroup(self._ledger, self._matcher, event.unlinked) if dropped else set()
        return {*event.links, *event.unlinked, *parted}

    def _link(self, key: str, a: Statement, b: Statement, links: list[_Linked]) -> None:
        """Unless words alone would give the same."""
        found = compare(a, b, self._matcher.style, self._models)
        if found.relation is not Relation.UNRELATED and found.relation is not compare_by_words(a, b).relation:
            links.append((Link(a=a.id, b=b.id, comparison=found, pair=key), a.home, b.home))

    def _quoting(self, entries: Sequence[Understood]) -> list[Understood]:
        """Research has read the passages of its own findings."""
        known = self._index.with_bearings(entry.id for entry in entries if found_in(entry.claim))
        return [entry for entry in entries if entry.quotations and entry.id not in known]

    def _read(self, entry: Understood, bearings: dict[str, dict[str, Bearing]]) -> None:
        query, method = self._matcher.query(entry), self._matcher.method._replace(models=self._models)
        bearings[entry.id] = {passage_key(quoted): read_passage(query, quoted, method) for quoted in entry.quotations}
