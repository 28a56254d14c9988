"""How a file would read in each of the usual encodings, for its sender to choose from."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from orchestrator.text import clip, decode, mend

_ENCODINGS = {
    "utf-8": "Unicode",
    "utf-16": "Unicode",
    "utf-16-be": "Unicode",
    "utf-32": "Unicode",
    "windows-1252": "Western European",
    "windows-1250": "Central European",
    "windows-1251": "Cyrillic",
    "windows-1253": "Greek",
    "windows-1254": "Turkish",
    "windows-1255": "Hebrew",
    "windows-1256": "Arabic",
    "windows-1257": "Baltic",
    "windows-1258": "Vietnamese",
    "cp874": "Thai",
    "cp932": "Japanese",
    "euc-jp": "Japanese",
    "gb18030": "Simplified Chinese",
    "cp950": "Traditional Chinese",
    "cp949": "Korean",
    "mac-roman": "Western European, on an old Mac",
    "cp850": "Western European, under DOS",
    "iso-8859-2": "Central European, under Unix",
    "koi8-r": "Cyrillic, under Unix",
    "cp866": "Cyrillic, under DOS",
}
_LINES_SHOWN = 3
_BEYOND_ASCII = re.compile(r"[^\x00-\x7f][^\r\n]*")
_FIRST_LINES = re.compile(r"[^\r\n]+")
_BEFORE, _WIDTH = 40, 120


class Preview(NamedTuple):
    encoding: str
    script: str
    lines: list[str]


def previews(data: bytes) -> list[Preview]:
    """One for each different text that the whole file can be read as."""
    found: dict[int, Preview] = {}
    for encoding, script in _ENCODINGS.items():
        with suppress(ValueError):
            text = decode(data, encoding)
            if re.search(r"[\r\n{]", text):  # UTF-16 makes something of almost any bytes, but no rows
                found.setdefault(hash(text), Preview(encoding, script, list(_telling_lines(text))))
    return list(found.values())


def _telling_lines(text: str) -> Iterator[str]:
    """Those that would differ in another encoding."""
    for found in islice((_FIRST_LINES if text.isascii() else _BEYOND_ASCII).finditer(text), _LINES_SHOWN):
        before = re.split(r"[\r\n]", text[max(0, found.start() - _BEFORE) : found.start()])[-1]
        yield mend(clip(before + found[0], _WIDTH))
