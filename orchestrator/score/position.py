"""The score of a position: its best source, plus its modifiers."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from decimal import Decimal

from orchestrator.schema.argument import Ruling
from orchestrator.schema.outcome import Adjustment, Breakdown
from orchestrator.schema.rubric import AMBIGUOUS, MULTIPLE_SOURCES, SPECULATION, Rubric
from orchestrator.schema.topic import Citation, Position, Topic
from orchestrator.text import count, listing

_DEBATE = ("debate",)


@dataclass(slots=True)
class WeighedWork:
    """One independent source, as it counts for one position."""

    id: str
    name: str
    named: bool
    citations: list[Citation] = field(default_factory=list)
    lenders: list[str] = field(default_factory=list)  # the positions that cite it
    tier: str | None = None
    base: Decimal = Decimal(0)
    declared: bool = False
    why: str = ""
    modifiers: dict[str, Adjustment] = field(default_factory=dict)
    discounted: bool = False

    @property
    def value(self) -> Decimal:
        return self.base + sum(row.value for row in self.modifiers.values()) if self.modifiers else self.base

    @property
    def passages(self) -> list[str]:
        return list({c.source.passage: None for c in self.citations if c.source.passage})


@dataclass(frozen=True, slots=True)
class Score:
    value: Decimal
    rank: Decimal  # without `multiple_sources_agree`, which weight of support stands in for
    breakdown: Breakdown
    works: dict[str, WeighedWork]
    counted: list[WeighedWork]  # those not discounted, best first
    named: list[WeighedWork]  # those of them that have a name
    modifiers: dict[str, Adjustment]  # the position's own, not its sources'

    @property
    def is_speculation(self) -> bool:
        return self.breakdown.tier == SPECULATION


Scores = dict[str, Score]


def score_topic(topic: Topic, rubric: Rubric, upheld: Iterable[Ruling] = ()) -> Scores:
    rulings = defaultdict(list)
    for order, ruling in enumerate(upheld):
        rulings[ruling.motion.position].append((order, ruling))
    scores = {}
    for position in topic.positions:
        supporters = topic.supporters(position)
        relevant = sorted(entry for supporter in supporters for entry in rulings.get(supporter.id, ()))
        scores[position.id] = score_position(supporters, rubric, [ruling for _, ruling in relevant])
    return scores


def score_position(supporters: Sequence[Position], rubric: Rubric, upheld: Sequence[Ruling] = ()) -> Score:
    """Score the first of `supporters`; the rest are finer positions that lend it their sources."""
    position = supporters[0]
    works = _weigh(supporters, rubric)
    modifiers = {name: _declared(name, by, rubric) for name, by in position.modifiers.items()}
    for ruling in upheld:
        if ruling.motion.position == position.id or _passes_to_coarser(ruling):
            _apply(ruling, works, modifiers, rubric)

    counted = sorted(
        (work for work in works.values() if not work.discounted),
        key=lambda work: (-work.value, work.declared, work.tier == SPECULATION, not work.named, work.id),
    )
    named = [work for work in counted if work.named]
    agreement = rubric.modifiers[MULTIPLE_SOURCES].value
    if len(named) >= rubric.score.sources_for_agreement:
        why = f"{count(len(named), 'independent source')} agree: {listing(sorted(work.name for work in named))}"
        modifiers[MULTIPLE_SOURCES] = Adjustment(name=MULTIPLE_SOURCES, value=agreement, by=("rules",), why=why)

    best = counted[0]
    rows = [row for _, row in sorted(best.modifiers.items()) + sorted(modifiers.items())]
    total = best.base + sum(row.value for row in rows)
    breakdown = Breakdown(
        tier=best.tier,
        base=best.base,
        declared=best.declared,
        source=best.name,
        by=_citers(best.citations),
        why=best.why,
        modifiers=tuple(rows),
    )
    rank = total - agreement if MULTIPLE_SOURCES in modifiers else total
    return Score(_clamp(total), _clamp(rank), breakdown, works, counted, named, modifiers)


def _clamp(value: Decimal) -> Decimal:
    return max(Decimal(0), min(Decimal(1), value))


def _citers(citations: Iterable[Citation]) -> tuple[str, ...]:
    return tuple(sorted({who for citation in citations for who in citation.by}))


def _declared(name: str, by: tuple[str, ...], rubric: Rubric) -> Adjustment:
    rule = rubric.modifiers[name]
    return Adjustment(name=name, value=rule.value, by=by, why=f"declared: {rule.meaning}")


def _weigh(supporters: Sequence[Position], rubric: Rubric) -> dict[str, WeighedWork]:
    works: dict[str, WeighedWork] = {}
    declared: dict[str, list[Decimal]] = defaultdict(list)
    for supporter in supporters:
        # A tier on either the position or its lender puts the rubric in charge.
        untiered = supporter.confidence is not None and not any(
            citation.source.tier for citation in (*supporters[0].citations, *supporter.citations)
        )
        for citation in supporter.citations:
            if (work := works.get(citation.work)) is None:
                work = works[citation.work] = WeighedWork(citation.work, citation.name, citation.named)
            work.citations.append(citation)
            work.lenders.append(supporter.id)
            if untiered and supporter.confidence is not None:
                declared[citation.work].append(supporter.confidence)

    for work in works.values():
        if tiers := sorted({c.source.tier for c in work.citations if c.source.tier}):
            work.tier = min(tiers, key=lambda tier: rubric.tiers[tier].base) if len(tiers) > 1 else tiers[0]
            work.base, work.why = rubric.tiers[work.tier].base, f"{work.name} is {work.tier}"
            if len(tiers) > 1:
                work.why += f" (one work, cited as {listing(tiers)}: the lower counts)"
        elif work.id in declared:
            work.base, work.declared = max(declared[work.id]), True
            work.why = "no claim gives a tier, so the highest declared confidence is the base"
        else:
            work.base, work.why = rubric.score.untiered_base, f"{work.name} has no known tier"
        for name in {name for citation in work.citations for name in citation.modifiers}:
            by = _citers(citation for citation in work.citations if name in citation.modifiers)
            work.modifiers[name] = _declared(name, by, rubric)
    return works


def _passes_to_coarser(ruling: Ruling) -> bool:
    """What a debate finds of a source holds for the coarser value too, but doubt on the detail does not."""
    motion = ruling.motion
    return motion.source is not None and motion.action != "discount" and motion.modifier != AMBIGUOUS


def _apply(ruling: Ruling, works: dict[str, WeighedWork], modifiers: dict[str, Adjustment], rubric: Rubric) -> None:
    motion = ruling.motion
    work = works.get(motion.source or "")
    target = work.modifiers if work else modifiers
    if motion.action == "add_modifier" and motion.modifier:
        value = rubric.modifiers[motion.modifier].value
        target[motion.modifier] = Adjustment(name=motion.modifier, value=value, by=_DEBATE, why=ruling.reason)
    elif motion.action == "remove_modifier":
        target.pop(motion.modifier or "", None)
    elif motion.action == "retier" and work and motion.tier:
        work.tier, work.base, work.declared = motion.tier, rubric.tiers[motion.tier].base, False
        work.why = f"{work.name} was moved to {motion.tier} in debate: {ruling.reason}"
    elif motion.action == "discount" and work:
        work.discounted = any(not other.discounted for other in works.values() if other is not work)
