"""Citations from BibTeX and RIS files, and which document each is for."""

import logging
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import PurePosixPath
from typing import NamedTuple
from urllib.parse import unquote

import rispy
from bibtexparser.entrypoint import parse_string
from bibtexparser.middlewares.names import split_multiple_persons_names
from pylatexenc.latex2text import LatexNodes2Text

from orchestrator.library.reading import byline, filled, year_in
from orchestrator.text import bare

for _library in ("bibtexparser", "pylatexenc"):  # what they would print is reported as a problem
    logging.getLogger(_library).addHandler(logging.NullHandler())

# Zotero, JabRef and Mendeley write `description:path:type`, with a backslash before a colon that is neither.
_DESCRIBED = re.compile(r"(?:\\.|[^:\\])*:(.+):[^:\\]*")
_ZOTERO_NAME = re.compile(r".+? - (?:\d{4} - )?(.+)")
_SHORTEST_CUT_TITLE = 25


class Entry(NamedTuple):
    key: str
    citation: Mapping[str, object]
    attachments: tuple[str, ...]
    """Paths with forward slashes."""


def read_bibtex(text: str) -> tuple[list[Entry], list[str]]:
    """The entries, and what is wrong with each that cannot be read."""
    parsed, decoder = parse_string(text), LatexNodes2Text()
    entries = []

    def plain(latex: str) -> str:
        return str(decoder.latex_to_text(re.sub(r"(?<!\\)([%&])", r"\\\1", latex)))

    for entry in parsed.entries:
        fields = {field.key.lower(): str(field.value) for field in entry.fields}
        names = split_multiple_persons_names(fields.get("author", ""))
        citation = filled(
            author=byline("et al." if name == "others" else plain(_in_order(name)) for name in names),
            title=plain(fields.get("title", "")),
            year=year_in(fields.get("origdate") or fields.get("year") or fields.get("date")),
            url=fields.get("url", "").replace("\\_", "_"),
            tier=fields.get("tier", "").replace("\\_", "_"),
        )
        entries.append(Entry(entry.key, citation, tuple(_bibtex_paths(fields.get("file", "")))))
    return entries, [
        f"line {(block.start_line or 0) + 1}: the entry cannot be read; look for a missing brace or a repeated key"
        for block in parsed.failed_blocks
    ]


def read_ris(text: str) -> tuple[list[Entry], list[str]]:
    text = re.sub(r"(?m)^\s+", "", text)  # rispy takes a blank line for more of the field above
    text = re.sub(r"(?m)^([A-Z][A-Z\d])[^\S\n]+[-–—][^\S\n]*", r"\1  - ", text)  # a mail or a page may respace a tag
    try:
        records = rispy.loads(text, list_tags=[*rispy.LIST_TYPE_TAGS, "L1", "L2", "L4"], skip_unknown_tags=True)
    except (KeyError, AttributeError, TypeError):
        raise ValueError('is not RIS, in which each line starts with a tag such as "TI  - "') from None
    entries = []
    for record in records:
        citation = filled(
            author=byline(map(_in_order, record.get("authors") or record.get("first_authors", []))),
            title=record.get("title") or record.get("primary_title"),
            year=year_in(
                (record.get("year") or record.get("publication_year") or record.get("date", "")).split("/")[0]
            ),
            url=next(iter(record.get("urls", [])), None),
        )
        links = [link for tag in ("L1", "L2", "L4") for link in record.get(rispy.TAG_KEY_MAPPING[tag], [])]
        paths = (_path(link) for link in links if not re.match(r"https?://", link))
        entries.append(Entry(record.get("id", ""), citation, tuple(paths)))
    is_cut = len(re.findall(r"(?m)^TY  -", text)) > len(records)
    return entries, ['an entry does not end with the line "ER  - "'] * is_cut


def _in_order(name: str) -> str:
    """`Syme, Ronald` as `Ronald Syme`. A name in braces is a body's, and stays as it is."""
    parts = [part.strip() for part in name.split(",")]
    is_whole = any(part.count("{") != part.count("}") for part in parts)
    return f"{parts[1]} {parts[0]}" if len(parts) == 2 and not is_whole else name


def _bibtex_paths(field: str) -> Iterator[str]:
    for attachment in filter(None, re.split(r"(?<!\\);", field)):
        described = _DESCRIBED.fullmatch(attachment.strip())
        yield _path(re.sub(r"\\([\\:;_&%#{}])", r"\1", described[1] if described else attachment.strip()))


def _path(link: str) -> str:
    if link.startswith("file://"):
        link = re.sub(r"^/(?=\w:)", "", unquote(link.removeprefix("file://")))
    return link.replace("\\", "/")


class Catalogue:
    """Finds the entry for a document that is no entry's attachment where it stands."""

    def __init__(self, entries: Sequence[Entry]) -> None:
        self._filed: defaultdict[tuple[str, str], list[Entry]] = defaultdict(list)
        self._titles = [(bare(str(entry.citation.get("title", ""))), entry) for entry in entries]
        for title, entry in self._titles:
            names = (("file", bare(PurePosixPath(path).name)) for path in entry.attachments)
            for way, name in (*names, ("key", entry.key.casefold()), ("title", title)):
                if name:
                    self._filed[way, name].append(entry)

    def entry_for(self, name: str, title: str) -> Entry | None:
        """By the file's name or the document's id, else by its title. None if several fit equally."""
        for fitting in self._candidates(name, title) if self._titles else ():
            if fitting and all(entry.citation == fitting[0].citation for entry in fitting):
                return fitting[0]
        return None

    def _candidates(self, name: str, title: str) -> Iterator[Sequence[Entry]]:
        stem = PurePosixPath(name).stem
        yield self._filed.get(("file", bare(name)), ())
        yield from (self._filed.get(("key", key.casefold()), ()) for key in (name, stem))
        yield from (self._filed.get(("title", bare(own)), ()) for own in (stem, title))
        if zotero := _ZOTERO_NAME.fullmatch(stem):  # which cuts a long title short
            yield self._filed.get(("title", cut := bare(zotero[1])), ())
            if len(cut) >= _SHORTEST_CUT_TITLE:
                yield [entry for known, entry in self._titles if known.startswith(cut)]
