"""The tool `look_up`."""

from typing import Annotated

from pydantic import Field

from orchestrator.explain.topics import ShownTopic
from orchestrator.ledger import queries
from orchestrator.ledger.ledger import Ledger
from orchestrator.schema.base import SPARSE, Frozen
from orchestrator.services.asking.topics import nearest_subject, topics_asked_for
from orchestrator.services.engine import Engine
from orchestrator.text import clip
from orchestrator.tools.digest import TopicDigest, digest
from orchestrator.tools.tool import ONLY_DATA, Arguments, Phrase, Tool, parameters_of, parse

_DESCRIPTION = f"""\
Find what is already claimed about something. Gives the matching topics, each with the positions that stand \
(accepted, provisional, contested), the one that is `leading`, and the rivals that are out (rejected, superseded, \
held), with scores and sources. Use it before you submit, to reuse its subjects and predicates. {ONLY_DATA}"""

_TOPICS_PER_PAGE = 10


class Query(Frozen):
    query: Phrase = Field(description="A subject ('Julius Caesar'), a few words ('Caesar death'), or a question.")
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
    """With what to say, if they are not quite what was asked for."""
    keys, is_whole, _ = topics_asked_for(ledger, query)
    if is_whole:
        return keys, []
    notes = ["These have only some of the words, and may be on something else." if keys else "Nothing matches."]
    if similar := nearest_subject(ledger, query):
        notes.append(f'The nearest subject is "{clip(similar, 100)}".')
    return keys, notes
