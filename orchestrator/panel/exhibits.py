"""The case file as a model sees it: fenced, and cut down to a budget."""

import json
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeVar

from orchestrator.match.passages.mentions import find_name
from orchestrator.match.passages.stance import cued
from orchestrator.schema.case import CaseFile
from orchestrator.schema.links import passage_key
from orchestrator.schema.rubric import Rubric
from orchestrator.schema.topic import Position
from orchestrator.score.position import Score, Scores, WeighedWork
from orchestrator.sentence_breaks import sentences_of
from orchestrator.text import clip, short, tidy

T = TypeVar("T")

_GAP = " […] "
_ESCAPES = str.maketrans({"<": "\\u003c", ">": "\\u003e", "`": "\\u0060"})


class _Detail(NamedTuple):
    """How much is shown of each position."""

    sources: int
    passage: int  # characters for each source
    facts: int
    name: int  # characters of a name or a statement's part


_DETAILS = (
    _Detail(16, 4000, 40, 600),
    _Detail(12, 1500, 24, 400),
    _Detail(8, 700, 16, 300),
    _Detail(4, 400, 8, 200),
    _Detail(2, 250, 4, 120),
    _Detail(1, 100, 1, 60),
    _Detail(0, 0, 0, 20),
)


def encode(data: object) -> str:
    """JSON with no angle bracket or backtick in it, so that no text inside can close a fence."""
    return json.dumps(data, ensure_ascii=False).translate(_ESCAPES)


def fence(tag: str, data: object) -> str:
    return f"<{tag}>\n{encode(data)}\n</{tag}>"


def within(items: Sequence[T], budget: int, shown_as: Callable[[T], object] = lambda item: item) -> list[T]:
    """As many of the items as fit, in order."""
    kept = []
    for item in items:
        if (size := len(encode(shown_as(item))) + 2) <= budget:
            kept.append(item)
            budget -= size
    return kept


def exhibit(
    case: CaseFile, order: Sequence[str], scores: Scores, rubric: Rubric, budget: int
) -> tuple[dict[str, Any], dict[str, int]]:
    """The fullest version that fits, and a count of what it leaves out."""
    for detail in _DETAILS:
        left_out = Counter(positions=len(case.seated) - len(order))
        positions = [_position(case, case.by_id[key], scores[key], rubric, detail, left_out) for key in order]
        omitted = dict(+left_out)
        shown = {"question": clip(case.question, detail.name), "positions": positions, "left_out": omitted}
        if len(encode(shown)) <= budget:
            break
    return shown, omitted


def _position(
    case: CaseFile, position: Position, score: Score, rubric: Rubric, detail: _Detail, left_out: Counter[str]
) -> dict[str, Any]:
    facts = case.facts_on(position.id)
    noted = {fact.source for fact in facts}
    best, *rest = score.counted
    works = [best, *sorted(rest, key=lambda work: (not work.passages, work.id not in noted))][: detail.sources]
    shown = {None, *(work.id for work in works), *(fact.source for fact in facts if fact.kind == "denies")}
    relevant = [fact for fact in facts if fact.source in shown][: detail.facts]
    left_out["sources"] += len(score.counted) - len(works)
    left_out["facts"] += len(facts) - len(relevant)
    statement = position.text if position.label in position.text else f"{position.text} ({position.label})"
    left_out["statement characters"] += max(0, len(statement) - 2 * detail.name)
    return _filled(
        id=short(position.id),
        statement=clip(statement, 2 * detail.name),
        modifiers=sorted(score.modifiers),
        claimant_reasoning=[clip(text, detail.name) for text in position.reasoning[: min(2, detail.sources)]],
        sources=[_source(work, position, rubric, detail, left_out) for work in works],
        facts=[
            _filled(id=fact.id, source=fact.source and short(fact.source), text=clip(fact.text, 2 * detail.name))
            for fact in relevant
        ],
        searches=[
            {"for": clip(search.words, detail.name), "found": len(search.found)}
            for search in case.searches
            if search.position == position.id
        ][: detail.sources],
    )


def _source(
    work: WeighedWork, position: Position, rubric: Rubric, detail: _Detail, left_out: Counter[str]
) -> dict[str, Any]:
    passages = work.passages[:3]
    excerpts = [_excerpt(passage, position, rubric, detail.passage // len(passages)) for passage in passages]
    kept = sum(len(excerpt.replace(_GAP, "")) for excerpt in excerpts)
    left_out["passage characters"] += max(0, sum(map(len, work.passages)) - kept)
    cited = max((citation.source for citation in work.citations), key=lambda source: source.fully_cited)
    return _filled(
        id=short(work.id),
        name=clip(work.name, detail.name),
        year=cited.year and clip(str(cited.year), 20),
        tier=work.tier,
        modifiers=sorted(work.modifiers),
        passages=excerpts,
        passages_are_paraphrases=bool(passages and cited.paraphrase),
    )


def _excerpt(passage: str, position: Position, rubric: Rubric, limit: int) -> str:
    """The sentences that matter most, in their own order."""
    if len(passage) <= limit:
        return passage
    sentences = sentences_of(passage)
    found = position.bearings.get(passage_key(passage))
    telling = tidy(found.sentence or "") if found else ""
    cues = [cue for modifier in rubric.modifiers.values() for cue in modifier.cues]
    flagged = {sentence for sentence, _ in cued(passage, cues)}
    centre = next(
        (n for n, said in enumerate(sentences) if telling and (telling in tidy(said) or tidy(said) in telling)), 0
    )
    chosen = {centre: _around_value(sentences[centre], position, limit)}
    room = limit - len(chosen[centre])
    for index in sorted(
        range(len(sentences)), key=lambda index: (sentences[index] not in flagged, abs(index - centre))
    ):
        if index not in chosen and len(sentences[index]) + len(_GAP) <= room:
            chosen[index] = sentences[index]
            room -= len(sentences[index]) + len(_GAP)
    parts = ((" " if index - 1 in chosen or index == 0 else _GAP) + text for index, text in sorted(chosen.items()))
    return ("".join(parts) + _GAP * (len(sentences) - 1 not in chosen)).strip()


def _around_value(sentence: str, position: Position, limit: int) -> str:
    """Scraped text can run for pages with no full stop."""
    if len(sentence) <= limit:
        return sentence
    found = find_name(position.object or position.text, sentence)
    start = max(0, found.start - limit // 2) if found else 0
    return _GAP * bool(start) + sentence[start : start + limit] + _GAP


def _filled(**fields: Any) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value}
