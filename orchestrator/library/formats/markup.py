"""HTML, and Markdown by way of it."""

import re
from collections import defaultdict
from collections.abc import Iterator

from lxml import etree
from markdown_it import MarkdownIt
from mdit_py_plugins.footnote import footnote_plugin

from orchestrator.library.formats import gutenberg
from orchestrator.library.formats.front_matter import split_front_matter
from orchestrator.library.outline import RULE, Block, Heading, Paragraph, outline
from orchestrator.library.reading import Reading, byline, filled, meant, year_in

_BLOCKS = re.compile(r"p|div|li|dd|dt|tr|pre|blockquote|section|article|main|body|h[1-6]|caption|table|[uod]l|hr")
_NOT_TEXT = re.compile(
    r"head|script|style|noscript|template|nav|aside|footer|button|select|textarea|svg|iframe|object|dialog|del|rt|"
    r"figcaption"
)
_NOT_TEXT_ROLES = re.compile(
    r"navigation|banner|contentinfo|complementary|search|note|doc-(\w*notes?|noteref|toc|index)"
)
_NOT_TEXT_NAMES = re.compile(
    r"(?i)(site-|main-)?(nav|navbar|navbox|navigation|menu|sidebar|footer)|breadcrumbs?|toc|(foot|end|side)notes?|"
    r"footnote-ref|fnanchor|references?|reflist|pagenum|pageno|linenum|(mw-)?editsection|headerlink|noprint|hatnote|"
    r"comments|cookie-\w+|pg-boilerplate|pg-header|pg-footer|transnote|sr-only|visually-hidden"
)
_HIDDEN = re.compile(r"(?i)display\s*:\s*none|visibility\s*:\s*hidden")
_WIKI_LINK = re.compile(r"\[\[(?:[^\[\]|]*\|)?([^\[\]|]+)\]\]")


def read_markdown(text: str) -> Reading:
    stated, text = split_front_matter(text)
    parser = MarkdownIt("commonmark").enable("table").use(footnote_plugin)
    rendered = parser.render(_WIKI_LINK.sub(r"\1", text))
    blocks = list(_blocks(_parse(f"<body>{rendered}</body>")))
    return outline(blocks, filled(title=_sole_title(blocks)))._replace(stated=stated)


def read_html(text: str) -> Reading:
    page = _parse(text)
    parts = page.findall(".//main") or page.findall(".//*[@role='main']") or page.findall(".//article")
    blocks = list(_blocks(parts[0] if len(parts) == 1 else page))
    header, _ = gutenberg.split_licence("".join(page.itertext()))
    if header:
        blocks = gutenberg.without_title_page(gutenberg.between_licences(blocks))
    citation = filled(title=_sole_title(blocks) or meant(page.findtext(".//title"))) | _meta_citation(page)
    return outline(blocks, citation | gutenberg.header_citation(header), translated=gutenberg.names_translator(header))


def _parse(text: str) -> etree._Element:
    parser = etree.HTMLParser(encoding="utf-8", no_network=True, remove_comments=True, remove_pis=True, huge_tree=True)
    page = etree.fromstring(text.encode(errors="replace"), parser)
    if fatal := list(parser.error_log.filter_from_fatals()):  # past which the rest would be dropped in silence
        raise ValueError(f"line {fatal[0].line}: cannot be read as HTML: {fatal[0].message.partition(',')[0]}")
    return etree.Element("html") if page is None else page


def _sole_title(blocks: list[Block]) -> str | None:
    tops = [block for block in blocks if isinstance(block, Heading) and block.level == 1]
    return " ".join(tops[0].text.split()) if len(tops) == 1 and tops[0] in blocks[:3] else None


def _meta_citation(page: etree._Element) -> dict[str, object]:
    """Highwire's tags, which journals use, go before Dublin Core and Open Graph."""
    tags = defaultdict(list)
    for tag in page.iter("meta"):
        if content := tag.get("content", "").strip():
            tags[(tag.get("name") or tag.get("property", "")).lower().replace("dcterms.", "dc.")].append(content)

    def first(*names: str) -> list[str]:
        return next((tags[name] for name in names if tags[name]), [""])

    dates = first(
        "citation_publication_date", "citation_date", "dc.issued", "dc.date", "article:published_time", "date"
    )
    address = page.find(".//link[@rel='canonical']")
    return filled(
        title=meant(first("citation_title", "dc.title", "og:title")[0]),
        author=byline(filter(meant, first("citation_author", "dc.creator", "author"))),
        year=year_in(dates[0]),
        url=first("citation_public_url", "og:url")[0] or (address is not None and address.get("href")),
    )


def _blocks(root: etree._Element) -> Iterator[Block]:
    pieces: list[str] = []
    heading = None
    walk = etree.iterwalk(root, events=("start", "end"))
    for event, element in walk:
        tag, opens = str(element.tag), event == "start"
        if element is not root and _is_apparatus(element):
            if opens:
                walk.skip_subtree()
            else:
                pieces.append(element.tail or "")
            continue
        if _BLOCKS.fullmatch(tag) and (heading is element or (heading is None and not _is_in_cell(element))):
            if text := "".join(pieces).strip().removesuffix(";" * (tag == "tr")):
                yield Paragraph(text) if heading is None else Heading(text, int(tag[1]))
            pieces, heading = [], element if opens and re.fullmatch(r"h\d", tag) else None
            if tag == "hr" and opens:
                yield RULE
        elif tag == "br" or _BLOCKS.fullmatch(tag):
            pieces.append(" ")
        elif tag in ("td", "th") and not opens and "".join(pieces).strip():
            pieces = ["".join(pieces).rstrip().rstrip(";"), "; "]
        pieces.append((element.text if opens else element.tail if element is not root else "") or "")
    if text := "".join(pieces).strip():
        yield Paragraph(text)


def _is_in_cell(element: etree._Element) -> bool:
    """Whether it is all that a table's cell holds, so that the row can stay on one line."""
    parent = element.getparent()
    return element.tag == "p" and parent is not None and parent.tag in ("td", "th") and len(parent) == 1


def _is_apparatus(element: etree._Element) -> bool:
    if element.tag in ("html", "body"):
        return False
    if element.tag == "header":  # the site's, unless it is the text's
        return next(element.iterancestors("article", "main", "section"), None) is None and element.find(".//h1") is None
    if element.tag == "sup" or (element.tag == "a" and element.find("sup") is not None):
        links = [link.get("href", "") for link in element.iter("a")]
        return any("#" in link for link in links)
    return bool(
        _NOT_TEXT.fullmatch(str(element.tag))
        or element.get("hidden") is not None
        or _HIDDEN.search(element.get("style", ""))
        or _NOT_TEXT_ROLES.fullmatch(element.get("role", ""))
        or (
            not re.fullmatch(r"h\d", str(element.tag))
            and any(map(_NOT_TEXT_NAMES.fullmatch, [*element.get("class", "").split(), _id_of_part(element)]))
        )
    )


def _id_of_part(element: etree._Element) -> str:
    """An id inside a heading is only that heading's anchor."""
    return "" if element.tag in ("span", "a") else element.get("id", "")
