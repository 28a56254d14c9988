"""Finds the stretches of a text that are not its author's own prose: quotations, code and mathematics."""

import re
from collections.abc import Iterable

Span = tuple[int, int]

# Each body stops at the next opening mark, so that marks which never close cost one pass in all.
_QUOTATION = re.compile(
    r"""
      (?<![\w\\])"[^"]*(?:"|\Z) | “[^“”]*(?:“[^“”]*”[^“”]*)?(?:[”"]|\Z) | „[^„“”]*[“”] | «[^«»]*» | »[^«»]*«
    | 「[^「」]*」 | 『[^『』]*』 | ``[^`]*?'' | \\enquote\{[^{}]*\}
    | (?<![\w)\]}'’|$])['‘](?=[^\s'])(?:[^'‘’]|(?<=\w)['’](?=[\w(]))+['’](?!\w)
    | ^[ \t]*>(?!=).*
    """,
    re.X | re.M,
)
_CODE_BLOCK = re.compile(r"^[ \t]*(`{3,}(?!.*`)|~{3,}).*(?s:.*?)(?:^[ \t]*\1[`~]*[ \t]*$|\Z)", re.M)
_CODE = re.compile(r"(?<!`)(`{1,3})(?!`)(?:(?!'')[^`]|(?<=\w)'')+\1(?!`)")
_MATHS = re.compile(
    r"""
      (?<!\\)\$\$(?:[^$\\]|\\.)+\$\$
    | (?<![\\$])\$(?![\s$])(?:[^$\\]|\\.)+(?<!\s)\$(?!\d)
    | \\\((?:[^\\]|\\[^()])+\\\) | \\\[(?:[^\\]|\\[^][])+\\\]
    | \\begin\{((?:equation|align|gather)\*?)\}(?:(?!\\begin\{\1).)+?\\end\{\1\}
    """,
    re.X | re.S,
)
_ADDRESS = re.compile(r"\b(?:https?://|www\.|doi:)[^\s<>]*[^\s<>.,;:)\]]")


def quotations(text: str) -> list[Span]:
    """With their marks. One that is opened and never closed runs to the end."""
    return _spans(_QUOTATION, blank(text, [*code(text), *maths(text)], "x"))


def code_blocks(text: str) -> list[Span]:
    return _spans(_CODE_BLOCK, text)


def code(text: str) -> list[Span]:
    """Blocks and inline code."""
    blocks = code_blocks(text)
    return sorted([*blocks, *_spans(_CODE, blank(text, blocks))])


def maths(text: str) -> list[Span]:
    """LaTeX between its delimiters. Prices, as in `$5 or $6`, are not."""
    return _spans(_MATHS, blank(text, code(text)))


def addresses(text: str) -> list[Span]:
    return _spans(_ADDRESS, text)


def blank(text: str, spans: Iterable[Span], filler: str = "\0") -> str:
    """The text with these stretches covered, and everything else in its place."""
    pieces, last = [], 0
    for start, end in sorted(spans):
        if end > max(start, last):
            pieces += [text[last:start], filler * (end - max(start, last))]
            last = end
    return "".join([*pieces, text[last:]])


def _spans(pattern: re.Pattern[str], text: str) -> list[Span]:
    return [found.span() for found in pattern.finditer(text)]
