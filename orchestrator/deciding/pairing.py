"""Chooses the pairs that some new statements make worth comparing, and those that they push out."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from orchestrator.ledger.index import Index, IndexEntry
from orchestrator.ledger.ledger import Ledger
from orchestrator.match.matcher import Matcher
from orchestrator.match.sentences.parts import parts_of
from orchestrator.match.sentences.statements import LONGEST_STATEMENT, Statement
from orchestrator.match.sentences.traits import traits_of
from orchestrator.match.understood import Understood
from orchestrator.models.text.batching import on_every_core
from orchestrator.models.text.keys import Keys, sentence_keys, triple_keys
from orchestrator.models.text.models import TextModels
from orchestrator.models.text.nearest import Nearest, Pair, is_kept
from orchestrator.models.text.sieve import Sieve
from orchestrator.text import digest


class Pairing(NamedTuple):
    """A pair is known by a hash of its two entries."""

    gained: dict[str, tuple[Statement, Statement]]
    lost: list[str]
    filings: dict[IndexEntry, frozenset[int]]  # the new entries, with their keys
    nearest: dict[int, bytes]  # of the earlier entries that have new ones


class Pairer:
    """For one page of claims."""

    def __init__(self, ledger: Ledger, matcher: Matcher, models: TextModels) -> None:
        self._ledger, self._index, self._matcher, self._models = ledger, Index(ledger), matcher, models
        self._statements: dict[str, Statement] = {}  # by claim

    def pair(self, claims: Sequence[Understood]) -> Pairing:
        newcomers = self._newcomers(claims)
        if not newcomers:
            return Pairing({}, [], {}, {})
        entries, nearest = self._find_nearest(newcomers)
        by_number = {entry.number: entry for entry in entries}
        changed, given_up = nearest.changed(), nearest.given_up()
        further = {number for pair in given_up for number in pair} - by_number.keys()
        by_number |= {entry.number: entry for entry in self._index.numbered(further)}
        kept = {number: entry.nearest for number, entry in by_number.items()} | changed

        def key(pair: Pair) -> str:
            return digest(sorted(by_number[number].id for number in pair))[:16]

        def statements(pair: Pair) -> tuple[Statement, Statement]:
            a, b = (self._statements[by_number[number].claim] for number in pair)
            return (a, b) if a.id < b.id else (b, a)

        gained = {key(pair): statements(pair) for pair in sorted(nearest.gained())}
        lost = [key(pair) for pair in given_up if not is_kept(pair, kept)]
        filings = {new._replace(nearest=changed.pop(new.number, None)): keys.filed for new, keys in newcomers.items()}
        return Pairing(gained, lost, filings, changed)

    def _newcomers(self, claims: Sequence[Understood]) -> dict[IndexEntry, Keys]:
        made = ((self._matcher.statement(entry), entry.id) for entry in reversed(claims))
        distinct = {digest([s.id, s.text, s.exclusive])[:24]: (s, claim) for s, claim in made}
        new = sorted(distinct.keys() - self._index.known(distinct))
        new = [key for key in new if len(distinct[key][0].text) <= LONGEST_STATEMENT]
        self._statements |= {claim: statement for statement, claim in map(distinct.__getitem__, new)}
        filed = on_every_core(self._file, [distinct[key][0] for key in new])
        return {
            IndexEntry(number, key, distinct[key][1], vector): keys
            for number, (key, (vector, keys)) in enumerate(zip(new, filed, strict=True), self._index.next_number())
        }

    def _file(self, statement: Statement) -> tuple[bytes | None, Keys]:
        if statement.is_triple:
            return None, triple_keys(statement.subject or "")
        parts = parts_of(statement, self._matcher.style, self._models)
        vector = self._models.embed(parts.gist)
        return vector.tobytes(), sentence_keys(parts, vector)

    def _find_nearest(self, newcomers: dict[IndexEntry, Keys]) -> tuple[list[IndexEntry], Nearest]:
        """All that the newcomers meet, and then the newcomers themselves."""
        sought = {key for keys in newcomers.values() for key in keys.sought}
        entries, filed = self._index.filed_under(sought)
        arrivals = list(enumerate(newcomers.values(), len(entries)))
        entries += newcomers
        for place, keys in arrivals:
            for key in keys.filed & sought:
                filed.setdefault(key, []).append(place)
        sieve = Sieve([entry.id for entry in entries], [entry.vector for entry in entries], filed)
        nearest = Nearest([entry.number for entry in entries], [entry.nearest for entry in entries])
        for place, keys in arrivals:
            if not (others := sieve.filed_before(place, keys.sought)).size:
                continue
            others, closeness = sieve.sift(place, others)
            if others.size and not (sieve.is_known[place] and sieve.is_known[others].all()):
                self._introduce(sieve, np.append(others, place), entries)
                others, closeness = sieve.sift(place, others)
            if others.size:
                nearest.add(place, others, closeness)
        return entries, nearest

    def _introduce(self, sieve: Sieve, places: NDArray[np.intp], entries: Sequence[IndexEntry]) -> None:
        """A statement is taken apart only once it is near another."""
        strangers = {entries[place].claim: place for place in places[~sieve.is_known[places]].tolist()}
        for claim, given in self._ledger.claims(strangers.keys() - self._statements.keys()).items():
            self._statements[claim] = self._matcher.statement(self._matcher.understand(given))
        for claim, place in strangers.items():
            statement = self._statements[claim]
            parts = parts_of(statement, self._matcher.style, self._models)
            vector = self._models.embed(parts.gist) if statement.is_triple else None
            sieve.learn(place, traits_of(statement, parts), vector)
