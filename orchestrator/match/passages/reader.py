"""The one reader of passages. All that needs to know what a passage does for a statement asks it, or its findings."""

from functools import lru_cache

from orchestrator.match.passages.edges import read_for_edge
from orchestrator.match.passages.language import is_english
from orchestrator.match.passages.query import Query
from orchestrator.match.passages.sentences import read_for_sentence
from orchestrator.match.passages.triples import TripleReading
from orchestrator.match.passages.verdicts import Method
from orchestrator.match.sentences.statements import LONGEST_STATEMENT
from orchestrator.schema.links import Bearing


@lru_cache(maxsize=16384)
def read_passage(query: Query, passage: str, method: Method) -> Bearing:
    """It depends on these three alone, and may be called from several threads. Without models it goes by words."""
    if not query.ends and sum(map(len, query.values[:1] or [query.text or ""])) > LONGEST_STATEMENT:
        return Bearing(extent="unread", difference="the claim is too long to hold against it")
    if not is_english(passage, method.models):
        return Bearing(extent="unread", difference="it is not in English")
    if query.ends:
        return read_for_edge(query.text or "", query.ends, passage, method)
    if query.values:
        return TripleReading(query, passage, method).read()
    return read_for_sentence(query.text or "", next(iter(query.subjects), None), passage, method)
