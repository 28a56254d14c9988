"""The names in a sentence, and when two of them are one."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from orchestrator.match.sentences.lexicon import DISTINGUISHING, GRAMMAR, TITLES
from orchestrator.text import fold

_WORD = re.compile(r"[^\W_]+(?:[.,]\d+)*\+*")
_ROMAN = re.compile(r"(?![cdlm]$)m{0,3}(?:c[md]|d?c{0,3})(?:x[cl]|l?x{0,3})(?:i[xv]|v?i{0,3})")
_BETWEEN_ITS_WORDS = re.compile(r"[ '-]|'?\. | \(")
# Small words that a name goes on after: "Pliny the Elder", "van der Waals", "M. f. Lepidus".
_PARTICLES = ("the", "al", "bin", "da", "de", "del", "den", "der", "di", "du", "ibn", "la", "le", "van", "von")
_JOINT = re.compile(rf"(?:{'|'.join(_PARTICLES)})\b|[a-z]\.")
_ORDINALS = ("first", "second", "third", "fourth", "fifth")


@dataclass(frozen=True)
class Name:
    start: int
    end: int
    words: tuple[str, ...]
    ends_plainly: bool = False  # in an ordinary word, which makes it a part of something: `Google Ventures`

    @cached_property
    def marks(self) -> list[str]:
        """What tells namesakes apart: `II`, `1284`, `North`."""
        return [word for place, word in enumerate(self.words) if _is_mark(word, place)]

    @cached_property
    def handles(self) -> list[str]:
        """Each of its whole words, with its marks. Two names that are one have a handle in common."""
        whole = [word for word in self.words if word not in self.marks and (len(word) > 1 or not word.isascii())]
        return [" ".join([word, *self.marks]) for word in whole] or [" ".join(self.words)]

    @cached_property
    def handle_set(self) -> frozenset[str]:
        return frozenset(self.handles)

    @property
    def head(self) -> str:
        """The handle that a shorter form is likeliest to keep."""
        return self.handles[-1]

    def is_one_with(self, other: "Name") -> bool:
        """`Caesar` and `Julius Caesar`, or `Napoleon` and `Napoleon Bonaparte`; not `Gordian II` and `Gordian III`."""
        if self.handle_set.isdisjoint(other.handles):
            return False
        brief, full = sorted((self, other), key=lambda name: (len(name.words), len("".join(name.words))))
        is_first_name = len(brief.words) == 1 and brief.head == full.handles[0] and not full.ends_plainly
        if brief.head != full.head and not is_first_name:
            return False
        rest = iter(full.words)
        return all(any(word in (whole, whole[0]) for whole in rest) for word in brief.words)


def _is_mark(word: str, place: int) -> bool:
    is_numeral = any(map(str.isdigit, word)) or (place > 0 and bool(_ROMAN.fullmatch(word)))
    return is_numeral or word in DISTINGUISHING or word in _ORDINALS


def name_of(text: str, start: int = 0) -> Name:
    """The whole of a text that is known to be a name."""
    found = tuple(
        word for word in _WORD.findall(re.sub(r"(?<=[^\W\d])-(?=[^\W\d])", "", fold(text))) if word not in ("the", "of")
    )
    found = found[1:] if len(found) > 1 and found[0] in TITLES else found
    return Name(start, start + len(text), found or (fold(text) or "?",))


def names_in(text: str, is_common: Callable[[str], bool]) -> Iterator[Name]:
    """`text` has its values blanked out, so any number left in it is part of a name."""
    for run in _runs(text, is_common):
        while len(run) > 1 and run[-1][0] in _PARTICLES:
            run.pop()
        first = run[0]
        is_first = re.fullmatch(r"\W*|.*[.!?:] \W*", text[: first.start()])
        # The capital that opens a sentence does not make a name of an ordinary word.
        if len(run) > 1 or not is_first or first[0].isupper() or not is_common(first[0]):
            ends_plainly = len(run) > 1 and run[-2][0].lower() != "the" and is_common(run[-1][0])
            yield replace(name_of(text[first.start() : run[-1].end()], first.start()), ends_plainly=ends_plainly)


def _runs(text: str, is_common: Callable[[str], bool]) -> Iterator[list[re.Match[str]]]:
    found = list(_WORD.finditer(text))
    has_case = not (text.islower() or text.isupper() or text.istitle())
    run: list[re.Match[str]] = []
    for previous, word in zip([None, *found], found, strict=False):
        spelled = word[0]
        is_namelike = (
            not spelled.islower() if has_case else spelled[0].isdigit() or not (len(spelled) < 2 or is_common(spelled))
        )
        goes_on = is_namelike or _JOINT.match(text, word.start())
        if run and not (goes_on and _BETWEEN_ITS_WORDS.fullmatch(text, run[-1].end(), word.start())):
            yield run
            run = []
        if not run and spelled[0].isdigit() and previous and previous[0].lower() not in GRAMMAR:
            run.append(previous)  # lemma 3
        is_initial = len(spelled) == 1 and text.startswith(". ", word.end())
        if run or (is_namelike and (is_initial or spelled.lower() not in GRAMMAR)):
            run.append(word)
    if run:
        yield run


def opens(name: Name, sentence: str) -> bool:
    """Whether it is the subject, as far as word order tells: it starts the sentence, or follows its first comma."""
    before = sentence[: name.start]
    return bool(re.fullmatch(r"\W*(?:The )?|(?:In|On|At|After|During|By|Born) [^,]*, (?:the )?", before))
