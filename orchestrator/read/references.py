"""One entry of a reference list, or one footnote, as people write them."""

import re

from orchestrator.schema.claim import Source

_URL = r"(?:https?://|\bdoi: ?(?=10\.))(?:[^\s<>()\[\]\"]|\([^\s()]{0,80}\)){0,500}[^\s<>()\[\]\".,;:]"
LINK = re.compile(rf"\[(?P<words>[^\[\]]{{0,300}})\]\((?P<target>{_URL})(?: [^()]{{0,200}})?\)|(?P<bare>{_URL})")
QUOTATION = re.compile(r'"([^"]{1,2000})"')
LEAD_IN = re.compile(r"^(?:see(?: also)?|cf\.|e\.g\.,?|source:|paraphrase of) ", re.I)
MODERN_YEAR = r"(?:1[4-9]|20)\d\d"
SHORTEST_QUOTATION = 4  # words; fewer are a term or a name

_TIER = re.compile(r"[\[(]?\btier: ?([\w-]+)[\])]?", re.I)
_YEAR = re.compile(
    rf"(?<![\d-])(?<!p\. )({MODERN_YEAR})[a-z]?\b|\b(\d{{1,4}} ?(?:BCE?|CE|AD)|AD \d{{1,4}})\b"
    r"|(?:, |\(|\bca?\. ?)(\d{3,4})(?=[,)]|\. |\.?\s*$)"
)
_TITLE = re.compile(r'"([^"]{2,300})"|\*([^*]{2,300})\*|\b_([^_]{2,300})_\b')
_INITIALLED = re.compile(
    r"(?:[^\s,.()]{2,30}, (?:\w\.[ -]?){1,4},? ?(?:(?:&|and) )?){1,20}(?:et al\.)?"  # Syme, R.
    r"|(?:[^\s,.()]{2,30} [A-Z]{1,3}, ){0,20}(?:[^\s,.()]{2,30} [A-Z]{1,3}|et al)\. "  # Syme R.
)
_FULL_STOP = re.compile(r"(?<=\w{3})\. (?!\d{1,3}\b)|(?<=\w\w)\. (?=[A-Z])")
_LOCATOR = re.compile(r"[,: ]{1,3}(?:(?:pp?|ch|bk|vol)\. ?)?\d[\d.:-]{0,12}$")
_LONGEST_ENTRY = 1000
_LONGEST_SHORT_TITLE = 8  # words; a longer note with no year, link or marked title is a remark


def address(link: re.Match[str]) -> str:
    return link["target"] or link["bare"]


def read_entry(text: str) -> Source | None:
    """None if it is only a remark."""
    text = text[:_LONGEST_ENTRY]
    tier, link = _TIER.search(text), LINK.search(text)
    text = LINK.sub(lambda found: f"*{found['words']}*" if found["words"] else "", _TIER.sub("", text))
    text = LEAD_IN.sub("", text.replace("**", "")).strip()
    marked = _TITLE.search(text)
    beside = text.replace(marked[0], " " * len(marked[0]), 1) if marked else text
    years = list(_YEAR.finditer(beside))
    year = next((found for found in years if found[1]), next(iter(years), None))
    if not (year or link or marked) and len(text.split()) > _LONGEST_SHORT_TITLE:
        return None
    author, title = _author_and_title(text, year)
    if marked and (not year or marked.start() < year.start() or not title or title[0] in '"*_'):
        before = text[: min(marked.start(), year.start() if year else len(text))]
        if not (title and title[0] not in '"*_' and title in before):  # else what is marked is the journal
            author, title = before, marked[marked.lastindex or 0]
    if _is_prose(author):
        return Source(url=address(link)) if link else None
    source = Source.model_validate(
        {
            "author": author.strip(" .,;:()<>*_"),
            "title": title.strip(' .,;:()<>*_"'),
            "year": year and year[year.lastindex or 0],
            "url": link and address(link),
            "tier": tier and tier[1],
            "passage": next((q for q in QUOTATION.findall(beside) if len(q.split()) >= SHORTEST_QUOTATION), None),
            "paraphrase": "paraphras" in text.lower(),
        }
    )
    return source if source.label else None


def _is_prose(author: str) -> bool:
    lower = [word for word in author.split() if word.isalpha() and word.islower() and len(word) > 3]
    return len(lower) > 1


def _author_and_title(text: str, year: re.Match[str] | None) -> tuple[str, str]:
    head = _LOCATOR.sub("", (text[: year.start()] if year else text).rstrip(" .,(")).rstrip(" .,(")
    after = text[year.end() :] if year else ""
    if re.match(r'\)?[.,:]? ["*_]?[^\W\da-z]', after) and not _FULL_STOP.search(head) and _is_only_names(head):
        return head, _FULL_STOP.split(after.lstrip(").,: "))[0]
    if initialled := _INITIALLED.match(head + "."):
        author, rest = initialled[0], head[initialled.end() :]
    elif _FULL_STOP.search(head):
        author, rest = _FULL_STOP.split(head, maxsplit=1)
    else:
        author, _, rest = head.partition(", ")
    return author, _FULL_STOP.split(rest)[0].partition(" (")[0].strip()


def _is_only_names(text: str) -> bool:
    """False for `Syme, The Roman Revolution`."""
    return all(len(part.split()) <= 2 or re.search(r"\.|&|\band\b", part) for part in text.split(", ")[1:])
