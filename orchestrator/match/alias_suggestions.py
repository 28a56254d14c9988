"""Subjects that are probably one. They are offered to the user, and never merged unasked."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import product
from typing import NamedTuple

from orchestrator.identify.lookalikes import Likeness, Pair, Rank, numbered_apart
from orchestrator.match.matcher import Matcher
from orchestrator.schema.base import Frozen
from orchestrator.schema.config import Config, predicate_key
from orchestrator.schema.links import Relation
from orchestrator.text import count, fold, tidy
from orchestrator.values.kinds import read_value, relate_values

_VALUES_COMPARED = 10  # of one subject and predicate
_MOST_SPELLINGS = 8


class SubjectStatement(NamedTuple):
    """What some sources say of a subject. A sentence has no predicate or value."""

    subject: str
    predicate: str | None
    value: str | None
    sources: tuple[str, ...]


class AliasSuggestion(Frozen):
    """One line for `[aliases]`. It repeats the aliases that the name has already."""

    name: str
    aliases: tuple[str, ...]
    why: str


@dataclass
class _Subject:
    spellings: Counter[str] = field(default_factory=Counter)
    sources: set[str] = field(default_factory=set)
    values: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))

    def spelling(self) -> str:
        return max(sorted(self.spellings), key=self.spellings.__getitem__)


class _Link(NamedTuple):
    """Sorts with the surest first."""

    rank: Rank
    doubt: int
    pair: Pair
    why: str


def suggest_aliases(
    pairs: Mapping[Pair, Likeness], statements: Iterable[SubjectStatement], config: Config, matcher: Matcher
) -> list[AliasSuggestion]:
    """Of the names that look alike, those that the statements do not tell apart. The surest come first."""
    subjects = _subjects(statements)
    links = sorted(filter(None, (_link(pair, likeness, subjects, matcher) for pair, likeness in pairs.items())))
    linked = {link.pair for link in links}

    def are_distinct(a: str, b: str) -> bool:
        is_linked = (min(a, b), max(a, b)) in linked
        return a != b and not is_linked and (numbered_apart(a, b) or bool(subjects[a].sources & subjects[b].sources))

    groups: dict[str, frozenset[str]] = {}
    for link in links:
        one, other = (groups.get(name, frozenset({name})) for name in link.pair)
        if len(one | other) <= _MOST_SPELLINGS and not any(are_distinct(a, b) for a, b in product(one, other)):
            groups |= dict.fromkeys(one | other, one | other)
    reasons: dict[frozenset[str], str] = {}
    for link in links:
        if link.pair[1] in (group := groups.get(link.pair[0], frozenset())):
            reasons.setdefault(group, link.why)
    known = {fold(name): (name, *others) for name, others in config.aliases.items()}
    return [_suggestion(group, why, subjects, known) for group, why in reasons.items()]


def _subjects(statements: Iterable[SubjectStatement]) -> dict[str, _Subject]:
    subjects: dict[str, _Subject] = defaultdict(_Subject)
    for said in statements:
        subject = subjects[fold(said.subject)]
        subject.spellings[tidy(said.subject)] += 1
        subject.sources.update(map(fold, said.sources))
        if said.predicate and said.value:
            subject.values[predicate_key(said.predicate)].add(said.value)
    return subjects


def _link(pair: Pair, likeness: Likeness, subjects: Mapping[str, _Subject], matcher: Matcher) -> _Link | None:
    a, b = subjects[pair[0]], subjects[pair[1]]
    # A source keeps to one name for one thing, but for a slip of the pen.
    is_shared = bool(a.sources & b.sources)
    if is_shared and likeness.rank == Rank.POSSIBLE:
        return None
    shared = a.values.keys() & b.values.keys()
    agreed = sum(_agree(a.values[predicate], b.values[predicate], predicate, matcher) for predicate in shared)
    differing = len(shared) - agreed
    if (is_shared and differing) or (likeness.rank == Rank.LIKELY and differing > agreed + 1):
        return None
    if likeness.rank == Rank.POSSIBLE and (not agreed or differing > agreed):
        return None
    evidence = f"; they agree on {agreed} of {count(len(shared), 'predicate')}" if shared else ""
    return _Link(likeness.rank, differing - agreed, pair, likeness.how + evidence)


def _agree(these: set[str], those: set[str], predicate: str, matcher: Matcher) -> bool:
    kind = matcher.predicate(predicate).kind
    ours, theirs = (
        [read_value(value, kind, matcher.style) for value in sorted(values)[:_VALUES_COMPARED]]
        for values in (these, those)
    )
    return any(relate_values(a, b) in (Relation.DUPLICATE, Relation.REFINES) for a, b in product(ours, theirs))


def _suggestion(
    group: frozenset[str], why: str, subjects: Mapping[str, _Subject], known: Mapping[str, tuple[str, ...]]
) -> AliasSuggestion:
    """Under the name that has aliases already, or else that most sources use, or else the plainest in two words."""

    def rank(key: str) -> tuple[object, ...]:
        size = len(key.split())
        return key not in known, "(" in key, -len(subjects[key].sources), abs(size - 2), size, -len(key), key

    ordered = sorted(group, key=rank)
    spellings = [known.get(key) or [subjects[key].spelling()] for key in ordered]
    name, *aliases = (spelling for names in spellings for spelling in names)
    return AliasSuggestion(name=name, aliases=tuple(aliases), why=why)
