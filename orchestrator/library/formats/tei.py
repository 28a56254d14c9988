"""TEI, both P5 and the older P4. No DTD, entity or included file is ever fetched."""

import html.entities
import re
from collections.abc import Iterator
from itertools import groupby, pairwise

from lxml import etree

from orchestrator.library import headings
from orchestrator.library.reading import Reading, byline, filled, year_in
from orchestrator.library.wrapping import Wrapping
from orchestrator.schema.library import Section
from orchestrator.text import listing

_DIVISION = re.compile(r"div\d?")
_PARAGRAPHS = re.compile(r"p|ab|lg|sp|item|row|opener|closer|dateline|salute|signed|list|table")
_SPACED = re.compile(r"l|lb|cb|pb|cell|speaker|label|space")
_APPARATUS = re.compile(
    r"note|head|fw|del|rdg|rdgGrp|figure|listBibl|argument|trailer|interpGrp|surplus|witDetail|desc"
)
_EDITORIAL = re.compile(r"(?i)commentary|apparatus|bibliography|contents|toc|index|(foot|end)?notes?|editorial|remarks")
_CORRECTED = {"sic": "corr", "abbr": "expan", "orig": "reg"}
_CITED_UNITS = ("book", "chapter", "section", "verse", "letter", "poem")
_JOIN = "\x00"  # stands for a line break inside a word
_WRAP = "\x01"  # and for one after a hyphen, which may or may not belong to the word
_LINES_TO_A_SECTION = 10

_Place = tuple[str | None, str | None]  # a locator and a heading


def read_tei(text: str) -> Reading:
    root, unknown = _parse(text)
    if root.tag not in ("TEI", "TEI.2"):
        hint = "put each of its texts in a file of its own" if root.tag == "teiCorpus" else "convert it to TEI or text"
        raise ValueError(f"is XML whose root is <{root.tag!s}>, and not <TEI>; {hint}")
    walk = _Walk()
    for body in root.xpath("text//body[not(ancestor::body)]"):
        walk.enter(body, (), ())
    citation, doubt = _citation(root)
    warnings = []
    if walk.left_out:
        warnings.append(f"left out, as not the text itself: {listing(dict.fromkeys(walk.left_out), 6)}")
    if unknown:
        warnings.append(f"entities that are defined outside the file were read as �: {listing(sorted(unknown))}")
    return Reading(tuple(walk.sections()), citation, tuple(warnings), doubt)


def _parse(text: str) -> tuple[etree._Element, set[str]]:
    """The tree without namespaces or entities, and the entities that could not be read."""
    parser = etree.XMLParser(
        encoding="utf-8", resolve_entities=False, load_dtd=False, no_network=True, remove_comments=True, remove_pis=True
    )
    try:
        root = etree.fromstring(text.lstrip().encode(errors="replace"), parser)
    except etree.XMLSyntaxError as error:
        raise ValueError(f"line {error.lineno}: not well-formed XML: {error.msg.partition(', line')[0]}") from None
    declared = root.getroottree().docinfo.internalDTD
    own = {entity.name: entity.content for entity in declared.iterentities()} if declared is not None else {}
    unknown = set()
    for entity in list(root.iter(etree.Entity)):
        name = (entity.text or "").strip("&;")
        value = own.get(name) or html.entities.html5.get(f"{name};")
        if not value or re.search(r"<|&\w+;", value):
            unknown.add(f"&{name};")
            value = "\ufffd"
        entity.tail = html.unescape(value) + (entity.tail or "")
    etree.strip_tags(root, etree.Entity)
    for element in root.iter(etree.Element):
        element.tag = str(element.tag).rpartition("}")[2]
    return root, unknown


def _spaced(text: str | None) -> str:
    return re.sub(r"\s+", " ", re.sub(r"(?<=\w-)[ \t]*\n\s*", _WRAP, text or ""))


def _plain(element: etree._Element | None) -> str:
    return "" if element is None else " ".join("".join(element.xpath(".//text()[not(ancestor::note)]")).split())


def _citation(root: etree._Element) -> tuple[dict[str, object], str | None]:
    """The date under `publicationStmt` is that of the file, so it is never the year."""

    def year(path: str) -> int | None:
        dates = (date.get("when") or date.get("value") or _plain(date) for date in root.iterfind(f"teiHeader/{path}"))
        return next(filter(None, map(year_in, dates)), None)

    def find(tag: str) -> list[etree._Element]:
        return root.findall(f"teiHeader/fileDesc/titleStmt/{tag}") or root.findall(f".//sourceDesc//{tag}")[:1]

    titles = sorted(find("title"), key=lambda title: title.get("type", "main") != "main")
    written, printed = year("profileDesc/creation//date") or year("/origDate"), year("fileDesc/sourceDesc//date")
    authors = byline(
        " ".join(map(_plain, author.xpath(".//forename|.//surname"))) or _plain(author) for author in find("author")
    )
    citation = filled(title=_plain(titles[0]) if titles else None, author=authors, year=written or printed)
    warning = (
        f"its year, {printed}, is that of the printed edition; if the work is older, add it again with its own (--year)"
    )
    return citation, warning if printed and not written else None


class _Walk:
    """Gathers the text in order, each piece with the place at which it stands."""

    def __init__(self) -> None:
        self.left_out: list[str] = []
        self._pieces: list[tuple[_Place, str]] = []
        self._milestones: dict[str, str] = {}
        self._page: str | None = None
        self._verses: list[str] = []
        self._paragraphs = 0

    def sections(self) -> Iterator[Section]:
        wrapping = Wrapping("".join(piece for _, piece in self._pieces).split(_WRAP))
        for (locator, heading), pieces in groupby(self._pieces, key=lambda piece: piece[0]):
            text = re.sub(rf"[-¬]?[ {_WRAP}]*{_JOIN}+ *", "", "".join(piece for _, piece in pieces))
            lines = (re.sub(r" (?=[,.;:](?: |$))", "", wrapping.join(line.split(_WRAP))) for line in text.split("\n"))
            if text := "\n".join(filter(None, lines)):
                yield Section(text=text, locator=locator, heading=heading)

    def enter(self, element: etree._Element, path: tuple[str, ...], subjects: tuple[str, ...]) -> None:
        tag = str(element.tag)
        if _DIVISION.fullmatch(tag):
            heads = [headings.as_cited(_plain(head)) for head in element.findall("head")]
            kinds = [element.get(key, "") for key in ("type", "subtype", "n")]
            if any(map(_EDITORIAL.fullmatch, kinds)) and not self._is_whole(element):
                self.left_out.append(f'"{heads[0] if heads else next(filter(_EDITORIAL.fullmatch, kinds))}"')
                return
            number = element.get("n", "")
            is_wrapper = number.startswith("urn:") or element.get("type") in ("edition", "translation")
            if name := "" if is_wrapper else number or headings.reference_to(heads[0] if heads else ""):
                path, self._milestones, self._verses = (*path, name), {}, []
            if not is_wrapper:
                subjects = (*subjects, *filter(None, map(headings.subject_of, heads)))
        self._note_place(element)
        edge = "\n" if _PARAGRAPHS.fullmatch(tag) or _DIVISION.fullmatch(tag) else " " * bool(_SPACED.fullmatch(tag))
        if element.get("break") == "no":
            edge = _JOIN
        self._add(" … " if tag == "gap" else edge, path, subjects)
        self._add(_spaced(element.text) if tag != "choice" else "", path, subjects)
        for child in element:
            if not _is_apparatus(child, element):
                self.enter(child, path, subjects)
            self._add(_spaced(child.tail) if tag != "choice" else "", path, subjects)
        self._add(edge, path, subjects)

    @staticmethod
    def _is_whole(division: etree._Element) -> bool:
        """A file that holds nothing but a commentary is that commentary."""
        parent = division.getparent()
        return parent is not None and parent.tag == "body" and len(parent.findall(str(division.tag))) == 1

    def _note_place(self, element: etree._Element) -> None:
        number, unit = element.get("n"), element.get("unit", "").lower()
        if element.tag == "p":
            self._paragraphs += 1
        elif number and element.tag == "pb":
            self._page = number
        elif number and element.tag == "milestone" and unit in _CITED_UNITS:
            larger = _CITED_UNITS[: _CITED_UNITS.index(unit)]
            self._milestones = {key: value for key, value in self._milestones.items() if key in larger} | {unit: number}
        elif element.tag == "l" and next(element.iterancestors("quote", "q", "p"), None) is None:
            last = self._verses[-1] if self._verses else "0"
            self._verses.append(number or (str(int(last) + 1) if last.isdecimal() else last))

    def _add(self, text: str, path: tuple[str, ...], subjects: tuple[str, ...]) -> None:
        if text.strip():
            self._pieces.append(((self._locator(path), ", ".join(subjects) or None), text))
        elif text and self._pieces:
            self._pieces.append((self._pieces[-1][0], text))

    def _locator(self, path: tuple[str, ...]) -> str | None:
        parts = [*path, *self._milestones.values()]
        if self._verses:
            first = self._verses[(len(self._verses) - 1) // _LINES_TO_A_SECTION * _LINES_TO_A_SECTION]
            parts.append(f"{first} ff." if parts else f"line {first} ff.")
        if self._page and not any(part[0].isdigit() for part in parts):
            return f"p. {self._page}"
        if not parts:
            return f"paragraph {self._paragraphs}" if self._paragraphs else None
        locator = parts[0]
        for before, part in pairwise(parts):
            are_numbers = before[0].isdigit(), part[0].isdigit()
            locator += ("." if all(are_numbers) else " " if are_numbers[1] else ", ") + part
        return locator


def _is_apparatus(element: etree._Element, parent: etree._Element) -> bool:
    tag = str(element.tag)
    if parent.tag == "choice" and tag in _CORRECTED:
        return parent.find(_CORRECTED[tag]) is not None
    if tag == "rdg":  # with no lemma, the first reading is the text
        return parent.find("lem") is not None or parent.find("rdg") is not element
    return bool(_APPARATUS.fullmatch(tag)) or (tag == "bibl" and parent.tag == "cit")
