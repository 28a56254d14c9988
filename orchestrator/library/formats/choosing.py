"""Tells a file's format, and hands it to that format's reader. A reader's library is loaded only when it is needed."""

import re
import unicodedata

from orchestrator.library.reading import Reading
from orchestrator.text import decode

MARKDOWN = (".md", ".markdown", ".qmd", ".rmd")
HTML = (".html", ".htm", ".xhtml")
TEI = (".xml", ".tei")
JSON = (".jsonl", ".ndjson", ".json")
BIBLIOGRAPHIES = (".bib", ".bibtex", ".ris")
DOCUMENTS = (".txt", ".text", *MARKDOWN, *HTML, ".pdf", ".docx", *TEI, *JSON)
FORMATS = "text, Markdown, HTML, PDF, Word (.docx), TEI or JSON Lines"

_REFUSED = {
    b"\xd0\xcf\x11\xe0": "is an old .doc file, or has a password; save it as a plain .docx",
    b"{\\rtf": "is an RTF file; save it as .docx or text",
    b"\x1f\x8b": "is compressed; unpack it first",
    **dict.fromkeys((b"\x89PNG", b"\xff\xd8\xff", b"II*\x00"), "is a picture; recognise its text first"),
}
_DECLARED = re.compile(rb"""(?i)<\?xml[^>]*encoding=["']([\w-]+)|<meta[^>]*charset=["']?([\w-]+)""")
_STARTS_AS_HTML = re.compile(r"(?i)\s*(<\?xml[^>]*>\s*)?<(!doctype html|html)")
_STARTS_AS_XML = re.compile(r"\s*<(\?xml|TEI|!DOCTYPE TEI)")
_COLOUR = re.compile(r"\x1b\[[\d;]{0,30}m")
_CONTROL = re.compile("[\x00-\x08\x0e-\x19]")


def text_of(data: bytes, suffix: str, encoding: str | None, configured: str | None) -> str:
    """A page or an XML file may declare its own encoding."""
    if not encoding and suffix in (*HTML, *TEI) and (declared := _DECLARED.search(data[:2048])):
        name = (declared[1] or declared[2]).decode().lower()
        encoding = {"iso-8859-1": "windows-1252", "utf-16": "utf-8"}.get(name, name)  # as browsers read these
    text = decode(data, encoding, configured=configured).rstrip("\x1a\x00")
    text = unicodedata.normalize("NFC", _COLOUR.sub("", text))
    if len(_CONTROL.findall(text)) > 1 + len(text) // 100:
        raise ValueError(f"is not {FORMATS}")
    return re.sub(r"\r\r?\n|\r", "\n", text)


def read_file(data: bytes, suffix: str, encoding: str | None, configured: str | None) -> Reading:
    """What is in a file counts for more than its name."""
    for signature, cause in _REFUSED.items():
        if data.startswith(signature):
            raise ValueError(cause)
    if data.lstrip().startswith(b"%PDF-") or (suffix == ".pdf" and b"%PDF-" in data[:1024]):
        from orchestrator.library.formats.pdf import read_pdf

        return read_pdf(data)
    if data.startswith(b"PK\x03\x04"):
        from orchestrator.library.formats.word import read_word

        return read_word(data)
    if suffix in (".pdf", ".docx") and data:
        raise ValueError(f"is named {suffix}, but is no such file; fetch or save it again")
    return _read_text(text_of(data, suffix, encoding, configured), suffix)


def _read_text(text: str, suffix: str) -> Reading:
    from orchestrator.library.formats import markup, plain_text, tei

    if not text.strip():
        return Reading(())
    if suffix in HTML or _STARTS_AS_HTML.match(text):
        return markup.read_html(text)
    if suffix in TEI or _STARTS_AS_XML.match(text):
        return tei.read_tei(text)
    return markup.read_markdown(text) if suffix in MARKDOWN else plain_text.read_plain_text(text)
