"""A search of the library in a person's or an agent's own words."""

from itertools import combinations, islice

from orchestrator.errors import InputError
from orchestrator.ledger import library
from orchestrator.ledger.ledger import Ledger
from orchestrator.ledger.library import Passage
from orchestrator.match.passages.terms import Groups, holds, terms_of, with_synonyms
from orchestrator.sentence_breaks import sentences_of

LONGEST_SEARCH = 1000  # characters
CANDIDATES = 50  # passages that the database is asked for; their order is then decided here, alike for all databases

_ASKING = frozenset(terms_of("how many much or what when where whom whose why"))
_MOST_TERMS = 12
_MOST_TRIES = 30
_SATURATION = 1.2  # as in BM25: each further sentence that has a word adds less
_LONG_SENTENCE = 100  # terms


def search(ledger: Ledger, words: str, limit: int) -> list[Passage]:
    """The passages that hold all the words, or others for them; failing that, those that hold the most."""
    if len(words) > LONGEST_SEARCH:
        raise InputError(f"a search may have {LONGEST_SEARCH:,} characters, and this has {len(words):,}")
    terms = list(dict.fromkeys(terms_of(words)))
    terms = ([term for term in terms if term not in _ASKING] or terms)[:_MOST_TERMS]
    groups, most = tuple(dict.fromkeys(with_synonyms([term]) for term in terms)), max(limit, CANDIDATES)
    found = library.matching(ledger, groups, most)
    if not found and len(groups) > 1:
        found = _nearest(ledger, tuple(group for group in groups if library.matching(ledger, (group,), 1)), most)
    return sorted(found, key=lambda passage: promise(passage, groups), reverse=True)[:limit]


def _nearest(ledger: Ledger, groups: Groups, limit: int) -> list[Passage]:
    for size in range(len(groups), 0, -1):
        fewer = islice(combinations(groups, size), _MOST_TRIES)
        if found := {(p.edition, p.section): p for some in fewer for p in library.matching(ledger, some, limit)}:
            return list(found.values())
    return []


def promise(passage: Passage, groups: Groups) -> float:
    """It goes by how often the passage has each group, and by how many of them one short sentence has.

    A heading counts for every sentence under it. Nothing else in the library bears on it.
    """
    above = set(terms_of(passage.heading))
    sentences = [set(terms_of(sentence)) for sentence in sentences_of(passage.section.text)]
    hits = [[holds(terms | above, group) for group in groups] for terms in sentences]
    often = sum(times / (times + _SATURATION) for times in map(sum, zip(*hits, strict=True)))
    together = max(sum(held) / (1 + len(terms) / _LONG_SENTENCE) for held, terms in zip(hits, sentences, strict=True))
    return often + together / 2
