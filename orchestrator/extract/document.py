"""Opens a text, and tells where in it something stands."""

import re
import sys
from bisect import bisect_right
from functools import cached_property
from pathlib import Path
from typing import Any

import yaml

from orchestrator.errors import InputError
from orchestrator.score.spans import code_blocks
from orchestrator.text import NOT_TEXT, Stretch, clip, decode, mend

MAX_TEXT_BYTES = 5_000_000
_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(?=[\w-]{1,40}:)((?:.*\n){1,100}?)(?:---|\.\.\.)[ \t]*(?:\n|\Z)")
_CONTROL = re.compile("[\x00-\x08\x0e-\x19]")  # not those for a page break, a colour or the end of a file
_OTHER_FORMATS = {
    b"%PDF": "a PDF",
    b"PK\x03\x04": "a Word, EPUB or other zipped file",
    b"\xd0\xcf\x11\xe0": "an old Word or Office file",
    b"{\\rtf": "an RTF file",
}
_CONVERT = "save it as plain text or Markdown first (pdftotext and pandoc can)"
_COLOUR = re.compile(r"\x1b\[[\d;]{0,30}m")
# Not by a Markdown parser, which takes most of a minute over the longest lists.
_HEADING = re.compile(r"^ {0,3}#{1,6}[^\S\n]+(\S.*)|(?:\A|(?<=\n\n))(\S.*)\n(?:={3,}|-{3,})[ \t]*$", re.M)
_LONGEST_HEADING = 80


class Document:
    def __init__(self, text: str, name: str) -> None:
        self.name = name
        self.warnings: list[str] = []
        text = re.sub(r"\r\r?\n|\r", "\n", _COLOUR.sub("", text))
        self.text = mend(text)
        if stray := NOT_TEXT.search(text):
            self.warnings.append(f"{name}, line {self.line(stray.start())}: bytes that are not text were read as �")
        found = _FRONT_MATTER.match(self.text)
        self.front_matter = self._fields(found) if found else {}
        self.body = Stretch(found.end() if found else 0, len(self.text))
        if not re.search(r"[^\W_]", self[self.body]):
            raise InputError(f"{name}: there is no text in it")

    def __getitem__(self, stretch: Stretch) -> str:
        return self.text[stretch.start : stretch.end]

    def line(self, offset: int) -> int:
        return bisect_right(self._line_starts, offset)

    def lines(self, stretch: Stretch) -> tuple[int, int]:
        """The first and the last, not counting the space around it."""
        part = self[stretch]
        return self.line(stretch.end - len(part.lstrip())), self.line(stretch.start + len(part.rstrip()) - 1)

    def heading(self, stretch: Stretch) -> str | None:
        """The nearest one above its start."""
        above = bisect_right(self._headings, self.lines(stretch)[0], key=lambda heading: heading[0])
        return self._headings[above - 1][1] if above else None

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(found.end() for found in re.finditer("\n", self.text))]

    @cached_property
    def _headings(self) -> list[tuple[int, str]]:
        body, headings = self[self.body], []
        fences = [edge for block in code_blocks(body) for edge in block]
        for found in _HEADING.finditer(body):
            if bisect_right(fences, found.start()) % 2 == 0:
                title = " ".join((found[1] or found[2]).split()).rstrip("# ")
                headings.append((self.line(self.body.start + found.start()), clip(title, _LONGEST_HEADING)))
        return headings

    def _fields(self, found: re.Match[str]) -> dict[str, Any]:
        try:
            fields = yaml.load(found[1], yaml.BaseLoader)  # which makes nothing but strings, lists and dicts
        except (yaml.YAMLError, RecursionError) as error:
            line = self.line(found.start(1)) + getattr(getattr(error, "problem_mark", None), "line", 0)
            raise InputError(
                f"{self.name}, line {line}: the front matter is not YAML; a value with a colon needs quotation marks"
            ) from None
        return {key.lower(): value for key, value in fields.items()} if isinstance(fields, dict) else {}


def read_document(file: str, encoding: str | None, configured: str | None) -> Document:
    """`-` is standard input."""
    name = "standard input" if file == "-" else mend(file)
    try:
        if file == "-":
            return Document(_decode(sys.stdin.buffer.read(MAX_TEXT_BYTES + 1), encoding, configured), name)
        with Path(file).open("rb") as opened:
            return Document(_decode(opened.read(MAX_TEXT_BYTES + 1), encoding, configured), name)
    except OSError as error:
        raise InputError(f"{clip(name, 200)}: {error.strerror}") from None
    except ValueError as error:
        raise InputError(f"{name}: {error}{f'; {_CONVERT}' * ('text file' in str(error))}") from None


def _decode(data: bytes, encoding: str | None, configured: str | None) -> str:
    for signature, kind in _OTHER_FORMATS.items():
        if data.startswith(signature):
            raise ValueError(f"is {kind}, not a text file")
    if len(data) > MAX_TEXT_BYTES:
        raise ValueError(f"is over the limit of {MAX_TEXT_BYTES:,} bytes; split it into smaller files")
    text = decode(data, encoding, configured=configured).rstrip("\x1a\x00")
    if len(_CONTROL.findall(text)) > 1 + len(text) // 100:
        raise ValueError("not a text file")
    return text
