"""Word files, as they read with their tracked changes accepted, and without footnotes or comments."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator, Mapping

import docx
from docx.oxml.ns import qn
from lxml import etree

from orchestrator.library.outline import Block, Heading, Paragraph, outline
from orchestrator.library.reading import Reading, filled, from_properties
from orchestrator.read.limits import MAX_FILE_BYTES, require_within

_SPACES = {qn("w:tab"): " ", qn("w:br"): " ", qn("w:cr"): " ", qn("w:noBreakHyphen"): "-"}
_UNSEEN = (qn("w:del"), qn("w:moveFrom"), qn("w:txbxContent"))
_NOT_TEXT = re.compile(r"toc.*|table of figures|index \d|bibliography|caption")


def read_word(data: bytes) -> Reading:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if "[Content_Types].xml" not in archive.namelist():
                raise KeyError
            unpacked = sum(member.file_size for member in archive.infolist())
        if unpacked <= MAX_FILE_BYTES // 2:
            document = docx.Document(io.BytesIO(data))
    except (KeyError, ValueError, RuntimeError, EOFError, zipfile.BadZipFile, zlib.error, etree.LxmlError):
        raise ValueError("is damaged, or is a zipped file other than Word's; save it as .docx, PDF or text") from None
    require_within(unpacked, MAX_FILE_BYTES // 2, "bytes when unpacked")
    styles = {style.style_id: _lineage(style) for style in document.styles}
    blocks = list(_blocks(document.element.body, styles))
    title = next((block.text for block in blocks if isinstance(block, Heading) and block.level == 0), None)
    properties = document.core_properties
    return outline(blocks, filled(title=title) | from_properties(properties.title, properties.author))


def _lineage(style: object) -> list[str]:
    """A style's name, and those of the styles that it is based on."""
    names: list[str] = []
    while style is not None and (name := (getattr(style, "name", None) or "").lower()) not in names:
        names.append(name)
        style = getattr(style, "base_style", None)
    return names


def _blocks(parent: etree._Element, styles: Mapping[str, list[str]]) -> Iterator[Block]:
    for element in parent:
        if element.tag == qn("w:tr"):
            cells = (" ".join(map(_text, cell.iter(qn("w:p")))).strip() for cell in element.iterfind(qn("w:tc")))
            yield Paragraph("; ".join(filter(None, cells)))
        elif element.tag != qn("w:p"):
            yield from _blocks(element, styles)
        elif text := _text(element).strip():
            style = element.find(f"{qn('w:pPr')}/{qn('w:pStyle')}")
            names = styles.get("" if style is None else style.get(qn("w:val"), ""), [""])
            levels = [int(name[-1]) for name in names if re.fullmatch(r"heading \d", name)]
            if not _NOT_TEXT.fullmatch(names[0]):
                yield (
                    Heading(text, 0) if names[0] == "title" else Heading(text, levels[0]) if levels else Paragraph(text)
                )


def _text(paragraph: etree._Element) -> str:
    return "".join(
        _SPACES.get(str(part.tag)) or part.text or ""
        for run in paragraph.iter(qn("w:r"))
        if next(run.iterancestors(*_UNSEEN), None) is None and run.find(f"{qn('w:rPr')}/{qn('w:vanish')}") is None
        for part in run.iterchildren(qn("w:t"), *_SPACES)
    )
