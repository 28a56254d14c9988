"""An author's Markdown as LaTeX: headings, lists, emphasis, code and mathematics. All else stays text."""

import re
from collections.abc import Iterator

from orchestrator.documents.checking.formulas import formula
from orchestrator.export.latex_text import escape
from orchestrator.score import spans

_BREAK = re.compile(r"\n(?=[ \t]*(?:\n|[-*+•>#|] |\(?\w{1,3}[.)] |[*_]{0,2}[A-Z][\w ]{1,20}[*_]{0,2}:))|(?<=#)\n")
_OPENING = re.compile(r"\s*(?:(?P<heading>#{1,6}) +|(?P<bullet>[-*+•]) +)?")
_EMPHASIS = re.compile(r"(?<![\w*\\])(\*\*|\*|_)(?=[^\s*_])([^*_]+)(?<=\S)\1(?![\w*])")
_HEADINGS = ("section", "subsection", "subsubsection")


def typeset(text: str, opener: str = "") -> Iterator[str]:
    """Its paragraphs. The `opener` is LaTeX to start the first one with."""
    last = 0
    for start, end in [*spans.code_blocks(text), (len(text), len(text))]:
        prose = text[last:start]
        cuts = [found.end() for found in _BREAK.finditer(spans.blank(prose, spans.maths(prose)))]
        for first, stop in zip([0, *cuts], [*cuts, len(prose)], strict=True):
            if opener or prose[first:stop].strip():
                yield _paragraph(prose[first:stop], opener)
                opener = ""
        if code := text[start:end].expandtabs(4).split("\n")[1:-1]:
            yield "\\\\\n".join(rf"\mbox{{}}\texttt{{{escape(line).replace(' ', '~')}}}" for line in code)
        last = end


def _paragraph(text: str, opener: str) -> str:
    opening = _OPENING.match(text)
    assert opening
    if not opener and re.fullmatch(r"[-=*_]{3,}", text.strip()):
        return r"\hrulefill"
    body = _inline(text[opening.end() :].rstrip())
    if opening["heading"] and (opener or r"\[" in body):
        return rf"{opener}{{\bfseries {body}}}"
    if opening["heading"]:
        return rf"\{_HEADINGS[min(len(opening['heading']), len(_HEADINGS)) - 1]}*{{{body}}}"
    return opener + r"\textbullet{} " * bool(opening["bullet"]) + body


def _inline(text: str) -> str:
    literal = {start: (end, formula(text[start:end])) for start, end in spans.maths(text)}
    literal |= {start: (end, rf"\texttt{{{escape(text[start:end].strip('`'))}}}") for start, end in spans.code(text)}
    covered = spans.blank(text, [(start, end) for start, (end, _) in literal.items()])
    for found in _EMPHASIS.finditer(covered):
        command = r"{\bfseries " if found[1] == "**" else r"{\itshape "
        literal |= {found.start(): (found.start(2), command), found.end(2): (found.end(), "}")}
    pieces, last = [], 0
    for start, (end, written) in sorted(literal.items()):
        if start >= last:
            pieces += [escape(text[last:start]), written]
            last = end
    return "".join([*pieces, escape(text[last:])])
