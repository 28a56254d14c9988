"""Cuts Markdown or plain text into headings, paragraphs, code and the entries of its reference list."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from markdown_it import MarkdownIt

from orchestrator.documents.article.mentions import ANNOUNCEMENT
from orchestrator.text import tidy, words

# Plain text indents its paragraphs, and a footnote is not a link's definition.
_MARKDOWN = MarkdownIt("commonmark").disable(["code", "reference", "html_block", "inline"])
_HIDDEN = re.compile(r"\A---\n[\w -]{1,40}:.*\n(?:.*\n){0,100}?---\n|<!--(?:(?!<!--|-->)[\s\S])*-->")
_REFERENCES = re.compile(
    r"[*_\d. ]{0,8}(?:references?|bibliography|sources|works cited|literature(?: cited)?|(?:foot|end)?notes|citations)"
    r"(?: and \w+)?[*_: ]{0,4}",
    re.I,
)
_LABEL = re.compile(r"\[(\^[^\s\[\]]{1,40}|\d{1,3})\]:? |\[([^\[\]]{1,60})\]: (?=<?http)")
_NUMBERED = re.compile(r"(\d{1,3})[.)] ")
_DATED = re.compile(r"(?<![\d-])\d{3,4}(?![\d-])|://")


class ArticleBlock(NamedTuple):
    kind: Literal["heading", "paragraph", "quotation", "code", "note"]
    text: str
    label: str = ""  # by which the text cites a note


def blocks(text: str) -> Iterator[ArticleBlock]:
    number, quoted = "", 0
    in_heading = in_references = False
    for token in _MARKDOWN.parse(_HIDDEN.sub("", re.sub(r"\r\n?", "\n", text).replace("\xa0", " "))):
        if token.type == "list_item_open":
            number = token.info
        elif token.tag == "blockquote":
            quoted += token.nesting
        elif token.type.startswith("heading"):
            in_heading = token.nesting > 0
        elif token.type == "fence" and token.content.strip():
            yield ArticleBlock("code", token.content)
        for piece in _pieces(token.content, in_references) if token.type == "inline" else ():
            if listed := _NUMBERED.match(piece):
                number, piece = listed[1], piece[listed.end() :]
            if in_heading or _REFERENCES.fullmatch(piece):
                in_references = bool(_REFERENCES.fullmatch(piece))
                yield ArticleBlock("heading", piece)
            elif label := _LABEL.match(piece):
                yield ArticleBlock("note", piece[label.end() :], (label[1] or label[2]).lower())
            elif in_references:
                yield ArticleBlock("note", piece, number)
            elif words(piece):
                yield ArticleBlock("quotation" if quoted else "paragraph", piece)
            number = ""


def _pieces(paragraph: str, in_references: bool) -> Iterator[str]:
    """Notes and references are often written with no blank line between them."""
    lines: list[str] = []
    after_heading = is_dated = False
    for line in map(tidy, paragraph.split("\n")):
        is_heading = bool(not line[:1].islower() and _REFERENCES.fullmatch(line))
        is_next_entry = in_references and is_dated and line[:1].isupper() and _DATED.search(line)
        opens = any(form.match(line) for form in (_LABEL, _NUMBERED, ANNOUNCEMENT))
        if lines and (is_heading or after_heading or is_next_entry or opens):
            yield " ".join(lines)
            lines, is_dated = [], False
        lines.append(line)
        after_heading, in_references = is_heading, in_references or is_heading
        is_dated = is_dated or bool(_DATED.search(line))
    yield " ".join(lines)
