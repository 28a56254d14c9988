"""Cuts a document into blocks: headings, list items, paragraphs and code."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from orchestrator.documents.analysis.fields import opens_field
from orchestrator.documents.analysis.leads import MARKER, LineOpening, lead_of, loose_markers, opening_marker
from orchestrator.documents.analysis.notes import note_in
from orchestrator.errors import InputError

RULE = re.compile(r"\s*(?:([-*_=]) ?)(?:\1 ?){2,}+\s*")
_FENCE = re.compile(r"[\s>]*+(?:(?:[-*+]|\d+[.)]) )?(`{3,}+(?!.*`)|~{3,}+|<!--(?!.*-->))")
_OPENING = re.compile(
    r"\W{0,4}(?:WARNING:\W{1,3}This (?P<kind>proof|analysis) contains \d+ speculative step\(s\) that need verification"
    r"|(?P<list>Speculative steps)|Confidence:\W{1,3}\d+ verified, \d+ suggested, \d+ speculative)\W{0,4}"
)
_DISPLAY = re.compile(r"\$\$|\\[\[\]]|\\(?:begin|end)\{")
_ENDS_IN_MARKER = re.compile(rf"[.!?][)\"”]? +\**(?:{MARKER.pattern})\**\s*$")
_FOOTNOTE = re.compile(r"\s*\[\^?[\w+-]+\]:? ")


class Line(NamedTuple):
    number: int
    text: str
    kind: Literal["text", "blank", "code", "note"]


@dataclass(eq=False)
class Block:
    lines: list[Line]
    gap: list[Line]  # the blank lines before it
    lead: LineOpening
    is_code: bool = False
    parent: "Block | None" = field(default=None, repr=False)

    @property
    def text(self) -> str:
        return "\n".join(line.text for line in self.lines if line.kind != "note")


def read_lines(text: str) -> tuple[list[Line], str | None]:
    """The lines, less the warning and summary of an earlier check; and what that warning called the document."""
    lines: list[Line] = []
    kind = fence = dropping = None
    opened = 0
    for number, line in enumerate(text.split("\n"), 1):
        is_blank = not line.replace(">", "").strip()
        if fence:
            lines.append(Line(number, line, "code"))
            bare = line.strip(" \t>")
            if "-->" in line if fence == "<!--" else bare.startswith(fence) and not bare.strip(fence[0]):
                fence = None
        elif (found := _OPENING.fullmatch(line)) and (dropping or not found["list"]):
            dropping, kind = found, found["kind"] or kind
        elif not (dropping and (is_blank or (dropping["list"] and re.match(r"- Step [\w.]+: ", line)))):
            dropping = None
            if (found := _FENCE.match(line)) or re.fullmatch(r"\s*<!--.*-->\s*", line):
                fence, opened = found and found[1], number
                lines.append(Line(number, line, "code"))
            elif is_blank or note_in(line):
                lines.append(Line(number, line, "blank" if is_blank else "note"))
            else:
                lines += (Line(number, part, "text") for part in _one_step_each(line))
    if fence:
        raise InputError(f"line {opened}: this {fence} is never closed, so it would hide every step after it")
    return lines, kind


def _one_step_each(line: str) -> Iterator[str]:
    """Breaks a line before each later marker that opens a sentence."""
    margin, start = line[: len(line) - len(line.lstrip())], 0
    for marker in loose_markers(line)[1:]:
        ends_sentence = re.search(r"[.!?][)\"”]? $", line[max(0, marker.start() - 3) : marker.start()])
        if ends_sentence and re.match(r" +\w", line[marker.end() : marker.end() + 9]):
            yield margin * bool(start) + line[start : marker.start()].rstrip()
            start = marker.start()
    yield margin * bool(start) + line[start:]


def read_blocks(lines: list[Line], *, indented_code: bool) -> list[Block]:
    """With `indented_code`, four spaces after a blank line start a code block, as they do in Markdown."""
    blocks: list[Block] = []
    gap: list[Line] = []
    ancestors: list[Block] = []
    in_display = False
    for line in lines:
        last = blocks[-1] if blocks else None
        if line.kind == "blank":
            gap += [line] * bool(last)
            in_display = False
            continue
        lead = lead_of(line.text)
        if last and not gap and _continues(last, line, lead, in_display):
            last.lines.append(line)
        else:
            block = Block([line], gap, lead, is_code=line.kind == "code")
            while ancestors and not _holds(ancestors[-1], block):
                ancestors.pop()
            block.parent = ancestors[-1] if ancestors else None
            inset = block.parent.lead.indent + 4 if block.parent and block.parent.lead.is_item else 0
            follows_code = last and last.is_code and last.lines[0].kind == "text"
            block.is_code |= indented_code and bool(gap or follows_code) and lead.indent >= inset + 4
            if block.is_code:
                block.lead = LineOpening(0, lead.indent, 0, False, "", "")
            else:
                ancestors.append(block)
            blocks.append(block)
            gap, in_display = [], False
        in_display ^= line.kind == "text" and len(_DISPLAY.findall(line.text)) % 2 == 1
    return blocks


def _continues(block: Block, line: Line, lead: LineOpening, in_display: bool) -> bool:
    if line.kind == "note":
        return True
    if line.kind == "code" or block.is_code:
        return line.kind == block.lines[0].kind == "code"
    if block.lead.heading or opening_marker(line.text) or RULE.fullmatch(block.lines[0].text):
        return False
    if in_display:
        return True
    if lead.heading or lead.is_item or lead.word or RULE.fullmatch(line.text) or _FOOTNOTE.match(line.text):
        return False
    is_next_step = _ENDS_IN_MARKER.search(line.text) and not opens_field(line.text) and MARKER.search(block.text)
    return not is_next_step


def _holds(outer: Block, inner: Block) -> bool:
    a, b = outer.lead, inner.lead
    if a.heading or b.heading:
        return bool(a.heading) and not 0 < b.heading <= a.heading
    if a.word and not a.is_item and not b.word and b.indent >= a.indent:  # `Step 2.` heads what follows it
        return b.is_item or not inner.gap or len(outer.text) <= a.end
    return b.indent >= a.indent + 2
