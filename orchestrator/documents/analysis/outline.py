"""Tells a document's steps from the rest of it."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple, cast

from orchestrator.documents.analysis import notes
from orchestrator.documents.analysis.blocks import RULE, Block, read_blocks, read_lines
from orchestrator.documents.analysis.fields import opens_field
from orchestrator.documents.analysis.leads import MARKER, lead_of, loose_markers, marker_to_front, opening_marker
from orchestrator.documents.analysis.numbering import Numbering
from orchestrator.errors import InputError
from orchestrator.schema.analysis import Kind, WrittenStep
from orchestrator.schema.marks import override_note
from orchestrator.schema.topic import Marker
from orchestrator.text import NOT_TEXT

MAX_CHARACTERS = 5_000_000
MAX_STEP_CHARACTERS = 20_000

# As on the console, the file must not move the cursor or reverse a line.
_CONTROL = re.compile("[\x01-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]")
_APPARATUS = re.compile(
    r"(?i)[#*_\d. ]{0,12}(?:references|bibliography|works cited|(?:primary |secondary )?sources|literature"
    r"|(?:foot|end)?notes|(?:table of )?contents|notation|to ?do|(?P<legend>legend|key|(?:confidence )?markers))[*_: ]*"
)
_LEGEND = re.compile(r"(?i)[\s*_`:–—-]*(=|means|for)? ?(?:verified|suggested|speculative)\b(?(1)|\W*(?:$|\[[S~]\]))")
_CARRIES_ON = re.compile(r"\s*(?:\$\$|\\\[|\\begin|[>\"“]|\W{0,2}(?:Indeed|This follows)\b|(?:where|and|so|for|by)\b)")
_CONCLUDES = re.compile(r"(?:Therefore|Hence|Thus|Consequently|It follows)\b")
_NOTE = rf"(?: [-–—] )?(?:\(|[*_]{{1,2}})?{notes.OVERRIDE.pattern}\.?(?:\)|[*_]{{1,2}})?"
_OWN_OVERRIDE = re.compile(rf"\n[ \t]*+(?:- )?{_NOTE} *$|{_NOTE}", re.M)


class Outline(NamedTuple):
    parts: list[str | int]  # the text between the steps, and each step's index
    steps: list[WrittenStep]
    numbering: Numbering
    kind: Kind | None  # as an earlier warning called it
    warnings: list[str]


def read_outline(text: str) -> Outline:
    lines, kind = read_lines(_clean(text))
    for indented_code in (True, False):  # a plain text file may indent all its steps
        blocks = read_blocks(lines, indented_code=indented_code)
        apparatus, marked = _survey(blocks)
        if marked:
            break
    starts = marked | set(_unmarked_steps(blocks, marked, apparatus))
    if not starts:
        raise InputError("no steps found; a step is a list item or a paragraph that starts with [V], [S] or [~]")

    groups: list[list[Block]] = []
    for block in blocks:
        if groups and groups[-1][0] in starts and block not in starts and _belongs(block, groups[-1][0]):
            groups[-1].append(block)
        else:
            groups.append([block])
    parts: list[str | int] = []
    steps: list[WrittenStep] = []
    warnings: list[str] = []
    for first, *rest in groups:
        parts += [line.text for line in first.gap]
        if first in starts:
            parts.append(len(steps))
            steps.append(_step(first, rest, warnings))
        else:
            parts.append("\n".join(line.text for line in first.lines))
            if first not in apparatus and first.lines[0].kind == "text" and _has_stray_marker(first.text):
                warnings.append(f"line {first.lines[0].number}: a marker here starts no step, so it is not checked")
    numbering = Numbering(blocks, {group[0]: steps[i] for i, group in enumerate(g for g in groups if g[0] in starts)})
    return Outline(parts, steps, numbering, cast(Kind | None, kind), warnings)


def _clean(text: str) -> str:
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"longer than the limit of {MAX_CHARACTERS:,} characters")
    text = re.sub(r"\r\n?", "\n", text.replace("\ufeff", ""))
    for number, line in enumerate(text.split("\n"), 1):
        if NOT_TEXT.search(line):
            raise InputError(f"line {number}: holds bytes that are not text; save the file as UTF-8")
        if len(line) > MAX_STEP_CHARACTERS:
            raise InputError(f"line {number}: longer than the limit of {MAX_STEP_CHARACTERS:,} characters")
    return _CONTROL.sub(" ", text)


def _survey(blocks: list[Block]) -> tuple[set[Block], set[Block]]:
    """The blocks of a bibliography, a legend or the like; and those that have a marker."""
    apparatus, marked = set(), set()
    section = None
    for block in (block for block in blocks if not block.is_code):
        if block.lead.heading or (not block.lead.indent and (block.gap or block is blocks[0])):
            title = _APPARATUS.fullmatch(block.lines[0].text)
            ends = block.lead.heading or (section and section["legend"] and len(apparatus) > 1)
            section = title or (None if ends else section)
        first_line = marker_to_front(block.text).partition("\n")[0]
        marker = None if opens_field(block.text) else opening_marker(first_line)
        legend = section and section["legend"] and re.search(r"(?i)verified|suggested|speculative", first_line)
        if marker and not legend and not _is_legend(block.text):
            marked.add(block)
            section = None
        elif section:
            apparatus.add(block)
    return apparatus, marked


def _is_legend(text: str) -> bool:
    first = MARKER.search(text)
    return bool(first and _LEGEND.match(text, first.end()))


def _has_stray_marker(text: str) -> bool:
    return bool(loose_markers(text)) and not _is_legend(text)


def _unmarked_steps(blocks: list[Block], marked: set[Block], apparatus: set[Block]) -> Iterator[Block]:
    """What stands beside a marked step in a list, is numbered like one, or concludes a run of marked paragraphs."""
    holders = set()
    for block in marked:
        while block.parent and block.parent not in holders:
            block = block.parent
            holders.add(block)
    lists: dict[Block | None, list[list[Block]]] = defaultdict(lambda: [[]])
    for block in blocks:
        runs = lists[block.parent]
        if not block.is_code and not opens_field(block.text) and block not in apparatus:
            if runs[-1] and _style(runs[-1][-1]) != _style(block):
                runs.append([])
            runs[-1].append(block)

    inside = set(marked)  # the steps so far, and all that they hold
    beside = {block for runs in lists.values() for run in runs if not marked.isdisjoint(run) for block in run}
    listed = {block for runs in lists.values() for run in runs for block in run}
    for block in blocks:
        lead = block.lead
        if lead.is_item and not lead.word:
            is_step = block in beside or (block.parent not in inside and bool(lead.label or not marked))
        elif lead.word:
            is_step = lead.word == "step" and (block in beside or block.parent not in inside)
        else:
            is_step = block in beside and block.parent not in inside and bool(_CONCLUDES.match(block.text))
        is_step &= block in listed and block not in holders and not RULE.fullmatch(block.text)
        if is_step and not _is_legend(block.text):
            yield block
        if is_step or block.parent in inside:
            inside.add(block)


def _style(block: Block) -> tuple[object, ...]:
    return block.lead.heading, block.lead.is_item, bool(block.lead.label)


def _belongs(block: Block, step: Block) -> bool:
    if block.lead.heading or (RULE.fullmatch(block.text) and block.parent is not step):
        return False
    if block.gap and not block.lead.indent and _APPARATUS.fullmatch(block.lines[0].text):
        return False
    if block.lines[0].kind == "note" or opens_field(block.text) or _CARRIES_ON.match(block.text):
        return True
    ancestor = block.parent
    while ancestor and ancestor is not step:
        ancestor = ancestor.parent
    is_detail = not block.gap and (block.is_code or (block.lead.is_item and not block.lead.label))
    return ancestor is step or (is_detail and _style(block) != _style(step) and block.lead.indent >= step.lead.indent)


def _step(first: Block, rest: list[Block], warnings: list[str]) -> WrittenStep:
    number = first.lines[0].number
    later = [line for block in rest for line in (*block.gap * bool(block.text), *block.lines)]
    text = "\n".join([marker_to_front(first.text), *(line.text for line in later if line.kind != "note")])
    if len(text) > MAX_STEP_CHARACTERS:
        raise InputError(f"line {number}: the step is longer than the limit of {MAX_STEP_CHARACTERS:,} characters")
    first_line = text.partition("\n")[0]
    if not (marker := opening_marker(first_line)):
        lead = text[: lead_of(first_line).end]
        return WrittenStep(number, lead + " " * bool(lead[-1:].strip()), " " + text[len(lead) :], None)

    noted = [note for line in (*first.lines, *later) if line.kind == "note" and (note := notes.note_in(line.text))]
    body = text[marker.end() :]
    if marker["star"] and (own := notes.OVERRIDE.search(body)):
        noted, body = [*noted, own[0]], _OWN_OVERRIDE.sub("", body).rstrip(" ")
        body = " " * body[:1].isalnum() + body
    if any(inner["marker"] == "~" for inner in loose_markers(body)):
        warnings.append(f"line {number}: a [~] inside this step starts no step of its own, so it is not counted")
    claimed = cast(Marker, marker["marker"].upper().replace("∼", "~"))
    step = WrittenStep(number, text[: marker.start()], body, claimed, translated=bool(marker["nc"]))
    step = notes.with_notes(step, noted, starred=bool(marker["star"]))
    if marker["star"] and not step.override:
        warnings.append(f'line {number}: the star is dropped for want of a note such as "{override_note("S")}"')
    return step
