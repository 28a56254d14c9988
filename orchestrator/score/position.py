"""The score of a position: its best source, plus its modifiers."""

import re
from collections import defaultdict
from collections.abc import Collection, Container, Iterable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

from orchestrator.schema.argument import Ruling
from orchestrator.schema.outcome import Adjustment, Breakdown
from orchestrator.schema.rubric import AMBIGUOUS, MULTIPLE_SOURCES, SPECULATION, Rubric
from orchestrator.schema.topic import FIRST_EDITION, Citation, Position, Topic
from orchestrator.sentence_breaks import sentences_of
from orchestrator.text import count, listing

_DEBATE = ("debate",)
_ZERO, _ONE = Decimal(0), Decimal(1)
_REFERS_BACK = re.compile(r"(?i)(?:(?:but|however|yet),? )?(?:this|that|the (?:date|figure|year|attribution))\b")


@dataclass(slots=True)
class WeighedWork:
    """One independent source, as it counts for one position."""

    id: str
    name: str
    named: bool
    citations: list[Citation]
    lenders: list[str]  # the positions that cite it
    backing: list[tuple[Citation, str]]  # those two, less any with a bad passage
    modifiers: dict[str, Adjustment]
    quotable: tuple[str, ...] = ()  # the words in which a debate may find grounds for a modifier
    tier: str | None = None
    base: Decimal = _ZERO
    declared: bool = False
    moved_because: str | None = None  # if a debate has given it another tier
    discounted: bool = False  # by a debate, or for its passage
    best_cited: Sequence[Citation] = ()  # the citations that give it its tier and modifiers

    @property
    def why(self) -> str:
        """Of its base."""
        if self.moved_because is not None:
            return f"{self.name} was moved to {self.tier} in debate: {self.moved_because}"
        if self.declared:
            return "no claim gives a tier, so the highest declared confidence is the base"
        return f"{self.name} is {self.tier}" if self.tier else f"{self.name} has no known tier"

    @property
    def value(self) -> Decimal:
        return self.base + sum(row.value for row in self.modifiers.values()) if self.modifiers else self.base

    @property
    def is_only_found(self) -> bool:
        """Whether no claimant cites it, and research alone has."""
        return all(citation.is_finding for citation in self.citations)

    @property
    def tiers(self) -> list[str]:
        return sorted({citation.source.tier for citation in self.citations if citation.source.tier})

    @property
    def passages(self) -> list[str]:
        return list({c.source.passage: None for c in self.citations if c.source.passage})


@dataclass(slots=True)
class Score:
    value: Decimal
    rank: Decimal  # without `multiple_sources_agree`, which weight of support stands in for
    breakdown: Breakdown
    works: dict[str, WeighedWork]
    counted: list[WeighedWork]  # those not discounted, best first
    named: list[WeighedWork]  # those of them that have a name
    modifiers: dict[str, Adjustment]  # the position's own, not its sources'
    edition: int
    is_verified: bool  # it is [V], or a finer position that supports it is
    passages_are_silent: bool  # it has passages, its own or those of finer positions, and none speaks to it

    @property
    def works_of_several_tiers(self) -> list[WeighedWork]:
        return [work for work in self.named if len(work.citations) > 1 and len(work.tiers) > 1]

    @property
    def is_speculation(self) -> bool:
        return self.breakdown.tier == SPECULATION


Scores = dict[str, Score]


def score_topic(topic: Topic, rubric: Rubric) -> Scores:
    return {p.id: score_position(topic.supporters(p), rubric, topic.edition) for p in topic.positions}


def with_rulings(topic: Topic, undebated: Scores, rubric: Rubric, upheld: Iterable[Ruling]) -> Scores:
    """Only the positions that a ruling reaches are scored again."""
    own, lent = defaultdict(list), defaultdict(list)
    for order, ruling in enumerate(upheld):
        own[ruling.motion.position].append((order, ruling))
        if _passes_to_coarser(ruling):
            lent[ruling.motion.position].append((order, ruling))
    scores = dict(undebated)
    for position in topic.positions if own else ():
        if reaching := own[position.id] + [entry for finer in position.finer for entry in lent[finer]]:
            rulings = [ruling for _, ruling in sorted(reaching)]
            scores[position.id] = score_position(topic.supporters(position), rubric, topic.edition, rulings)
    return scores


def score_position(
    supporters: Sequence[Position], rubric: Rubric, edition: int, upheld: Sequence[Ruling] = ()
) -> Score:
    """Score the first of `supporters`; the rest are finer positions that lend it their sources.

    `upheld` holds the rulings that reach it.
    """
    position = supporters[0]
    modifiers = {name: _declared(name, by, rubric) for name, by in position.modifiers.items()}
    works = _gather(supporters, edition)
    declared = _declared_bases(supporters)
    backed = [work.named for work in works.values() if work.backing]
    shared = {*modifiers, *[MULTIPLE_SOURCES] * (sum(backed) >= rubric.score.sources_for_agreement)}
    tiers = rubric.tiers
    for work in works.values():
        first, work.discounted = work.citations[0], not work.backing
        if (
            len(work.citations) == 1 and (tier := first.source.tier) and not (first.modifiers or declared)
        ):  # as most are
            work.tier, work.base, work.best_cited = tier, tiers[tier].base, work.citations
        else:
            _weigh(work, declared.get(work.id), shared, rubric, edition)
    if not backed:  # as in a debate, the last source stays
        min(works.values(), key=lambda work: (work.is_only_found, -work.value, work.id)).discounted = False
    for ruling in upheld:
        _apply(ruling, works, modifiers, rubric)

    agreement = rubric.modifiers[MULTIPLE_SOURCES].value
    counted = [work for work in works.values() if not work.discounted]
    names = sorted([work.name for work in counted if work.named])
    if len(names) >= rubric.score.sources_for_agreement:
        why = f"{count(len(names), 'independent source')} agree: {listing(names)}"
        modifiers[MULTIPLE_SOURCES] = Adjustment(name=MULTIPLE_SOURCES, value=agreement, by=("rules",), why=why)

    def own_rows(work: WeighedWork) -> list[Adjustment]:
        """A modifier that the whole position has does not count again on its source."""
        return [row for name, row in sorted(work.modifiers.items()) if name not in modifiers]

    def precedence(work: WeighedWork) -> tuple[Decimal, bool, bool, bool, str]:
        value = work.base + sum(row.value for row in own_rows(work)) if work.modifiers else work.base
        return -value, work.declared, work.tier == SPECULATION, not work.named, work.id

    counted.sort(key=precedence)
    best = counted[0]
    rows = own_rows(best) + [row for _, row in sorted(modifiers.items())]
    total = best.base + sum(row.value for row in rows)
    breakdown = Breakdown(
        tier=best.tier,
        base=best.base,
        declared=best.declared,
        source=best.name,
        by=_citers(best.best_cited),
        why=best.why,
        modifiers=tuple(rows),
    )
    rank = total - agreement if any(row.name == MULTIPLE_SOURCES for row in rows) else total
    named, is_verified = [work for work in counted if work.named], any(p.marker == "V" for p in supporters)
    read = {found.extent for p in supporters if p.bearings for c in p.citations if (found := p.bearing(c.source))}
    is_silent = read == {"silent"} and edition != FIRST_EDITION
    return Score(
        _clamp(total), _clamp(rank), breakdown, works, counted, named, modifiers, edition, is_verified, is_silent
    )


def _clamp(value: Decimal) -> Decimal:
    return max(_ZERO, min(_ONE, value))


def _citers(citations: Iterable[Citation]) -> tuple[str, ...]:
    return tuple(sorted({who for citation in citations for who in citation.by}))


def _declared(name: str, by: tuple[str, ...], rubric: Rubric) -> Adjustment:
    rule = rubric.modifiers[name]
    return Adjustment(name=name, value=rule.value, by=by, why=f"declared: {rule.meaning}")


def _gather(supporters: Sequence[Position], edition: int) -> dict[str, WeighedWork]:
    works: dict[str, WeighedWork] = {}
    for supporter in supporters:
        lender, is_all_backed = supporter.id, edition == FIRST_EDITION or not supporter.bearings
        # To deny a detail is not to deny the coarser value.
        is_whole = supporter is supporters[0] or not supporter.bearings
        for citation in supporter.citations if is_whole else supporter.backing_citations:
            key, source = citation.work, citation.source
            if (work := works.get(key)) is None:
                work = works[key] = WeighedWork(key, citation.name, citation.named, [], [], [], {})
            work.citations.append(citation)
            work.lenders.append(lender)
            if is_all_backed or supporter.is_backed_by(source):
                work.backing.append((citation, lender))
            if source.passage and (said := _quotable(citation, supporter)) not in work.quotable:
                work.quotable += (said,)
    return works


def _quotable(citation: Citation, position: Position) -> str:
    """A claimant chose the words to cite. A passage that research found is mostly about other things."""
    passage, found = citation.source.passage or "", position.bearing(citation.source)
    if not (citation.is_finding and found and found.sentence):
        return passage
    following = sentences_of(passage.partition(found.sentence)[2])[:1]
    return " ".join([found.sentence, *(sentence for sentence in following if _REFERS_BACK.match(sentence))])


def _declared_bases(supporters: Sequence[Position]) -> dict[str, dict[str, Decimal]]:
    """By work, then by the supporter that cites it. A tier on the position or its lender puts the rubric in charge."""
    declared: dict[str, dict[str, Decimal]] = defaultdict(dict)
    for supporter in supporters:
        if supporter.confidence is None:
            continue
        if not any(citation.source.tier for p in (supporters[0], supporter) for citation in p.backing_citations):
            for citation in supporter.citations:
                declared[citation.work][supporter.id] = supporter.confidence
    return declared


class _Terms(NamedTuple):
    """What a citation gives its work."""

    tier: str | None
    confidence: Decimal | None
    modifiers: tuple[str, ...]

    def base(self, rubric: Rubric) -> Decimal:
        if self.tier:
            return rubric.tiers[self.tier].base
        return rubric.score.untiered_base if self.confidence is None else self.confidence


def _weigh(
    work: WeighedWork, declared: Mapping[str, Decimal] | None, shared: Container[str], rubric: Rubric, edition: int
) -> None:
    """Give the work the terms of its best citation. `shared` holds the modifiers that the whole position has."""

    def worth(terms: _Terms) -> tuple[Decimal, bool, bool, str, tuple[str, ...]]:
        value = terms.base(rubric) + sum(rubric.modifiers[name].value for name in terms.modifiers if name not in shared)
        return value, terms.confidence is None, terms.tier != SPECULATION, terms.tier or "", terms.modifiers

    cited: dict[_Terms, list[Citation]] = defaultdict(list)
    for citation, lender in work.backing or zip(work.citations, work.lenders, strict=True):
        cited[_Terms(citation.source.tier, declared.get(lender) if declared else None, citation.modifiers)].append(
            citation
        )
    if len(cited) == 1:
        [(terms, work.best_cited)] = cited.items()
    elif edition == FIRST_EDITION:
        terms, work.best_cited = _pooled(cited, rubric), work.citations
    else:
        terms, work.best_cited = max(cited.items(), key=lambda entry: worth(entry[0]))

    work.tier, work.base, work.declared = terms.tier, terms.base(rubric), terms.confidence is not None
    for name in terms.modifiers:
        by = _citers(citation for citation in work.best_cited if name in citation.modifiers)
        work.modifiers[name] = _declared(name, by, rubric)


def _pooled(cited: Collection[_Terms], rubric: Rubric) -> _Terms:
    tiers = sorted({terms.tier for terms in cited if terms.tier})
    tier = min(tiers, key=lambda tier: rubric.tiers[tier].base, default=None)
    confidence = max((terms.confidence for terms in cited if terms.confidence is not None and not tier), default=None)
    return _Terms(tier, confidence, tuple({name for terms in cited for name in terms.modifiers}))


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
        work.moved_because = ruling.reason
    elif motion.action == "discount" and work:
        work.discounted = any(not other.discounted for other in works.values() if other is not work)
