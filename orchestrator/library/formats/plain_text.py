"""Plain text, whose headings show only in how they are typed."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from orchestrator.library import headings
from orchestrator.library.formats import gutenberg
from orchestrator.library.formats.front_matter import split_front_matter
from orchestrator.library.outline import Block, Heading, Paragraph, names_translator, outline
from orchestrator.library.reading import Reading
from orchestrator.library.wrapping import ENDS_SENTENCE, Wrapping

_UNDERLINE = re.compile(r"\s*(={3,}|-{3,})\s*")
_MARKED = re.compile(r"(#{1,6}) +(\S.*)|(={2,6}) *([^=]+?) *={2,6}")
_ITALICS = re.compile(r"(?<!\w)_([^_]{1,500})_(?!\w)")
_PAGE_NUMBER = re.compile(r" ?[({](\d{1,4})[)}]")
_NUMERAL = re.compile(rf"{headings.ROMAN}\.?|\d{{1,3}}\.")
_THE_END = re.compile(r"(?:THE END|FINIS)\.?|(?:THE )?END OF [^a-z]{1,60}\.")
_NUMERAL_LEVEL, _NAMED_LEVEL = 6, 9


class _Typed(NamedTuple):
    """A paragraph as it was typed."""

    text: str
    lines: tuple[int, int]
    blank_before: int
    level: int | None  # of a heading that is marked as one


def read_plain_text(text: str) -> Reading:
    stated, text = split_front_matter(text)
    header, text = gutenberg.split_licence(text)
    typed = list(_paragraphs(_without_page_numbers(text).replace("\f", "").split("\n")))
    blocks = list(gutenberg.without_insertions(_nested(list(_blocks(typed)))))
    translated = names_translator(blocks) or gutenberg.names_translator(header)
    if header:
        blocks = gutenberg.without_title_page(blocks)
    return outline(blocks, gutenberg.header_citation(header), translated=translated)._replace(stated=stated)


def _without_page_numbers(text: str) -> str:
    """Numbers in brackets are a printed book's pages if they count up through the text, a page or so apart."""
    marks = list(_PAGE_NUMBER.finditer(text))
    pages = {
        mark.start()
        for before, after in pairwise(marks)
        if 0 < int(after[1]) - int(before[1]) <= 2
        for mark in (before, after)
    }
    steps = sorted(after - before for before, after in pairwise(sorted(pages)))
    if len(pages) < max(30, 0.8 * len(marks)) or steps[len(steps) // 4] < 800:
        return text
    return _PAGE_NUMBER.sub(lambda mark: "" if mark.start() in pages else mark[0], text)


def _paragraphs(lines: Sequence[str]) -> Iterator[_Typed]:
    wrapping, blank, number = Wrapping(lines), 2, 1
    for is_filled, group in groupby(lines, key=lambda line: bool(line.strip())):
        run = list(group)
        first, number = number, number + len(run)
        if not is_filled:
            blank += len(run)
            continue
        if len(run) > 1 and len(run[0]) <= 80 and _UNDERLINE.fullmatch(run[1]):
            yield _Typed(run[0].strip(), (first, first), blank, 1 if "=" in run[1] else 2)
            run, first = run[2:], first + 2
        for part in wrapping.paragraphs(run):
            text, level = _ITALICS.sub(r"\1", wrapping.join(run[part.start : part.stop])), None
            if len(part) == 1 and (marked := _MARKED.fullmatch(text)):
                text, level = marked[2] or marked[4], len(marked[1] or marked[3])
            yield _Typed(text, (first + part.start, first + part.stop - 1), blank, level)
            blank = 0


def _blocks(typed: Sequence[_Typed]) -> Iterator[Block]:
    levels = [each.level or _rank(each.text) for each in typed]
    names = _names(typed, levels)
    for index, (text, lines, _, _) in enumerate(typed):
        is_apparatus = len(text) < 30 and (headings.is_back_matter(text) or headings.is_contents(text))
        if _THE_END.fullmatch(text):
            continue
        if level := levels[index]:
            yield Heading(text, level)
        elif index in names or (is_apparatus and text[0].isupper()):
            yield Heading(text, _NAMED_LEVEL)
        else:
            yield Paragraph(text, lines=lines)


def _rank(text: str) -> int | None:
    if _NUMERAL.fullmatch(text):
        return _NUMERAL_LEVEL
    return headings.division_rank(text) if len(text) <= 150 and _is_title(headings.subject_of(text)) else None


def _names(typed: Sequence[_Typed], levels: Sequence[int | None]) -> set[int]:
    """Which paragraphs are headings that have no number."""
    if sum(len(each.text) for each in typed if each.text.isupper()) > 0.8 * sum(len(each.text) for each in typed):
        return set()  # as in a telegram
    named = {index for index in range(len(typed)) if not levels[index] and _looks_like_a_name(typed, index)}
    # Where headings have extra space above them, a line in capitals that has none is an inscription or a signature.
    spaced = {index for index in named if typed[index].blank_before > 1}
    if len(spaced) > 2:
        named = {index for index in named if index in spaced or levels[index - 1]}
    return named - {index - 1 for index in (*named, len(typed))}  # with no text under it, it is text itself


def _is_title(text: str) -> bool:
    return not text or headings.is_in_title_case(text) or (text[0].isupper() and not ENDS_SENTENCE.search(text))


def _looks_like_a_name(typed: Sequence[_Typed], index: int) -> bool:
    text = re.sub(r" ?\[\d+\]", "", typed[index].text)
    if not 2 < len(text) <= 80 or not text[0].isalnum() or text.endswith((",", ";", ":", "!", "?", '"', "”")):
        return False
    if text.isupper():
        return bool(re.search(r"[^\W\d_]{3}", text))
    following = typed[index + 1].text if index + 1 < len(typed) else ""
    return (
        headings.is_in_title_case(text)
        and len(text.split()) <= 8
        and text[-1].isalnum()
        and ":" not in text
        and not headings.is_in_title_case(following)
        and bool(ENDS_SENTENCE.search(following) or len(following) > 200)
    )


def _nested(blocks: Sequence[Block]) -> list[Block]:
    """A name just below a chapter's number is its title. One just above it names the work that the chapter is in."""
    nested: list[Block] = []
    for block in blocks:
        last = nested[-1] if nested else None
        if isinstance(block, Heading) and isinstance(last, Heading):
            is_name, follows_name = block.level == _NAMED_LEVEL, last.level == _NAMED_LEVEL
            if is_name and not follows_name and not headings.subject_of(last.text):
                nested[-1] = last._replace(text=f"{last.text.rstrip('.')}. {block.text}")
                continue
            if follows_name and not is_name:
                nested[-1] = last._replace(level=block.level - 0.5)
        nested.append(block)
    return nested
