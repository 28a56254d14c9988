"""How a line opens, and where a step's marker stands."""

import re
from typing import NamedTuple

from orchestrator.score import spans

MARKER = re.compile(r"\\?\[ ?(?P<marker>[VS~∼])(?P<star>\\?\*)? ?\\?\](?P<nc> ?\\?\[NC\\?\])?(?!\w|\((?:http|#))")
NAMES = "lemma|claim|theorem|proposition|corollary|fact|observation|premise|case"
NUMBER = r"\d{1,6}(?:\.\d{1,3}){0,5}[a-z]?"

_FIRST = re.compile(MARKER.pattern.replace("VS~", "VSvs~").replace(r"(?!\w|", r"(?![a-z]|"))
_LOOSE = re.compile(rf"(?<![^\W_])(?<!\(original: ){MARKER.pattern}")
_MARKED = r"[\s*_`(:]{0,8}\\?\[[ ]?[VSvs~∼]\\?\*?[ ]?\\?\]"
_LEAD = re.compile(
    rf"""
    (?P<margin>[\s>]*+) (?: (?P<heading>\#{{1,6}})\s+ | (?P<bullet>[-*+•◦–])\s+ )?
    (?: [*_]{{0,2}} \(?
        (?P<number>
            \d{{1,3}}[a-z]?(?=[.)][*_]{{0,2}}(?:\s|$)) | \d{{1,2}}(?:\.\d{{1,2}}){{1,5}}(?=[.)]?[*_]{{0,2}}\s+[A-Z])
          | (?:[a-z]|[ivx]{{2,4}})(?=\)\s) | [a-h](?=\.\s[^\d])
          | (?:[A-Z]?{NUMBER}|[A-Za-z]|[IVX]{{2,4}}|[ivx]{{2,4}})(?=[.):]?{_MARKED})(?<![A-Za-z](?=[\s*_`(\\[]))
        )
        [.):]?[*_]{{0,2}}\s*+
    )?
    (?: [*_]{{0,2}} (?P<word>(?=[A-Z]|\w+\s\S+?{_MARKED})(?i:step|{NAMES}))\s+(?P<named>{NUMBER}|[IVX]{{1,4}}|[A-Z])
        (?=[.:)*_](?!\d)|\s*(?:$|[-–—(]|{_MARKED})) [*_]{{0,2}}(?:[.:)]|\s[-–—](?=\s))?[*_]{{0,2}}\s*+
    )?
    """,
    re.X,
)
_WRAPPED = re.compile(rf"\s?(\*\*|\*|__|)(?:{MARKER.pattern})\1")
# After the marker, `(1) and (2) give` and `Step 1 gives` are not labels.
LATE_LABEL = re.compile(rf"[\s*_]*+(?:(?i:step)\s+(?=\S+?[.:]\**\s)|(?=\S+?[.)]\s+[^a-z\s(]))\(?({NUMBER})[.:)][*_]*")


class LineOpening(NamedTuple):
    end: int
    indent: int
    heading: int  # its level, or 0
    is_item: bool
    word: str  # `step` in `Step 3`
    label: str  # `3`


def lead_of(line: str) -> LineOpening:
    found = _LEAD.match(line)
    assert found
    word = (found["word"] or "").lower()
    if word not in ("", "step") and found["number"]:  # `2. Lemma 5: ...` is step 2
        word = ""
    return LineOpening(
        end=found.end(),
        indent=len(found["margin"].expandtabs(4)),
        heading=len(found["heading"] or ""),
        is_item=bool(found["bullet"] or found["number"]) and not found["heading"],
        word=word,
        label=(found["named"] if word else found["number"]) or "",
    )


def opening_marker(line: str) -> re.Match[str] | None:
    """The marker that follows the lead. One in backticks is being talked about, unless the line is numbered."""
    lead = lead_of(line)
    wrapping = re.compile(r"[*_(`]{0,4}" if lead.label else r"[*_]{0,3}").match(line, lead.end)
    assert wrapping
    return _FIRST.match(line, wrapping.end())


def loose_markers(text: str) -> list[re.Match[str]]:
    """Those outside code, quotations and mathematics, and not part of a word, as in `k[V]`."""
    found = list(_LOOSE.finditer(text))
    if not found:
        return []
    formulas = [span for span in spans.maths(text) if not MARKER.fullmatch(text, *span)]
    own = spans.blank(text, [*spans.code(text), *spans.quotations(text), *formulas])
    return [marker for marker in found if own[marker.start()] != "\0"]


def marker_to_front(text: str) -> str:
    """Moves a marker that follows a title or a sentence, or ends the text, to where it belongs."""
    first_line = text.partition("\n")[0]
    start = lead_of(first_line).end
    for found in [] if opening_marker(first_line) else loose_markers(text)[:1]:
        before, after = text[start : found.start()].rstrip("*_ "), text[found.end() :].lstrip("*_")
        is_last = not after.partition("\n")[0].strip(" .") and (lead_of(first_line).is_item or start)
        if is_last or before.endswith((".", "!", "?", ":", ")", '"', "”", "$", "—")):
            wrapped = _WRAPPED.search(text, max(start, found.start() - 3))
            assert wrapped
            return f"{text[:start]}{found[0]} {text[start : wrapped.start()]}{text[wrapped.end() :]}"
    return text
