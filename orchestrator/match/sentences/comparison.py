"""Relates two statements: by their words where those settle it, and otherwise by their meaning."""

from functools import lru_cache

from orchestrator.identify.calling import is_short_for
from orchestrator.identify.names import name_form
from orchestrator.match.reader import SentenceReader
from orchestrator.match.sentences.alignment import Alignment
from orchestrator.match.sentences.by_words import compare_wordings
from orchestrator.match.sentences.inquiry import Inquiry
from orchestrator.match.sentences.parts import Parts, Value, parts_of
from orchestrator.match.sentences.statements import LONGEST_STATEMENT, Statement
from orchestrator.schema.links import BY_WORDS, Comparison, Relation
from orchestrator.schema.reading import Reading
from orchestrator.text import fold, has_phrase
from orchestrator.values.dates.spans import describe
from orchestrator.values.periods import period_key, periods_overlap
from orchestrator.values.style import Style

_OTHER_WORDS = Comparison(relation=Relation.UNRELATED, reason="their words do not match", found_by=BY_WORDS)
_OTHER_ENDS = Comparison(relation=Relation.UNRELATED, reason="they are about other things", found_by=BY_WORDS)


def compare(a: Statement, b: Statement, style: Style, reader: SentenceReader | None) -> Comparison:
    by_words = compare_by_words(a, b)
    is_settled = by_words.relation is not Relation.PERSPECTIVE and a.home == b.home and _frame(a) == _frame(b)
    if reader is None or is_settled or max(len(a.text), len(b.text)) > LONGEST_STATEMENT:
        return by_words
    if a.ends and b.ends and not _shared_ends(a, b):
        return _OTHER_ENDS
    if b.text < a.text:  # either order gets the same answer
        return compare(b, a, style, reader).reversed()
    found = _by_meaning(a, b, style, reader)
    return (
        by_words if by_words.relation.overlaps and found.relation in (Relation.UNRELATED, by_words.relation) else found
    )


def compare_by_words(a: Statement, b: Statement) -> Comparison:
    if a.home != b.home or not a.reading.wording:
        return _OTHER_WORDS
    return compare_wordings(a.reading, b.reading, exclusive=bool(a.exclusive or b.exclusive))


def _frame(statement: Statement) -> str | None:
    return statement.reading.wording.frame if statement.reading.wording else None


def _by_meaning(a: Statement, b: Statement, style: Style, reader: SentenceReader) -> Comparison:
    mine, theirs = parts_of(a, style, reader), parts_of(b, style, reader)
    mine, theirs = _with_year(a, mine, theirs), _with_year(b, theirs, mine)
    spelled = _with_period(a, mine, b, theirs), _with_period(b, theirs, a, mine)
    exclusive = (a.exclusive or b.exclusive) or (False if False in (a.exclusive, b.exclusive) else None)
    inquiry = Inquiry(Alignment(*spelled), reader, exclusive)
    if _subjects_differ(a, b):
        return inquiry.found(Relation.UNRELATED, "their claims give different subjects")
    if not periods_overlap(a.period, b.period):
        return inquiry.found(Relation.UNRELATED, "their periods are apart")
    if any(side.reading.kind == "unreadable" or (side.period and side.period.unreadable) for side in (a, b)):
        return inquiry.found(Relation.UNRELATED, "a value or period cannot be read")
    found = _of_edges(a, b, inquiry) if a.ends and b.ends else inquiry.result()
    if found.relation is not Relation.UNRELATED and not (a.is_triple or b.is_triple) and _tenses_differ(mine, theirs):
        return inquiry.found(Relation.PERSPECTIVE, "one tells how things were, and the other how they are")
    periods_differ = period_key(a.period) != period_key(b.period) and spelled == (mine, theirs)
    if periods_differ and found.relation in (Relation.DUPLICATE, Relation.REFINES):
        return inquiry.found(Relation.UNRELATED, "they say the same of different periods")
    return found


def _of_edges(a: Statement, b: Statement, inquiry: Inquiry) -> Comparison:
    """Two things may be joined in many ways, so two edges are no rivals unless they conflict.

    They agree only if they join the same two things: to take one for the other would otherwise cut a node off.
    """
    are_parallel = _shared_ends(a, b) == 2
    found = inquiry.result(conflict_only=not are_parallel)
    if found.relation is Relation.PERSPECTIVE or (found.relation is not Relation.CONFLICT and not are_parallel):
        return inquiry.found(Relation.UNRELATED, "nothing that they say clashes")
    shorter, longer = sorted((len(a.text), len(b.text)))
    if found.relation is Relation.DUPLICATE and longer > 2 * shorter:  # a model heeds little but the first sentence
        found = inquiry.found(Relation.REFINES, "one follows from the other, which says more")
        return found.model_copy(update={"finer": "a" if len(a.text) == longer else "b"})
    return found


def _shared_ends(a: Statement, b: Statement) -> int:
    """How many may be the same, whichever way each edge points."""
    one, other = a.ends or (), b.ends or ()
    return max(sum(map(_may_be_one, one, turned)) for turned in (other, other[::-1]))


@lru_cache(maxsize=16384)
def _may_be_one(a: str, b: str) -> bool:
    return name_form(a) == name_form(b) or is_short_for(a, b) or is_short_for(b, a)


def _subjects_differ(a: Statement, b: Statement) -> bool:
    if not (a.subject and b.subject) or (a.ends and b.ends) or fold(a.subject) == fold(b.subject):
        return False
    return not (has_phrase(b.text, a.subject) or has_phrase(a.text, b.subject))


def _tenses_differ(a: Parts, b: Parts) -> bool:
    """Of two undated sentences about someone, which use the same words."""
    present, past = (
        [not copulas.isdisjoint(side.words) for side in (a, b)] for copulas in ({"is", "are"}, {"was", "were"})
    )
    is_same_state = bool(a.names) and not _dates(a) and set(a.stems) == set(b.stems)
    return is_same_state and present[0] != present[1] and past[0] != past[1]


def _with_year(statement: Statement, own: Parts, theirs: Parts) -> Parts:
    """A triple's bare number is a year where the sentence has nothing but dates."""
    reading = statement.reading
    if reading.kind != "number" or not reading.span or not theirs.values or len(_dates(theirs)) < len(theirs.values):
        return own
    year = own.values[0]._replace(reading=reading.model_copy(update={"kind": "date"}))
    return Parts(own.text, (year,), own.names)


def _with_period(statement: Statement, own: Parts, other: Statement, theirs: Parts) -> Parts:
    """Where one has a period and the other a date in its text, the period becomes a date in the text too."""
    span = statement.dates
    if not span or other.period or _dates(own) or not _dates(theirs):
        return own
    lead = f"{own.text} in "
    text = lead + describe(span)
    same = next((date.reading for date in _dates(theirs) if date.reading.span == span), None)
    reading = same or Reading(kind="date", key=f"period {span}", span=span)
    return Parts(text, (*own.values, Value(len(lead), len(text), reading, is_bound=True)), own.names)


def _dates(parts: Parts) -> list[Value]:
    return [value for value in parts.values if value.reading.kind == "date"]
