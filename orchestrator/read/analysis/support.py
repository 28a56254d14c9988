"""Reads what a step offers for itself: sources, premises, a chain of reasoning, or an admission of doubt."""

import re
from collections import defaultdict
from collections.abc import Iterator

from orchestrator.read.analysis.bibliography import Bibliography
from orchestrator.read.analysis.citations import AUTHOR_YEAR, YEAR, find_citations, outside_quotations
from orchestrator.read.analysis.fields import read_fields
from orchestrator.read.analysis.leads import LATE_LABEL
from orchestrator.read.analysis.outline import Outline
from orchestrator.read.analysis.references import find_premises
from orchestrator.schema.analysis import Step, Support
from orchestrator.schema.claim import Source
from orchestrator.score import spans
from orchestrator.score.spans import Span
from orchestrator.text import words

_SHORTEST_QUOTATION = 3  # words; fewer may just be a term in quotation marks
_PROSE = ("statement", "chain", "why")
_SOURCE_FIELDS = ("source", "author", "title", "year", "locator", "words", "paraphrase", "notation")
_PARAPHRASE = re.compile(r"(?i)(?<!not a )(?<!not )(?<!no )\b(?:paraphras\w+|in (?:my|our) own words)")
_INFERS = re.compile(
    r"(?i)\b(?:since|because|therefore|hence|thus|so|then|consequently|follows?|impl(?:y|ies)|gives?|yields?"
    r"|combin\w+|apply\w*|substitut\w+)\b|[⇒⟹→∴]|[=-]>"
)
_DOUBTS = re.compile(
    r"(?i)\b(?:speculat|conjectur|guess|hunch|heuristic|intuiti|analog|because|since|un(?:prove|verifi|check|attest)"
    r"|no (?:\w+ )?(?:source|proof|evidence|record|citation|reference)|(?:not|never) (?:yet |been )*"
    r"(?:prove|check|verifi|attest|found|known|shown))"
)
_TESTS = re.compile(
    r"(?i)\b(?:would|could|will|can|to|should)\b[^.]{0,30}\b(?:verif|refut|confirm|settl|decid|(?:dis)?prov|test|check)"
    r"|\b(?:verif(?:y|iable)|refut(?:e|able)|check|test) (?:by|with|against)"
)
_CITATION_OPENS = re.compile(r"(?:\s[(\[–—]|\s--?|(?<=[.!?])\s)\s*(?:[Ss]ee |[Cc]f\. )?\Z")
_FOOTNOTE = re.compile(r"\[\^[\w-]+\]")


class SupportReader:
    def __init__(self, outline: Outline) -> None:
        self._numbering = outline.numbering
        self._bibliography = Bibliography(part for part in outline.parts if isinstance(part, str))

    def read(self, step: Step, index: int, earlier: tuple[Source, ...]) -> Support:
        """`earlier` holds the sources that `ibid.` would mean."""
        body = _own_text(step)
        fields: dict[str, str] = defaultdict(str)
        for name, start, end in read_fields(body):
            fields[name] += "\n" * bool(fields[name]) + body[start:end]
        # A step may be all one field: `From: 1, 2. So x is even`.
        statement = _plain(_less_citation(fields["statement"])) or _plain(body)
        premises, chain = self._inference(fields, statement, step, index)
        sentences = re.split(r"(?<=[.!?;]) (?=\D)", _plain(f"{fields['statement']} {fields['chain']}"))
        return Support(
            statement=statement,
            sources=tuple(self._sources(fields, body, earlier)),
            premises=premises,
            chain=chain,
            doubt=_plain(fields["why"]) or next(filter(_DOUBTS.search, sentences), None),
            test=_plain(fields["test"]) or next(filter(_TESTS.search, [*sentences, _plain(fields["why"])]), None),
        )

    def _inference(self, fields: dict[str, str], statement: str, step: Step, index: int) -> tuple[tuple[str, ...], str | None]:
        def premises(name: str, listed: bool = False) -> list[str]:
            text = fields[name]
            cited = [(start, end) for _, start, end in find_citations(text, labelled=False)]
            keys = [key.span() for key in re.finditer(r"\[(\w+)\]", text) if key[1] in self._bibliography]
            own = spans.blank(outside_quotations(text), [*cited, *keys]).replace("*", "")
            # A list ends where its sentence does, and an aside in it names no premise.
            opening = re.split(r"\.\s|:|\s[–—]\s", re.sub(r"\([^()]{6,}\)", "", own))[0] if listed else ""
            return [
                *find_premises(opening, index, self._numbering, listed=True, suggested=True),
                *find_premises(own, index, self._numbering, listed=False, suggested=step.claimed == "S"),
            ]

        worded = premises("statement")
        named = [*premises("premises", listed=True), *worded, *premises("chain"), *premises("why"), *premises("source")]
        if not named and step.claimed == "S":
            named = worded = [self._numbering.numbers[sub] for sub in self._numbering.substeps(index)]
        chain = _plain(fields["chain"]) or _plain(fields["why"])
        if not chain and len(re.findall(r"\b(?![Ss]teps?\b|and\b)[^\W\d]{2,}", fields["premises"])) > 1:
            chain = _plain(fields["premises"])
        if not chain and named and (worded or _INFERS.search(fields["statement"])):
            chain = statement
        return tuple(dict.fromkeys(named)), chain or None

    def _sources(self, fields: dict[str, str], body: str, earlier: tuple[Source, ...]) -> Iterator[Source]:
        labelled = [fields[name] for name in ("source", "paraphrase", "words")]
        texts = [(text, True, None) for text in labelled] + [(fields[name], False, None) for name in _PROSE]
        notes = [(entry, True, locator) for entry, locator in self._bibliography.entries(body)]
        found: list[Source] = []
        quoted: list[str] = []
        for text, is_labelled, locator in (*texts, *notes):
            cited = find_citations(text, labelled=is_labelled) or list(self._bibliography.by_author_and_year(text))
            found += [c.source.model_copy(update={"locator": locator or c.source.locator}) for c in cited]
            quoted += _quotations(text, [(c.start, c.end) for c in cited], is_labelled and bool(cited))
        named = _plain(spans.blank(fields["source"], spans.quotations(fields["source"]), " "))
        if parts := {name: _plain(fields[name]).rstrip(".") for name in _SOURCE_FIELDS[1:5] if fields[name].strip()}:
            found.append(Source.model_validate({"title": named} | parts))
        elif not found and re.search(r"(?i)\bibid\b", " ".join([body, *(entry for entry, *_ in notes)])):
            found = [source.model_copy(update={"locator": None}) for source in earlier[-1:]]
        if not found and (name := named or _partial(fields["statement"]) or _plain(" ".join(n[0] for n in notes))):
            year = YEAR.search(name)
            found = [Source(name=name.rstrip("."), year=year["year"] if year and not year["bare"] else None)]

        passage = next(iter(quoted), None) or _plain(fields["words"]) or None
        denied = re.match(r"(?i)\W*(?:no|false)\W*$", fields["paraphrase"])
        own = spans.blank(body, spans.quotations(body)) + " ".join(entry for entry, *_ in notes)
        paraphrase = bool(_PARAPHRASE.search(own) and not denied) or None
        for place, source in enumerate(found):
            # Which words are whose can be told only where there is one quotation for each source.
            own_words = quoted[place] if len(quoted) == len(found) else None if place else passage
            yield source.model_copy(update={"passage": own_words, "paraphrase": paraphrase})


def source_spans(step: Step) -> list[Span]:
    """The parts of a step's body that name or quote a source."""
    body = _own_text(step)
    kept = [(start, end) for name, start, end in read_fields(body) if name in _SOURCE_FIELDS and name != "paraphrase"]
    return [*kept, *((start, end) for _, start, end in find_citations(body, labelled=False))]


def _own_text(step: Step) -> str:
    """The body, with its label and the margin of a quoted step blanked."""
    body = step.body
    if label := re.match(r"[*_`):.]*", body) if not (late := LATE_LABEL.match(body)) else late:
        body = " " * label.end() + body[label.end() :]
    return re.sub(r"(?m)^>", " ", body) if step.lead.startswith(">") else body


def _plain(text: str) -> str:
    text = _FOOTNOTE.sub("", re.sub(r"(?m)^[ \t]*(?:[-*+•>] )", "", text))
    text = re.sub(r"(?<!\w)\*\*(?=\S)([^*]+)\*\*", r"\1", " ".join(text.split()))
    return re.sub(r" (?=[.,;](?: |$))", "", text).strip(" ,;:|–—")


def _less_citation(statement: str) -> str:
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
            is_introduced = follows_citation or any(0 <= start - last <= 4 for _, last in citations)
            is_long = len(words(inside)) >= _SHORTEST_QUOTATION or inside > "\u2e80"  # scripts with no spaces
            if words(inside) and (is_introduced or is_long):
                yield inside
    if block := _plain(" ".join(lines)).strip('"“”'):
        yield block
