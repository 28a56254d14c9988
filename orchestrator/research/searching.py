"""A search of the library in a person's or an agent's own words."""

from math import log

from orchestrator.errors import InputError
from orchestrator.ledger import library
from orchestrator.ledger.ledger import Ledger
from orchestrator.ledger.library import Passage
from orchestrator.match.passages.terms import Groups, holds, terms_of, with_synonyms

LONGEST_SEARCH = 1000  # characters

_ASKING = frozenset(terms_of("how many much or what when where whom whose why"))
_MOST_TERMS = 12
_COMMON = 200  # passages; a word is not counted further
_STARTS = 3
_SPARE = 40  # passages that the database is asked for besides, since they are ranked again here
_SATURATION = 1.2  # as in BM25: each further sentence that has a word adds less
_LONG_SENTENCE = 100  # terms


def search(ledger: Ledger, words: str, limit: int) -> list[Passage]:
    """The passages that hold all the words, or others for them; failing that, those that hold the most telling."""
    if len(words) > LONGEST_SEARCH:
        raise InputError(f"a search may have {LONGEST_SEARCH:,} characters, and this has {len(words):,}")
    terms = list(dict.fromkeys(terms_of(words)))
    terms = ([term for term in terms if term not in _ASKING] or terms)[:_MOST_TERMS]
    groups = tuple(dict.fromkeys(with_synonyms([term]) for term in terms))
    with ledger.db.transaction():
        found = library.matching(ledger, _most_that_match(ledger, groups), _SPARE + limit)
    return sorted(found, key=lambda passage: promise(passage, groups), reverse=True)[:limit]


def _most_that_match(ledger: Ledger, groups: Groups) -> Groups:
    """Rare words tell most, so they are taken first. A word is left out if no passage has it beside those."""
    if library.count_matching(ledger, groups, 1):
        return groups
    counts = {group: library.count_matching(ledger, (group,), _COMMON) for group in groups}
    ranked = sorted((group for group in groups if counts[group]), key=counts.__getitem__)
    choices = []
    for start in range(min(len(ranked), _STARTS)):  # the rarest may be a word that the writer did not use
        kept: Groups = (ranked[start],)
        for group in ranked[start + 1 :]:
            kept += (group,) * library.count_matching(ledger, (*kept, group), 1)
        choices.append(kept)
    return max(choices, key=lambda kept: sum(log(2 * _COMMON / counts[group]) for group in kept), default=())


def promise(passage: Passage, groups: Groups) -> float:
    """It goes by how often the passage has each group, and by how many of them one short sentence has.

    A heading counts for every sentence under it. Nothing else in the library bears on it.
    """
    _, above, *sentences = (set(line.split()) for line in passage.terms.split("\n"))
    hits = [[holds(terms, group) for group in groups] for terms in (above | own for own in sentences)]
    often = sum(times / (times + _SATURATION) for times in map(sum, zip(*hits, strict=True)))
    together = max(sum(held) / (1 + len(terms) / _LONG_SENTENCE) for held, terms in zip(hits, sentences, strict=True))
    return often + together / 2
