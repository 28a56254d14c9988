"""What a position is up against, and what evidence would change that."""

from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from itertools import islice
from typing import NamedTuple

from orchestrator.match.relations import circles, overlapping, relate
from orchestrator.resolve.table import wins
from orchestrator.schema.links import Relation
from orchestrator.schema.outcome import PUSHED_OUT, STANDING, PositionRecord, Rival, Strengthening
from orchestrator.schema.rubric import MULTIPLE_SOURCES, Rubric
from orchestrator.schema.topic import Topic
from orchestrator.text import count, figure

RIVALS_LISTED = 10
_SOURCES_NAMED = 3


def find_rivals(topic: Topic, records: Mapping[str, PositionRecord], wanted: set[str]) -> dict[str, list[Rival]]:
    """For each of the `wanted` positions, the strongest of those that overlap it."""

    def rank(record: PositionRecord) -> tuple[bool, float, bool, str]:
        return record.status not in STANDING, -record.score, not record.leading, record.id

    ranked = sorted((p for p in topic.positions if p.id in records), key=lambda p: rank(records[p.id]))
    return {
        position.id: [
            _rival(records[other.id], relate(position, other))
            for other in islice(overlapping(position, circle), RIVALS_LISTED)
        ]
        for circle in circles(ranked)
        for position in circle
        if position.id in wanted
    }


def _rival(record: PositionRecord, relation: Relation) -> Rival:
    return Rival(
        position=record.id,
        text=record.text,
        relation="conflict" if relation is Relation.CONFLICT else "perspective",
        status=record.status,
        score=record.score,
        leading=record.leading,
        sources=[work.name for work in record.sources[:_SOURCES_NAMED]],
    )


class _Option(NamedTuple):
    evidence: str
    total: Decimal  # before it is kept within 0 and 1


def what_would_strengthen(position: PositionRecord, rivals: Sequence[Rival], rubric: Rubric) -> list[Strengthening]:
    """Each on its own, from the scores as they stand. A debate on the new evidence may still move them."""
    now = _exact(position.score)
    opposed = [rival for rival in rivals if rival.relation == "conflict" and rival.status in STANDING]
    advice: dict[str, Strengthening] = {}
    for evidence, total in (*_more_sources(position, rubric), *_modifiers(position, rubric)):
        if (score := min(total, Decimal(1))) > now:
            advice[evidence] = _advice(evidence, score - now, _effect(position, score, opposed, rubric))
    # Of the tiers that would change the same, the easiest to come by; and the best.
    tiers = [option for option in _better_tiers(position, rubric) if min(option.total, Decimal(1)) > now]
    effects = {""}
    for index, (evidence, total) in enumerate(tiers, 1):
        effect = _effect(position, score := min(total, Decimal(1)), opposed, rubric)
        if effect not in effects or index == len(tiers):
            advice[evidence] = _advice(evidence, score - now, effect)
        effects.add(effect)
    found = sorted(advice.values(), key=lambda entry: -entry.gain)
    if position.marker.startswith("[~]"):
        text = "a citation with author, title and year, and a passage that states it: the marker [V]"
        found.append(Strengthening(text=text, gain=0))
    return found


def _advice(evidence: str, gain: Decimal, effect: str) -> Strengthening:
    return Strengthening(text=f"{evidence}: +{figure(gain)}{effect and f', which {effect}'}", gain=float(gain))


def _total(position: PositionRecord) -> Decimal:
    return position.breakdown.base + sum(row.value for row in position.breakdown.modifiers)


def _more_sources(position: PositionRecord, rubric: Rubric) -> Iterator[_Option]:
    if all(row.name != MULTIPLE_SOURCES for row in position.breakdown.modifiers):
        lacking = rubric.score.sources_for_agreement - _named_sources(position)
        sources = "one more independent source" if lacking == 1 else count(lacking, "more independent source")
        yield _Option(sources, _total(position) + rubric.modifiers[MULTIPLE_SOURCES].value)


def _modifiers(position: PositionRecord, rubric: Rubric) -> Iterator[_Option]:
    held = {MULTIPLE_SOURCES, *(row.name for row in position.breakdown.modifiers)}
    for name, modifier in rubric.modifiers.items():
        if modifier.value > 0 and name not in held:
            yield _Option(f"{name}, if {modifier.meaning}", _total(position) + modifier.value)


def _better_tiers(position: PositionRecord, rubric: Rubric) -> Iterator[_Option]:
    """A new source starts clear of the old one's modifiers, and may be the one that completes an agreement."""
    rows = {row.name: row.value for row in position.breakdown.modifiers}
    if _named_sources(position) + 1 >= rubric.score.sources_for_agreement:
        rows[MULTIPLE_SOURCES] = rubric.modifiers[MULTIPLE_SOURCES].value
    own = {name for name, modifier in rubric.modifiers.items() if modifier.scope == "source"}
    to_beat = position.breakdown.base + sum(value for name, value in rows.items() if name in own)
    kept = sum(value for name, value in rows.items() if name not in own)
    for name, tier in sorted(rubric.tiers.items(), key=lambda entry: entry[1].base):
        if tier.base > to_beat:
            yield _Option(f"a source of tier {name}", tier.base + kept)


def _named_sources(position: PositionRecord) -> int:
    return sum(not work.discounted and any(source.label for source in work.citations) for work in position.sources)


def _effect(position: PositionRecord, score: Decimal, opposed: Sequence[Rival], rubric: Rubric) -> str:
    rules = rubric.resolve
    if position.ruled_by:  # no score moves what a person has decided
        return ""
    if score <= rules.held_up_to or any(wins(_exact(rival.score), score, rules) for rival in opposed):
        return ""
    if opposed and all(wins(score, _exact(rival.score), rules) for rival in opposed):
        return f"would push out {'its rival' if len(opposed) == 1 else 'its rivals'}"
    if position.status == "held":
        return "could bring it into the graph"
    if position.status in PUSHED_OUT:
        return "would bring it back, as contested"
    return "would make it accepted" if position.status == "provisional" and score >= rules.accepted_from else ""


def _exact(score: float) -> Decimal:
    return Decimal(repr(score))
