"""PDF, page by page, without running heads, page numbers or footnotes."""

import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, takewhile, zip_longest

from orchestrator.library import headings
from orchestrator.library.formats.pdf_pages import Line, Page, open_pdf
from orchestrator.library.outline import Block, Heading, Paragraph, outline
from orchestrator.library.reading import Reading, from_properties
from orchestrator.library.wrapping import ENDS_SENTENCE, Wrapping
from orchestrator.text import bare, count, listing

_FOLIO = re.compile(r"^\W*(?:(?i:page) )?(\d{1,4})\b|\b(\d{1,4})\W*$")
_NOTE = re.compile(r"\s*(\d{1,3}|[*†‡])")
_REST_OF_SENTENCE = re.compile(r""".{0,600}?(?<!\b[A-Z])[.!?]["'”’)]*(?= [^a-z]|$)""")
_RECOGNISE = "recognise its text first, with a program such as OCRmyPDF"


def read_pdf(data: bytes) -> Reading:
    pages, properties = open_pdf(data)
    locators = [f"p. {label}" for label in _labels(pages)]
    pages = _without_margins(pages)
    text = "".join(line.text for page in pages for line in page.lines)
    if not any(map(str.isalpha, text)):
        raise ValueError(f"is a PDF with no text, only pictures of pages or blank ones; {_RECOGNISE}")
    if sum(not character.isprintable() or character == "\ufffd" for character in text) > len(text) / 4:
        raise ValueError(f"is a PDF whose fonts do not say which letters they draw; {_RECOGNISE}")
    reading = outline(_blocks(pages, locators), from_properties(properties.get("Title"), properties.get("Author")))
    blank = [locator for locator, page in zip(locators, pages, strict=True) if not page.lines]
    if len(blank) > len(pages) / 10:
        warning = (
            f"no text on {count(len(blank), 'page')} of {len(pages):,} ({listing(blank)}); if scanned, {_RECOGNISE}"
        )
        return reading._replace(warnings=(*reading.warnings, warning))
    return reading


def _margins(page: Page) -> list[Line]:
    """The lines at the head and the foot."""
    ordered = sorted(page.lines, key=lambda line: line.height)
    return list(dict.fromkeys([*ordered[:2], *ordered[-2:]]))


def _offsets(page: Page, index: int) -> set[int]:
    """By how much each number in its margins is more than its place in the file."""
    folios = (found for line in _margins(page) if len(line.text) < 90 for found in _FOLIO.finditer(line.text))
    return {int(found[1] or found[2]) - index for found in folios}


def _printed_offset(pages: Sequence[Page]) -> int | None:
    offsets = Counter(offset for index, page in enumerate(pages) for offset in _offsets(page, index))
    return next((offset for offset, times in offsets.most_common(1) if times >= max(2, len(pages) / 2)), None)


def _labels(pages: Sequence[Page]) -> list[str]:
    """The file's own labels, or else the numbers printed on the pages, or else their places in the file."""
    places = [str(index + 1) for index in range(len(pages))]
    labels = [page.label.strip() or place for page, place in zip(pages, places, strict=True)]
    if labels != places or (offset := _printed_offset(pages)) is None:
        return labels
    return [str(index + offset) if index + offset > 0 else f"{place} of the file" for index, place in enumerate(places)]


def _without_margins(pages: Sequence[Page]) -> list[Page]:
    """A running head recurs at one height, or holds the page's number. So does a stamp on each page of a scan."""

    def shape(line: Line) -> tuple[str, int]:
        return re.sub(r"\d+", "", line.text).strip(), round(line.height / 4)

    recurring = Counter(seen for page in pages for seen in set(map(shape, _margins(page))))
    offset, body = _printed_offset(pages), _body_size(pages)
    kept = []
    for index, page in enumerate(pages):
        margins = {
            line
            for line in _margins(page)
            if (page.label in _ends(line) and not _is_sentence(line, page, body) and line.size <= 1.1 * body)
            or (line.size <= 1.1 * body and recurring[shape(line)] >= 3 and not _is_sentence(line, page, body))
            or (offset in _offsets(page._replace(lines=[line]), index) and not _is_sentence(line, page, body))
        }
        kept.append(page._replace(lines=[line for line in page.lines if line not in margins]))
    return kept


def _ends(line: Line) -> list[str]:
    return [*line.text.split()[:1], *line.text.split()[-1:]]


def _is_sentence(line: Line, page: Page, body: float) -> bool:
    """Whether it reads as a part of the text, and is set like one."""
    is_close = any(0 < abs(other.height - line.height) < 1.5 * body for other in page.lines)
    return line.size == body and len(line.text.split()) > 3 and (is_close or bool(ENDS_SENTENCE.search(line.text)))


def _body_size(pages: Sequence[Page]) -> float:
    sizes: Counter[float] = Counter()
    for page in pages:
        for line in page.lines:
            sizes[line.size] += len(line.text)
    # Where notes take more room than the text, the text is still the larger type.
    return max((size for size, letters in sizes.items() if letters >= max(sizes.values()) / 2), default=0)


def _without_notes(lines: list[Line], body: float) -> list[Line]:
    """Footnotes are in smaller type at the foot of a column, and start with their mark."""
    runs = [list(run) for _, run in groupby(lines, key=lambda line: line.size < 0.93 * body)]
    kept: list[Line] = []
    for run, following in zip_longest(runs, runs[1:]):
        if kept and run[0].size < 0.93 * body and (not following or following[0].height > run[-1].height):
            run = list(takewhile(lambda line: not _NOTE.match(line.text), run))
        kept += run
    return kept


def _blocks(pages: Sequence[Page], locators: Sequence[str]) -> list[Block]:
    body = _body_size(pages)
    wrapping = Wrapping([line.text for page in pages for line in page.lines if abs(line.size - body) < 1])
    has_bookmarks = sum(len(page.bookmarks) for page in pages) > 1
    blocks: list[Block] = []
    for page, locator in zip(pages, locators, strict=True):
        page = page._replace(lines=_without_notes(page.lines, body))
        found = list(_page_blocks(page, locator, wrapping, body, has_bookmarks=has_bookmarks))
        last, first = blocks[-1] if blocks else None, found[0] if found else None
        # A sentence that runs over the page belongs to the page on which it starts.
        is_cut = isinstance(last, Paragraph) and len(last.text) > 30 and not ENDS_SENTENCE.search(last.text)
        if last and is_cut and isinstance(first, Paragraph) and (rest := _REST_OF_SENTENCE.match(first.text)):
            blocks[-1] = last._replace(text=wrapping.join([last.text, rest[0]]))
            found[0] = first._replace(text=first.text[rest.end() :])
        blocks += (block for block in found if block.text)
    return blocks


def _page_blocks(page: Page, locator: str, wrapping: Wrapping, body: float, *, has_bookmarks: bool) -> Iterator[Block]:
    """The bookmarks are the headings. Without any, larger type is."""
    marked: dict[int, Heading] = {}
    for title, level in page.bookmarks if has_bookmarks else ():
        names = (bare(headings.subject_of(line.text.strip())) for line in page.lines)
        matches = (index for index, name in enumerate(names) if name and name == bare(headings.subject_of(title)))
        heading = Heading(title, level) if not re.fullmatch(r"(?i)(page|p\.?)? ?\d+", title) else None
        if heading and (index := next(matches, None)) is not None:
            marked[index] = heading
        elif heading:
            yield heading

    def kind(entry: tuple[int, Line]) -> Heading | float:
        return marked.get(entry[0]) or (entry[1].size if entry[1].size > 1.15 * body else 0)

    for key, group in groupby(enumerate(page.lines), key=kind):
        lines = [line.text for _, line in group]
        text = wrapping.join(lines) if key else ""
        if isinstance(key, Heading):
            yield key
        elif key and not has_bookmarks and len(text) <= 150:
            yield Heading(text, -key)
        elif key and (headings.is_contents(text) or headings.is_back_matter(text)):
            yield Heading(text, math.inf)
        elif not key or headings.subject_of(text):
            for part in wrapping.paragraphs(lines):
                yield Paragraph(wrapping.join(lines[part.start : part.stop]), page=locator)
