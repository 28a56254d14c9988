"""Finds names that may be spellings of one name, through indexes and never by comparing every pair."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum
from itertools import combinations
from typing import NamedTuple, TypeVar

from rapidfuzz.distance import OSA

from orchestrator.text import fold, words

T = TypeVar("T")
Pair = tuple[str, str]

_REGNAL = re.compile(r"(?=.)x{0,3}(?:ix|iv|v?i{0,3})")
_NEIGHBOURS = 6  # in a crowded block, how many of the next names in order each one is compared with
_MOST_WORDS = 6
_LONGEST_NAME = 120


class Rank(IntEnum):
    SURE = 0
    LIKELY = 1  # unless what is said of them differs
    POSSIBLE = 2  # if what is said of them agrees


class Likeness(NamedTuple):
    how: str
    rank: Rank


_SAME_WORDS = Likeness("the same words", Rank.SURE)
_SLIP = Likeness("one letter apart", Rank.LIKELY)
_STYLED = Likeness("alike but for a numeral or epithet", Rank.LIKELY)
_RESPELLED = Likeness("spelled alike", Rank.POSSIBLE)
_LONGER = Likeness("one is part of the other", Rank.POSSIBLE)
_INITIALS = Likeness("one has initials", Rank.POSSIBLE)


class _Name(NamedTuple):
    text: str
    words: tuple[str, ...]  # in order, without those below
    numbers: tuple[str, ...]  # these must be equal: CIL VI 1284 is not CIL VI 1285
    numerals: tuple[str, ...]  # these may be left out, but must not differ: Gordian II is not Gordian III


def lookalikes(names: Iterable[str]) -> dict[Pair, Likeness]:
    """Of folded names. Each pair is in alphabetical order."""
    parsed = [name for text in sorted(set(names)) if len(text) <= _LONGEST_NAME and (name := _parse(text)).words]
    alike_in_numbers = defaultdict(list)
    for name in parsed:
        alike_in_numbers[name.numbers].append(name)
    found: dict[Pair, Likeness] = {}
    for group in alike_in_numbers.values():
        for a, b, likeness in (*_shortened(group), *_misspelled(group)) if len(group) > 1 else ():
            pair = (min(a.text, b.text), max(a.text, b.text))
            if a is not b and not _differ(a, b) and (pair not in found or likeness.rank < found[pair].rank):
                found[pair] = likeness
    return found


def numbered_apart(a: str, b: str) -> bool:
    return _differ(_parse(a), _parse(b))


def _differ(a: _Name, b: _Name) -> bool:
    return a.numbers != b.numbers or bool(a.numerals and b.numerals and a.numerals != b.numerals)


def _parse(text: str) -> _Name:
    plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", fold(text)))
    parts = words(plain)
    numerals = [word for word in parts[1:] if _REGNAL.fullmatch(word)]
    rest = [word for word in parts if word not in numerals and not any(map(str.isnumeric, word))]
    numbers = [word for word in parts if any(map(str.isnumeric, word))] + re.findall(r"[+#]|-$", plain)
    return _Name(text, tuple(rest), tuple(numbers), tuple(numerals))


def _shortened(names: Sequence[_Name]) -> Iterator[tuple[_Name, _Name, Likeness]]:
    by_words = defaultdict(list)
    for name in names:
        by_words[tuple(sorted(name.words))].append(name)
    for block in by_words.values():
        for a, b in _neighbours(block):
            missing = {*a.numerals} ^ {*b.numerals}
            yield a, b, _SAME_WORDS if not missing else _STYLED if missing == {"i"} else _LONGER
    for name in names:
        for shorter, likeness in _short_forms(name):
            for other in by_words.get(tuple(sorted(shorter)), ())[:_NEIGHBOURS]:
                yield name, other, likeness


def _short_forms(name: _Name) -> Iterator[tuple[Sequence[str], Likeness]]:
    if (bare := re.sub(r" the \w+$| ?\([^()]*\)$", "", name.text)) != name.text:
        yield _parse(bare).words, _STYLED
    for size in range(1, len(name.words)) if len(name.words) <= _MOST_WORDS else ():
        yield from ((kept, _LONGER) for kept in combinations(name.words, size) if max(map(len, kept)) > 2)
        yield (*(word[0] for word in name.words[:size]), *name.words[size:]), _INITIALS


def _misspelled(names: Sequence[_Name]) -> Iterator[tuple[_Name, _Name, Likeness]]:
    """Names that differ in one word. A small change leaves either the start of that word or its end as it was."""
    blocks = defaultdict(list)
    for name in names:
        for place, word in enumerate(name.words if len(name.words) <= 2 * _MOST_WORDS else ()):
            if len(word) > 3:
                others = " ".join((*name.words[:place], "*", *name.words[place + 1 :]))
                blocks[others, word[:2]].append((word, name))
                blocks[word[-2:], others].append((word[::-1], name))
    for block in blocks.values():
        if len(block) > 1:
            for (one, a), (other, b) in _neighbours(sorted(block)):
                length, edits = max(len(one), len(other)), OSA.distance(one, other, score_cutoff=2)
                if edits == 1 and length >= (6 if len(a.words) > 1 else 9):
                    yield a, b, _SLIP
                elif 0 < edits <= (2 if length >= 7 else 1):
                    yield a, b, _RESPELLED


def _neighbours(items: Sequence[T]) -> Iterator[tuple[T, T]]:
    return ((item, other) for index, item in enumerate(items, 1) for other in items[index : index + _NEIGHBOURS])
