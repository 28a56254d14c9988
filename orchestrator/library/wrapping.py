"""Undoes the line breaks and hyphens that only a page's width put in a text."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_BROKEN = re.compile(r"(?<![^\W\d_])([^\W\d_]+)[-‐][ \t]*\n\s*([^\W\d_]+)")
_COMPOUNDS = re.compile(r"(twen|thir|for|fif|six|seven|eigh|nine)ty|self|half|great|well")
_BULLET = re.compile(r"\s*[-*•·▪]\s")
ENDS_SENTENCE = re.compile(r"""[.!?。]["'”’»)\]]*$""")
_NARROWEST, _WIDEST = 30, 135  # in characters; outside these, lines were not broken to fit a page


class Wrapping:
    """How one text was wrapped. Its own words show which hyphens belong, in any language."""

    def __init__(self, lines: Sequence[str]) -> None:
        lengths = sorted(len(line.rstrip()) for line in lines if line.strip())
        self._width = lengths[len(lengths) * 9 // 10] if lengths else 0
        text = "\n".join(lines).lower()
        self._words = set(_WORD.findall(_BROKEN.sub(" ", text)))
        broken = _BROKEN.findall(text)
        whole = sum(start + end in self._words for start, end in broken)
        compounds = sum(f"{start}-{end}" in self._words for start, end in broken)
        self._breaks_words = whole >= compounds or compounds < 3  # a typed text breaks only at a hyphen that is there

    def paragraphs(self, lines: Sequence[str]) -> Iterator[range]:
        """Which of these lines, none of them blank, belong together."""
        start = 0
        for index in range(1, len(lines) + 1):
            if index == len(lines) or not self._runs_on(lines[index - 1].rstrip(), lines[index]):
                yield range(start, index)
                start = index

    def join(self, lines: Sequence[str]) -> str:
        text = re.sub(r"\xad\s*", "", "\n".join(line.strip() for line in lines))
        text = re.sub(r"(?<=\S[-–—])\n", "", _BROKEN.sub(self._mended, text))
        return " ".join(text.split())

    def _runs_on(self, line: str, following: str) -> bool:
        if _BULLET.match(following):
            return False
        if following.lstrip()[0].islower() or line.endswith((",", "-", "\xad")):
            return True
        if not _NARROWEST <= self._width <= _WIDEST:
            return False
        if ENDS_SENTENCE.search(line) and following[0].isspace() and not line[0].isspace():
            return False
        return len(line) + len(following.split()[0]) >= 0.8 * self._width

    def _mended(self, broken: re.Match[str]) -> str:
        start, end = broken[1].lower(), broken[2].lower()
        is_compound = start + end not in self._words and (
            f"{start}-{end}" in self._words
            or broken[2].istitle()
            or _COMPOUNDS.fullmatch(start)
            or not self._breaks_words
        )
        return broken[1] + "-" * bool(is_compound) + broken[2]


def unwrap(text: str) -> str:
    """With each paragraph on one line."""
    lines = text.splitlines()
    if len(lines) == 1:
        return " ".join(text.split())
    wrapping = Wrapping(lines)
    runs = (list(run) for is_filled, run in groupby(lines, key=lambda line: bool(line.strip())) if is_filled)
    return "\n".join(wrapping.join(run[part.start : part.stop]) for run in runs for part in wrapping.paragraphs(run))
