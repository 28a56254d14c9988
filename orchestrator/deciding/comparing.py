"""Compares each new statement with its neighbours in the index, and reads its passages."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from orchestrator.deciding.findings import findings_event
from orchestrator.ledger.index import Index, IndexEntry
from orchestrator.ledger.ledger import Ledger
from orchestrator.match.matcher import Matcher
from orchestrator.match.passages.reader import read_passage
from orchestrator.match.sentences.comparison import compare, compare_by_words
from orchestrator.match.sentences.parts import parts_of
from orchestrator.match.sentences.statements import LONGEST_STATEMENT, Statement
from orchestrator.match.sentences.traits import Traits, traits_of
from orchestrator.match.understood import Understood
from orchestrator.models.text.keys import Keys, sentence_keys, triple_keys
from orchestrator.models.text.models import on_every_core, text_models
from orchestrator.models.text.sieve import Sieve
from orchestrator.schema.links import Bearing, Link, Relation, passage_key
from orchestrator.schema.research import found_in
from orchestrator.text import digest

_CLAIMS_PER_PAGE = 250
_REMEMBERED = 50_000  # statements


class _Newcomer(NamedTuple):
    statement: Statement
    entry: IndexEntry
    keys: Keys


class _Met(NamedTuple):
    statement: Statement
    traits: Traits


class Comparer:
    def __init__(self, ledger: Ledger, matcher: Matcher, models: tuple[str, str], guard: Callable[[], None]) -> None:
        """`guard` raises if the ledger's settings are no longer those of `matcher`."""
        self._ledger, self._index = ledger, Index(ledger)
        self._matcher, self._models, self._guard = matcher, text_models(*models), guard
        self._met: dict[str, _Met] = {}  # by claim

    def catch_up(self) -> Iterator[tuple[int, set[str]]]:
        """After each page, yields how many claims it had, and the topics that have to be resolved again."""
        while page := self._ledger.claims_after(reach := self._index.reach(), _CLAIMS_PER_PAGE):
            entries = [self._matcher.understand(claim) for _, claim in page]
            newcomers = self._newcomers(entries)
            pairs = list(self._link(newcomers))
            bearings = self._read_passages(entries)
            with self._ledger.db.transaction(write=True):
                self._guard()
                if self._index.reach() != reach:  # another writer has done these meanwhile
                    continue
                self._index.extend(page[-1][0], ((new.entry, new.keys.filed) for new in newcomers))
                topic_of = self._ledger.topics_at({home for _, *homes in pairs for home in homes})
                event = findings_event(pairs, bearings, topic_of)
                self._ledger.append([event] if pairs or bearings else [])
            waiting = self._ledger.unfinished_among(self._ledger.topics_of(entry.id for entry in entries).values())
            yield len(page), {*waiting, *event.links, *self._ledger.topics_of(bearings).values()}

    def _newcomers(self, entries: Sequence[Understood]) -> list[_Newcomer]:
        statements = ((self._matcher.statement(entry), entry.id) for entry in reversed(entries))
        distinct = {digest([s.id, s.text, s.exclusive])[:24]: (s, claim) for s, claim in statements}
        newcomers = []
        for key in sorted(distinct.keys() - self._index.known(distinct)):
            statement, claim = distinct[key]
            if len(statement.text) > LONGEST_STATEMENT:
                continue
            if statement.is_triple:
                newcomers.append(
                    _Newcomer(statement, IndexEntry(key, claim, None), triple_keys(statement.subject or ""))
                )
            else:
                parts = parts_of(statement, self._matcher.style, self._models)
                vector = self._models.embed(parts.gist)
                newcomers.append(
                    _Newcomer(statement, IndexEntry(key, claim, vector.tobytes()), sentence_keys(parts, vector))
                )
        return newcomers

    def _link(self, newcomers: Sequence[_Newcomer]) -> Iterator[tuple[Link, str, str]]:
        """Each link that words alone would not give, with the homes of its two statements."""
        for new, others in self._neighbours(newcomers):
            for other in others:
                a, b = (new, other) if new.id < other.id else (other, new)
                if a.id == b.id:
                    continue
                found = compare(a, b, self._matcher.style, self._models)
                if found.relation is not Relation.UNRELATED and found.relation is not compare_by_words(a, b).relation:
                    yield Link(a=a.id, b=b.id, comparison=found), a.home, b.home

    def _neighbours(self, newcomers: Sequence[_Newcomer]) -> Iterator[tuple[Statement, list[Statement]]]:
        """Each newcomer, with the statements before it that are worth comparing."""
        if len(self._met) > _REMEMBERED:
            self._met.clear()
        sought = {key for new in newcomers for key in new.keys.sought}
        entries, filed = self._index.filed_under(sought)
        first = len(entries)
        for place, new in enumerate(newcomers, first):
            entries.append(new.entry)
            self._meet(new.entry.claim, new.statement)
            for key in new.keys.filed & sought:
                filed.setdefault(key, []).append(place)
        unknown = Traits()
        traits = [self._met[entry.claim].traits if entry.claim in self._met else unknown for entry in entries]
        sieve = Sieve([entry.vector for entry in entries], traits, filed)
        for place, new in enumerate(newcomers, first):
            near = sieve.earlier(place, new.keys.sought)
            strangers = {entries[other].claim: other for other in near if entries[other].claim not in self._met}
            for claim, given in self._ledger.claims(strangers).items():
                met = self._meet(claim, self._matcher.statement(self._matcher.understand(given)))
                sieve.learn(strangers[claim], met.traits)
            if strangers:  # their traits may rule them out
                near = sieve.earlier(place, new.keys.sought)
            near.sort(key=lambda other: entries[other].id)
            yield new.statement, [self._met[entries[other].claim].statement for other in near]

    def _meet(self, claim: str, statement: Statement) -> _Met:
        parts = None if statement.is_triple else parts_of(statement, self._matcher.style, self._models)
        met = self._met[claim] = _Met(statement, traits_of(statement, parts))
        return met

    def _read_passages(self, entries: Sequence[Understood]) -> dict[str, dict[str, Bearing]]:
        """By claim. Research has read those of its own findings."""
        known = self._index.with_bearings(entry.id for entry in entries if found_in(entry.claim))
        asked = [(entry, passage) for entry in entries if entry.id not in known for passage in entry.quotations]
        method = self._matcher.method._replace(models=self._models)
        read = on_every_core(lambda each: read_passage(self._matcher.query(each[0]), each[1], method), asked)
        found: dict[str, dict[str, Bearing]] = {}
        for (entry, passage), bearing in zip(asked, read, strict=True):
            found.setdefault(entry.id, {})[passage_key(passage)] = bearing
        return found
