"""One form for the addresses at which one document is found."""

import re
from urllib.parse import parse_qsl, unquote

from orchestrator.text import fold
from orchestrator.values.identifiers import isbn_13

_ARCHIVED = re.compile(
    r"^(?:https?://)?(?:(?:web\.|wayback\.|www\.)?archive\.org/web|archive\.(?:today|ph|is|li|md|vn|fo)"
    r"|wayback\.archive-it\.org/\w+|(?:www\.)?webarchive\.[a-z.]+(?:/[a-z]+){0,3})"
    r"/(?:(?:[\d.*-]+(?:[a-z]{2}_)?|newest|oldest)/)?(?=https?:/|[\w-]+(?:\.[\w-]+)*\.[a-z]{2,}(?:/|$))"
)
_SCHEME = re.compile(r"^(?:https?://?)?(?:www\.|m\.)?")
_TRACKING = re.compile(r"utm_|fbclid$|gclid$|ref$")

_SUBDOMAIN = r"(?:[\w-]+\.)*"
_ARXIV_ID = r"(\d{4}\.\d{4,5}|[a-z-]+(?:\.[a-z]{2})?/\d{7})(?:v\d+)?"
_VIEW = r"(?:/(?:abstract|full|fulltext(?:\.html)?|e?pdf|html|meta)|\.pdf)?"
_NCBI = r"ncbi\.nlm\.nih\.gov"
# Each finds what names a document in an address without its scheme, and gives the address that stands for it.
_FORMS = [
    (re.compile(pattern), form)
    for pattern, form in (
        (
            rf"(?:{_SUBDOMAIN}(?:arxiv|alphaxiv)\.org/(?:abs|pdf|html|ps|format)/|huggingface\.co/papers/|arxiv[: ] ?"
            rf"|(?:(?:dx\.)?doi\.org/|doi:? ?)?10\.48550/arxiv\.){_ARXIV_ID}(?:\.pdf)?(?: ?\[[\w.-]+\])?(?:\?.*)?",
            r"arxiv.org/abs/\1",
        ),
        (r"(?:bio|med)rxiv\.org/content/(10\.\d+/[\d.]*\d)(?:v\d+)?(?:[.?].*)?", r"\1"),
        (r"nature\.com/articles/([\w.-]+?)(?:\.pdf)?(?:\?.*)?", r"10.1038/\1"),
        (r"(?:(?:dx\.)?doi\.org/|(?:urn:|info:)?doi[:/]? ?)?(10\.\d{4,9}/[^?\s]+?)\.?(?:\?.*)?", r"\1"),
        (
            r"[^/]+/(?:[\w-]+/)*?(?:doi(?:/[a-z]+)?|articles?|chapter|book|content/pdf)/"
            rf"(10\.\d{{4,9}}/[^?]+?){_VIEW}(?:\?.*)?",
            r"\1",
        ),
        (r"[^?]+\?(?:.*&)?(?:id|doi)=(10\.\d{4,9}/[^&]+)(?:&.*)?", r"\1"),
        (
            rf"(?:pubmed\.{_NCBI}/|{_NCBI}/(?:m/)?pubmed/|europepmc\.org/(?:abstract|article)/med/|pmid:? ?)"
            r"(\d+)/?(?:\?.*)?",
            r"pubmed.ncbi.nlm.nih.gov/\1",
        ),
        (
            rf"(?:(?:pmc\.{_NCBI}|{_NCBI}/pmc|europepmc\.org)/(?:articles|article/pmc)/|pmcid:? ?)?(pmc\d+)(?:[/?].*)?",
            r"pmc.ncbi.nlm.nih.gov/articles/\1",
        ),
        (r"jstor\.org/stable/(?:pdf/|10\.2307/)?(\d+)(?:\.pdf)?(?:\?.*)?", r"10.2307/\1"),
        (r"(?:papers\.)?ssrn\.com/(?:abstract=|.*[?&]abstract_?id=)(\d+)(?:&.*)?", r"10.2139/ssrn.\1"),
        (r"zenodo\.org/records?/(\d+)(?:\?.*)?", r"10.5281/zenodo.\1"),
        (
            r"(?:aclanthology\.org/|aclweb\.org/anthology/|10\.18653/v1/)([\w.-]+?\d)(?:\.pdf)?",
            r"aclanthology.org/\1",
        ),
        (r"openreview\.net/(?:forum|pdf)\?id=([\w-]+)", r"openreview.net/forum?id=\1"),
    )
]
_ISBN = re.compile(
    r"(?:(?:urn:)?isbn(?:[- ]?1[03](?=[: ]))?:? ?|(?=97[89])|[^/]+/(?:.*/)?(?:isbn|dp|gp/product|special:booksources)/"
    r"|[^?]+\?(?:.*&)?(?:vid=isbn|isbn=))(\d(?:[- ]?\d){8,12}(?:[- ]?x)?)(?:[/?&].*)?"
)
_ADDRESS = re.compile(
    r"(?:https?://|www\.|doi:? ?(?=10\.)|doi:|10\.\d{4,}/)\S+|[\w.-]+\.[a-z]{2,}/\S*"
    rf"|arxiv[: ] ?{_ARXIV_ID}(?: ?\[[\w.-]+\])?|pmid:? ?\d+|(?:pmcid:? ?)?pmc\d{{4,}}"
    r"|(?:(?:urn:)?isbn(?:[- ]?1[03])?:? ?|97[89])[\d -]{9,17}x?"
)
_LONGEST = 600  # characters; a longer address is compared as it is


def is_address(name: str) -> bool:
    """Whether a source's name is a URL, or an identifier such as a DOI."""
    return _ADDRESS.fullmatch(fold(name)) is not None


def address_key(url: str) -> str:
    address = _SCHEME.sub("", _ARCHIVED.sub("", unquote(fold(url)).partition("#")[0]))
    if len(address) <= _LONGEST:
        address = _usual_form(address.removesuffix("/"))
    address, _, query = address.partition("?")
    address = re.sub(r"^(?:(?:dx\.)?doi\.org/|doi:)|(?:/index\.html?/*|(?<!/)/+)$", "", address.replace(".m.", ".", 1))
    kept = sorted(pair for pair in parse_qsl(query) if not _TRACKING.match(pair[0]))
    return f"url {fold(address)} {kept}"


def is_at(url: str, site: str) -> bool:
    """Whether an address is on a site, as it is written or in its usual form."""
    forms = _SCHEME.sub("", fold(url)), address_key(url).removeprefix("url ")
    return any(re.match(rf"{_SUBDOMAIN}{re.escape(site)}(?:[/ :?#]|$)", form) for form in forms)


def _usual_form(address: str) -> str:
    if (found := _ISBN.fullmatch(address)) and (isbn := isbn_13(re.sub("[- ]", "", found[1]))):
        return f"isbn/{isbn}"
    for pattern, form in _FORMS:
        if found := pattern.fullmatch(address):
            address = found.expand(form)
    return address
