"""The names in a sentence, and when two of them are one."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from orchestrator.match.prose.lexicon import DISTINGUISHING, GRAMMAR, TITLES
from orchestrator.text import fold

_WORD = re.compile(r"[^\W_]+(?:[.,]\d+)*")
_ROMAN = re.compile(r"(?=.)m{0,3}(?:c[md]|d?c{0,3})(?:x[cl]|l?x{0,3})(?:i[xv]|v?i{0,3})")
_WITHIN_A_NAME = re.compile(r"[ -]|\. | the | \(")
_ORDINALS = ("first", "second", "third", "fourth", "fifth")


class Name(NamedTuple):
    start: int
    end: int
    words: tuple[str, ...]

    @property
    def marks(self) -> list[str]:
        """What tells namesakes apart: `II`, `1284`, `North`."""
        return [word for place, word in enumerate(self.words) if _is_mark(word, place)]

    @property
    def handles(self) -> set[str]:
        """Two names that are one have a handle in common."""
        marks = self.marks
        return {" ".join([word, *marks]) for word in self.words if word not in marks} or {" ".join(marks)}

    @property
    def head(self) -> str:
        """The handle that a shorter form is likeliest to keep."""
        marks = self.marks
        plain = [word for word in self.words if word not in marks]
        return " ".join([*plain[-1:], *marks])

    def is_one_with(self, other: "Name") -> bool:
        """`Caesar` and `Julius Caesar`, but not `Gordian II` and `Gordian III`."""
        brief, full = sorted((self, other), key=lambda name: (len(name.words), len("".join(name.words))))
        spelled_out = all(
            word in full.words or (len(word) == 1 and any(whole.startswith(word) for whole in full.words))
            for word in brief.words
        )
        return spelled_out and self.marks == other.marks and not self.handles.isdisjoint(other.handles)


def _is_mark(word: str, place: int) -> bool:
    is_numeral = any(map(str.isdigit, word)) or (place > 0 and bool(_ROMAN.fullmatch(word)))
    return is_numeral or word in DISTINGUISHING or word in _ORDINALS


def name_of(text: str, start: int = 0) -> Name:
    """The whole of a text that is known to be a name."""
    found = tuple(word for word in _WORD.findall(fold(text)) if word not in ("the", "of"))
    found = found[1:] if len(found) > 1 and found[0] in TITLES else found
    return Name(start, start + len(text), found or (fold(text),))


def names_in(text: str, is_common: Callable[[str], bool]) -> Iterator[Name]:
    """`text` has its values blanked out, so any number left in it is part of a name."""
    found = list(_WORD.finditer(text))
    capitals = {word[0][0].isupper() for word in found if word[0].isalpha() and word[0].lower() not in GRAMMAR}
    has_case = capitals == {True, False} or (capitals == {True} and not (text.istitle() or text.isupper()))
    run: list[re.Match[str]] = []
    for place, word in enumerate(found):
        spelled = word[0]
        if spelled == "the":
            continue
        if run and not _WITHIN_A_NAME.fullmatch(text[run[-1].end() : word.start()]):
            yield from _named(text, run, is_common)
            run = []
        if spelled[0].isdigit() and not run and place and found[place - 1][0].lower() not in GRAMMAR:
            run.append(found[place - 1])  # lemma 3
        is_candidate = not spelled.islower() if has_case else not is_common(spelled)
        if is_candidate and (run or spelled.lower() not in GRAMMAR):
            run.append(word)
        elif run:
            yield from _named(text, run, is_common)
            run = []
    yield from _named(text, run, is_common)


def _named(text: str, run: Sequence[re.Match[str]], is_common: Callable[[str], bool]) -> Iterator[Name]:
    """The capital that opens a sentence does not make a name of an ordinary word."""
    if not run:
        return
    opens = re.fullmatch(r"\W*|.*[.!?:] \W*", text[: run[0].start()])
    if len(run) > 1 or not opens or run[0][0].isupper() or not is_common(run[0][0]):
        yield name_of(text[run[0].start() : run[-1].end()], run[0].start())


def unmatched(names: Sequence[Name], among: Sequence[Name], spoken: Sequence[str]) -> list[Name]:
    """The names that another sentence lacks. It may have one as ordinary words, as `siege` for `Siege`."""
    return [
        name
        for name in names
        if not any(map(name.is_one_with, among))
        and not (set(name.words) <= set(spoken) and not any(set(name.words) & set(other.words) for other in among))
    ]
