"""Relates two sentences by their words alone. In doubt, it lets both stand."""

import re
from decimal import Decimal

from orchestrator.schema.links import BY_WORDS, Comparison, Relation
from orchestrator.schema.reading import Reading, Span
from orchestrator.schema.wording import Wording
from orchestrator.values.dates.spans import describe, year_of
from orchestrator.values.kinds import relate_values

DENIED = "one denies what the other states"


def relate_sentences(a: Reading, b: Reading, *, exclusive: bool = False) -> Relation:
    """Of two sentences on one question. `exclusive` is a claim's word that the thing happened once."""
    assert a.wording
    assert b.wording
    one, other = a.wording, b.wording
    if a.key == b.key:
        return Relation.DUPLICATE
    if one.frame != other.frame or one.vague or other.vague:
        return Relation.PERSPECTIVE
    same_amounts = one.quantities == other.quantities
    if one.denied != other.denied:
        denial, assertion = (a, b) if one.denied else (b, a)
        covered = denial.span is None or bool(assertion.span and denial.span.contains(assertion.span))
        return Relation.CONFLICT if same_amounts and covered else Relation.UNRELATED
    if a.span == b.span:
        in_doubt = same_amounts or one.denied or _may_be_rounded(one, other)
        return Relation.PERSPECTIVE if in_doubt else Relation.CONFLICT
    if one.denied or not same_amounts:
        return Relation.UNRELATED
    if a.span is None or b.span is None:
        return Relation.REFINES
    by_date = relate_values(a, b)
    if exclusive or not by_date.overlaps:
        return by_date
    if by_date is Relation.PERSPECTIVE:
        return Relation.UNRELATED if one.repeatable else by_date
    return dates_conflict(one, a.span, b.span)


def dates_conflict(event: Wording, one: Span, other: Span) -> Relation:
    """Of two dates that are apart. Where an event might recur, only a near miss is taken for a disagreement."""
    if event.repeatable:
        return Relation.UNRELATED
    is_near_miss = years_apart(one, other) <= 1
    return Relation.CONFLICT if event.once_only or (event.definite and is_near_miss) else Relation.PERSPECTIVE


def years_apart(one: Span, other: Span) -> int:
    """The same number in the other era is a slip, and so no distance at all."""
    earlier, later = sorted((year_of(one.first), year_of(other.first)))
    return 0 if later == 1 - earlier else later - earlier


def _may_be_rounded(one: Wording, other: Wording) -> bool:
    amounts = one.quantities + other.quantities
    if not (one.rounded or other.rounded) or not all(re.fullmatch(r"-?\d{1,12}(\.\d{1,12})?", a) for a in amounts):
        return False
    pairs = zip(map(Decimal, one.quantities), map(Decimal, other.quantities), strict=True)
    return all(x.quantize(y) == y or y.quantize(x) == x for x, y in pairs)


def name_dates(one: Span, other: Span) -> str:
    what = "date" if year_of(one.first) == year_of(other.first) else "year"
    return f"the {what} differs ({describe(one)} or {describe(other)})"


def compare_wordings(a: Reading, b: Reading, *, exclusive: bool) -> Comparison:
    """The relation, with its reason."""
    assert a.wording
    assert b.wording
    relation = relate_sentences(a, b, exclusive=exclusive)
    if relation is Relation.REFINES:
        a_is_finer = b.span is None or bool(a.span and b.span.contains(a.span))
        reason = "they have the same words, and one has a more exact date"
        return Comparison(relation=relation, reason=reason, found_by=BY_WORDS, finer="a" if a_is_finer else "b")
    if relation is Relation.DUPLICATE:
        reason = "they have the same words and values"
    elif a.wording.frame != b.wording.frame or not (difference := _difference(a, b)):
        reason = "they are on one question, with no difference that excludes either"
    else:
        reason = difference if relation is Relation.CONFLICT else f"{difference}, but both can hold"
    return Comparison(relation=relation, reason=reason, found_by=BY_WORDS)


def _difference(a: Reading, b: Reading) -> str | None:
    assert a.wording
    assert b.wording
    if a.wording.denied != b.wording.denied:
        return DENIED
    if a.wording.quantities != b.wording.quantities:
        return f"the number differs ({', '.join(a.wording.quantities)} or {', '.join(b.wording.quantities)})"
    return name_dates(a.span, b.span) if a.span and b.span and a.span != b.span else None
