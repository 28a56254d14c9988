"""The sources that a step cites, each with the words quoted from it."""

import re
from collections.abc import Iterator, Mapping

from orchestrator.documents.analysis.bibliography import Bibliography
from orchestrator.documents.analysis.fields import plain
from orchestrator.documents.citations.finder import find_citations
from orchestrator.documents.citations.shapes import ANY_YEAR, AUTHOR_YEAR, PLACEHOLDER, outside_quotations
from orchestrator.schema.claim import Source
from orchestrator.score import spans
from orchestrator.score.spans import Span
from orchestrator.text import words

_SHORTEST_QUOTATION = 3  # words; fewer may just be a term in quotation marks
_PARTS = ("author", "title", "year", "locator")
_PARAPHRASE = re.compile(r"(?i)(?<!not a )(?<!not )(?<!no )\b(?:paraphras\w++(?! needed)|in (?:my|our) own words)")
_CITATION_OPENS = re.compile(r"(?:\s[(\[–—]|\s--?|(?<=[.!?])\s)\s*(?:[Ss]ee |[Cc]f\. )?\Z")
_THEN_WORDS = re.compile(r"[\W\d]{0,4}(?:\w{1,4}\.)?[\W\d]{0,8}")
_THEN_CITATION = re.compile(r"\s*[(\[–—-]+\s*")
_NOTED_PARAPHRASE = re.compile(r"(?i)[ ,;.(\[]{1,4}paraphrased?[)\]]?$")


def read_sources(
    fields: Mapping[str, str], body: str, bibliography: Bibliography, earlier: tuple[Source, ...]
) -> Iterator[Source]:
    """`earlier` holds the sources that `ibid.` would mean."""
    notes = list(bibliography.entries(body))
    texts = [(fields[name], True, None) for name in ("source", "paraphrase", "words")]
    texts += [(fields[name], False, None) for name in ("statement", "premises", "chain", "why")]
    found: list[Source] = []
    quoted: list[str] = []
    for text, labelled, locator in (*texts, *((entry, True, locator) for entry, locator in notes)):
        if text:
            cited = find_citations(text, labelled=labelled) or list(bibliography.by_author_and_year(text))
            found += [c.source.model_copy(update={"locator": locator or c.source.locator}) for c in cited]
            quoted += _quotations(text, [(c.start, c.end) for c in cited], labelled and bool(cited))

    noted = " ".join(entry for entry, _ in notes)
    own = f"{spans.blank(body, spans.quotations(body))} {noted}"
    named = plain(spans.blank(fields["source"], spans.quotations(fields["source"]), " ")).rstrip(".")
    given = {name: plain(fields[name]).rstrip(".") for name in _PARTS}
    if parts := {name: part for name, part in given.items() if not PLACEHOLDER.fullmatch(part)}:
        found.append(Source.model_validate({"title": named} | parts))
    elif not found and re.search(r"(?i)\bibid\b", own):
        found = [source.model_copy(update={"locator": None}) for source in earlier[-1:]]
    if not found and (name := named or _partial(fields["statement"]) or plain(noted)):
        year = ANY_YEAR.search(name)
        found = [Source(name=_NOTED_PARAPHRASE.sub("", name), year=year["year"] if year else None)]

    passage = next(iter(quoted), None) or plain(fields["words"]) or None
    paraphrase = bool(_PARAPHRASE.search(own)) and not re.match(r"(?i)\W*(?:no|false)\W*$", fields["paraphrase"])
    for place, source in enumerate(found):
        # Which words are whose can be told only where there is one quotation for each source.
        own_words = quoted[place] if len(quoted) == len(found) else None if place else passage
        yield source.model_copy(update={"passage": own_words, "paraphrase": paraphrase or None})


def less_citation(statement: str) -> str:
    """Without a citation that only trails it."""
    for _, start, end in find_citations(statement, labelled=False)[:1]:
        rest = re.sub(r"[(\[;].*?[)\]]", "", outside_quotations(statement)[end:])
        opening = _CITATION_OPENS.search(statement, max(0, start - 40), start)
        if opening and statement[: opening.start()].strip() and not re.search(r"[^\W\d]{2}", rest):
            return statement[: opening.start()]
    return statement


def _partial(statement: str) -> str | None:
    """What looks meant as a citation, though it is not a full one."""
    own = outside_quotations(statement)
    for found in AUTHOR_YEAR.finditer(own):
        if "(" in own[max(0, found.start() - 1) : found.end()] and found["year"].isdecimal():
            return f"{found['author']} {found['year']}"
    found_aside = re.search(r"\(([A-Z][^(),\0\x01]{2,40}, [*_]?[A-Z][^()\0\x01]{2,100})[)\0\x01]", own)
    return found_aside[1].strip(' ,:;"“') if found_aside else None


def _quotations(text: str, citations: list[Span], follows_citation: bool) -> Iterator[str]:
    lines: list[str] = []
    for start, end in spans.quotations(text):
        quotation = text[start:end].strip()
        inside = " ".join(re.sub(r"^(?:\\enquote\{|``|.)|(?:''|.)$", "", quotation, flags=re.S).split())
        if quotation.startswith(">"):
            lines.append(quotation[1:])
        elif not quotation[-1].isalnum() and not any(first <= start < last for first, last in citations):
            is_introduced = follows_citation or any(
                _THEN_WORDS.fullmatch(text, last, start) or _THEN_CITATION.fullmatch(text, end, first)
                for first, last in citations
            )
            is_long = len(words(inside)) >= _SHORTEST_QUOTATION or inside > "\u2e80"  # scripts with no spaces
            if words(inside) and (is_introduced or is_long):
                yield inside
    if block := plain(" ".join(lines)).strip('"“”'):
        yield block
