"""One entry of a reference list, or one footnote, whether or not it is a full citation."""

import re

from orchestrator.documents.citations.finder import find_citations
from orchestrator.documents.citations.shapes import ANY_YEAR, LOCATOR, bare_title
from orchestrator.schema.claim import Source

_URL = r"(?:https?://|\bdoi: ?(?=10\.))(?:[^\s<>()\[\]\"]|\([^\s()]{0,80}\)){0,500}[^\s<>()\[\]\".,;:]"
LINK = re.compile(rf"\[(?P<words>[^\[\]]{{0,300}})\]\((?P<target>{_URL})(?: [^()]{{0,200}})?\)|(?P<bare>{_URL})")
LEAD_IN = re.compile(r"^(?:see(?: also)?|cf\.|e\.g\.,?|source:|paraphrase of) ", re.I)

_TIER = re.compile(r"[\[(]?\btier: ?([\w-]+)[\])]?", re.I)
_QUOTATION = re.compile(r'"([^"]{1,2000})"')
_BREAK = re.compile(r", (?!\w\.)|(?<=\w\w)\. |(?<=, \w\.) (?!\w\.)| ?[()]|(?= [*_\"])")
_SHORTEST_QUOTATION = 4  # words; fewer are a term or a name
_LONGEST_ENTRY = 1000
_LONGEST_PART = 8  # words; a longer note with no year, link or marked title is a remark


def address(link: re.Match[str]) -> str:
    return link["target"] or link["bare"]


def quotations(text: str, titles: set[str | None]) -> list[re.Match[str]]:
    """Those that are long enough to state something, and are not one of the titles."""
    found = _QUOTATION.finditer(text)
    return [q for q in found if len(q[1].split()) >= _SHORTEST_QUOTATION and bare_title(q[1]) not in titles]


def read_entry(text: str) -> Source | None:
    """None if it is only a remark."""
    text = text[:_LONGEST_ENTRY]
    tier, link = _TIER.search(text), LINK.search(text)
    text = LINK.sub(lambda found: f"*{found['words']}*" if found["words"] else "", _TIER.sub("", text))
    text = LEAD_IN.sub("", text.replace("**", "")).strip()
    source = next((cited.source for cited in find_citations(text, labelled=True)), None) or _in_part(text)
    more = {
        "url": link and address(link),
        "tier": tier and tier[1],
        "passage": next((quoted[1] for quoted in quotations(text, {source.title})), None),
        "paraphrase": "paraphras" in text.lower() or None,
    }
    source = source.model_copy(update=more)
    return source if source.label else None


def _in_part(text: str) -> Source:
    """What there is of an author, a title and a year: `Livy 21.3`, `Syme (1939)`, `Beard, *SPQR*`."""
    year = ANY_YEAR.search(text)
    if not (year or re.search(r'[*_"]', text)) and len(text.split()) > _LONGEST_PART:
        return Source()
    parts = [part.strip(" .,;:<>") for part in _BREAK.split(LOCATOR.sub("", ANY_YEAR.sub("", text)))]
    author, title, *_ = *filter(None, parts), "", ""
    if author.startswith(("*", "_", '"')):
        author, title = "", author
    is_prose = sum(word.isalpha() and word.islower() and len(word) > 3 for word in author.split()) > 1
    return Source() if is_prose else Source(author=author, title=bare_title(title), year=year and year["year"])
