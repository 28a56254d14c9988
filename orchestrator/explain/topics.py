"""Topics and claims as an outline, in which each position is a step."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from typing import NamedTuple, cast

from orchestrator.explain.outline import OutlineBlock, Steps
from orchestrator.explain.positions import how_probable, label, statement, waterfall
from orchestrator.schema.claim import Claim, Source
from orchestrator.schema.outcome import PositionRecord, TopicRecord, WorkRecord
from orchestrator.schema.result import Result
from orchestrator.schema.topic import Marker
from orchestrator.score.markers import REASONS
from orchestrator.text import clip, figure, listing

# A warning may give one reason hundreds of times. The step itself has it in full.
_BRIEFLY = (
    "no quotation or paraphrase",
    "its quotation is not in the work",
    "its own passage does not say so",
    "its own passage contradicts it",
    "no full citation",
    "offered as speculation",
)
_IN_BRIEF = dict(zip(REASONS[1:], _BRIEFLY, strict=True))


class ShownTopic(NamedTuple):
    """A topic, with those of its positions that are to be shown."""

    topic: TopicRecord
    positions: Sequence[PositionRecord]


def position_steps(sections: Iterable[ShownTopic]) -> Steps:
    # The letter of a marker such as [~*][NC] is its second character.
    return [(cast(Marker, p.marker[1]), _doubt(p)) for section in sections for p in section.positions]


def _doubt(position: PositionRecord) -> str:
    return f'"{clip(label(position), 60)}": {_IN_BRIEF.get(position.marker_reason, position.marker_reason)}'


def topic_blocks(sections: Iterable[ShownTopic]) -> Iterator[OutlineBlock]:
    numbers = count(1)
    for topic, positions in sections:
        yield OutlineBlock("heading", question(topic, positions))
        for position in positions:
            yield OutlineBlock("item", position.text, marker=position.marker, number=next(numbers))
            yield from (OutlineBlock("detail", text) for text in _details(position, topic))
        if not positions:
            yield OutlineBlock("text", "All its claims have been withdrawn.")
        yield from (OutlineBlock("text", f"Needs a look: {concern.text}") for concern in topic.concerns)
        if topic.pending:
            yield OutlineBlock("text", f"Debate pending: {topic.pending}")


def claim_blocks(claim: Claim, result: Result, marker: str) -> Iterator[OutlineBlock]:
    yield OutlineBlock("title", f"Claim {claim.id}{f' by {claim.agent}' if claim.agent else ''}")
    yield OutlineBlock("item", statement(claim), marker=marker)
    decided = f"Decision on arrival: {result.decision}. " * (result.decision != "withdrawn")
    yield OutlineBlock("detail", decided + result.reason)
    if claim.premises:
        yield OutlineBlock("detail", f"Follows from: {', '.join(claim.premises)}")
    if claim.reasoning:
        yield OutlineBlock("detail", f"Reasoning: {claim.reasoning}")
    yield from (OutlineBlock("detail", f"Warning: {warning}") for warning in result.warnings)


def question(topic: TopicRecord, shown: Sequence[PositionRecord]) -> str:
    """A topic of sentences is named after any one of them, which may be one that is pushed out."""
    is_of_sentences = shown and not shown[0].predicate
    return f"Question: {label(shown[0]) if is_of_sentences else topic.question}"


def reference(source: Source) -> str:
    """A citation on one line, without its passage."""
    parts = (source.name, source.author, source.title, source.year, source.locator, source.url)
    return ", ".join(dict.fromkeys(str(part) for part in parts if part))


def found_against(position: PositionRecord) -> list[str]:
    return [f'Found against it: {reference(s)}: "{s.passage}"' for work in position.against for s in work.citations]


def score_rows(position: PositionRecord) -> list[str]:
    *rows, _total = waterfall(position.breakdown, position.score)
    return [" ".join(row.split(maxsplit=1)) for row in rows]


def _details(position: PositionRecord, topic: TopicRecord) -> Iterator[str]:
    state = f"{position.status.capitalize()}, {'leading' if position.leading else 'not leading'}"
    state += f", score {figure(position.score)}{how_probable(position)}"
    yield " ".join(filter(None, [f"{state}.", position.reason, position.lead_reason]))
    # The text of a triple is tidied and may be cut short, or be a sentence that came with it.
    for name in ("subject", "predicate", "object", "valid_from", "valid_to"):
        if (part := getattr(position, name)) and part not in position.text:
            yield f"{name.replace('_', ' ').capitalize()}: {part}"
    yield f"Marker: {position.marker_reason}."
    yield from position.notes
    yield from (f"Relation to {r.position}: {r.relation}; {r.reason}" for r in position.relations)
    yield from (f"Score: {row}" for row in score_rows(position))
    yield from dict.fromkeys(_source(work, source) for work in position.sources for source in work.citations)
    yield from found_against(position)
    debates = (f"{debate}{'' if debate == topic.debate else ' (lapsed)'}" for debate in position.debates)
    debated = f"; debated in {listing(debates, 12)}" * bool(position.debates)
    yield f"Position {position.id}, claimed in {listing(position.claims, 12)}{debated}."


def _source(work: WorkRecord, source: Source) -> str:
    notes = [work.tier or "no tier", *["discounted"] * work.discounted, *["through a finer value"] * bool(work.via)]
    passage = f'{", paraphrased" * bool(source.paraphrase)}: "{source.passage}"' if source.passage else ""
    return f"Source: {reference(source) or work.name} ({', '.join(notes)}){passage}"
