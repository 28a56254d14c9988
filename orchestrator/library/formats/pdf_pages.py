"""Gets the lines of each page out of a PDF, with the size of their type."""

import re
import threading
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from statistics import median
from typing import NamedTuple

import pypdfium2 as pdfium

_ONE_AT_A_TIME = threading.Lock()  # PDFium is not safe for threads
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl", "ﬅ": "st", "ﬆ": "st"})
_HYPHENS = "\x02\ufffe"  # what PDFium gives for a hyphen and the line break after it
_LINE = re.compile(f"[^\r\n{_HYPHENS}]+[{_HYPHENS}]?")
_TAKES_A_POWER = re.compile(r"(?<![^\W\d])(10|[ck]?m)$")


class Line(NamedTuple):
    text: str
    size: float
    height: float
    """How far it stands above the foot of the page."""


class Page(NamedTuple):
    lines: list[Line]
    label: str
    bookmarks: list[tuple[str, int]]
    """The title and level of each that points here."""


def open_pdf(data: bytes) -> tuple[list[Page], dict[str, str]]:
    """Its pages and its properties."""
    try:
        with _ONE_AT_A_TIME, closing(pdfium.PdfDocument(data)) as pdf:
            bookmarks = defaultdict(list)
            for bookmark in pdf.get_toc():
                if target := bookmark.get_dest():
                    bookmarks[target.get_index()].append((bookmark.get_title(), bookmark.level))
            pages = []
            for index in range(len(pdf)):
                with closing(pdf[index]) as page, closing(page.get_textpage()) as text:
                    pages.append(Page(list(_lines(text)), pdf.get_page_label(index), bookmarks[index]))
            return pages, pdf.get_metadata_dict()
    except (pdfium.PdfiumError, UnicodeError) as error:
        if "password" in str(error).lower():
            raise ValueError("is a PDF with a password; save a copy without one") from None
        raise ValueError("is a damaged PDF, or was cut short; fetch or save it again") from None


def _lines(page: pdfium.PdfTextPage) -> Iterator[Line]:
    # A character at a time, since the whole text's indexes are not those of the characters' boxes.
    codes = (pdfium.raw.FPDFText_GetUnicode(page.raw, index) for index in range(page.count_chars()))
    text = "".join(chr(code) if 0 < code < 0x110000 else "\ufffd" for code in codes)
    last: Line | None = None
    for found in _LINE.finditer(text):
        inked = [index for index in range(*found.span()) if not text[index].isspace()]
        if not inked:
            continue
        measures = [_measure(page, index) for index in inked[:: len(inked) // 7 + 1]]
        size, height = (median(column) for column in zip(*measures, strict=True))
        line = Line(_without_note_marks(page, found, size, height), round(size, 1), height)
        if last and abs(last.height - height) < 0.6 * max(last.size, size):  # PDFium breaks a line at a raised mark
            is_mark = line.text.strip().isdigit() and size < 0.85 * last.size
            gap = " " * line.text[:1].isalnum()
            last = max(last, line, key=lambda part: len(part.text))._replace(
                text=last.text + ("" if is_mark else gap + line.text)
            )
            continue
        if last:
            yield last
        last = line
    if last:
        yield last


def _measure(page: pdfium.PdfTextPage, index: int) -> tuple[float, float]:
    """A character's size, and the height of its baseline."""
    matrix = pdfium.raw.FS_MATRIX()
    pdfium.raw.FPDFText_GetMatrix(page.raw, index, matrix)
    size = pdfium.raw.FPDFText_GetFontSize(page.raw, index) * abs(complex(matrix.c, matrix.d))
    return size, matrix.f if abs(matrix.a) >= abs(matrix.b) else -matrix.e * (1 if matrix.b > 0 else -1)


def _without_note_marks(page: pdfium.PdfTextPage, line: re.Match[str], size: float, height: float) -> str:
    """A raised 3 after "in 69" must not make it 693."""
    kept = ""
    for index, character in enumerate(line[0], line.start()):
        if character.isdigit() and kept.strip():
            own_size, own_height = _measure(page, index)
            if own_size < 0.85 * size and own_height > height + 0.15 * size:
                is_power = _TAKES_A_POWER.search(kept[-4:].rstrip("^")) or re.search(r"\^\d$", kept[-2:])
                character = "^" * ("^" not in kept[-2:]) + character if is_power else ""
        kept += "-" if character and character in _HYPHENS else character
    return kept.translate(_LIGATURES).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
