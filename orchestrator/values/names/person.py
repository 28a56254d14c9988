"""One person's name: its canonical form, and whether another says the same more exactly."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from orchestrator.text import words
from orchestrator.values.names.nicknames import are_forms_of_one_name

PARTICLES = frozenset(words("al bin da de del della den der di do dos du el ibn la le st ten ter van von zu"))
_ABBREVIATIONS = {
    **{"c": "gaius", "cn": "gnaeus", "ti": "tiberius", "sex": "sextus", "ser": "servius", "sp": "spurius"},
    **{"ap": "appius", "app": "appius", "chas": "charles", "geo": "george", "thos": "thomas", "wm": "william"},
}
_PRAENOMINA = frozenset(
    words("aulus appius decimus gaius gnaeus lucius manius marcus publius quintus servius sextus tiberius titus")
)
_LONGEST_ROMAN = 50  # words; each is tried as the end of the name
_LATIN_ACCENT = re.compile("(?<=[a-z])[\u0300-\u036f]+")
_LATIN_I = ("iuli", "iuni", "iov")
_STROKED = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})
_SPACE_IN_HAN = re.compile("(?<=[\u3400-\u9fff]) (?=[\u3400-\u9fff])")


class Person(NamedTuple):
    words: tuple[str, ...]  # given names first
    marks: tuple[str, ...] = ()  # what tells namesakes apart: `iii`, `jr`, `the elder`, `pope`

    def __str__(self) -> str:
        return ", ".join([" ".join(self.words), *self.marks])


@lru_cache(maxsize=16384)
def person_of(canonical: str) -> Person:
    name, *marks = canonical.split(", ")
    return Person(tuple(name.split()), tuple(marks))


@lru_cache(maxsize=16384)
def name_words(text: str) -> tuple[str, ...]:
    """The words of a name, less the differences of spelling that never make another name."""
    text = text.replace("'", "")
    if not text.isascii():
        text = unicodedata.normalize("NFD", _SPACE_IN_HAN.sub("", text).casefold())
        text = _LATIN_ACCENT.sub("", text).translate(_STROKED)
    return tuple(["gaius" if w == "caius" else "j" + w[1:] if w.startswith(_LATIN_I) else w for w in words(text)])


def is_initial(word: str) -> bool:
    """One letter, of a script that has capitals: a single Chinese character is a whole name."""
    return len(word) == 1 and word != word.upper()


def full_words(person: Person) -> list[str]:
    return [word for word in person.words if not is_initial(word) and word not in _ABBREVIATIONS]


@lru_cache(maxsize=16384)
def covers(coarse: Person, fine: Person) -> bool:
    """Whether `fine` says all that `coarse` does."""
    if not set(coarse.marks) <= set(fine.marks):
        return False
    # A Roman gains names at the end: Publius Cornelius Scipio, then Africanus.
    is_roman = fine.words[0] in _PRAENOMINA or any(word.endswith("ius") for word in fine.words[1:-1])
    ends = range(len(fine.words), 1, -1) if is_roman and len(fine.words) <= _LONGEST_ROMAN else [len(fine.words)]
    return coarse.words == fine.words or any(_shortens(coarse.words, fine.words[:end]) for end in ends)


def _shortens(short: Sequence[str], long: Sequence[str]) -> bool:
    """Whether both end in one surname, and the given names of `short` stand for the first of the other's."""
    shared = 0
    while shared < min(len(short), len(long)) and short[~shared] == long[~shared] and not is_initial(short[~shared]):
        shared += 1
    given, fuller = short[: len(short) - shared], long[: len(long) - shared]
    if not shared or len(given) > len(fuller):
        return False
    if shared > 1 and not given and short[0] not in PARTICLES:
        return len(fuller) < 2 or all(map(is_initial, fuller))  # more could be a second person, with no comma between
    return all(map(_stands_for, given, fuller))


def _stands_for(short: str, long: str) -> bool:
    return short == long or (is_initial(short) and long.startswith(short)) or _ABBREVIATIONS.get(short) == long


@lru_cache(maxsize=16384)
def may_be(a: Person, b: Person) -> bool:
    """Whether two names could be one person's, even if neither covers the other."""
    if any(x != y and _sort_of(x) == _sort_of(y) for x in {*a.marks} - {*b.marks} for y in {*b.marks} - {*a.marks}):
        return False
    short, long = sorted((a.words, b.words), key=len)
    if sorted(short) == sorted(long) or _letters(short) == _letters(long) or covers(Person(short), Person(long)):
        return True
    if short == long[-len(short) :] or short == long[:-1]:
        return True
    return short[-1] == long[-1] and not is_initial(short[-1]) and all(map(_alike, short[:-1], long[:-1]))


def _letters(name: Sequence[str]) -> str:
    """The same for `Mc Neil` and `McNeil`, and for `Mueller` and `Müller`."""
    return re.sub("(?<=[aou])e(?=[a-z])", "", "".join(name))


def _alike(a: str, b: str) -> bool:
    """As `Greg` and `Gregory` are, or `Bill` and `William`, and `Paul` and `Paula` are not."""
    short, long = sorted((a, b), key=len)
    is_clipped = short.isalpha() and long.startswith(short) and len(long) > len(short) + 1
    return is_clipped or _stands_for(short, long) or are_forms_of_one_name(a, b)


def _sort_of(mark: str) -> str:
    if mark.startswith(("the ", "of ")):
        return mark.split()[0]
    return "number" if mark in ("jr", "sr") or not mark.strip("ivx") else "rank"
