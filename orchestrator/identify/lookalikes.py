"""Finds names that may be of one thing, and says how alike they are. It never compares every pair."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import combinations, islice
from math import log, sqrt
from typing import NamedTuple

from rapidfuzz.distance import OSA, Indel

from orchestrator.values.names.nicknames import are_forms_of_one_name

Pair = tuple[str, str]
PART = "one is part of the other"

_REGNAL = re.compile(r"(?=.)x{0,3}(?:ix|iv|v?i{0,3})|jr|sr|junior|senior|elder|younger")
_MAY_BE_NUMBERED = re.compile(rf"[^a-z ]| (?:{_REGNAL.pattern})(?: |$)")
_SPELLED_OUT = {"junior": "jr", "senior": "sr", "younger": "jr", "elder": "sr", "saint": "st"}
_SMALL_WORDS = frozenset({"the", "of", "and", "in", "for", "de", "la", "at", "a", "s"})
_RELATING = frozenset({"of", "to", "for", "from", "by", "v", "vs"})
_NONE: frozenset[str] = frozenset()
_LONGEST_NAME = 150
_KEY_WORDS = 5  # the rarest of a name, under which it is filed
_TRIED, _KEPT = 60, 8  # for each name: how many others are looked at, and how many are then compared
_NEIGHBOURS = 10  # under a crowded key, on either side in the alphabet
_RESPELLED = 0.75  # the likeness of two words that may be one
_LEAST_ALIKE = 0.3
_FOR_DIFFERING_BOTH, _FOR_ONE_WORD = 0.07, 0.1  # taken off where each has a word of its own, and where one is one word


class Likeness(NamedTuple):
    score: float  # up to 1, by the rarity of the words that they share
    is_within: bool  # every word of one is in the other, give or take a slip
    how: str


class _Name(NamedTuple):
    form: str
    words: tuple[str, ...]
    numbers: frozenset[str]  # these must not differ: CIL VI 1284 is not CIL VI 1285
    numerals: frozenset[str]  # nor these: Gordian II is not Gordian III


def lookalikes(forms: Collection[str]) -> dict[Pair, Likeness]:
    """Of names as `name_form` gives them. Each pair is in alphabetical order."""
    names = [name for form in sorted(forms) if len(form) <= _LONGEST_NAME and (name := _parse(form))]
    rarity = _rarity(names)
    found, weights = {}, [sum(rarity[word] for word in sorted(set(name.words))) for name in names]
    for a, b in _candidates(names, rarity):
        if (likeness := _compare(names[a], names[b], rarity, sqrt(weights[a] * weights[b]))).score >= _LEAST_ALIKE:
            found[names[a].form, names[b].form] = likeness
    return found


def _rarity(names: Sequence[_Name]) -> dict[str, float]:
    times = Counter(word for name in names for word in set(name.words))
    # The thousand stands for the names that a small ledger lacks, among which no word is as common as it seems.
    return {word: log((len(names) + 1000) / (number + 1)) for word, number in times.items()}


def numbered_apart(a: str, b: str) -> bool:
    if not (_MAY_BE_NUMBERED.search(a) and _MAY_BE_NUMBERED.search(b)):
        return False
    one, other = _parse(a), _parse(b)
    return bool(one and other and _differ(one, other))


def _differ(a: _Name, b: _Name) -> bool:
    numbers_agree = a.numbers <= b.numbers or b.numbers <= a.numbers
    return not (numbers_agree and (a.numerals <= b.numerals or b.numerals <= a.numerals))


def _parse(form: str) -> _Name | None:
    """None for a code or a number, which is like no other."""
    words = tuple(_SPELLED_OUT.get(word, word) for word in form.split() if word not in _SMALL_WORDS)
    numbers = frozenset(word for word in words if not word.isalpha()) or _NONE
    numerals = frozenset(filter(_REGNAL.fullmatch, words[1:])) or _NONE
    return _Name(form, words, numbers, numerals) if any(len(word) > 1 for word in set(words) - numbers) else None


def _candidates(names: Sequence[_Name], rarity: dict[str, float]) -> Iterator[tuple[int, int]]:
    """For each name, those that share most of its rarest keys. The work for one name has a fixed limit."""
    blocks = _blocks(names, rarity)
    chosen: list[list[int]] = []  # by each name so far
    for number, name in enumerate(names):
        shared: dict[int, float] = defaultdict(float)
        for block in sorted(blocks[number], key=len):
            weight, place = 1 / log(1 + len(block)), bisect_left(block, number)
            for other in block[max(0, place - _NEIGHBOURS) : place + _NEIGHBOURS + 1]:
                shared[other] += weight
            if len(shared) > _TRIED:
                break
        shared.pop(number, None)
        others: Iterable[int] = sorted(shared, key=shared.__getitem__, reverse=True)
        if name.numbers or name.numerals:
            others = (other for other in others if not _differ(name, names[other]))
        chosen.append(list(islice(others, _KEPT)))
        for other in chosen[number]:
            if other > number or number not in chosen[other]:
                yield (number, other) if number < other else (other, number)


def _blocks(names: Sequence[_Name], rarity: dict[str, float]) -> list[list[list[int]]]:
    """For each key that a name shares, the numbers of all the names that have it. Most keys are shared with none."""
    times = Counter(key for name in names for key in _keys(name, rarity))
    filed: dict[str, list[int]] = {key: [] for key, number in times.items() if number > 1}
    times.clear()
    blocks = [[filed[key] for key in _keys(name, rarity) if key in filed] for name in names]
    for number, own in enumerate(blocks):
        for block in own:
            block.append(number)
    return blocks


def _keys(name: _Name, rarity: dict[str, float]) -> list[str]:
    """A respelling leaves the start of a word or its end as it was."""
    rarest = sorted(set(name.words), key=lambda word: (-rarity[word], word))[:_KEY_WORDS]
    starts = sorted({word[:4] for word in rarest})
    ends = sorted({f"-{word[-4:]}" for word in rarest[:2] if len(word) > 4})
    return [*starts, *ends, *map(" ".join, combinations(starts, 2)), " ".join(starts) + "."]


def _compare(a: _Name, b: _Name, rarity: dict[str, float], whole: float) -> Likeness:
    """`whole` is the geometric mean of what the words of each weigh."""
    common = set(a.words).intersection(b.words)
    left, right = [word for word in a.words if word not in common], [word for word in b.words if word not in common]
    shared, twins = sum(map(rarity.__getitem__, sorted(common))), []
    for word in list(left):
        likeness, twin = 0.0, ""
        for other in right:
            if (alike := _word_likeness(word, other)) and (alike, other) > (likeness, twin):
                likeness, twin = alike, other
        if likeness:
            shared += likeness * min(rarity[word], rarity[twin])
            left.remove(word)
            right.remove(twin)
            twins.append((word, twin))
    score = shared / whole
    is_one_word = min(len(a.words), len(b.words)) == 1
    if left and right and not twins and common <= a.numbers | a.numerals:
        return Likeness(0, False, "they share only a number")
    if left and right:
        return Likeness(score - _FOR_DIFFERING_BOTH, False, "they share rare words")
    if not (left or right or twins) and a.words != b.words and _relations(a) == _relations(b) != []:
        return Likeness(_LEAST_ALIKE, False, "the same words, the other way round")  # Rome to Ostia, and Ostia to Rome
    if (a.numerals ^ b.numerals) - {"i"} or a.numbers != b.numbers:  # the bare name may be any that bore it
        return Likeness(score, False, "alike but for a number")
    are_slips = all(_is_a_slip(*pair, is_whole_name=is_one_word) for pair in twins)
    if left or right:
        return Likeness(score - _FOR_ONE_WORD * is_one_word, are_slips, PART)
    return Likeness(score, are_slips, "spelled alike" if twins else "the same words")


def _is_a_slip(a: str, b: str, *, is_whole_name: bool) -> bool:
    """Rather than another word, as Austria is beside Australia. Other words in the name make that less likely."""
    shorter = min(len(a), len(b))
    if is_whole_name:
        return shorter >= 8 and OSA.distance(a, b) == 1
    return shorter == 1 or OSA.distance(a, b) <= 1 + (shorter >= 10) or are_forms_of_one_name(a, b)


def _relations(name: _Name) -> list[str]:
    return [word for word in name.form.split() if word in _RELATING]


def _word_likeness(a: str, b: str) -> float:
    if not (a.isalpha() and b.isalpha()):
        return 0
    if len(a) == 1 or len(b) == 1:
        return 0.5 * (a[0] == b[0])
    if (likeness := Indel.normalized_similarity(a, b, score_cutoff=_RESPELLED)) and min(len(a), len(b)) > 3:
        return likeness * (a[0] == b[0] or min(len(a), len(b)) > 6)
    return 0.7 * are_forms_of_one_name(a, b)
