"""What a position is up against, and what evidence would change that."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from decimal import Decimal
from functools import cache, lru_cache
from itertools import islice
from typing import NamedTuple

from orchestrator.match.position_index import PositionIndex
from orchestrator.match.relations import relate, related_groups
from orchestrator.resolve.table import is_close, wins
from orchestrator.schema.links import Relation
from orchestrator.schema.outcome import PUSHED_OUT, STANDING, Breakdown, PositionRecord, Status
from orchestrator.schema.result import Rival, Strengthening
from orchestrator.schema.rubric import MULTIPLE_SOURCES, SPECULATION, Resolution, Rubric
from orchestrator.schema.topic import Topic
from orchestrator.score.position import score_position
from orchestrator.text import clip, count, figure

RIVALS_LISTED = 10
_SOURCES_NAMED = 3
_LONGEST_NAME = 80
_ONE = Decimal(1)


def find_rivals(topic: Topic, records: Mapping[str, PositionRecord], wanted: set[str]) -> dict[str, list[Rival]]:
    """For each of the `wanted` positions, the strongest of those that overlap it."""

    def rank(record: PositionRecord) -> tuple[bool, float, bool, str]:
        return record.status not in STANDING, -record.score, not record.leading, record.id

    ranked = sorted((p for p in topic.positions if p.id in records), key=lambda p: rank(records[p.id]))
    return {
        position.id: [
            _rival(records[other.id], relate(position, other))
            for other in islice(group.overlapping(position), RIVALS_LISTED)
        ]
        for group in map(PositionIndex, related_groups(ranked))
        for position in group.positions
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


class Prospect(NamedTuple):
    """A position as new evidence would find it: that makes the rulings of its debate lapse."""

    score: Decimal
    breakdown: Breakdown | None = None
    named_sources: int = 0
    is_ruled: bool = False


def sides_of(topic: Topic, records: Mapping[str, PositionRecord], rubric: Rubric) -> Callable[[str], Prospect]:
    """Each is worked out when it is asked for, since advice on one position needs only those of its rivals."""
    was_debated = any(record.debates for record in records.values())

    @cache
    def side(key: str) -> Prospect:
        if not (was_debated and key in topic.by_id):
            return _side(records[key])
        score = score_position(topic.supporters(topic.by_id[key]), rubric, topic.edition)
        return Prospect(score.value, score.breakdown, len(score.named), bool(records[key].ruled_by))

    return side


def _side(record: PositionRecord) -> Prospect:
    named = sum(not work.discounted and any(source.label for source in work.citations) for work in record.sources)
    return Prospect(_exact(record.score), record.breakdown, named, bool(record.ruled_by))


class _Option(NamedTuple):
    evidence: str
    total: Decimal  # before it is kept within 0 and 1
    tier: str | None = None  # of a source that becomes the base


def what_would_strengthen(
    position: PositionRecord, rivals: Sequence[Rival], rubric: Rubric, sides: Callable[[str], Prospect] | None = None
) -> list[Strengthening]:
    """Each on its own. Without `sides`, it goes by the scores as they stand."""
    own = sides(position.id) if sides else _side(position)
    others = [(rival, sides(rival.position) if sides else Prospect(_exact(rival.score))) for rival in rivals]
    basis = own.breakdown or position.breakdown

    def weigh(option: _Option) -> tuple[str, Decimal, str]:
        sourced = basis.model_copy(update={"tier": option.tier, "declared": False}) if option.tier else basis
        after = Prospect(min(option.total, _ONE), sourced, own.named_sources, own.is_ruled)
        return option.evidence, *_forecast(position, own, after, others, rubric.resolve)

    options = (*_more_sources(basis, own.named_sources, rubric), *_modifiers(basis, position.breakdown, rubric))
    found = [_advice(evidence, gain, effect) for evidence, gain, effect in map(weigh, options) if gain > 0]
    # Of the tiers that would change the same, the easiest to come by; and the best.
    tiers = [entry for entry in map(weigh, _better_tiers(basis, own.named_sources, rubric)) if entry[1] > 0]
    effects = {""}
    for index, (evidence, gain, effect) in enumerate(tiers, 1):
        if effect not in effects or index == len(tiers):
            found.append(_advice(evidence, gain, effect))
        effects.add(effect)
    found.sort(key=lambda entry: -entry.gain)
    if position.marker.startswith("[~]"):
        text = "a citation with author, title and year, and a passage that states it: the marker [V]"
        found.append(Strengthening(text=text, gain=0))
    return found


@lru_cache(maxsize=1024)  # most positions lack the same few things
def _advice(evidence: str, gain: Decimal, effect: str) -> Strengthening:
    return Strengthening(text=f"{evidence}: +{figure(gain)}{effect and f', which {effect}'}", gain=float(gain))


def _total(basis: Breakdown) -> Decimal:
    return basis.base + sum(row.value for row in basis.modifiers)


def _more_sources(basis: Breakdown, named: int, rubric: Rubric) -> Iterator[_Option]:
    if all(row.name != MULTIPLE_SOURCES for row in basis.modifiers):
        lacking = rubric.score.sources_for_agreement - named
        sources = "one more independent source" if lacking == 1 else count(lacking, "more independent source")
        caveat = " (any tier would replace the declared confidence)" * basis.declared
        yield _Option(sources + caveat, _total(basis) + rubric.modifiers[MULTIPLE_SOURCES].value)


def _modifiers(basis: Breakdown, debated: Breakdown, rubric: Rubric) -> Iterator[_Option]:
    """One that belongs to a source counts only on the best source, which may be another claim's."""
    held = {MULTIPLE_SOURCES, *(row.name for row in (*basis.modifiers, *debated.modifiers))}
    for name, modifier in rubric.modifiers.items():
        if modifier.value > 0 and name not in held:
            where = f' on "{clip(basis.source, _LONGEST_NAME)}"' * (modifier.scope == "source")
            yield _Option(f"the modifier {name}{where}, if {modifier.meaning}", _total(basis) + modifier.value)


def _better_tiers(basis: Breakdown, named: int, rubric: Rubric) -> Iterator[_Option]:
    """A new source starts clear of the old one's modifiers, and may be the one that completes an agreement."""
    rows = {row.name: row.value for row in basis.modifiers}
    if named + 1 >= rubric.score.sources_for_agreement:
        rows[MULTIPLE_SOURCES] = rubric.modifiers[MULTIPLE_SOURCES].value
    own = {name for name, modifier in rubric.modifiers.items() if modifier.stays_with_its_source}
    to_beat = basis.base + sum(value for name, value in rows.items() if name in own)
    kept = sum(value for name, value in rows.items() if name not in own)
    for name, tier in sorted(rubric.tiers.items(), key=lambda entry: entry[1].base):
        if tier.base > to_beat:
            yield _Option(f"a source of tier {name}", tier.base + kept, name)


def _forecast(
    position: PositionRecord,
    before: Prospect,
    after: Prospect,
    rivals: Sequence[tuple[Rival, Prospect]],
    rules: Resolution,
) -> tuple[Decimal, str]:
    """The gain and its effect. If there would be a debate, it is taken to rule as the last one did."""
    now = _exact(position.score)
    is_weak = after.score <= rules.held_up_to or bool(after.breakdown and after.breakdown.tier == SPECULATION)
    if is_weak or any(is_close(after.score, side.score, rules) for _, side in rivals):
        after = after._replace(score=min(now + after.score - before.score, _ONE))
        rivals = [(rival, side._replace(score=_exact(rival.score))) for rival, side in rivals]
    opposed = [side for rival, side in rivals if rival.relation == "conflict" and rival.status in STANDING]
    return after.score - now, _effect(position.status, after, opposed, rules)


def _effect(status: Status, own: Prospect, opposed: Sequence[Prospect], rules: Resolution) -> str:
    if any(side.is_ruled for side in (own, *opposed)):  # no score moves what a person has decided
        return ""
    if own.score <= rules.held_up_to or any(_beats(rival, own, rules) for rival in opposed):
        return ""
    if opposed and all(_beats(own, rival, rules) for rival in opposed):
        return f"would push out {'its rival' if len(opposed) == 1 else 'its rivals'}"
    if status == "held":
        return "could bring it into the graph"
    if status in PUSHED_OUT:
        return "would bring it back, as contested"
    return "would make it accepted" if status == "provisional" and own.score >= rules.accepted_from else ""


def _beats(a: Prospect, b: Prospect, rules: Resolution) -> bool:
    is_protected = (b.breakdown is None or b.breakdown.tier is not None) and b.score >= rules.protected_from
    return wins(a.score, b.score, rules) and not (a.breakdown and a.breakdown.declared and is_protected)


@lru_cache(maxsize=1024)
def _exact(score: float) -> Decimal:
    return Decimal(repr(score))
