"""Personal names, and lists of them."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Sequence
from functools import lru_cache

from orchestrator.schema.links import Relation
from orchestrator.schema.reading import Reading
from orchestrator.text import tidy
from orchestrator.values.names.bylines import read_byline, unescape
from orchestrator.values.names.person import Person, covers, full_words, may_be, name_words, person_of

Same = Callable[[Person, Person], bool]

_OTHERS = "(et al)"
_STRAY = re.compile(r"[^\w ,.;'-]|_")
_MOST_PERSONS = 200  # in a longer list, names are paired only with their equals


def read_name(text: str) -> Reading | None:
    return _reading(*read_byline(text, several=False))


def read_names(text: str) -> Reading | None:
    return _reading(*read_byline(text, several=True))


def _reading(persons: list[Person], has_others: bool) -> Reading | None:
    if not persons:
        return None
    if len(set(persons)) < len(persons):
        # A full name given twice is a slip; a bare surname given twice is two of a family.
        persons = [p for p, times in Counter(persons).items() for _ in range(1 if len(full_words(p)) > 1 else times)]
    return _shared(tuple(sorted(map(str, persons))), has_others)


@lru_cache(maxsize=16384)  # one object for all spellings, which the other caches then know at a glance
def _shared(names: tuple[str, ...], has_others: bool) -> Reading:
    key = "names " + "; ".join([*names, *[_OTHERS] * has_others])
    return Reading.unchecked({"kind": "names", "key": key, "names": names})


def _is_open(reading: Reading) -> bool:
    return reading.key.endswith(_OTHERS)


def _persons(reading: Reading) -> list[Person]:
    return list(map(person_of, reading.names))


@lru_cache(maxsize=16384)
def listed_words(reading: Reading) -> frozenset[str]:
    """What a list holds, however it is cut into persons: every word but the initials.

    A word that comes again is numbered, since a second `Birley` says that there is a second person.
    """
    listed = [word for person in _persons(reading) for word in (*full_words(person), *person.marks)]
    if len(distinct := frozenset(listed)) == len(listed):
        return distinct
    times = Counter(listed)
    return frozenset(f"{word} {turn + 1}" if turn else word for word in times for turn in range(times[word]))


@lru_cache(maxsize=16384)
def relate_names(a: Reading, b: Reading) -> Relation:
    if a.key == b.key:
        return Relation.DUPLICATE
    if not (a.names and b.names):  # as read by an earlier release
        return Relation.CONFLICT
    if _refines(a, b) or _refines(b, a):
        return Relation.REFINES
    if _cut_differently(a, b) or _fits(a, b, may_be) or _fits(b, a, may_be):
        return Relation.PERSPECTIVE
    return Relation.CONFLICT


def _cut_differently(a: Reading, b: Reading) -> bool:
    """Whether the same words were taken for fewer persons in one, as the surnames in `Syme, Birley` are."""
    if len(a.names) == len(b.names):
        return False
    fewer, more = sorted((_persons(a), _persons(b)), key=len)
    return _all_words(fewer) in (_all_words(more), sorted(person.words[-1] for person in more))


def _all_words(persons: Sequence[Person]) -> list[str]:
    return sorted(word for person in persons for word in (*person.words, *person.marks))


def _refines(coarse: Reading, fine: Reading) -> bool:
    return _fits(coarse, fine, covers)


def _fits(a: Reading, b: Reading, same: Same) -> bool:
    """Whether each person of `a` is one of `b`, and `b` has no more unless `a` says that there are others."""
    spare = len(b.names) + _is_open(b) - len(a.names)
    if not (spare > 0 if _is_open(a) else spare == 0 and not _is_open(b)):
        return False
    if len(b.names) > _MOST_PERSONS:
        return set(a.names) <= set(b.names)
    if len(b.names) == 1 == len(a.names):
        return same(person_of(a.names[0]), person_of(b.names[0]))
    return _can_pair(_persons(a), _persons(b), same)


def _can_pair(some: Sequence[Person], others: Sequence[Person], same: Same) -> bool:
    """Whether each of `some` can have a partner of its own. An earlier one gives way if it has another choice."""
    partners: dict[int, Person] = {}
    return all(_place(person, others, same, partners, set()) for person in some)


def _place(person: Person, others: Sequence[Person], same: Same, partners: dict[int, Person], tried: set[int]) -> bool:
    for index, other in enumerate(others):
        if index not in tried and same(person, other):
            tried.add(index)
            if index not in partners or _place(partners[index], others, same, partners, tried):
                partners[index] = person
                return True
    return False


def finer_names(readings: Collection[Reading]) -> dict[str, list[str]]:
    """For the key of each reading, the keys of those that say the same more exactly. Their keys are distinct."""
    holding, listed = defaultdict(list), list(map(listed_words, readings))
    for reading, held in zip(readings, listed, strict=True):
        for word in held.union(*[person.words for person in _persons(reading)]):
            holding[word].append(reading)
    finer = {}
    for coarse, held in zip(readings, listed, strict=True):
        # A finer name has every word of the coarser, so the rarest word narrows the search.
        needed = held or [person.words[-1] for person in _persons(coarse)]  # it may be all initials
        rarest = min(map(holding.__getitem__, needed), key=len, default=[])
        finer[coarse.key] = [fine.key for fine in rarest if fine is not coarse and _refines(coarse, fine)]
    return finer


def clutter(text: str, reading: Reading) -> int:
    """How much a spelling holds besides the names; lower is cleaner. Values of other kinds have none."""
    if not reading.names:
        return 0
    written = name_words(text)
    stray = len(_STRAY.findall(tidy(text))) + text.count(" ,") + text.endswith((",", ";"))
    is_escaped = "&" in text and unescape(text) != tidy(text)
    line = " ".join(written)
    is_inverted = not all(" ".join(person.words) in line for person in _persons(reading))
    extra = _surplus(written, name_words(" ".join(reading.names)))
    return 4 * (extra + is_escaped) + 2 * stray + (is_inverted or text.isupper())


def _surplus(written: Sequence[str], named: Sequence[str]) -> int:
    """How many of the written words, other than `and`, are left when each named one is taken out."""
    unused = dict.fromkeys(written, 0)
    for word in written:
        unused[word] += word != "and"
    for word in named:
        if unused.get(word):
            unused[word] -= 1
    return sum(unused.values())
