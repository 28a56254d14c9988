"""Reads what a step offers for itself: sources, premises, a chain of reasoning, or an admission of doubt."""

import re
from collections import defaultdict

from orchestrator.documents.analysis.bibliography import Bibliography
from orchestrator.documents.analysis.fields import plain, read_fields
from orchestrator.documents.analysis.leads import LATE_LABEL
from orchestrator.documents.analysis.outline import Outline
from orchestrator.documents.analysis.premises import find_premises
from orchestrator.documents.analysis.sources import less_citation, read_sources
from orchestrator.documents.citations.finder import find_citations
from orchestrator.documents.citations.shapes import outside_quotations
from orchestrator.schema.analysis import Support, WrittenStep
from orchestrator.schema.claim import Source
from orchestrator.score import spans
from orchestrator.score.spans import Span

_SOURCE_FIELDS = ("source", "author", "title", "year", "locator", "words", "notation")
_INFERS = re.compile(
    r"(?i)\b(?:since|because|therefore|hence|thus|so|then|consequently|follows?|impl(?:y|ies)|gives?|yields?"
    r"|combin\w+|apply\w*|substitut\w+)\b|[⇒⟹→∴]|[=-]>"
)
_WORD = re.compile(r"\b(?![Ss]teps?\b|and\b)[^\W\d]{2,}")
_DOUBTS = re.compile(
    r"(?i)\b(?:speculat|conjectur|guess|hunch|heuristic|intuiti|analog|because|since|un(?:prove|verifi|check|attest)"
    r"|no (?:\w+ )?(?:source|proof|evidence|record|citation|reference)|(?:not|never) (?:yet |been )*"
    r"(?:prove|check|verifi|attest|found|known|shown))"
)
_TESTS = re.compile(
    r"(?i)\b(?:would|could|will|can|to|should)\b[^.]{0,30}\b(?:verif|refut|confirm|settl|decid|(?:dis)?prov|test|check)"
    r"|\b(?:verif(?:y|iable)|refut(?:e|able)|check|test) (?:by|with|against)"
)


class SupportReader:
    def __init__(self, outline: Outline) -> None:
        self._numbering = outline.numbering
        self._bibliography = Bibliography(part for part in outline.parts if isinstance(part, str))

    def read(self, step: WrittenStep, index: int, earlier: tuple[Source, ...]) -> Support:
        """`earlier` holds the sources that `ibid.` would mean."""
        body = _own_text(step)
        fields: dict[str, str] = defaultdict(str)
        for name, start, end in read_fields(body):
            fields[name] += "\n" * bool(fields[name]) + body[start:end]
        # A step may be all one field: `From: 1, 2. So x is even`.
        statement = plain(less_citation(fields["statement"])) or plain(body)
        premises, chain = self._inference(fields, statement, step, index)
        sentences = re.split(r"(?<=[.!?;]) (?=\D)", plain(f"{fields['statement']} {fields['chain']}"))
        return Support(
            statement=statement,
            sources=tuple(read_sources(fields, body, self._bibliography, earlier)),
            premises=premises,
            chain=chain,
            doubt=plain(fields["why"]) or next(filter(_DOUBTS.search, sentences), None),
            test=plain(fields["test"]) or next(filter(_TESTS.search, [*sentences, plain(fields["why"])]), None),
        )

    def _inference(
        self, fields: dict[str, str], statement: str, step: WrittenStep, index: int
    ) -> tuple[tuple[str, ...], str | None]:
        def premises(name: str, listed: bool = False) -> list[str]:
            if not (text := fields[name]):
                return []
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
        chain = plain(fields["chain"]) or plain(fields["why"])
        if not chain and (len(_WORD.findall(fields["premises"])) > 1 or _INFERS.search(fields["premises"])):
            chain = plain(fields["premises"])
        if not chain and named and (worded or _INFERS.search(fields["statement"])):
            chain = statement
        return tuple(dict.fromkeys(named)), chain or None


def source_spans(step: WrittenStep) -> list[Span]:
    """The parts of a step's body that name or quote a source."""
    body = _own_text(step)
    kept = [(start, end) for name, start, end in read_fields(body) if name in _SOURCE_FIELDS]
    return [*kept, *((start, end) for _, start, end in find_citations(body, labelled=False))]


def _own_text(step: WrittenStep) -> str:
    """The body, with its label and the margin of a quoted step blanked."""
    body = step.body
    if label := LATE_LABEL.match(body) or re.match(r"[*_`):.]+", body):
        body = " " * label.end() + body[label.end() :]
    return re.sub(r"(?m)^>", " ", body) if step.lead.startswith(">") else body
