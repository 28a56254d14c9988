"""An analysis in CommonMark, safe for GitHub's extensions too."""

import re
from collections.abc import Iterator

from orchestrator.explain.outline import AnalysisOutline, OutlineBlock
from orchestrator.score.markers import preamble

_HEADINGS = {"title": "# ", "heading": "## ", "subheading": "### ", "text": ""}
_MARKUP = re.compile(
    r"[\\`*<&|$#]"
    r"|(?<!\[)~|~(?!\])"
    r"|(?<![^\W_])_|_(?![^\W_])"  # within a word, an underscore is plain
    r"|\[(?![VS~]\])|(?<=\])[(:]"  # so is a bare marker
    r"|^[-+=>\[]"
)
_NUMBERED = re.compile(r"^(\d+)([.)])")
_BREAKS = re.compile("[\t\n\r\u2028\u2029]")
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def markdown(analysis: AnalysisOutline) -> Iterator[str]:
    for line in preamble([(marker, escape(" ".join(why.split()))) for marker, why in analysis.steps]):
        yield f"{line}\n"
    bullet = ""  # of the item before
    for block in analysis.blocks:
        if block.kind == "detail":
            yield f"{' ' * len(bullet)}- {escape(block.text)}\n"
            continue
        before, bullet = bullet, _bullet(block)
        continues_a_list = before and bullet and before[-2] == bullet[-2]
        marker = f"{block.marker} " if block.marker else ""
        yield "\n" * (not continues_a_list) + f"{_HEADINGS.get(block.kind, bullet)}{marker}{escape(block.text)}\n"


def _bullet(block: OutlineBlock) -> str:
    return "" if block.kind != "item" else f"{block.number}. " if block.number else "- "


def escape(text: str) -> str:
    """One line that renders as the text: no markup, link, HTML or formula comes of it."""
    text = _NUMBERED.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", text.strip()))
    return _CONTROL.sub(" ", _BREAKS.sub(lambda found: f"&#{ord(found[0])};", text))
