"""The tool `explain`."""

from collections.abc import Iterable, Iterator
from itertools import accumulate
from typing import Annotated

from pydantic import Field

from orchestrator.deciding.recall import claim_markers
from orchestrator.deciding.results import recall_results
from orchestrator.errors import InputError
from orchestrator.explain.debates import transcript_analysis
from orchestrator.explain.outline import plain_lines
from orchestrator.explain.positions import claim_lines, position_lines
from orchestrator.explain.topics import ShownTopic
from orchestrator.ledger import queries
from orchestrator.ledger.debate_status import Pending, unfinished
from orchestrator.ledger.ledger import Ledger
from orchestrator.schema.base import SPARSE, Frozen
from orchestrator.schema.result import Result
from orchestrator.score.markers import preamble
from orchestrator.services.engine import Engine
from orchestrator.text import clip, count, listing
from orchestrator.tools.digest import TopicDigest, digest
from orchestrator.tools.tool import ONLY_DATA, Arguments, Phrase, Tool, parameters_of, parse

_DESCRIPTION = f"""\
Say why a claim, position or topic stands as it does: how each score came about, with the sources and passages. \
For a debate, gives the arguments and rulings. For a claim it also gives the present `result`, so use it to check on \
one that was pending. Markers: [V] verified by a citation, [S] follows from premises, [~] speculative. {ONLY_DATA}"""

_CHARACTERS_PER_PAGE = 6000
_LONGEST_LINE = 600


class ExplainRequest(Frozen):
    id: Phrase = Field(description="The id of a claim, position, topic or debate, as another tool gave it.")
    offset: int = Field(default=0, ge=0, description="How many lines to skip, to get the next page.")


class Explanation(Frozen):
    result: Annotated[Result | None, SPARSE] = Field(default=None, description="For a claim: its result as of now.")
    topic: Annotated[TopicDigest | None, SPARSE] = None
    explanation: list[str]
    note: Annotated[str | None, SPARSE] = None


def explain(engine: Engine) -> Tool:
    def function(arguments: Arguments) -> Explanation:
        asked = parse(ExplainRequest, arguments)
        with engine.reading() as ledger:
            return _explain(ledger, asked)

    return Tool("explain", "Explain an outcome", _DESCRIPTION, parameters_of(ExplainRequest), Explanation, function)


def _explain(ledger: Ledger, asked: ExplainRequest) -> Explanation:
    matches = queries.find_ids(ledger, asked.id)
    if not matches and (debate := unfinished(ledger, asked.id)):
        section = _section(ledger, debate.topic)
        why = debate.reason if isinstance(debate, Pending) else debate.detail
        return Explanation(topic=section and digest(section), explanation=[f"The debate is {debate.status}: {why}."])
    kind, key = _the_one(matches, asked.id)
    result = None
    if kind == "debates":
        transcript = ledger.transcript(key)
        analysis, topic = transcript_analysis(transcript), transcript.case_file.id
        section = _section(ledger, ledger.topics_at([topic])[topic])
        lines = [*preamble(analysis.steps), *plain_lines(analysis.blocks)]
    elif kind == "claims":
        result = recall_results(ledger, [key])[key]
        section = _section(ledger, queries.topic_of(ledger, kind, key))
        own = claim_lines(ledger.claims([key])[key], result, claim_markers(ledger, [key])[key].tag)
        lines = [*own, *(_positions(section, result.position) if result.position else ())]
    else:
        section = _section(ledger, key if kind == "topics" else queries.topic_of(ledger, kind, key))
        lines = list(_positions(section, key if kind == "positions" else None))
    page, note = _page(lines, asked.offset)
    if asked.offset:
        return Explanation(explanation=page, note=note)
    return Explanation(result=result, topic=section and digest(section), explanation=page, note=note)


def _the_one(matches: list[tuple[queries.Kind, str]], wanted: str) -> tuple[queries.Kind, str]:
    if not matches:
        raise InputError(
            f'no claim, position, topic or debate has the id "{clip(wanted, 100)}". '
            "Ids come from submit_claim (a preview stores none) and from look_up, which takes a subject or words"
        )
    if len(matches) > 1 and matches[0][1] != wanted:
        raise InputError(f'"{wanted}" starts more than one id: {listing(key for _, key in matches)}')
    return matches[0]


def _section(ledger: Ledger, key: str) -> ShownTopic | None:
    topic = queries.topic_records(ledger, [key]).get(key)
    return ShownTopic(topic, queries.topic_positions(ledger, key)) if topic else None


def _positions(section: ShownTopic | None, only: str | None) -> Iterator[str]:
    if section is None:
        yield "It is stored, but not resolved yet."
        return
    yield from (f"Needs a look: {concern.text}" for concern in section.topic.concerns)
    for position in section.positions:
        if only in (None, position.id):
            yield from position_lines(position, section.topic)


def _page(lines: Iterable[str], offset: int) -> tuple[list[str], str | None]:
    rest = [clip(line.strip(), _LONGEST_LINE) for line in lines if line][offset:]
    fitting = sum(size <= _CHARACTERS_PER_PAGE for size in accumulate(map(len, rest)))
    more = f"{count(len(rest) - fitting, 'more line')} left out: call again with offset {offset + fitting}."
    return rest[:fitting], more if rest[fitting:] else None
