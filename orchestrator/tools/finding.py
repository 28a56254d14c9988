"""The tool `look_up`."""

from collections import Counter
from typing import Annotated

from pydantic import Field
from rapidfuzz import fuzz, process

from orchestrator.explain.topics import ShownTopic
from orchestrator.ledger import queries
from orchestrator.ledger.ledger import Ledger
from orchestrator.ledger.search import Search, find_positions, similar_subject
from orchestrator.match.sentences.lexicon import OPENERS
from orchestrator.schema.base import SPARSE, Frozen
from orchestrator.services.engine import Engine
from orchestrator.text import clip, fold, words
from orchestrator.tools.digest import TopicDigest, digest
from orchestrator.tools.tool import ONLY_DATA, Arguments, Phrase, Tool, parameters_of, parse

_DESCRIPTION = f"""\
Find what is already claimed about something. Gives the matching topics, each with the positions that stand \
(accepted, provisional, contested), the one that is `leading`, and the rivals that are out (rejected, superseded, \
held), with scores and sources. Use it before you submit, to reuse its subjects and predicates. {ONLY_DATA}"""

_TOPICS_PER_PAGE = 10
_WORDS_SEARCHED = 8
_IDLE_WORDS = OPENERS | {"about", "how", "what", "where", "why"}  # a model may ask in a whole sentence


class Query(Frozen):
    query: Phrase = Field(description="A subject ('Julius Caesar'), or a few words to narrow it ('Caesar death').")
    offset: int = Field(default=0, ge=0, description="How many topics to skip, to get the next page.")


class Findings(Frozen):
    topics: list[TopicDigest]
    total: int = Field(description="How many topics match.")
    note: Annotated[str | None, SPARSE] = None


def look_up(engine: Engine) -> Tool:
    def function(arguments: Arguments) -> Findings:
        asked = parse(Query, arguments)
        with engine.reading() as ledger:
            return _find(ledger, asked)

    return Tool("look_up", "Look up what stands", _DESCRIPTION, parameters_of(Query), Findings, function)


def _find(ledger: Ledger, asked: Query) -> Findings:
    keys, notes = _topics(ledger, asked.query)
    end = asked.offset + _TOPICS_PER_PAGE
    page = keys[asked.offset : end]
    records = queries.topic_records(ledger, page)
    topics = [digest(ShownTopic(records[key], queries.topic_positions(ledger, key))) for key in page if key in records]
    if keys[end:]:
        notes.append(f"{len(keys[end:]):,} more left out: add a word, or call again with offset {end}.")
    return Findings(topics=topics, total=len(keys), note=" ".join(notes) or None)


def _topics(ledger: Ledger, query: str) -> tuple[list[str], list[str]]:
    """Those with the whole phrase or, failing that, with the most of its words; and what to say about that."""
    if keys := queries.find_topics(ledger, query):
        return keys, []
    terms = [word for word in dict.fromkeys(words(query)) if word not in _IDLE_WORDS][:_WORDS_SEARCHED]
    hits = Counter(key for term in terms for key in queries.find_topics(ledger, term))
    most = max(hits.values(), default=0)
    keys = [key for key, number in hits.items() if number == most and 2 * most >= len(terms)]
    if keys and most == len(terms):
        return keys, []
    notes = ["These have only some of the words, and may be on something else." if keys else "Nothing matches."]
    if similar := similar_subject(ledger, query) or _subject_with_a_part_like(ledger, fold(query)):
        notes.append(f'The nearest subject is "{clip(similar, 100)}".')
    return keys, notes


def _subject_with_a_part_like(ledger: Ledger, name: str) -> str | None:
    """Such as Julius Caesar, for "ceasar"."""
    longer = [subject for subject in queries.subjects(ledger) if len(subject) > len(name)]
    best = process.extractOne(name, longer, scorer=fuzz.partial_ratio, score_cutoff=80)
    found = find_positions(ledger, Search(subject=best[0], whole_names=True), 0, 1).positions if best else []
    return found[0].subject if found else None
